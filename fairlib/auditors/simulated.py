"""The paper's auditor, simulated on a table, so that an experiment can run for thousands of rounds."""

from dataclasses import dataclass

import numpy as np

from .._utils.arrays import Bools, Floats, Table
from .._utils.checks import one_of
from ..game import Batch
from ..paper import Verdict, excess, largest_violation
from ..paper.auditor import ROUNDING
from .distances import Distance, RowDistance, between_rows


@dataclass(eq=False, repr=False)
class SimulatedAuditor:
    """An auditor that judges by a hidden distance.

    Parameters
    ----------
    distance
        A function of two tables of equal length, which compares them row by row.
    pick
        Which of several violations it reports: the "largest", the "mildest" or a "random" one.
    follows_up
        Not in the paper. Whether it says "never matters" of twins at distance 0, in chapter 15's interview.

    Examples
    --------
    >>> import fairlib as fl
    >>> data = fl.load_dataset("compas")
    >>> auditor = fl.SimulatedAuditor(fl.RankDistance(data.X, ["age", "priors"]))
    >>> game = fl.Game(fl.stumps(data.X), fl.learners.Hedge, fl.IID(data.X, data.y), fl.Settings())
    >>> game.play(auditor).history.complaint.sum().item()  # in 2,000 rounds
    291
    """

    distance: Distance
    pick: str = "largest"
    follows_up: bool = False

    def __post_init__(self) -> None:
        one_of("pick", self.pick, ["largest", "mildest", "random"])
        if not callable(self.distance):
            raise TypeError(f"distance must be a function of two tables; got {type(self.distance).__name__}.")

    def __call__(self, batch: Batch, probabilities: Floats) -> Verdict:
        """Give a verdict: one of the batch's violations, or None if it has none."""
        excesses = self.excess(batch, probabilities)
        if self.pick == "largest":
            return largest_violation(excesses)
        violates = excesses > ROUNDING
        if self.pick == "random":
            return any_pair(violates, batch.rng)
        mildest = np.where(violates, excesses, np.inf).argmin()
        return divmod(int(mildest), len(excesses)) if violates.any() else None

    def excess(self, batch: Batch, probabilities: Floats) -> Floats:
        """Return π(x) − π(x') − d(x, x') − α − ε for every two people of a batch. A violation is positive."""
        return excess(probabilities, self._distances(batch), batch.tolerance)

    def follow_up(self, batch: Batch) -> str | None:
        """Give the remark, if any, that goes with a complaint about two twins, in chapter 15's interview."""
        return "never matters" if self.follows_up and self._distances(batch)[0, 1] == 0 else None

    def _distances(self, batch: Batch) -> Floats:
        """Return d for every two people of the batch."""
        between = batch.population.prepared(self._between_rows)
        return between(batch.rows[:, None], batch.rows)

    def _between_rows(self, X: Table) -> RowDistance:
        return between_rows(self.distance, X)


def any_pair(upheld: Bools, rng: np.random.Generator) -> Verdict:
    """Choose at random among the pairs that are True in a k × k table, if there are any."""
    pairs = np.flatnonzero(upheld)
    return divmod(int(rng.choice(pairs)), len(upheld)) if len(pairs) else None
