"""Simulated auditors. An auditor is any callable `(batch, probabilities) -> None or (i, j)`."""

from typing import Any

import numpy as np

from .._utils.arrays import Bools, Floats
from .._utils.checks import one_of
from ..game.rounds import Batch, Verdict
from .distances import Distance, RowDistance, between_rows

ROUNDING = 1e-12  # an excess this small is floating-point noise


class SimulatedAuditor:
    """Holds a hidden distance d, and reports a pair with π(x) − π(x') > d(x, x') + α + ε if there is one.

    Among several violations it picks the "largest", the "mildest" or a "random" one. If it `follows_up`, it
    adds to a complaint about a twin at distance 0 that the change should never matter.
    """

    follows_up = False  # for those pickled without it

    def __init__(self, distance: Distance, pick: str = "largest", follows_up: bool = False) -> None:
        one_of("pick", pick, ["largest", "mildest", "random"])
        if not callable(distance):
            raise TypeError(f"distance must be a function of two tables; got {type(distance).__name__}.")
        self.distance, self.pick, self.follows_up = distance, pick, follows_up

    def __call__(self, batch: Batch, probabilities: Floats) -> Verdict:
        excess = self.excess(batch, probabilities)
        chosen = excess.argmax()
        if excess.flat[chosen] <= ROUNDING:
            return None
        if self.pick == "random":
            return any_pair(excess > ROUNDING, batch.rng)
        if self.pick == "mildest":
            chosen = np.where(excess > ROUNDING, excess, np.inf).argmin()
        return divmod(int(chosen), len(excess))

    def follow_up(self, batch: Batch) -> str | None:
        (apart,) = batch.population.prepared(self._on)(batch.rows[:1], batch.rows[1:])
        return "never matters" if self.follows_up and apart == 0 else None

    def excess(self, batch: Batch, probabilities: Floats) -> Floats:
        """k × k: by how much each ordered pair's gap passes what is allowed."""
        distances = batch.population.prepared(self._on)(batch.rows[:, None], batch.rows)
        return probabilities[:, None] - probabilities - distances - batch.tolerance

    def _on(self, X: Any) -> RowDistance:
        return between_rows(self.distance, X)


def any_pair(upheld: Bools, rng: np.random.Generator) -> Verdict:
    pairs = np.flatnonzero(upheld)
    return divmod(int(rng.choice(pairs)), len(upheld)) if len(pairs) else None
