"""The paper's `FairBatch` on a stream, which has no horizon, no fixed batch size and no order.

The default constants depend on kT, the number of people in the whole game, which a stream does not know. So
they start as for 20,000 people, and then follow the number who have come: the learning rate falls with its
square root, and the penalty's floor grows with it. This rule is ours, and is measured, not proved.
"""

import math
from copy import deepcopy
from typing import Any, Self

import numpy as np

from .._utils.arrays import Floats, Frame
from .._utils.training import take
from ..game import Batch, Population, Settings, Verdict
from ..game.average import SpacedAverage
from ..game.players import made
from ..game.referee import check_policy, checked_probabilities, upheld
from ..game.rounds import LateBatch
from ..hypotheses import HypothesisClass
from ..paper import FairBatch

UNKNOWN = 0.5  # a label on which every hypothesis errs alike, so that it teaches nothing
# Complaints must undo whatever unfairness the past has taught. A long past would take hundreds in a row.
MOST_PAST = 500  # people


class Stream:
    """A game that begins with some past people's labels, and then takes rounds and labels as they come."""

    def __init__(
        self,
        hypotheses: HypothesisClass,
        learner: Any,
        settings: Settings,
        seed: int,
        past: Frame,
        labels: Floats,
    ) -> None:
        self.hypotheses = hypotheses
        self.settings = settings
        self.n_rounds = 0
        self.n_complaints = 0
        self._n_shown = 0
        self._n_labels = 0
        self._tuned_for = settings.batch_size * settings.n_rounds
        self._retunes = callable(learner) and settings.learning_rate is None  # a chosen rate stays
        self._rng = np.random.default_rng([seed, 2])

        learner = made(learner, hypotheses, settings, self._rng)
        sample = self._rng.permutation(len(labels))[:MOST_PAST]
        learner.update(self._batch(take(past, sample), shown=None), labels[sample], None)
        self.game = FairBatch(learner)
        check_policy(self.game.policy, hypotheses)
        if getattr(learner, "averaged_every", 1) > 1:
            self.game.average = SpacedAverage(self.game.policy, step=1)

    def copy(self) -> Self:
        """Make a copy to learn on, so that an error or an interruption leaves this one as it was."""
        return deepcopy(self, {id(self.hypotheses): self.hypotheses})

    def play(self, people: Frame, labels: Floats | None, verdict: Verdict, shown: Floats) -> None:
        """Play one round. Its labels may be still to come."""
        batch = self._batch(people, shown)
        complaint = upheld(verdict, shown, self.settings.alpha)
        if complaint and np.allclose(shown, 1 - self.game.policy.on(batch.features)):
            raise ValueError(
                "shown holds the chances of the other label, which would turn this complaint around. Pass "
                "the other column of predict_proba, or name that label as positive."
            )
        self.n_rounds += 1
        self.n_complaints += complaint is not None
        self._n_shown += len(shown)
        self._n_labels += 0 if labels is None else len(labels)
        self._retune()
        self.game.step(batch, np.full(len(shown), UNKNOWN) if labels is None else labels, complaint)
        self._check_policy(batch)

    def learn(self, people: Frame, labels: Floats) -> None:
        """Take labels that come outside any round."""
        batch = self._batch(people, shown=None)
        self._n_labels += len(labels)
        self._retune()
        self.game.learner.update(batch, labels, None)
        self.game.policy = self.game.learner.policy()
        self._check_policy(batch)

    def _batch(self, people: Frame, shown: Floats | None) -> Batch:
        features = self.hypotheses.encode(people)
        rows = np.arange(len(features))
        kind = LateBatch if shown is None else Batch
        return kind(Population(people), rows, features, self.settings.tolerance, self._rng, shown)

    def _check_policy(self, batch: Batch) -> None:
        check_policy(self.game.policy, self.hypotheses)
        checked_probabilities(self.game.policy, batch.features)

    def _retune(self) -> None:
        n_people = max(self._n_shown, self._n_labels)
        tuned_for = max(self._tuned_for, n_people)
        if self._retunes and hasattr(self.game.learner, "retune"):
            factor = math.sqrt(self._tuned_for / tuned_for)
            self.game.learner.retune(factor, batch_size=n_people / max(self.n_rounds, 1))
        self._tuned_for = tuned_for
