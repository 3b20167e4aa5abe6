"""Columns that a model should probably not learn from."""

import re
import warnings

import numpy as np
import pandas as pd
from scipy.stats import spearmanr

from .._utils.arrays import Floats
from .._utils.trust import refuse, trusted
from .encoding import Column, as_words, learn_columns
from .spelling import ID_NAME, fold, holds_dates

PERSONAL_NAME = re.compile(
    r"(first|last|given|family|full|middle|sur|fore|customer|client|applicant)?[ _.-]?name|first|last"
)
LEAST_ROWS = 100  # a column is judged by at least so many rows,
MOST_ROWS = 2000  # and by at most so many
SURE = 4  # standard errors, which chance does not reach


def identifies(values: pd.Series) -> bool:
    """Say whether a column is an id, a count of the rows, a name, a date, or text that seldom repeats."""
    known = values.dropna()
    distinct = known.nunique()
    named_as_id = ID_NAME.fullmatch(str(values.name))
    if values.dtype.kind not in "iuf":
        telling = named_as_id or PERSONAL_NAME.fullmatch(fold(values.name))
        return (
            distinct > max(len(known) / 2, 10)
            or (distinct > 10 and bool(telling))
            or holds_dates(as_words(known.head(100)))
        )
    if named_as_id:
        return bool(distinct > max(len(known) / 10, 10) and (known % 1 == 0).all())
    return bool(distinct == len(known) > 10 and (np.diff(np.sort(known)) == 1).mean() > 0.9)


def repeats_an_id(values: pd.Series) -> bool:
    """Say whether a column that `identifies` gives some people several rows. Remarks and dates do not."""
    known = values.dropna()
    words = as_words(known.head(100))
    coded = words.str.fullmatch(r"\S*\d\S*").all() and not holds_dates(words)
    return bool((ID_NAME.fullmatch(str(values.name)) or coded) and known.duplicated().any())


def check_columns(table: pd.DataFrame, aims: Floats) -> None:
    """Refuse an identifier that follows the `aims`, which are labels or scores, and name any other."""
    if len(table) < LEAST_ROWS:
        return
    for name, values in table.items():
        if not identifies(values):
            continue
        if (
            values.dtype.kind in "iuf"
            and abs(_agreement(values.to_numpy(float, na_value=np.nan), aims)) > SURE
        ):
            refuse(
                f"Column {name!r} seems to number the people, and the outcome follows it. A model would "
                "learn the order of the table. Drop that column."
            )
        elif not trusted():
            advice = " from X, and pass it as ids=, so that one person's rows stay together" * repeats_an_id(
                values
            )
            warnings.warn(
                f"Column {name!r} seems to hold names, identifiers or dates, which say nothing about new "
                f"people. Drop it{advice}.",
                stacklevel=3,
            )


def warn_of_giveaways(table: pd.DataFrame, labels: Floats) -> None:
    """Name a column that predicts almost perfectly. Only the user knows whether it should."""
    labels = np.asarray(labels, float)
    known = np.flatnonzero(~np.isnan(labels))[:: len(table) // MOST_ROWS + 1]
    table = table.iloc[known]
    labels = labels[known]
    unaided = min(np.sum(labels == 0), np.sum(labels == 1))
    if len(table) < LEAST_ROWS or table.shape[1] == 1 or unaided < 20 or trusted():
        return
    for column in learn_columns(table):
        if _least_errors(column, table, labels) < unaided / 4:
            warnings.warn(
                f"Column {column.name!r} nearly gives the label away. If it is recorded after the decision, "
                "drop it.",
                stacklevel=3,
            )


def check_direction(scores: Floats, labels: Floats, name: str) -> None:
    """Refuse scores that run against the labels. Weak scores may do so by chance, and those pass."""
    if _agreement(scores, labels) < 1 - SURE:
        refuse(
            f"{name} is lower for people with the positive label. If it scores the opposite outcome, name "
            "that one as positive."
        )


def _agreement(first: Floats, second: Floats) -> float:
    """Measure the rank correlation of two columns, in standard errors."""
    both = np.column_stack([first, second]).astype(float)
    both = both[~np.isnan(both).any(axis=1)]
    if len(both) < 3 or not np.ptp(both, axis=0).all():
        return 0.0
    return float(spearmanr(both).statistic * (len(both) - 1) ** 0.5)


def _least_errors(column: Column, table: pd.DataFrame, labels: Floats) -> float:
    """Count the errors of the best threshold on this column, or of the best decision for each category."""
    values = np.unique(column.read(table), return_inverse=True)[1]
    ones = np.bincount(values, labels)
    zeros = np.bincount(values, 1 - labels)
    if not column.ordered:
        return float(np.minimum(ones, zeros).sum())
    errors = ones.cumsum() + zeros.sum() - zeros.cumsum()
    return float(min(errors.min(), len(labels) - errors.max()))
