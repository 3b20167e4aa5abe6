"""A scorecard's parts, fitted once: for each column a trend and a wiggle, as points at its knots.

A number's trend is straight, and its wiggle bends at each knot. A category has only a wiggle. Every part
is 0 on average, so that a rare or unknown category, which gets 0, is treated as the average person is.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ..._utils.arrays import Floats
from ..._utils.logistic import fit_logistic, log_loss
from ...tables.encoding import Column, read_columns

MOST_KNOTS, MOST_FEATURES, MOST_CELLS = 8, 600, 3_000_000
TAIL = 0.01  # of the people at each end, who get the points of the nearest knot
TREND = 5  # so large a shape is nearly free under the ridge, and the wiggle takes only what is left
RARE_SHARE, RARE_COUNT = 0.005, 10
RIDGES, N_FOLDS = [2, 6, 20, 60], 3  # over the number of rows


def fit_parts(
    columns: list[Column],
    table: pd.DataFrame,
    targets: Floats,
    ignore: list[str],
    monotone: Mapping[str, int],
) -> dict[str, Any]:
    """The `knots`, the `parts` (2 × knots for each column) and the `base`. Rows come in random order."""
    n_knots = int(np.clip(MOST_FEATURES // len(columns), 3, MOST_KNOTS))
    knots, shapes = zip(*(_shapes(c, c.read(table), n_knots, c.name in ignore) for c in columns), strict=True)
    owners = np.repeat(np.arange(len(columns)), [len(each) for each in shapes])
    rows = slice(max(MOST_CELLS // (len(owners) + 1), 4000))
    table, targets = table[rows], targets[rows]
    values = read_columns(columns, table)
    each_shape = [np.interp(values[j], knots[j], shape) for j, own in enumerate(shapes) for shape in own]
    # Each of a number's shapes rises, so the signs of their weights fix the column's direction.
    signs = np.r_[0, [monotone.get(columns[owner].name, 0) for owner in owners]]
    base, *weights = _cross_validated(np.column_stack([np.ones(len(table)), *each_shape]), targets, signs)
    weighted = [np.compress(owners == j, weights)[:, None] * own for j, own in enumerate(shapes)]
    parts = [[each[:1].sum(axis=0).tolist(), each[1:].sum(axis=0).tolist()] for each in weighted]
    return {"knots": [at.tolist() for at in knots], "parts": parts, "base": float(base)}


def _shapes(column: Column, values: Floats, n_knots: int, ignored: bool) -> tuple[Floats, Floats]:
    """The knots, and shapes × knots: the trend, and then a ramp between each two knots or a level each."""
    if column.ordered:
        knots = np.arange(len(column.levels), dtype=float) if column.levels else _knots(column, n_knots)
        trend, ramps = TREND * knots / (np.ptp(knots) or 1), np.triu(np.ones((len(knots),) * 2))[1:]
        shapes = np.vstack([trend, ramps if len(knots) > 2 else ramps[:0]])
        shapes -= np.array([np.interp(values, knots, shape).mean() for shape in shapes])[:, None]
    else:
        knots = np.arange(-1.0, len(column.levels))
        counts = np.bincount(values.astype(int) + 1, minlength=len(knots))
        common = (knots >= 0) & (counts >= max(RARE_COUNT, RARE_SHARE * len(values)))
        levels = np.eye(len(knots))[common] - counts[common, None] / counts[common].sum()
        shapes = np.vstack([np.zeros(len(knots)), np.where(common, levels, 0)])
    return knots, shapes[:0] if ignored else shapes


def _knots(column: Column, n_knots: int) -> Floats:
    """Spread over the column's distinct quantiles. A few extreme values must not flatten the trend."""
    known = np.array(column.knots)
    inner = known[np.abs(np.subtract(column.ranks, 0.5)) < 0.5 - TAIL]
    known = inner if len(inner) > 1 else known
    return np.unique(known[np.linspace(0, len(known) - 1, n_knots).round().astype(int)])


def _cross_validated(features: Floats, targets: Floats, signs: Floats) -> Floats:
    rows = -np.diag(signs)[signs != 0]

    def fitted(ridge: float, on: Any) -> Floats:
        pull = np.r_[1e-9, np.full(len(signs) - 1, ridge / len(targets[on]))]
        return fit_logistic(features[on], targets[on], pull, np.zeros(len(signs)), rows, np.zeros(len(rows)))

    folds = [np.arange(len(targets)) % N_FOLDS == fold for fold in range(N_FOLDS)]
    losses = [sum(log_loss(features[out] @ fitted(r, ~out), targets[out]) for out in folds) for r in RIDGES]
    weights = fitted(RIDGES[np.argmin(losses)], slice(None))
    return np.where(signs * weights < 0, 0, weights)  # exactly, whatever the solver's rounding
