"""The first stage of an interview: chosen questions, whose answers change the model."""

from functools import cached_property
from typing import Any

import numpy as np

from .._utils.arrays import Floats
from ..learners import gap_limit
from .parts import Parts
from .people import Pairs
from .plan import MOST_CELLS
from .questions import Offer, Question, question_about
from .record import InterviewRecord, Limit, Pair, shown_gap

PAUSE = 6  # questions after a "can't say", during which its subject is left alone


class Teaching:
    """It depends on the record alone, so that undoing and reloading ask the same again."""

    def __init__(self, parts: Parts, record: InterviewRecord) -> None:
        self._parts = parts
        self._answers = record.answers_to(None)
        self.limits = tuple(record.limits.values())
        self.progress = len(self._answers), record.n_questions
        # A common question is chosen as if the auditor had said nothing.
        self._common = len(self._answers) < record.n_common
        self._repeats = None if self._common else record.in_doubt
        self._repeated = None if self._repeats is None else record.answers[self._repeats]
        self._can_repeat = max(len(self._answers) + 1, record.n_common) < record.n_questions
        self._rng = np.random.RandomState([record.seed, 3, len(self._answers)])

    @property
    def weights(self) -> Floats:
        return self._parts.family.weights(self.limits)

    @property
    def over(self) -> bool:
        return self.progress[0] >= self.progress[1] or not len(self._offer.pairs)

    @cached_property
    def question(self) -> Question:
        parts = self._parts
        offer = self._offer
        if self._repeated:
            position = 0
            gap = shown_gap(self._repeated)
        else:
            position, gap = parts.chooser(offer, [] if self._common else self._answers, self._rng)
        (own,) = parts.family.chances(self.weights, offer.pairs[[position]])
        shown = shown_at(offer.chances[position], gap)
        pair = parts.people.pair(offer.pairs, position)
        return question_about(parts.people, pair, shown, own, checking=False)

    def notes(self, answer: str) -> dict[str, Any]:
        """Return what the record keeps of this answer, besides the question."""
        family = self._parts.family
        gap = float(np.ptp(self.question.probabilities))
        if self._repeated:
            return {"check": None, "repeats": self._repeats}
        if answer == "unfair" and family.costly and self._can_repeat and not self._confirmed_before:
            limit = Limit(self.question.pair, gap_limit(gap, self._parts.settings))
            cost = family.cost(family.weights((*self.limits, limit))) - family.cost(self.weights)
            return {"check": None, "doubted": cost > family.costly}
        return {"check": None}

    @property
    def _confirmed_before(self) -> bool:
        """Whether the auditor has already repeated a complaint about this question's columns."""
        confirmed = [
            said.get("changed") for said in self._answers if "repeats" in said and said["answer"] == "unfair"
        ]
        return list(self.question.pair.changed) in confirmed

    @cached_property
    def _offer(self) -> Offer:
        """The candidates whose gap is wide enough to ask about, among people who have not been shown."""
        people = self._parts.people
        candidates = self._parts.candidates
        shown = people.pairs(map(Pair.of, self._answers))
        fresh = np.setdiff1d(people.pool, np.c_[shown.ends, shown.base])
        if self._repeated:
            pair = people.pairs([Pair.of(self._repeated)])
            again = self._wider(candidates.like(pair, fresh), shown_gap(self._repeated))
            return again if len(again.pairs) else Offer(pair, np.array([self._repeated["probabilities"]]))
        least = self._parts.settings.tolerance + candidates.margin
        offer = self._wider(candidates.to_teach(fresh, self._rng), least)
        unsure = [Pair.of(answer) for answer in self._answers[-PAUSE:] if answer["answer"] == "can't say"]
        preferred = np.ones(len(offer.pairs), bool)
        if self._common:
            preferred = candidates.to_open(offer.pairs, shown)
        elif unsure:
            subjects = self._parts.guesser.differences.subjects
            preferred = ~np.isin(subjects(offer.pairs), subjects(people.pairs(unsure)))
        return offer.only(np.flatnonzero(preferred)) if preferred.any() else offer

    def _wider(self, pairs: Pairs, than: float) -> Offer:
        family = self._parts.family
        offer = Offer.of(pairs, family.chances(family.weights(() if self._common else self.limits), pairs))
        return offer.only(np.flatnonzero(offer.gaps > than)[: MOST_CELLS // pairs.changed.shape[1]])


def shown_at(own: Floats, gap: float) -> Floats:
    """Move two chances toward their middle until they are `gap` apart, in whole percentage points.

    That is the policy mixed with a constant, so a complaint about it is as true as any.
    """
    if own[0] - own[1] < gap + 0.01:
        return own
    points = np.ceil(100 * gap - 1e-4)
    low = np.round(100 * own.mean() - points / 2)
    return np.array([(low + points) / 100, low / 100])
