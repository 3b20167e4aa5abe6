"""One column of new rows, mended where it can mean only one thing: its spelling, and its precision."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from .._utils.arrays import Floats
from .encoding import MISSING, Column, are_few_and_known, as_numbers, as_words
from .spelling import GAPS, fold

TRUTHS = {"true": 1.0, "false": 0.0}


def as_in_training(
    column: Column, values: pd.Series, cuts: Sequence[float], gaps: Sequence[str]
) -> pd.Series:
    """Put values into training's spelling and precision. If they already are, return `values` itself.

    `gaps` are the words that stand for a missing value.
    """
    if column.levels:
        if are_few_and_known(values, column.levels):
            return values
        distinct = values.drop_duplicates()
        if as_words(in_known_spelling(distinct, column.levels, gaps)).tolist() == as_words(distinct).tolist():
            return values
        return in_known_spelling(values, column.levels, gaps)
    if values.dtype.kind == "f":
        return _at_precision(values, np.array(column.knots), cuts)
    if values.dtype.kind == "O" and set(column.knots) <= {0, 1}:
        truths = values.astype("str").str.strip().str.lower().map(TRUTHS)
        return truths if truths.count() == values.count() else values
    return values


def in_known_spelling(values: pd.Series, levels: list[str], gaps: Sequence[str] = GAPS) -> pd.Series:
    commonest = {fold(level): level for level in reversed(levels)}
    spelling: dict[str, Any] = dict.fromkeys(gaps) | commonest | {MISSING: None}
    words = as_words(values)
    known = set(levels) - {MISSING}
    return words.map(
        {word: word if word in known else spelling.get(fold(word), word) for word in words.unique()}
    )


def _at_precision(values: pd.Series, knots: Floats, cuts: Sequence[float]) -> pd.Series:
    """Bring numbers to training's precision, since the last digit can decide their side of a cut."""
    numbers = as_numbers(values)
    if _were_single(knots):
        return pd.Series(numbers.astype(np.float32).astype(float), values.index)
    if not _were_single(numbers):
        return values
    exact = {float(np.float32(number)): number for number in [*knots, *cuts]}
    distinct, places = np.unique(numbers, return_inverse=True)
    meant = [exact.get(number, short) for number, short in zip(distinct, _shortest(distinct), strict=True)]
    return pd.Series(np.array(meant)[places], values.index)


def _were_single(numbers: Floats) -> bool:
    """Say whether numbers have been stored in single precision, where 0.1 becomes 0.10000000149."""
    with np.errstate(over="ignore"):
        fit = np.array_equal(numbers.astype(np.float32), numbers, equal_nan=True)
    fractions = numbers[numbers % 1 > 0][:200] if fit else numbers[:0]
    return bool((_shortest(fractions) != fractions).any())


def _shortest(numbers: Floats) -> Floats:
    return numbers.astype(np.float32).astype(str).astype(float)
