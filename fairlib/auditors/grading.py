"""A simulated auditor's distance, with two habits of real people: coarse grades, and whims about persons."""

from collections.abc import Mapping
from functools import partial

import numpy as np
from scipy.special import ndtri

from .._utils.arrays import Floats, Ints, Table
from .._utils.checks import as_table, number_in, whole_number
from ..tables.encoding import draws_from, learn_columns, row_hashes
from .distances import RankDistance, RowDistance, call_through_rows


class GradeDistance:
    """A distance between coarse grades, which are given partly on a whim.

    Each person gets a grade, and two people are as far apart as their grades, from 0 to 1. So two people who
    look alike can still be far apart.

    Parameters
    ----------
    columns
        Ordered columns, with weights that may be negative. A grade follows the person's ranks in them.
    noise
        The size of the whim, in standard deviations. It is fixed by the seed and the person's whole row.

    Examples
    --------
    >>> import fairlib as fl
    >>> data = fl.load_dataset("german")
    >>> grades = fl.auditors.GradeDistance(data.X, {"savings": 1, "months": -1})
    >>> grades(data.X[:3], data.X[3:6])
    array([0.75, 0.  , 0.  ])
    """

    def __init__(
        self, X: Table, columns: Mapping[str, float], n_grades: int = 5, noise: float = 0.7, seed: int = 0
    ) -> None:
        whole_number("n_grades", n_grades, 2)
        number_in("noise", noise, 0, closed=True)
        self._graded = RankDistance(X, {name: abs(weight) for name, weight in columns.items()}).columns
        if unordered := [column.name for column in self._graded if not column.ordered]:
            raise ValueError(f"A grade needs ordered columns, and {unordered[0]!r} holds text.")
        self._weights = list(columns.values())
        self._all = learn_columns(as_table(X))
        self.n_grades = n_grades
        self.noise = noise
        self.seed = seed
        self._spread = float(self._merits(X).std()) or 1.0
        self._cuts = np.quantile(self._impressions(X), np.arange(1, n_grades) / n_grades)

    __call__ = call_through_rows

    def on(self, X: Table) -> RowDistance:
        return partial(_apart, self._cuts.searchsorted(self._impressions(X)) / (self.n_grades - 1))

    def _merits(self, X: Table) -> Floats:
        return np.asarray(
            np.dot(self._weights, [column.rank(column.read(as_table(X))) for column in self._graded])
        )

    def _impressions(self, X: Table) -> Floats:
        return np.asarray(
            self._merits(X) / self._spread
            + self.noise * ndtri(draws_from(row_hashes(self._all, as_table(X)), self.seed))
        )


def _apart(grades: Floats, i: Ints, j: Ints) -> Floats:
    return np.abs(grades[i] - grades[j])
