"""Remembering through the oracle: this project's addition, not the paper's. Chapter 8 explains it.

Like `Remembering`, it keeps each complaint as a limit on that pair's gap. But it never lists its class. It
deploys the most accurate policy that it can find within those limits, by column generation.

A rich class can meet a complaint by singling out its two people, and so draw new ones for ever. So while the
complaints run above an allowance of 8√t, the learner meets them with the hypotheses that it already has. The
allowance is smaller in a game of under 2,000 rounds, where the unfair first rounds weigh more in the average.

Its policy is a leader without noise, so this learner has no regret bound against an adversary.
"""

import math

import numpy as np

from .._utils.arrays import Floats
from .._utils.copying import UnchangingItems
from ..game import Settings
from ..hypotheses import HypothesisClass, ListedClass, Policy
from ..hypotheses.column_generation import Programme
from ..paper import Batch, Complaint, Learner
from .remembering import Remembering, gap_limit

MOST_CALLS = 2  # of the oracle, in one round
GROWTH = 1.2  # without a complaint, the policy is renewed when the rounds have grown by this factor
ALLOWANCE = 8  # times √t complaints
SHORT_GAMES = 5.5  # but a whole game is allowed at most T over this


class OracleRemembering:
    """Our own learner for any class that has an oracle. It keeps every complaint as a constraint.

    It needs no penalty, and calls the oracle only after a complaint, or when a fifth more rounds have been
    played. It never forgets a false complaint, and has no regret bound.

    Parameters
    ----------
    hypotheses
        The hypothesis class, which must hold a constant.

    References
    ----------
    Jung et al. (2021) minimise error through an oracle, under constraints on pairs that are given in advance.

    Examples
    --------
    >>> import fairlib as fl
    >>> data = fl.load_dataset("compas")
    >>> auditor = fl.SimulatedAuditor(fl.RankDistance(data.X, data.relevant))
    >>> arrivals = fl.IID(data.X, data.y)
    >>> game = fl.Game(fl.stumps(data.X), fl.learners.OracleRemembering, arrivals, fl.Settings())
    >>> game.play(auditor).learner.oracle_calls < 200  # where Context-FTPL makes 800,000
    True
    """

    linear_in_labels = True

    def __init__(self, hypotheses: HypothesisClass, settings: Settings, rng: np.random.Generator) -> None:
        self.settings = settings
        self.programme = Programme(hypotheses)
        self._policy = self.programme.solve(most_calls=0)
        self._allowance = min(ALLOWANCE, math.sqrt(settings.n_rounds) / SHORT_GAMES)
        self._round = 0
        self._complaints = 0
        self._renewed = 0  # the round in which the policy last was
        self._features = UnchangingItems()  # the batches since then
        self._labels = UnchangingItems()

    @property
    def oracle_calls(self) -> int:
        """How many times the oracle has been asked for a better hypothesis."""
        return self.programme.oracle_calls

    def policy(self) -> Policy:
        return self._policy

    def update(self, batch: Batch, labels: Floats, complaint: Complaint | None) -> None:
        self._round += 1
        self._features.append(batch.features)
        self._labels.append(labels)
        if complaint:
            pair = batch.features[[complaint.higher, complaint.lower]]
            self.programme.add_pairs(pair, np.array([gap_limit(complaint.gap, self.settings)]))
            self._complaints += 1
        if self._round >= GROWTH * self._renewed:
            self._renew(MOST_CALLS)
        elif complaint:
            self._renew(MOST_CALLS if self._complaints <= self._allowance * math.sqrt(self._round) else 0)

    def _renew(self, most_calls: int) -> None:
        self.programme.add_examples(np.concatenate(self._features), np.concatenate(self._labels))
        self._features.clear()
        self._labels.clear()
        self._policy = self.programme.solve(most_calls)
        self._renewed = self._round


def either_remembering(hypotheses: HypothesisClass, settings: Settings, rng: np.random.Generator) -> Learner:
    """Make the learner that the name "remembering" stands for. A listed class allows the one with a proof."""
    if isinstance(hypotheses, ListedClass):
        return Remembering(hypotheses, settings, rng)
    return OracleRemembering(hypotheses, settings, rng)
