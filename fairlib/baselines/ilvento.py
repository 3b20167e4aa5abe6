"""Ilvento (2020): learn a *submetric*, which never overestimates, from a human's answers.

Simplified to a fixed set of people, given representatives and an arbiter who is never wrong. The paper
also generalises to new people and allows imprecise answers.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cmp_to_key, partial

import numpy as np

from .._utils.arrays import Floats


@dataclass
class SimulatedArbiter:
    """An arbiter that answers two kinds of question from a hidden matrix of distances, and counts them.

    Parameters
    ----------
    distances
        The distance between every two people.
    comparisons
        How many comparisons it has made so far.
    numbers
        How many numbers it has given so far.

    Examples
    --------
    >>> import numpy as np
    >>> from fairlib.baselines.ilvento import SimulatedArbiter
    >>> places = np.array([0, 0.25, 1])
    >>> arbiter = SimulatedArbiter(abs(places[:, None] - places))
    >>> arbiter.number(0, 2), arbiter.numbers
    (1.0, 1)
    """

    distances: Floats
    comparisons: int = 0
    numbers: int = 0

    def compare(self, representative: int, i: int, j: int) -> int:
        """Say which of two people is nearer to a representative.

        Parameters
        ----------
        representative, i, j
            Three people's positions.

        Returns
        -------
        int
            −1 if i is nearer, 1 if j is, and 0 for a tie.
        """
        self.comparisons += 1
        return int(np.sign(self.distances[representative, i] - self.distances[representative, j]))

    def number(self, representative: int, i: int) -> float:
        """Say how far a person is from a representative.

        Parameters
        ----------
        representative, i
            Two people's positions.
        """
        self.numbers += 1
        return float(self.distances[representative, i])


def learn_submetric(arbiter: SimulatedArbiter, representatives: Sequence[int], precision: float) -> Floats:
    """Learn a distance that never overestimates, from an arbiter's answers.

    It is the largest `|d(r, x) − d(r, y)|` over the representatives r, which is at most d(x, y) *by the
    triangle inequality*.

    Parameters
    ----------
    arbiter
        Whoever answers the questions.
    representatives
        The people from whom distances are measured.
    precision
        The widest range that counts as known.

    Returns
    -------
    array
        The learned distance between every two people.

    References
    ----------
    Ilvento (2020).

    Examples
    --------
    >>> import numpy as np
    >>> from fairlib.baselines.ilvento import SimulatedArbiter
    >>> places = np.array([0, 0.25, 1])
    >>> arbiter = SimulatedArbiter(abs(places[:, None] - places))
    >>> from fairlib.baselines.ilvento import learn_submetric
    >>> learn_submetric(arbiter, representatives=[0], precision=0)[1]
    array([0.25, 0.  , 0.75])
    """
    lower_bounds = []
    for representative in representatives:
        low, high = _bracket(arbiter, representative, precision)
        lower_bounds += [low[:, None] - high, low - high[:, None]]
    return np.asarray(np.max(lower_bounds, axis=0).clip(min=0))


def _bracket(arbiter: SimulatedArbiter, r: int, precision: float) -> tuple[Floats, Floats]:
    """Sort people by distance from r, then bisect until each range spans at most `precision`."""
    n = len(arbiter.distances)
    order = sorted(range(n), key=cmp_to_key(partial(arbiter.compare, r)))
    low = np.empty(n)
    high = np.empty(n)

    def ask(place: int) -> float:
        low[order[place]] = high[order[place]] = answer = arbiter.number(r, order[place])
        return answer

    def bisect(first: int, last: int, near: float, far: float) -> None:
        if far - near <= precision or last - first < 2:
            low[order[first + 1 : last]] = near
            high[order[first + 1 : last]] = far
        else:
            middle = (first + last) // 2
            between = ask(middle)
            bisect(first, middle, near, between)
            bisect(middle, last, between, far)

    bisect(0, n - 1, ask(0), ask(n - 1))
    return low, high
