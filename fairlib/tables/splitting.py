"""Which rows are learned from, and which are held out."""

import numpy as np
import pandas as pd

from .._utils.arrays import Ints, Values


def split_rows(n: int, seed: int, held_out: float = 0.3, ids: Values | None = None) -> tuple[Ints, Ints]:
    """Choose which rows are learned from, and which are held out.

    Parameters
    ----------
    held_out
        The share to hold out.
    ids
        A name for each row. Rows with the same name stay on one side of the split.

    Returns
    -------
    tuple
        The positions of the training rows, and of the held-out ones.

    Examples
    --------
    >>> from fairlib.tables import split_rows
    >>> split_rows(10, seed=0)
    (array([1, 2, 4, 6, 7, 8, 9]), array([0, 3, 5]))
    """
    person = np.arange(n) if ids is None else pd.factorize(np.asarray(ids), use_na_sentinel=False)[0]
    n_people = person.max(initial=-1) + 1
    # NumPy promises that RandomState, unlike Generator, gives the same numbers in every version.
    order = np.random.RandomState(seed).permutation(n_people)
    held = np.isin(person, order[n_people - max(round(held_out * n_people), 1) :])
    return np.flatnonzero(~held), np.flatnonzero(held)
