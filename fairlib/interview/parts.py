"""The one place that knows which parts make which kind of interview."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from .choosers import Chooser, ColumnGuesser, Guesser, OwnChooser, at_random
from .choosers.guess import Differences
from .families import AccurateMixture, FaithfulMixture, Family, Scorecards
from .people import People
from .questions import Candidates, RealPairs, Twins
from .record import InterviewRecord


class Own(NamedTuple):
    """The user's own code, which no file holds."""

    questions: Any = None
    hypotheses: Any = None
    fitted: Any = None


class Parts:
    family: Family
    candidates: Candidates

    def __init__(self, record: InterviewRecord, people: People, own: Own) -> None:
        self.people, self.settings = people, record.settings
        self._seed, self._questions, self.own = record.seed, record.questions, own
        self._guesser = ColumnGuesser if record.scorecard else Guesser
        if record.scorecard:
            self.family = Scorecards(record, people)
            self.candidates = Twins(people, self.family.schema.columns, record.seed)
        elif record.repair:
            self.family, self.candidates = FaithfulMixture(record, people, own.fitted), RealPairs(people)
        else:
            self.family, self.candidates = AccurateMixture(record, people, own.hypotheses), RealPairs(people)

    @cached_property
    def guesser(self) -> Guesser:
        people, family = self.people, self.family
        everybody = people.real(np.arange(len(people.rows))[:, None])
        chances = family.chances(family.weights(()), everybody).ravel()
        differences = Differences(family.schema.columns, people.table, chances)
        return self._guesser(people, differences, self.settings, self._seed)

    @cached_property
    def chooser(self) -> Chooser:
        if self._questions == "random":
            return at_random
        if self._questions == "chosen":
            return self.guesser
        name, differences = self._questions.rpartition("@")[0], self.guesser.differences
        return OwnChooser(self.own.questions, name, self.people, differences, self.settings.tolerance)
