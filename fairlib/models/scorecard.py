"""A scorecard: each column gives a person points, and the chance is σ(base + their sum)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import expit

from .._utils.arrays import Floats, Table
from .._utils.checks import as_table, require_columns
from .._utils.classifiers import CUTOFF
from .._utils.wording import Words
from ..tables.encoding import MISSING, Column
from .explanation import Explanation

Knots = list[Any]  # numbers and, last, None if a gap has points of its own


class Picture(str):
    """HTML that a notebook displays, and that a template takes as it is."""

    def __html__(self) -> str:
        return str(self)

    _repr_html_ = __html__


def points_at(column: Column, knots: Knots, points: Any, table: pd.DataFrame) -> Floats:
    """Return each person's points for one column.

    They run straight between two knots, and level beyond the last.
    """
    if knots[-1] is not None:
        return np.asarray(np.interp(column.read(table), knots, points))
    numbers = column.numbers(table)
    return np.asarray(np.where(np.isnan(numbers), points[-1], np.interp(numbers, knots[:-1], points[:-1])))


@dataclass(frozen=True, eq=False)
class Scorecard:
    """A column's `points` stand at its `knots`, which for a category are its codes.

    Whoever's chance reaches the `cutoff` gets a yes.
    """

    columns: list[Column]
    knots: list[Knots]
    points: list[list[float]]
    base: float
    before: list[list[float]]  # the points and the base before any answer
    base_before: float
    cutoff: float = CUTOFF
    dummies: Sequence[list[int]] = ()  # sets of columns of which at most one is 1,
    sums: Sequence[list[int]] = ()  # and other sets that always have the same sum

    def points_of(self, X: Table) -> Floats:
        """Work out the points, with a row for each person and a column for each column."""
        table = as_table(X)
        require_columns(table, [column.name for column in self.columns])
        each = zip(self.columns, self.knots, self.points, strict=True)
        return np.column_stack([points_at(column, knots, points, table) for column, knots, points in each])

    def probabilities(self, X: Table) -> Floats:
        return np.asarray(expit(self.base + self.points_of(X).sum(axis=1)))

    def reach(self) -> pd.Series:
        """Bound each column's effect by σ(u) − σ(v) ≤ tanh((u − v)/4).

        Columns that change together share one bound.
        """
        spans = np.array([np.ptp(points) for points in self.points])
        for members in self.dummies:
            spans[members] = np.ptp([0, *(self.points[j][-1] - self.points[j][0] for j in members)])
        for members in self.sums:
            spans[members] = spans[members].sum()
        names = [column.name for column in self.columns]
        return pd.Series(np.tanh(spans / 4), names, name="reach").sort_values(ascending=False, kind="stable")

    @property
    def unused(self) -> list[str]:
        return [column.name for j, column in enumerate(self.columns) if not np.ptp(self.points[j])]

    def without(self, names: Sequence[str]) -> Self:
        """Return a copy that keeps nothing but the names of these columns, which have no points."""

        def blanked(lists: list[Any]) -> list[Any]:
            return [[0.0] if c.name in names else each for c, each in zip(self.columns, lists, strict=True)]

        return replace(
            self,
            columns=[Column(c.name, [MISSING]) if c.name in names else c for c in self.columns],
            knots=blanked(self.knots),
            points=blanked(self.points),
            before=blanked(self.before),
        )

    def explain(self, person: pd.DataFrame) -> Explanation:
        """Share out the move away from the average person's chance, in proportion to the columns' points."""
        points = pd.Series(self.points_of(person)[0], person.columns)
        start, chance = expit([self.base, self.base + points.sum()]).tolist()
        slope = (chance - start) / points.sum() if abs(points.sum()) > 1e-9 else start * (1 - start)
        return Explanation(start, slope * points, chance, person.iloc[0])

    def picture(self, words: Words) -> Picture:
        """Draw the points before and after the answers as bars."""
        from ..pages import render  # here, so that a model loads no template until it is displayed

        points = self.table()[1:]
        html = render(
            "model/points.html",
            points=points,
            scale=2 * points[["before", "points"]].abs().to_numpy().max() or 1,
            reach_before=replace(self, points=self.before).reach(),
            reach_now=self.reach(),
            words=words,
        )
        return Picture(html)

    def table(self) -> pd.DataFrame:
        """List the points for each column and value, now and before any answer."""
        rows: list[Any] = [("(base)", "", self.base, self.base_before)]
        for column, *lists in zip(self.columns, self.knots, self.points, self.before, strict=True):
            for knot, now, was in zip(*lists, strict=True):
                if column.ordered or was:  # a category without points is like any other
                    rows.append((column.name, _value_at(column, knot), now, was))
            if not column.ordered:
                rows.append((column.name, "(any other)", 0.0, 0.0))
        return pd.DataFrame(rows, columns=["column", "value", "points", "before"])


def _value_at(column: Column, knot: float | None) -> str | float:
    if knot is None:
        return MISSING
    return column.levels[int(knot)] if column.levels else knot
