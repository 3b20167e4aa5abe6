"""Whether one column of new rows can be what training saw.

One person can be extreme, and a selected subgroup can be unlike everybody else. So rows are refused only if
several of them hold what no selection from such a table would. A few such rows are scored, with a warning
that says how.
"""

import statistics
import warnings
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import hypergeom

from .._utils.arrays import Bools, Floats
from .._utils.checks import listing
from .._utils.trust import refuse, trusted
from .encoding import Column, are_few_and_known, as_numbers, as_words

SEVERAL = 5  # fewer rows are never refused
MANY_GAPS = 0.2  # these three are shares of the rows
MANY_UNKNOWN = 0.05
TAIL = 0.01
LARGER_TABLE = 3  # a subgroup may come from a table that is so many times as long as training's,
FAR_LARGER_TABLE = 20  # or even so many, if its only oddity is that its numbers are small
BY_CHANCE = 1e-4


class UnknownValues(UserWarning):
    """A few new rows hold values that training did not."""


class Usual(NamedTuple):
    """What training had: its `rows`, its share of `gaps`, and its share of values that a model does not list.

    Those `unlisted` are its commonest rare category, or the few numbers that lay far from all the rest. Of
    such `outliers` only the orders of magnitude are kept.
    """

    rows: int = 1000
    gaps: float = 0
    unlisted: float = 0
    outliers: Sequence[int] | None = None  # None if they are not known

    @classmethod
    def of(cls, column: Column, values: pd.Series) -> "Usual":
        outliers = []
        if column.levels:
            count = max(_unlisted(column, values).value_counts(), default=0)
        else:
            numbers = as_numbers(values)
            far = numbers[_far(column, _bulk(column), numbers)]
            count = len(far)
            outliers = np.unique(_magnitudes(far)).astype(int).tolist()
        return cls(len(values), float(values.isna().mean()), float(count / len(values)), outliers)

    def span(self, column: Column) -> Floats:
        """Return the knots to compare with. Outliers can be set apart only if we can excuse their like."""
        return np.array(column.knots) if self.outliers is None else _bulk(column)

    def explains(self, numbers: Floats) -> Bools:
        """Find the numbers that are near one of training's own outliers."""
        if self.outliers is None:
            return np.full(len(numbers), self.unlisted > 0)
        halved, doubled = (np.isin(_magnitudes(numbers * factor), self.outliers) for factor in (0.5, 2))
        return halved | doubled

    def most(self, share: float, n_new: int) -> float:
        """Bound how many people of a kind a selection may hold, if training had this `share` of them."""
        return LARGER_TABLE * share * max(self.rows, n_new)


def check_column(column: Column, values: pd.Series, usual: Usual) -> None:
    """Refuse values that are in another unit or spelling, or belong to another column."""
    if trusted():
        return
    _check_gaps(column, values, usual)
    if column.levels:
        _check_categories(column, values, usual)
        return
    check_scale(column, values, usual)
    numbers = as_numbers(values)
    bulk = usual.span(column)
    far = _far(column, bulk, numbers)
    if far.any() and (odd := far & _extraordinary(column, bulk, numbers) & ~usual.explains(numbers)).any():
        rule = " Such a value counts as the nearest that training had."
        _warn(_outside(column, bulk, values, odd) + (rule if _beyond(column, numbers)[odd].all() else ""))


def check_scale(column: Column, values: pd.Series, usual: Usual) -> None:
    """Refuse numbers that are on another scale than in training."""
    if (odd := out_of_scale(column, values, usual)).any():
        found = _outside(column, usual.span(column), values, odd)
        refuse(f"{found} Is it in another unit or code, or was it swapped with another?")


def out_of_scale(column: Column, values: pd.Series, usual: Usual) -> Bools:
    """Find the rows that show a column of numbers to be on another scale than in training, if they do."""
    numbers = as_numbers(values)
    far = _far(column, usual.span(column), numbers)
    if far.sum() >= SEVERAL and _too_many_far(column, numbers, far, usual):
        return far
    truths_for_counts = values.dtype.kind == "b" and column.knots[-1] > 1
    return (truths_for_counts or _shrunken(column, numbers, usual.rows)) & ~np.isnan(numbers)


def _too_many_far(column: Column, numbers: Floats, far: Bools, usual: Usual) -> bool:
    in_tails = ~far & ((np.abs(column.rank(numbers) - 0.5) > 0.5 - TAIL) | _beyond(column, numbers))
    explained = far & usual.explains(numbers)
    for side in (numbers <= column.median, numbers > column.median):
        n_excused = min((explained & side).sum(), usual.most(usual.unlisted, len(numbers)))
        # Rare extremes are outnumbered by the less extreme values that lead up to them.
        if (far & side).sum() >= max(SEVERAL + n_excused, TAIL * len(numbers), (in_tails & side).sum() + 1):
            return True
    return False


