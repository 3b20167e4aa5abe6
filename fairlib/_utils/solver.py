"""Linear programmes, solved or refused for their real cause."""

from typing import Any

import highspy
import numpy as np
from scipy.optimize import linprog

from .arrays import Floats, Ints


class Infeasible(ValueError):
    """The constraints contradict each other."""


def minimise(costs: Any, rows: Any, limits: Any, **options: Any) -> Floats:
    """Find the x that minimises costs·x subject to rows·x ≤ limits.

    `options` are those of SciPy's `linprog`.
    """
    solution = linprog(costs, rows, limits, **options)
    if solution.status == 2:
        raise Infeasible("No policy meets these limits.")
    if not solution.success:
        raise RuntimeError(f"The linear programme's solver failed: {solution.message}")
    x: Floats = solution.x
    return x


class MixtureSolver:
    """Minimises costs·w over weights w that sum to 1, subject to rows·w ≤ limits.

    Rows and columns come and go between solutions. HiGHS goes on from its last solution, which is many times
    faster than starting again, as SciPy must.
    """

    def __init__(self, n_columns: int) -> None:
        self._highs = highspy.Highs()  # type: ignore[no-untyped-call]
        self._highs.setOptionValue("output_flag", False)
        self._highs.addRow(1, 1, *_nonzero(np.empty(0)))
        for _ in range(n_columns):
            self.add_column(np.empty(0))

    def add_row(self, row: Floats, limit: float) -> None:
        self._highs.addRow(-np.inf, limit, *_nonzero(row))

    def add_column(self, column: Floats) -> None:
        self._highs.addCol(0, 0, np.inf, *_nonzero(np.append(1.0, column)))

    def drop_columns(self, positions: Ints) -> None:
        self._highs.deleteCols(len(positions), positions.astype(np.int32))

    def solve(self, costs: Floats) -> tuple[Floats, Floats]:
        """Return the best weights, and each row's dual variable, which is never negative."""
        self._highs.changeColsCost(len(costs), np.arange(len(costs), dtype=np.int32), costs)
        self._highs.run()
        if (status := self._highs.getModelStatus()) != highspy.HighsModelStatus.kOptimal:
            raise RuntimeError(f"The linear programme's solver failed: {status.name}")
        solution = self._highs.getSolution()
        return np.maximum(solution.col_value, 0), np.maximum(np.negative(solution.row_dual[1:]), 0)

    def __getstate__(self) -> tuple[list[float], list[Any]]:
        """HiGHS cannot be copied or pickled, so its limits and its columns are."""
        columns = [self._highs.getColEntries(j)[1:] for j in range(self._highs.getNumCol())]
        return list(self._highs.getLp().row_upper_[1:]), columns

    def __setstate__(self, state: tuple[list[float], list[Any]]) -> None:
        limits, columns = state
        MixtureSolver.__init__(self, n_columns=0)
        for limit in limits:
            self.add_row(np.empty(0), limit)
        for rows, values in columns:
            self._highs.addCol(0, 0, np.inf, len(rows), rows, values)


def _nonzero(values: Floats) -> tuple[int, Any, Floats]:
    positions = np.flatnonzero(values).astype(np.int32)
    return len(positions), positions, values[positions]
