"""A simulated auditor's distance, with two habits of real people: coarse grades, and whims about persons."""

from collections.abc import Mapping
from functools import partial

import numpy as np
from scipy.special import ndtri

from .._utils.arrays import Floats, Ints, Table
from .._utils.checks import as_table, number_in, whole_number
from ..tables.encoding import learn_columns, row_draws
from .distances import RankDistance, RowDistance, call_through_rows


class GradeDistance:
    """Each person gets one of `n_grades`, and two people are as far apart as their grades, from 0 to 1.

    A grade follows the person's percentile ranks in the ordered `columns`, a dict of weights that may be
    negative. It also has `noise`, in standard deviations, which is fixed by `seed` and by the whole row of
    X. So two people who look alike in those columns can still get different grades.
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
            self._merits(X) / self._spread + self.noise * ndtri(row_draws(self._all, X, self.seed))
        )


def _apart(grades: Floats, i: Ints, j: Ints) -> Floats:
    return np.abs(grades[i] - grades[j])
