"""The player that learns nothing: a fixed policy is shown to an auditor."""

from typing import Any, Self

from .._utils.arrays import Floats
from ..game import Arrivals, Game, Settings
from ..hypotheses import Policy, RowScores
from ..paper import Batch, Complaint


class FixedPlayer:
    """A player that learns nothing. Hand it to a game in place of a learner.

    Parameters
    ----------
    policy
        The policy that it deploys in every round.

    Examples
    --------
    >>> import pandas as pd, fairlib as fl
    >>> X = pd.DataFrame({"savings": [0, 1]})
    >>> hypotheses = fl.stumps(X)
    >>> player = fl.learners.FixedPlayer(hypotheses.always())
    >>> fl.Game(hypotheses, player, fl.IID(X, [0, 1]), fl.Settings()).play(None, 5).policy.probabilities(X)
    array([1., 1.])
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
