"""How unfair a policy really is, measured against a known distance. For simulations only."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csc_array, triu
from scipy.stats import binomtest

from .._utils.arrays import Floats, Ints, Table
from ..auditors.distances import Distance, RowDistance, between_rows
from ..hypotheses.outside_models import probabilities_of
from ..paper.auditor import ROUNDING

PAIRS_AT_ONCE = 1_000_000
SOLVER_TOLERANCE = 1e-6  # by which a linear programme's answer may break its constraints
MOST_PAIRS = 250_000  # so populations of up to 500 people are measured exactly


class Beta(NamedTuple):
    """The share of pairs that violate, with a 95% interval, which has no width if all pairs were counted."""

    value: float
    low: float
    high: float


def random_pairs(
    model: Any, X: Table, distance: Distance, n: int = MOST_PAIRS, seed: int = 0
) -> pd.DataFrame:
    """Draw pairs of people, and set each pair's gap beside its distance.

    Parameters
    ----------
    model
        A policy, a model with `predict_proba`, or a chance for each row.
    distance
        A function of two tables of equal length, which compares them row by row.
    n
        How many to draw. If there are no more ordered pairs than this, all are listed.

    Returns
    -------
    DataFrame
        A row for each pair: its positions `i` and `j`, its `gap`, its `distance`, and the `excess` of the
        gap.
    """
    probabilities = probabilities_of(model, X)
    size = len(X)
    pairs = np.arange(size**2) if size**2 <= n else np.random.default_rng(seed).integers(size**2, size=n)
    i, j = np.divmod(pairs, size)
    between = between_rows(distance, X)
    distances = np.concatenate(
        [between(i[s : s + 10_000], j[s : s + 10_000]) for s in range(0, len(i), 10_000)]
    )
    gaps = np.abs(probabilities[i] - probabilities[j])
    return pd.DataFrame({"i": i, "j": j, "gap": gaps, "distance": distances, "excess": gaps - distances})


def measure_beta(model: Any, X: Table, distance: Distance, alpha: float, seed: int = 0) -> Beta:
    """Measure β, the chance that two people drawn independently from X are a violation.

    Parameters
    ----------
    model
        A policy, a model with `predict_proba`, or a chance for each row.
    distance
        A function of two tables of equal length, which compares them row by row.
    alpha
        By how much a gap must pass the distance to be a violation.

    Returns
    -------
    Beta
        Its `value`, and the `low` and `high` ends of a 95% interval. For up to 500 people it is exact.

    Examples
    --------
    >>> import fairlib as fl
    >>> data = fl.load_dataset("compas")
    >>> distance = fl.RankDistance(data.X, data.relevant)
    >>> flagged = data.X.priors > 2
    >>> round(fl.evaluation.measure_beta(flagged, data.X, distance, alpha=0.2).value, 2)
    0.46
    """
    violates = random_pairs(model, X, distance, seed=seed).excess > alpha + ROUNDING
    share = float(violates.mean())
    if len(X) ** 2 <= MOST_PAIRS:
        return Beta(share, share, share)
    return Beta(share, *map(float, binomtest(int(violates.sum()), len(violates)).proportion_ci()))


def worst_violations(probabilities: Floats, rows: Ints, between: RowDistance, alpha: float) -> Ints:
    """Find the worst α-violations among people who shared a batch, as pairs with the favoured one first."""
    worst = np.empty((0, 2), np.intp)
    excesses = np.empty(0)
    for pairs in _pairs_that_met(rows):
        gaps = np.abs(probabilities[pairs] @ [1, -1])
        if (wide := gaps > alpha).any():
            worst = np.vstack([worst, pairs[wide]])
            excesses = np.append(excesses, gaps[wide] - between(*pairs[wide].T) - alpha)
            kept = excesses.argsort()[-PAIRS_AT_ONCE // 10 :]
            worst = worst[kept]
            excesses = excesses[kept]
    worst = worst[excesses > SOLVER_TOLERANCE]
    favoured_first = probabilities[worst].argsort(axis=1)[:, ::-1]
    return np.take_along_axis(worst, favoured_first, axis=1)


def _pairs_that_met(rows: Ints) -> Iterator[Ints]:
    """List each two people who shared a batch once, a block of pairs at a time."""
    n_rounds, batch_size = rows.shape
    n_people = rows.max() + 1
    rounds = np.repeat(range(n_rounds), batch_size)
    attended = csc_array((np.ones(rows.size, bool), (rounds, rows.ravel())))
    most_met = np.minimum(np.bincount(rows.ravel()) * batch_size, n_people)
    starts = np.unique(most_met.cumsum() // PAIRS_AT_ONCE, return_index=True)[1]
    by_round = attended.tocsr()
    for start, stop in pairwise([*starts, n_people]):
        met = triu(attended[:, start:stop].T @ by_round, start + 1)
        yield np.column_stack([met.row + start, met.col])
