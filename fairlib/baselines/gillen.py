"""Gillen, Jung, Kearns and Roth (2018): a linear bandit under an unknown Mahalanobis metric.

The auditor must report *all* violations. Simplified to a diagonal matrix, d² = Σ a_c·(x_c − x'_c)², and to
the midpoint of two linear programmes as the estimate, so the paper's bound on mistakes does not carry over.
"""

from collections.abc import Collection
from itertools import combinations

import numpy as np

from .._utils.arrays import Floats
from .._utils.solver import Infeasible, minimise


class MetricCuts:
    """The diagonals a in [0, largest] that agree with all feedback so far: rows·a ≤ limits."""

    def __init__(self, n_features: int, largest: float) -> None:
        self.rows = np.empty((0, n_features))
        self.limits = np.empty(0)
        self.largest = largest

    def cut(self, difference: Floats, distance: float, *, at_most: bool) -> None:
        sign = 1 if at_most else -1
        self.rows = np.vstack([self.rows, sign * difference**2])
        self.limits = np.append(self.limits, sign * distance**2)

    def admits(self, diagonal: Floats) -> bool:
        return bool((self.rows @ diagonal <= self.limits + 1e-6).all())

    def forget_contradictions(self) -> None:
        """Drop the newest cuts until some diagonal agrees with the rest."""
        while True:
            try:
                self._least(np.zeros(self.rows.shape[1]))
                return
            except Infeasible:
                self.rows = self.rows[:-1]
                self.limits = self.limits[:-1]

    def estimate(self, difference: Floats) -> float:
        """Halfway, in d², between the least and the most that this pair's distance can still be."""
        try:
            least = self._least(difference**2)
            most = -self._least(-(difference**2))
        except Infeasible:
            raise ArithmeticError("No diagonal metric agrees with all the feedback.") from None
        return float(np.sqrt(max(least + most, 0) / 2))

    def _least(self, costs: Floats) -> float:
        return float(costs @ minimise(costs, self.rows, self.limits, bounds=(0, self.largest)))


class FairBandit:
    """Shares one unit of probability among k people, by optimistic reward, within the estimated metric."""

    def __init__(self, n_features: int, largest: float, tolerance: float) -> None:
        self.cuts = MetricCuts(n_features, largest)
        self.tolerance = tolerance
        self.gram = np.eye(n_features)
        self.moment = np.zeros(n_features)
        self._estimates: dict[tuple[int, int], float] = {}

    def allocate(self, people: Floats) -> Floats:
        inverse = np.linalg.inv(self.gram)
        optimism = people @ inverse @ self.moment + np.sqrt(((people @ inverse) * people).sum(axis=1))
        pairs = combinations(range(len(people)), 2)
        self._estimates = {(i, j): self.cuts.estimate(people[i] - people[j]) for i, j in pairs}
        one = np.eye(len(people))
        gaps = np.array([one[i] - one[j] for i, j in self._estimates])
        limits = [*self._estimates.values()]
        rows = np.vstack([gaps, -gaps, np.ones(len(people))])
        return minimise(-optimism, rows, [*limits, *limits, 1]).clip(0, 1)

    def reward(self, person: Floats, value: float) -> None:
        self.gram += np.outer(person, person)
        self.moment += value * person

    def hear(self, people: Floats, shares: Floats, reported: Collection[tuple[int, int]]) -> None:
        """`reported` holds pairs i < j. A tight pair that is not among them is taken to be fair."""
        for (i, j), estimate in self._estimates.items():
            gap = abs(shares[i] - shares[j])
            if (i, j) in reported or gap >= max(estimate - 1e-9, self.tolerance):
                self.cuts.cut(people[i] - people[j], gap - self.tolerance, at_most=(i, j) in reported)
