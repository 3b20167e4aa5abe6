"""The first stage of an interview: chosen questions, whose answers change the model."""

from functools import cached_property

import numpy as np

from .._utils.arrays import Floats
from .parts import Parts
from .questions import Offer, Question
from .record import InterviewRecord, Pair

MOST_CELLS = 400_000  # candidates × columns


class Teaching:
    """It depends on the record alone, so that undoing and reloading ask the same again."""

    number = None  # of a check

    def __init__(self, parts: Parts, record: InterviewRecord) -> None:
        self._parts, self._answers = parts, record.answers_to(None)
        self.limits = tuple(record.limits.values())
        self.progress = len(self._answers), record.n_questions
        # A common question is chosen as if the auditor had said nothing.
        self._common = len(self._answers) < record.n_common
        self._rng = np.random.RandomState([record.seed, 3, len(self._answers)])

    @property
    def weights(self) -> Floats:
        return self._parts.family.weights(self.limits)

    @property
    def over(self) -> bool:
        return self.progress[0] >= self.progress[1] or not len(self._offer.pairs)

    @cached_property
    def question(self) -> Question:
        parts, offer = self._parts, self._offer
        position, gap = parts.chooser(offer, [] if self._common else self._answers, self._rng)
        (own,) = parts.family.chances(self.weights, offer.pairs[[position]])
        shown, pair = shown_at(offer.chances[position], gap), parts.people.pair(offer.pairs, position)
        return Question.about(parts.people, pair, shown, own, checking=False)

    @cached_property
    def _offer(self) -> Offer:
        """The candidates whose gap is wide enough to ask about, among people who have not been shown."""
        people, family = self._parts.people, self._parts.family
        shown = people.pairs(map(Pair.of, self._answers))
        pairs = self._parts.candidates.to_teach(
            np.setdiff1d(people.pool, np.c_[shown.ends, shown.base]), self._rng
        )
        offer = Offer.of(pairs, family.chances(family.weights(() if self._common else self.limits), pairs))
        wide = np.flatnonzero(offer.gaps > self._parts.settings.tolerance + 0.01)
        return offer.only(wide[: MOST_CELLS // people.X.shape[1]])


def shown_at(own: Floats, gap: float) -> Floats:
    """Two chances, moved toward their middle until they are `gap` apart, in whole points as they are read.

    That is the policy mixed with a constant, so a complaint about it is as true as any.
    """
    if own[0] - own[1] < gap + 0.01:
        return own
    points = np.ceil(100 * gap - 1e-4)
    low = np.round(100 * own.mean() - points / 2)
    return np.array([(low + points) / 100, low / 100])
