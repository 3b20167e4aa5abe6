"""The most accurate policy that keeps given gaps within limits, found through the oracle alone.

That policy solves a linear programme with a column for each hypothesis, and there are too many to list. So
we solve it over a small *pool* of hypotheses, and ask the oracle for one more. This is column generation.

The programme gives each pair a dual variable μ, the price of a unit of its gap. A hypothesis can improve the
solution only if its Lagrangian loss,

    error(h) + Σ over the pairs of μ·(h(higher) − h(lower)),

is below that of the whole pool. As in the reduction, this is its error on the real examples and on two fake
ones of weight μ for each pair. So one call of the oracle finds the best candidate. If an exact oracle finds
none, the policy is the best in all of ΔH. Chapter 8 has the proof.
"""

from itertools import compress
from typing import Any, cast

import numpy as np

from .._utils.arrays import Features, Floats
from .._utils.copying import UnchangingItems
from .._utils.solver import MixtureSolver
from .oracle import HypothesisClass, leader
from .policy import Policy

LEAST_GAIN = 1e-9  # in the error rate: a smaller one is the solver's rounding
PATIENCE = 30  # a hypothesis leaves the pool when it has had no weight so many times running


class Programme:
    """The linear programme over a pool, which starts with the two constants."""

    def __init__(self, hypotheses: HypothesisClass) -> None:
        self.hypotheses = hypotheses
        self.oracle_calls = 0
        # Before any example, the leader is "never" if every vote for 1 costs something, and else "always".
        ones = np.ones((1, len(hypotheses.separator)))
        self._pool: list[Any] = [hypotheses.oracle().leaders(ones), hypotheses.oracle().leaders(-ones)]
        self._costs = np.zeros(2)  # their errors, but for a constant
        self._idle = np.zeros(2)
        self._solver = MixtureSolver(n_columns=2)
        self._examples = UnchangingItems()
        self._cost_of_one = np.empty(0)  # for each example, what the decision 1 costs more than 0
        self._pairs = UnchangingItems()  # each pair's favoured person, and then the other
        self._limits = np.empty(0)

    def add_examples(self, features: Features, labels: Floats, weights: Floats | float = 1.0) -> None:
        cost_of_one = weights * (1 - 2 * labels)
        self._examples[:] = [np.concatenate([*self._examples, features])]
        self._cost_of_one = np.append(self._cost_of_one, cost_of_one)
        self._costs += [h.on(features) @ cost_of_one for h in self._pool]

    def add_pairs(self, pairs: Features, limits: Floats) -> None:
        """Require each gap to be within its limit. `pairs` lists a favoured person, the other, and so on."""
        self._pairs.append(pairs)
        self._limits = np.append(self._limits, limits)
        directions = np.column_stack([_gaps(h.on(pairs)) for h in self._pool])
        for direction, limit in zip(directions, limits, strict=True):
            self._solver.add_row(direction, limit)

    def solve(self, most_calls: int) -> Policy:
        """Return the best mixture, once the oracle has stopped helping or has been called so many times."""
        weights, penalties = self._solver.solve(self._costs)
        for _ in range(most_calls):
            if not self._grow(weights, penalties):
                break
            weights, penalties = self._solver.solve(self._costs)
        policy = mixture(self._pool, weights)
        self._drop_idle(weights)
        return policy

    def _grow(self, weights: Floats, penalties: Floats) -> bool:
        """Ask the oracle for a hypothesis, and add it to the pool if it helps."""
        people = np.concatenate([*self._examples, *self._pairs])
        n_real = len(self._cost_of_one)
        costs = np.append(self._cost_of_one, np.outer(penalties, [1, -1]))
        candidate = leader(self.hypotheses, people, (costs < 0).astype(float), np.abs(costs))
        self.oracle_calls += 1

        votes = candidate.on(people)
        cost = votes[:n_real] @ self._cost_of_one
        direction = _gaps(votes[n_real:])
        # A pair with a penalty has its gap at the limit, so this is the pool's least Lagrangian loss.
        to_beat = weights @ self._costs + penalties @ self._limits
        if cost + penalties @ direction > to_beat - LEAST_GAIN * n_real:
            return False
        self._pool.append(candidate)
        self._costs = np.append(self._costs, cost)
        self._idle = np.append(self._idle, 0)
        self._solver.add_column(direction)
        return True

    def _drop_idle(self, weights: Floats) -> None:
        self._idle = np.where(weights > 0, 0, self._idle + 1)
        self._idle[:2] = 0  # the constants stay, since they meet any limit
        kept = self._idle < PATIENCE
        self._solver.drop_columns(np.flatnonzero(~kept))
        self._pool = list(compress(self._pool, kept))
        self._costs = self._costs[kept]
        self._idle = self._idle[kept]


def mixture(policies: list[Any], weights: Floats) -> Policy:
    """Mix policies in proportion to these weights."""
    first, *others = np.flatnonzero(weights)
    shares = weights[others] / weights.cumsum()[others]
    mixed = policies[first]
    for position, share in zip(others, shares, strict=True):
        mixed = mixed.blend(policies[position], share)
    return cast(Policy, mixed)


def _gaps(votes: Floats) -> Floats:
    return votes[::2] - votes[1::2]