def _check_gaps(column: Column, values: pd.Series, usual: Usual) -> None:
    if not (count := int(pd.isna(values.array).sum())):
        return
    found = f"{_among(column, count, values)} are empty, against {usual.gaps:.1%} in training."
    if count >= SEVERAL + usual.most(usual.gaps, len(values)) and count > MANY_GAPS * len(values):
        refuse(f"{found} Fill them in.")
    if _too_many_gaps(count, len(values), usual):
        as_median = f" Each counts as the median, {column.median:g}."
        _warn(found + ("" if usual.gaps or column.levels else as_median))


def _check_categories(column: Column, values: pd.Series, usual: Usual) -> None:
    if are_few_and_known(values, column.levels):
        return
    counts = _unlisted(column, values).value_counts()
    counts = counts[counts > usual.most(usual.unlisted, len(values))]
    if count := counts.sum():
        found = (
            f"{_among(column, count, values)} hold a value that the model has never seen: "
            f"{listing(counts.index, 5)}. It knows {listing(column.levels, 5)}."
        )
        if count >= SEVERAL and count > MANY_UNKNOWN * len(values):
            refuse(f"{found} Spell them as in training.")
        _warn(f"{found} They count as none of those.")


def _unlisted(column: Column, values: pd.Series) -> pd.Series:
    codes, distinct = pd.factorize(values.dropna())
    words = as_words(pd.Series(distinct))
    return words.take(codes[~words.isin(column.levels).to_numpy()[codes]])


def _beyond(column: Column, numbers: Floats) -> Bools:
    return (numbers < column.knots[0]) | (numbers > column.knots[-1])


def _bulk(column: Column) -> Floats:
    """Return a column's knots without any that lie far from the others. One outlier stretches a range."""
    knots = np.array(column.knots)
    low, high = np.interp([TAIL, 1 - TAIL], column.ranks, knots)
    inner = knots[(knots >= 2 * low - high) & (knots <= 2 * high - low)]
    return inner if len(inner) > 1 else knots


def _far(column: Column, bulk: Floats, numbers: Floats) -> Bools:
    """Find the numbers that lie far from the bulk of training's.

    A column that was constant has no scale to tell by.
    """
    low, high = bulk[[0, -1]]
    far = (numbers <= 2 * low - high) | (numbers >= 2 * high - low)
    if low >= 0:  # a minimum near 0 is often halved by chance, so the step must be large as well
        far |= (numbers < 0) | (numbers < min(low / 2, low - (column.median - low) / 20))
    if low == 0 < high:
        far |= (numbers > 0) & (numbers < bulk[1] / 10)
    return np.asarray(far & (low < high))


def _extraordinary(column: Column, bulk: Floats, numbers: Floats) -> Bools:
    """Find the numbers that are too extreme even for the most extreme of so many ordinary people.

    Among n people, the largest number may lie √n times as far out as the bulk, and the smallest positive one
    may be n times as small.
    """
    n = np.count_nonzero(numbers) + 10  # one person may be the most extreme of several calls
    reach = np.where(numbers > column.median, bulk[-1], bulk[0]) - column.median
    tiny = (numbers > 0) & (numbers < min(bulk[bulk > 0], default=0) / n)
    return np.asarray(tiny | (np.abs(numbers - column.median) > n**0.5 * np.abs(reach)))


def _magnitudes(numbers: Floats) -> Floats:
    """Code each number's sign and power of ten as one whole number, which is 0 for 0."""
    powers = np.floor(np.log10(np.maximum(np.abs(numbers), 1e-99)))
    return np.asarray(np.sign(numbers) * (100 + powers))


def _shrunken(column: Column, numbers: Floats, n_trained: int) -> bool:
    """Say whether a column seems to be in a larger unit.

    A larger unit can leave a column inside its range, but crowds everybody where training had few.
    """
    positive = np.unique(numbers[numbers > 0])
    known = [knot for knot in column.knots if knot > 0]
    small = statistics.median(known or [0]) / 5
    if not (positive <= small).any() or (top := np.quantile(positive, 0.9)) > small:
        return False
    share = np.ptp(column.rank(np.array([0, top])))
    return bool(len(positive) >= SEVERAL + FAR_LARGER_TABLE * max(share * n_trained, 0.25))


def _outside(column: Column, bulk: Floats, values: pd.Series, which: Bools) -> str:
    span = f"0, or from about {bulk[1]:g}" if bulk[0] == 0 and len(bulk) > 2 else f"from about {bulk[0]:g}"
    return (
        f"{_among(column, which.sum(), values)} are out of scale, such as {as_numbers(values)[which][0]:g}. "
        f"In training, nearly all were {span} to {bulk[-1]:g}."
    )


def _among(column: Column, count: int, values: pd.Series) -> str:
    return f"In column {column.name!r}, {count:,} of {len(values):,} rows"


def _too_many_gaps(count: int, n_new: int, usual: Usual) -> bool:
    """Say whether new rows have gaps where training had none, or more than chance explains.

    Training was a sample too, so this is Fisher's exact test of the two counts.
    """
    if not usual.gaps:
        return True
    all_gaps = count + round(usual.gaps * usual.rows)
    chance = hypergeom.sf(count - 1, n_new + usual.rows, all_gaps, n_new)
    return bool(chance < BY_CHANCE)


def _warn(finding: str) -> None:
    warnings.warn(finding, UnknownValues, stacklevel=2)
