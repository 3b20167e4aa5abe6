"""One column of new rows, beside what training saw: what can be mended for certain, and what is in doubt."""

from bisect import bisect
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import bdtrc

from .._utils.arrays import Bools, Floats
from .._utils.checks import listing
from .column_types import GAPS, fold
from .encoding import MISSING, MOST_CATEGORIES, Column, as_numbers, as_words

TRUTHS = {"true": 1.0, "false": 0.0}
TAIL, USUAL_IN_TAILS = 0.01, 0.1  # the second leaves room for a small table, and for some drift
BY_CHANCE = 1e-4


class UnknownValues(UserWarning):
    """New rows hold values that training did not."""


def as_in_training(column: Column, values: "pd.Series[Any]", cuts: Sequence[float]) -> "pd.Series[Any]":
    """The same values, in training's spelling and precision. If they already are, this is `values` itself."""
    if column.levels:
        distinct = values.drop_duplicates()
        if as_words(in_known_spelling(distinct, column.levels)).tolist() == as_words(distinct).tolist():
            return values
        return in_known_spelling(values, column.levels)
    if values.dtype.kind == "f":
        return _at_precision(values, np.array(column.knots), cuts)
    if values.dtype.kind == "O" and set(column.knots) <= {0, 1}:
        truths = values.astype("str").str.strip().str.lower().map(TRUTHS)
        return truths if truths.count() == values.count() else values
    return values


def in_known_spelling(values: "pd.Series[Any]", levels: list[str]) -> "pd.Series[Any]":
    commonest = {fold(level): level for level in reversed(levels)}
    spelling: dict[str, Any] = dict.fromkeys(GAPS) | commonest | {MISSING: None}
    words, known = as_words(values), set(levels) - {MISSING}
    return words.map(
        {word: word if word in known else spelling.get(fold(word), word) for word in words.unique()}
    )


def _at_precision(values: "pd.Series[Any]", knots: Floats, cuts: Sequence[float]) -> "pd.Series[Any]":
    """A rule's cut is somebody's own value, so the last digits decide on which side that person falls."""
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
    """Whether they have been stored in single precision, where 0.1 becomes 0.10000000149."""
    with np.errstate(over="ignore"):
        fit = np.array_equal(numbers.astype(np.float32), numbers, equal_nan=True)
    fractions = numbers[numbers % 1 > 0][:200] if fit else numbers[:0]
    return bool((_shortest(fractions) != fractions).any())


def _shortest(numbers: Floats) -> Floats:
    return numbers.astype(np.float32).astype(str).astype(float)


def unknown(column: Column, values: "pd.Series[Any]") -> Bools:
    """Who has none of the known categories or, in a column of numbers, a gap."""
    if not column.levels:
        return np.isnan(as_numbers(values))
    codes, distinct = pd.factorize(values, use_na_sentinel=False)
    return ~as_words(pd.Series(distinct)).isin(column.levels).to_numpy()[codes]


def usual_share(column: Column, values: "pd.Series[Any]") -> float:
    """Of training's rows that are `unknown`: gaps in an ordered column, or categories too rare to list."""
    complete = not column.ordered and len(column.levels) < MOST_CATEGORIES
    return 0.0 if complete else float(unknown(column, values).mean())


def doubts(column: Column, values: "pd.Series[Any]", usual: float) -> list[str]:
    def among(which: Bools) -> str:
        return f"In column {column.name!r}, {which.sum():,} of {len(which):,} rows"

    found = []
    if _too_many(odd := unknown(column, values), usual):
        if column.levels:
            what = f"hold a value that the model has never seen: {listing(as_words(values[odd]).unique(), 5)}"
            found.append(f"{among(odd)} {what}. It knows {listing(column.levels, 5)}.")
        else:
            found.append(
                f"{among(odd)} are empty, against {usual:.0%} in training. "
                f"Each counts as the median, {column.median:g}."
            )
    if not column.levels and (odd := _strange(column, values)).any():
        found.append(
            f"{among(odd)} lie outside its range in training, {column.knots[0]:g} to {column.knots[-1]:g}, "
            f"or crowd at one end of it: {as_numbers(values)[odd][0]:g}, for one. "
            "Is it in another unit, or another code?"
        )
    return found


def _strange(column: Column, values: "pd.Series[Any]") -> Bools:
    """Those that crowd where few did in training, or else those that are far outside its range."""
    numbers, knots, low, high = as_numbers(values), column.knots, column.knots[0], column.knots[-1]
    outside = (numbers < low) | (numbers > high)
    in_tails = outside | ((np.abs(column.rank(numbers) - 0.5) > 0.5 - TAIL) & ~np.isin(numbers, knots))
    if _too_many(in_tails, USUAL_IN_TAILS):
        return np.asarray(in_tails)
    if _shrunken(column, numbers) or (values.dtype.kind == "b" and high > 1):
        return ~np.isnan(numbers)
    far = (numbers <= 2 * low - high) | (numbers >= 2 * high - low)
    if low >= 0:  # a minimum near 0 is often halved by chance, so the step must be large as well
        far |= (numbers < 0) | (numbers <= min(low / 2, low - (column.median - low) / 20))
    return np.asarray(outside & far)


def _shrunken(column: Column, numbers: Floats) -> bool:
    """A larger unit leaves a column that starts at 0 inside its range, but with no large value."""
    small = np.interp(0.9, column.ranks, column.knots) / 4
    usual = column.ranks[min(bisect(column.knots, small), len(column.ranks) - 1)]
    are_small = numbers[~np.isnan(numbers)] <= small
    return bool(0 <= column.knots[0] < small and are_small.all() and _too_many(are_small, usual))


def _too_many(which: Bools, usual: float) -> bool:
    return bool(which.any() and bdtrc(which.sum() - 1, len(which), usual) < BY_CHANCE)
