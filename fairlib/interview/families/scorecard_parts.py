"""A scorecard's parts, fitted once: for each column a trend and a wiggle, as points at its knots.

A number's trend is straight, and its wiggle bends at each knot and holds the points of a gap. A category has
only a wiggle. Every part is 0 on average, so that an unknown category, which gets 0, is treated as the
average person is.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import expit

from ..._utils.arrays import Floats, Ints
from ..._utils.logistic import fit_logistic, log_loss
from ...models.scorecard import Knots, points_at
from ...tables.anonymous import LEAST_SHARING
from ...tables.encoding import MOST_CATEGORIES, Column, is_flag
from .own_points import own_points

MOST_KNOTS = 8
MOST_FEATURES = 600
MOST_CELLS = 3_000_000
TAIL = 0.01  # of the people at each end, who get the points of the nearest knot
MOST_CODES = 3  # special codes at each end of a range
CODE_SHARE = 0.02  # of the people must hold one
TREND = 5  # so large a shape is nearly free under the ridge, and the wiggle takes only what is left
RARE_SHARE = 0.005  # a rarer category waits until the rest is fitted
RARE_COUNT = 10
RIDGES = [2, 6, 20, 60]  # over the number of rows
N_FOLDS = 3


class Shapes(NamedTuple):
    """What one column's points are a weighted sum of. The first shape is the trend."""

    knots: Knots
    points: Floats  # shapes × knots
    rising: int = 0  # how many of the shapes, from the first, rise with the column


