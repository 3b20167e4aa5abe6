"""What a complaint did to the policy, for the panel to show."""

from typing import NamedTuple

import pandas as pd

from .._utils.arrays import Floats, Ints
from ..game import Complaint, Game
from ..hypotheses import Policy
from ..paper import Reduction
from ..rehearsal import Rehearsal


class Mending(NamedTuple):
    """A complaint's two rows, their probabilities before and after it, and each rule's change in weight.

    Its two fake examples were `filed` so many times, with the weight `penalty`. The remembering learner
    files none.
    """

    rows: Ints
    before: Floats
    after: Floats
    shifts: pd.Series
    filed: int = 0
    penalty: float = 0


def mending_of(complaint: Complaint, game: Game, earlier: Policy) -> Mending:
    """Describe the complaint of the game's last round, in which the policy was `earlier`."""
    played = game.log[-1]
    pair = [complaint.higher, complaint.lower]
    rows = played.rows[pair]
    shifts = pd.Series(game.policy.weights - earlier.weights, earlier.hypotheses.names)
    mending = Mending(rows, played.probabilities[pair], game.policy.on(game.features[rows]), shifts)
    if isinstance(game.learner, Rehearsal):
        return mending._replace(filed=game.learner.filings[-1], penalty=game.learner.penalty)
    if isinstance(game.learner, Reduction):
        return mending._replace(filed=1, penalty=game.learner.penalty)
    return mending
