"""The player that learns nothing: a fixed policy is shown to an auditor."""

from typing import Any, Self

from .._utils.arrays import Floats
from ..game import Arrivals, Batch, Complaint, Game, Settings
from ..hypotheses import Deployable, RowScores


class FixedPlayer:
    """Hand `FixedPlayer(policy)` to a game in place of a learner, and it deploys `policy` in every round."""

    one_sided = True

    def __init__(self, policy: Deployable) -> None:
        self._policy = policy

    def __call__(self, *_: object) -> Self:
        return self

    def policy(self) -> Deployable:
        return self._policy

    def update(self, batch: Batch, labels: Floats, complaint: Complaint | None) -> None:
        """Verdicts are recorded by the game, and change nothing."""


def fixed_game(probabilities: Floats, arrivals: Arrivals, settings: Settings, seed: int) -> Game:
    """A game that deploys these probabilities, one for each row of the arrivals' table, in every round."""
    scores: Any = RowScores(arrivals.X, probabilities)
    return Game(scores, FixedPlayer(scores), arrivals, settings, seed)