def fit_parts(
    columns: list[Column],
    table: pd.DataFrame,
    targets: Floats,
    ignore: list[str],
    monotone: Mapping[str, int],
) -> tuple[list[Knots], list[list[list[float]]], float]:
    """Fit the knots, the parts (2 × knots for each column) and the base. Rows come in random order."""
    n_knots = int(np.clip(MOST_FEATURES // len(columns), 3, MOST_KNOTS))
    shapes = [
        _ordered_shapes(column, table, n_knots) if column.ordered else _category_shapes(column, table)
        for column in columns
    ]
    shapes = [
        Shapes(own.knots, own.points[:0]) if column.name in ignore else own
        for column, own in zip(columns, shapes, strict=True)
    ]
    base, parts, ridge = _fit_together(columns, shapes, table, targets, monotone)

    def points_of(j: int) -> Floats:
        return points_at(columns[j], shapes[j].knots, parts[j].sum(axis=0), table)

    log_odds = base + sum(map(points_of, range(len(columns))), np.zeros(len(table)))
    for j, column in enumerate(columns):
        slots = _own_slots(column, shapes[j].knots, table)
        if column.name in ignore or not (has_own := slots >= 0).any():
            continue
        offsets = log_odds - points_of(j)
        wiggle = parts[j][1]
        found = own_points(slots[has_own], len(wiggle), offsets[has_own], targets[has_own], ridge)
        wiggle[slots[has_own]] = found[slots[has_own]]
        log_odds = offsets + points_of(j)
        _centre(column, wiggle, slots[has_own], points_of(j).mean())
    summed = sum(map(points_of, range(len(columns))), np.zeros(len(table)))
    return [own.knots for own in shapes], [each.tolist() for each in parts], _base(summed, targets)


def _ordered_shapes(column: Column, table: pd.DataFrame, n_knots: int) -> Shapes:
    """Make the trend, a ramp between each two knots, and one for a gap if enough people have one."""
    numbers = column.numbers(table)
    numbers = column.read(table) if is_flag(numbers) else numbers
    known = numbers[~np.isnan(numbers)]
    knots = np.arange(len(column.levels), dtype=float)
    codes = np.empty(0)
    if not column.levels:
        knots, codes = _knots(column, known, n_knots)
    ramps = np.triu(np.ones((len(knots), len(knots))))[1:]
    at_code = np.isin(knots, codes)
    ramps[at_code[:-1] | at_code[1:]] *= TREND  # a jump to or from a code is as free as the trend
    points = np.vstack([TREND * knots / (np.ptp(knots) or 1), ramps if len(knots) > 2 else ramps[:0]])
    points -= [[np.interp(known if len(known) else knots, knots, shape).mean()] for shape in points]
    if len(numbers) - len(known) < LEAST_SHARING:
        return Shapes(knots.tolist(), points, len(points))
    gap = np.eye(1, len(knots) + 1, len(knots)) - np.isnan(numbers).mean()
    return Shapes([*knots.tolist(), None], np.vstack([np.pad(points, [(0, 0), (0, 1)]), gap]), len(points))


def _knots(column: Column, known: Floats, n_knots: int) -> tuple[Floats, Floats]:
    """Spread knots over the column's distinct quantiles, and find the codes that lie apart from the rest.

    With a knot at a code and at each of its neighbours, the code says nothing of their points.
    """
    quantiles = np.array(column.knots)
    inner = quantiles[np.abs(np.subtract(column.ranks, 0.5)) < 0.5 - TAIL]  # extremes would flatten the trend
    inner = inner if len(inner) > 1 else quantiles
    spread = np.linspace(0, len(inner) - 1, n_knots).round().astype(int)
    apart, standing_out = _codes(inner, np.sort(known))
    codes = np.r_[apart, standing_out]
    chosen = np.r_[spread, codes - 1, codes, codes + 1].clip(0, len(inner) - 1)
    return np.unique(inner[chosen]), inner[apart]


def _codes(values: Floats, known: Floats) -> tuple[Ints, Ints]:
    """Find the positions of frequent `values` at either end that may be codes, such as −7 or 0 for "never".

    The first kind lies far from its neighbour, and the second is far more frequent than its neighbour. Among
    counts such as 0, 1 and 2, every value is frequent, and none is of either kind.
    """
    counts = known.searchsorted(values, "right") - known.searchsorted(values, "left")
    ends = np.r_[:MOST_CODES, len(values) - MOST_CODES : len(values)].clip(0, len(values) - 1)
    ends = ends[counts[ends] > CODE_SHARE * len(known)]
    steps = np.diff(values, prepend=values[0], append=values[-1])
    apart = np.maximum(steps[ends], steps[ends + 1]) > 2 * np.median(steps)
    neighbours = np.where(ends < len(values) / 2, ends + 1, ends - 1) % len(values)
    return ends[apart], ends[counts[ends] > 4 * counts[neighbours]]


def _category_shapes(column: Column, table: pd.DataFrame) -> Shapes:
    """Make a shape for each common category, and no trend. The first knot stands for any unlisted one."""
    knots = np.arange(-1.0, len(column.levels))
    counts = np.bincount(column.read(table).astype(int) + 1, minlength=len(knots))
    common = (knots >= 0) & (knots < MOST_CATEGORIES) & (counts >= max(RARE_COUNT, RARE_SHARE * len(table)))
    levels = (knots == knots[common, None]) - counts[common, None] / counts[common].sum()
    return Shapes(knots.tolist(), np.vstack([np.zeros(len(knots)), np.where(common, levels, 0)]))


def _fit_together(
    columns: list[Column],
    shapes: list[Shapes],
    table: pd.DataFrame,
    targets: Floats,
    monotone: Mapping[str, int],
) -> tuple[float, list[Floats], float]:
    """Fit the base, each column's trend and wiggle, and the ridge, from one regression on a sample."""
    sizes = [len(own.points) for own in shapes]
    rows = slice(max(MOST_CELLS // (sum(sizes) + 1), 4000))
    features = [np.ones(len(targets[rows]))]
    signs = [0]
    for column, own in zip(columns, shapes, strict=True):
        # Any shape's points are a blend of those at two knots, so one reading of the column serves all.
        positions = np.arange(len(own.knots))
        places = points_at(column, own.knots, positions, table[rows])
        features += [np.interp(places, positions, shape) for shape in own.points]
        # The signs of the rising shapes' weights fix the column's direction.
        signs += [monotone.get(column.name, 0) * (i < own.rising) for i in range(len(own.points))]
    weights, ridge = _cross_validated(np.column_stack(features), targets[rows], np.array(signs))
    parts = []
    for own, each in zip(shapes, np.split(weights[1:], np.cumsum(sizes)[:-1]), strict=True):
        weighted = each[:, None] * own.points
        parts.append(np.array([weighted[:1].sum(axis=0), weighted[1:].sum(axis=0)]))
    return weights[0], parts, ridge


def _cross_validated(features: Floats, targets: Floats, signs: Floats) -> tuple[Floats, float]:
    rows = -np.diag(signs)[signs != 0]

    def fitted(ridge: float, on: Any) -> Floats:
        pull = np.r_[1e-9, np.full(len(signs) - 1, ridge / len(targets[on]))]
        return fit_logistic(features[on], targets[on], pull, np.zeros(len(signs)), rows, np.zeros(len(rows)))

    folds = [np.arange(len(targets)) % N_FOLDS == fold for fold in range(N_FOLDS)]
    losses = [sum(log_loss(features[out] @ fitted(r, ~out), targets[out]) for out in folds) for r in RIDGES]
    ridge = RIDGES[np.argmin(losses)]
    weights = fitted(ridge, slice(None))
    return np.where(signs * weights < 0, 0, weights), ridge  # exactly, whatever the solver's rounding


def _own_slots(column: Column, knots: Knots, table: pd.DataFrame) -> Ints:
    """Find the knot of each person's category or gap, by its position, or −1 if there is none."""
    numbers = column.numbers(table)
    if column.ordered:
        return np.where(np.isnan(numbers) & (knots[-1] is None), len(knots) - 1, -1)
    return np.where(np.isnan(numbers), -1, numbers + 1).astype(np.intp)


def _centre(column: Column, wiggle: Floats, slots: Ints, mean: float) -> None:
    """Shift a wiggle until its column's `mean` is 0. A category that is not listed stays at 0."""
    if column.ordered:
        wiggle -= mean
    else:
        wiggle[np.unique(slots)] -= wiggle[slots].mean()


def _base(points: Floats, targets: Floats) -> float:
    """Find the base at which the mean chance is the mean target."""
    return float(brentq(lambda base: expit(base + points).mean() - targets.mean(), -100, 100))
