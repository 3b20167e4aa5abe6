"""A second table, read as the first one was."""

import warnings
from typing import Any

import pandas as pd

from .._utils.arrays import Floats
from .._utils.checks import listing
from .encoding import MISSING, Column, as_words, learn_columns, row_draws
from .new_values import in_known_spelling
from .roles import find_columns


def spelled_like(new: pd.DataFrame, known: pd.DataFrame) -> pd.DataFrame:
    """The columns of `known` from a second table, with names and categories in the first one's spelling."""
    new = new[find_columns(new, list(known.columns), "The model")].set_axis(known.columns, axis=1)
    for name in known.select_dtypes(exclude="number"):
        levels = list(as_words(known[name]).unique())
        new[name] = as_words(in_known_spelling(new[name], levels))
        if unseen := [word for word in new[name].unique() if word not in {MISSING, *levels}]:
            warnings.warn(f"No labelled row has {listing(unseen, 5)} in column {name!r}.", stacklevel=2)
    return new


def draws_for(people: pd.DataFrame, known: pd.DataFrame, ids: Any, seed: int) -> Floats:
    """Each person's own lottery number, the same in any file. With `ids`, look-alikes draw separately."""
    columns = learn_columns(known)
    if ids is not None:
        people, columns = people.assign(**{"": ids}), [*columns, Column("", levels=[MISSING])]
    return row_draws(columns, people, seed)
