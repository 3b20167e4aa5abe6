"""What a sitting's verdicts are for: teaching a learner, or checking a frozen model."""

from dataclasses import replace
from typing import Any, NamedTuple, NoReturn

import numpy as np
import pandas as pd

from .._utils.arrays import Floats, Ints
from .._utils.checks import require_both_labels
from ..game import IID, Game, Settings
from ..hypotheses import Policy
from ..hypotheses.rules import from_plain, to_plain
from ..learners import LEARNERS, fixed_game, prepare
from .record import SittingRecord, plain_settings


class Mending(NamedTuple):
    """What a complaint did: the pair's rows, their probabilities, and each rule's change in weight."""

    rows: Ints
    before: Floats
    after: Floats
    shifts: pd.Series


class TeachingALearner:
    """A warm-started learner hears the verdicts."""

    def __init__(self, record: SittingRecord, arrivals: IID) -> None:
        assert record.hypotheses and record.learner
        listed = from_plain(record.hypotheses)
        self.game = Game(listed, LEARNERS[record.learner], arrivals, Settings(**record.settings), record.seed)

    @staticmethod
    def plan(
        record: SittingRecord, X: pd.DataFrame, labels: Floats, held_out: Ints, hypotheses: str
    ) -> SittingRecord:
        training = np.setdiff1d(np.arange(len(X)), held_out)
        settings = Settings(**record.settings)
        X = X.iloc[training]
        labels = labels[training]
        require_both_labels(labels)
        listed, settings = prepare(X, labels, hypotheses, "accurate", settings, record.seed)
        # Constants as for 2,000 rounds, so that twenty batches of labels do not wash out the warm start.
        rate, _ = replace(settings, n_rounds=2000).constants(listed)
        plain = plain_settings(replace(settings, learning_rate=rate, n_draws=settings.draws(listed)))
        return replace(record, settings=plain, held_out=held_out.tolist(), hypotheses=to_plain(listed))

    @property
    def policy(self) -> Policy:
        policy: Policy = self.game.policy
        return policy

    def mending(self, before: Any) -> Mending | None:
        """Say what the last round's complaint, if any, did to the policy `before` it."""
        if not (complaint := self.game.complaints.get(self.game.round - 1)):
            return None
        played = self.game.log[-1]
        pair = list(complaint[:2])
        after = self.policy
        rows = played.rows[pair]
        shifts = pd.Series(after.weights - before.weights, after.hypotheses.names)
        return Mending(rows, played.probabilities[pair], after.on(self.game.features[rows]), shifts)


class CheckingAModel:
    """A frozen model is shown, and the verdicts only count against it."""

    def __init__(self, record: SittingRecord, arrivals: IID) -> None:
        self.game = fixed_game(np.array(record.frozen), arrivals, Settings(**record.settings), record.seed)

    @property
    def policy(self) -> NoReturn:
        raise ValueError("This sitting only checks a frozen model, so it has learned no policy.")

    def mending(self, before: Any) -> None:
        return None
