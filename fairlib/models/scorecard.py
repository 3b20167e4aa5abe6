"""A scorecard: each column gives a person points, and the chance is σ(base + their sum)."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from .._utils.arrays import Floats
from ..tables.encoding import Column, read_columns
from .explanation import Explanation


@dataclass(frozen=True, eq=False)
class Scorecard:
    """A column's `points` stand at its `knots`, which for a category are its codes.

    Between two knots they run straight, and beyond the last they stay level.
    """

    columns: list[Column]
    knots: list[list[float]]
    points: list[list[float]]
    base: float
    before: list[list[float]]  # the points and the base before any answer
    base_before: float

    def points_of(self, X: Any) -> Floats:
        """People × columns."""
        return np.column_stack(list(map(np.interp, read_columns(self.columns, X), self.knots, self.points)))

    def probabilities(self, X: Any) -> Floats:
        return np.asarray(expit(self.base + self.points_of(X).sum(axis=1)))

    def reach(self) -> "pd.Series[float]":
        """σ(u) − σ(v) ≤ tanh((u − v)/4), with equality if u = −v."""
        most, names = np.tanh([np.ptp(points) / 4 for points in self.points]), [c.name for c in self.columns]
        return pd.Series(most, names, name="reach").sort_values(ascending=False, kind="stable")

    @property
    def unused(self) -> list[str]:
        return [column.name for j, column in enumerate(self.columns) if not np.ptp(self.points[j])]

    def explain(self, person: pd.DataFrame) -> Explanation:
        """The move away from the average person's chance, shared out in proportion to the columns' points."""
        points = pd.Series(self.points_of(person)[0], person.columns)
        start, chance = expit([self.base, self.base + points.sum()]).tolist()
        slope = (chance - start) / points.sum() if abs(points.sum()) > 1e-9 else start * (1 - start)
        return Explanation(start, slope * points, chance, person.iloc[0])

    def table(self) -> pd.DataFrame:
        rows: list[Any] = [("(base)", "", self.base, self.base_before)]
        for column, *lists in zip(self.columns, self.knots, self.points, self.before, strict=True):
            for knot, now, was in zip(*lists, strict=True):
                if column.ordered or was:  # a rare category has no points, like any other
                    rows.append((column.name, column.levels[int(knot)] if column.levels else knot, now, was))
            if not column.ordered:
                rows.append((column.name, "(any other)", 0.0, 0.0))
        return pd.DataFrame(rows, columns=["column", "value", "points", "before"])
