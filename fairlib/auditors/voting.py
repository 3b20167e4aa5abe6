"""A jury: several simulated auditors who vote on every pair."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from .._utils.arrays import Bools, Floats, Ints, Table
from ..game import Batch, Verdict
from ..paper.auditor import ROUNDING
from .distances import Distance, RowDistance, between_rows, call_through_rows
from .simulated import SimulatedAuditor, any_pair


class VotingPanel:
    """A jury of simulated auditors, who vote on every pair. It reports a random pair among those upheld.

    Parameters
    ----------
    rule
        The share of members who must object. Or a monotone function from objections (booleans, with the
        members along the first axis) to whether the complaint is upheld.

    Attributes
    ----------
    distance
        Pair by pair, the distance of the member who tips the vote.

    Examples
    --------
    >>> import fairlib as fl
    >>> data = fl.load_dataset("compas")
    >>> members = [fl.RankDistance(data.X, columns) for columns in (["age"], ["priors"], ["age", "priors"])]
    >>> jury = fl.auditors.VotingPanel(members, rule=0.5)
    >>> jury.distance(data.X[:3], data.X[3:6]).round(2)  # the middle one of the three
    array([0.23, 0.53, 0.35])
    """

    def __init__(self, distances: Sequence[Distance], rule: float | Callable[[Bools], Bools]) -> None:
        if not distances:
            raise ValueError("A jury needs at least one member's distance.")
        if not callable(rule):
            if not 0 < rule <= 1:
                raise ValueError(f"rule must be a share above 0 and at most 1, or a function; got {rule!r}.")
            rule = partial(_at_least, max(math.ceil(rule * len(distances) - ROUNDING), 1))
        self.members = [SimulatedAuditor(distance) for distance in distances]
        self.rule = rule
        nobody = np.zeros(len(distances), dtype=bool)
        if rule(nobody) or not rule(~nobody):
            raise ValueError("rule must uphold a complaint when all object, and not when nobody does.")
        self.distance = PivotDistance(distances, rule)

    def __call__(self, batch: Batch, probabilities: Floats) -> Verdict:
        objections = np.array([member.excess(batch, probabilities) > ROUNDING for member in self.members])
        return any_pair(self.rule(objections), batch.rng)


class PivotDistance:
    """Pair by pair, the distance of the member whose objection tips a monotone rule."""

    def __init__(self, distances: Sequence[Distance], rule: Callable[[Bools], Bools]) -> None:
        self.distances = distances
        self.rule = rule

    __call__ = call_through_rows

    def on(self, X: Table) -> RowDistance:
        return partial(self._pivot, [between_rows(distance, X) for distance in self.distances])

    def _pivot(self, members: list[RowDistance], i: Ints, j: Ints) -> Floats:
        distances = np.array([member(i, j) for member in members])
        # By the time a member objects, so does everybody whose distance is no larger.
        tipped = [self.rule(distances <= own) for own in distances]
        return np.asarray(np.where(tipped, distances, np.inf).min(axis=0))


def _at_least(quorum: int, objections: Bools) -> Bools:
    return np.asarray(objections.sum(axis=0) >= quorum)
