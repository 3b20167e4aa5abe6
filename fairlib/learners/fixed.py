"""The player that learns nothing: a fixed policy is shown to an auditor."""

from typing import Any, Self

from .._utils.arrays import Floats
from ..game import Arrivals, Game, Settings
from ..hypotheses import Policy, RowScores
from ..paper import Batch, Complaint


class FixedPlayer:
    """A player that learns nothing. Hand it to a game in place of a learner.

    Examples
    --------
    >>> import fairlib as fl
    >>> data = fl.load_dataset("compas")
    >>> auditor = fl.SimulatedAuditor(fl.RankDistance(data.X, data.relevant))
    >>> hypotheses = fl.stumps(data.X)
    >>> cautious = fl.learners.FixedPlayer(fl.cautious_policy(hypotheses, data.X, data.y))
    >>> len(fl.Game(hypotheses, cautious, fl.IID(data.X, data.y), fl.Settings()).play(auditor).complaints)
    0
    """

    one_sided = True

    def __init__(self, policy: Policy) -> None:
        self._policy = policy

    def __call__(self, *_: object) -> Self:
        return self

    def policy(self) -> Policy:
        return self._policy

    def update(self, batch: Batch, labels: Floats, complaint: Complaint | None) -> None:
        """Ignore the round. The game still records its verdict."""


def fixed_game(probabilities: Floats, arrivals: Arrivals, settings: Settings, seed: int) -> Game:
    """Make a game that always deploys these probabilities, one for each row of the arrivals' table."""
    scores: Any = RowScores(arrivals.X, probabilities)
    return Game(scores, FixedPlayer(scores), arrivals, settings, seed)
