"""Columns that a model should probably not learn from."""

import re
import warnings
from typing import Any

import numpy as np
import pandas as pd

from .._utils.arrays import Floats
from .column_types import fold, holds_dates
from .encoding import Column, as_words, learn_columns

ID_NAME = re.compile(
    r"(?i:(.*[ _.-])?(id|uuid)|index|unnamed: \d+)|.*[a-z](Id|ID)|(?i:(customer|client|user|member)id)"
)
PERSONAL_NAME = re.compile(
    r"(first|last|given|family|full|middle|sur|fore|customer|client|applicant)?[ _.-]?name|first|last"
)
LEAST_ROWS, MOST_ROWS = 100, 2000  # to judge a column by


def identifies(values: "pd.Series[Any]") -> bool:
    """Whether a column names its rows: an id, a count of them, a name, a date or text that seldom repeats."""
    known = values.dropna()
    distinct = known.nunique()
    if values.dtype.kind not in "iuf":
        telling = PERSONAL_NAME.fullmatch(fold(values.name)) or ID_NAME.fullmatch(str(values.name))
        return (
            distinct > max(len(known) / 2, 10)
            or (distinct > 10 and bool(telling))
            or holds_dates(as_words(known.head(100)))
        )
    if ID_NAME.fullmatch(str(values.name)):
        return bool(distinct > max(len(known) / 10, 10) and (known % 1 == 0).all())
    return bool(distinct == len(known) > 10 and (np.diff(np.sort(known)) == 1).mean() > 0.9)


def repeats_an_id(values: "pd.Series[Any]") -> bool:
    """Whether a column that `identifies` seems to give some people several rows."""
    known = values.dropna()
    named_or_dated = PERSONAL_NAME.fullmatch(fold(values.name)) or holds_dates(as_words(known.head(100)))
    return bool(not named_or_dated and known.duplicated().any())


def warn_of_suspects(table: pd.DataFrame, labels: Floats) -> None:
    if len(table) < LEAST_ROWS:
        return
    whole, step = table, len(table) // MOST_ROWS + 1
    table, labels = table[::step], np.asarray(labels[::step], float)
    known = ~np.isnan(labels)
    unaided = min(np.sum(labels == 0), np.sum(labels == 1))
    for column in learn_columns(table):
        if identifies(table[column.name]):
            doubt = "seems to hold names, identifiers or dates, which a model can only memorise. Drop it"
            if repeats_an_id(whole[column.name]):
                doubt += " from X, and pass it as ids=, so that one person's rows stay together"
        elif (
            table.shape[1] > 1
            and unaided >= 20
            and _least_errors(column, table[known], labels[known]) < unaided / 4
        ):
            doubt = "nearly gives the label away. If it is recorded after the decision, drop it"
        else:
            continue
        warnings.warn(f"Column {column.name!r} {doubt}.", stacklevel=3)


def warn_if_reversed(scores: Floats, labels: Floats, name: str) -> None:
    enough = min(np.sum(labels == 0), np.sum(labels == 1)) >= 10
    if enough and scores[labels == 1].mean() < scores[labels == 0].mean():
        warnings.warn(
            f"{name} is lower for people with the positive label. If it scores the opposite outcome, name "
            "that one as positive.",
            stacklevel=3,
        )


def _least_errors(column: Column, table: pd.DataFrame, labels: Floats) -> float:
    """Of the best threshold on this column, or of the best decision for each category."""
    values = np.unique(column.read(table), return_inverse=True)[1]
    ones, zeros = np.bincount(values, labels), np.bincount(values, 1 - labels)
    if not column.ordered:
        return float(np.minimum(ones, zeros).sum())
    errors = ones.cumsum() + zeros.sum() - zeros.cumsum()
    return float(min(errors.min(), len(labels) - errors.max()))
