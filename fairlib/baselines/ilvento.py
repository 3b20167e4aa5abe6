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
    """Answers two kinds of question from a hidden matrix of distances, and counts them."""

    distances: Floats
    comparisons: int = 0
    numbers: int = 0

    def compare(self, representative: int, i: int, j: int) -> int:
        """Who is nearer to the representative?"""
        self.comparisons += 1
        return int(np.sign(self.distances[representative, i] - self.distances[representative, j]))

    def number(self, representative: int, i: int) -> float:
        """How far is this person from the representative?"""
        self.numbers += 1
        return float(self.distances[representative, i])


def learn_submetric(arbiter: SimulatedArbiter, representatives: Sequence[int], precision: float) -> Floats:
    """max over r of `|d(r, x) − d(r, y)|`, which is at most d(x, y) *by the triangle inequality*."""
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
