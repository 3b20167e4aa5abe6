"""The second stage of an interview: a frozen model, at its real gaps, on people who were never shown."""

import warnings
from functools import cached_property
from typing import Any

import numpy as np

from .._utils.arrays import Floats
from ..evaluation import CheckCertificate
from ..paper.auditor import ROUNDING
from .parts import Parts
from .questions import Offer, Question, question_about
from .record import Checked, InterviewRecord


class Check:
    """The check of the model that meets the standing complaints: an earlier one, or else a new one.

    A model that was chosen after part of a check was seen needs pairs of its own, and its own share of δ.
    """

    def __init__(self, parts: Parts, record: InterviewRecord) -> None:
        self._parts = parts
        self._record = record
        self._tolerance = parts.settings.tolerance
        limits = tuple(record.limits.values())
        key = [limit.plain() for limit in limits]
        earlier = record.checks
        self.number = next((i for i, check in enumerate(earlier) if check["limits"] == key), len(earlier))
        if self.number < len(earlier):
            self._stored = earlier[self.number].copy()
        else:
            start = max((check["end"] for check in earlier), default=0)
            weights = parts.family.weights(limits)
            self._stored = Checked(limits=key, weights=weights.tolist(), start=start, end=start)

        # Stored, so that the model stays the one that was checked, whatever a later solver makes of it.
        self.weights: Floats = np.array(self._stored["weights"])
        if broken := parts.family.broken(self.weights, limits):
            warnings.warn(f"The checked model breaks {broken} of the complaints. Start again.", stacklevel=2)
        pairs = parts.candidates.to_check()[self._stored["start"] :]
        self._offer = Offer.of(pairs, parts.family.chances(self.weights, pairs))
        self._wide = np.flatnonzero(self._offer.gaps > self._tolerance + ROUNDING)
        self._answers = record.answers_to(self.number)
        self.progress = len(self._answers), min(record.n_checks, len(self._wide))

    @property
    def over(self) -> bool:
        return self.progress[0] >= self.progress[1]

    @cached_property
    def question(self) -> Question:
        """The next pair to check. It is marked as used at once, so that no later check can show it again."""
        people = self._parts.people
        position = int(self._wide[len(self._answers)])
        self._stored["end"] = max(self._stored["end"], self._stored["start"] + position + 1)
        own = self._offer.chances[position]
        return question_about(people, people.pair(self._offer.pairs, position), own, own, checking=True)

    def notes(self, answer: str) -> dict[str, Any]:
        return {"check": self.number}

    @property
    def checks(self) -> list[Checked]:
        """The record's, with this one once it has shown a pair or given a certificate."""
        earlier = self._record.checks
        if self.over or self._stored["end"] > self._stored["start"]:
            return [*earlier[: self.number], self._stored.copy(), *earlier[self.number + 1 :]]
        return earlier

    def certificate(self, who: str) -> CheckCertificate:
        objections = sum(answer["answer"] != "fair" for answer in self._answers)
        counts = len(self._offer.pairs), len(self._wide), len(self._answers), objections
        covers = f"this model, as judged by {who}, on new people who are drawn as the table's were"
        return self._parts.candidates.certificate(*counts, self._tolerance, self.number, covers=covers)
