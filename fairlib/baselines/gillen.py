"""Gillen, Jung, Kearns and Roth (2018): a linear bandit under an unknown Mahalanobis metric.

The auditor must report *all* violations. Simplified to a diagonal matrix, d² = Σ a_c·(x_c − x'_c)², and to
the midpoint of two linear programmes as the estimate, so the paper's bound on mistakes does not carry over.
"""

from collections.abc import Collection
from itertools import combinations

import numpy as np
from scipy import sparse

from .._utils.arrays import Floats
from .._utils.solver import Infeasible, minimise
from ..auditors.distances import RowDistance

BATCH_SIZE = 4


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

    def estimate(self, differences: Floats) -> Floats:
        """Estimate each distance as halfway, in d², between the least and the most that it can still be."""
        try:
            least, negated_most = self._least(np.array([differences**2, -(differences**2)]))
        except Infeasible:
            raise ArithmeticError("No diagonal metric agrees with all the feedback.") from None
        return np.asarray(np.sqrt(np.maximum(least - negated_most, 0) / 2))

    def _least(self, costs: Floats) -> Floats:
        """Minimise each row of costs. They make one programme, since each call of the solver is slow."""
        n_programmes = costs.size // self.rows.shape[1]
        rows = sparse.kron(sparse.eye(n_programmes), self.rows)
        diagonals = minimise(
            costs.ravel(), rows, np.tile(self.limits, n_programmes), bounds=(0, self.largest)
        )
        return np.asarray((costs * diagonals.reshape(costs.shape)).sum(axis=-1))


class FairBandit:
    """A bandit that shares one unit of probability among k people, within a metric that it estimates.

    Parameters
    ----------
    largest
        The most that a feature can weigh in the metric.
    tolerance
        The gap that is allowed beyond a pair's distance, usually α + ε.

    References
    ----------
    Gillen, Jung, Kearns and Roth (2018).

    Examples
    --------
    >>> import numpy as np
    >>> from fairlib.baselines.gillen import FairBandit
    >>> FairBandit(n_features=1, largest=1, tolerance=0.05).allocate(np.array([[0.2], [0.6]])).round(2)
    array([0.36, 0.64])
    """

    def __init__(self, n_features: int, largest: float, tolerance: float) -> None:
        self.cuts = MetricCuts(n_features, largest)
        self.tolerance = tolerance
        self.gram = np.eye(n_features)
        self.moment = np.zeros(n_features)
        self._estimates: dict[tuple[int, int], float] = {}

    def allocate(self, people: Floats) -> Floats:
        """Share out the probability by optimistic reward, within the estimated distances.

        Parameters
        ----------
        people
            A row of features for each person.
        """
        inverse = np.linalg.inv(self.gram)
        optimism = people @ inverse @ self.moment + np.sqrt(((people @ inverse) * people).sum(axis=1))
        pairs = list(combinations(range(len(people)), 2))
        one = np.eye(len(people))
        gaps = np.array([one[i] - one[j] for i, j in pairs])
        limits = self.cuts.estimate(gaps @ people)
        self._estimates = dict(zip(pairs, limits, strict=True))
        rows = np.vstack([gaps, -gaps, np.ones(len(people))])
        return minimise(-optimism, rows, [*limits, *limits, 1]).clip(0, 1)

    def reward(self, person: Floats, value: float) -> None:
        """Learn from the reward of the person who was chosen."""
        self.gram += np.outer(person, person)
        self.moment += value * person

    def hear(self, people: Floats, shares: Floats, reported: Collection[tuple[int, int]]) -> None:
        """Learn about the metric from the auditor. A tight pair that is not reported is taken to be fair.

        Parameters
        ----------
        people, shares
            What `allocate` last took and gave.
        reported
            All the violations, as pairs i < j.
        """
        for (i, j), estimate in self._estimates.items():
            gap = abs(shares[i] - shares[j])
            if (i, j) in reported or gap >= max(estimate - 1e-9, self.tolerance):
                self.cuts.cut(people[i] - people[j], gap - self.tolerance, at_most=(i, j) in reported)

    def play(
        self,
        features: Floats,
        labels: Floats,
        between: RowDistance,
        rng: np.random.Generator,
        n_rounds: int = 60,
        most_reports: int | None = None,
    ) -> list[int]:
        """Play batches of four random people, until the rounds are over or the cuts contradict each other.

        Parameters
        ----------
        between
            The simulated auditor's distance, as a function of two positions.
        most_reports
            How many of a batch's violations the auditor reports. By default it reports all, as it must.

        Returns
        -------
        list
            The number of violations in each round that was played.
        """
        counts = []
        for _ in range(n_rounds):
            rows = rng.integers(len(labels), size=BATCH_SIZE)
            try:
                shares = self.allocate(features[rows])
            except ArithmeticError:
                break
            excess = np.abs(shares[:, None] - shares) - between(rows[:, None], rows) - self.tolerance
            violations = [pair for pair in self._estimates if excess[pair] > 0]
            self.hear(features[rows], shares, violations[:most_reports])
            counts.append(len(violations))
            if rng.random() < shares.sum():
                chosen = rng.choice(rows, p=shares / shares.sum())
                self.reward(features[chosen], labels[chosen])
        return counts
