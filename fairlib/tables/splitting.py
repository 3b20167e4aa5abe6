"""Which rows are learned from, and which are held out."""

import numpy as np
import pandas as pd

from .._utils.arrays import Ints, Values


def split_rows(n: int, seed: int, held_out: float = 0.3, ids: Values | None = None) -> tuple[Ints, Ints]:
    """Positions of the training rows and of the held-out rows. Rows that share one of `ids` stay together."""
    person = np.arange(n) if ids is None else pd.factorize(np.asarray(ids), use_na_sentinel=False)[0]
    n_people = person.max(initial=-1) + 1
    # NumPy promises that RandomState, unlike Generator, gives the same numbers in every version.
    order = np.random.RandomState(seed).permutation(n_people)
    held = np.isin(person, order[n_people - max(round(held_out * n_people), 1) :])
    return np.flatnonzero(~held), np.flatnonzero(held)
