"""The one place that knows which parts make which kind of interview."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from .choosers import Chooser, ColumnGuesser, Guesser, OwnChooser, at_random
from .choosers.guess import Differences
from .families import AccurateMixture, FaithfulMixture, Family, Scorecards
from .people import People
from .plan import Own
from .questions import RealPairs, Twins
from .record import InterviewRecord


class Recipe(NamedTuple):
    family: type[AccurateMixture | FaithfulMixture | Scorecards]
    candidates: type[RealPairs | Twins]
    guesser: type[Guesser]


KINDS = {
    "interview": Recipe(AccurateMixture, RealPairs, Guesser),
    "repair": Recipe(FaithfulMixture, RealPairs, Guesser),
    "scorecard": Recipe(Scorecards, Twins, ColumnGuesser),
}


class Parts:
    """One interview's people, its family of models, its candidates for questions, and its chooser."""

    def __init__(self, record: InterviewRecord, people: People, own: Own) -> None:
        self.people = people
        self.settings = record.settings
        self._record = record
        self._own = own
        self._kind = KINDS[record.method]
        self.family: Family = self._kind.family(record, people, own)
        self.candidates = self._kind.candidates(people, self.family.schema.columns, record)

    @cached_property
    def guesser(self) -> Guesser:
        everybody = self.people.real(np.arange(len(self.people.rows))[:, None])
        chances = self.family.chances(self.family.weights(()), everybody).ravel()
        differences = Differences(self.family.schema.columns, self.people.table, chances)
        return self._kind.guesser(self.people, differences, self.settings, self._record.seed)

    @cached_property
    def chooser(self) -> Chooser:
        if self._record.questions == "random":
            return at_random
        if self._record.questions == "chosen":
            return self.guesser
        name = self._record.questions.rpartition("@")[0]
        function = self._own.questions if callable(self._own.questions) else None
        return OwnChooser(function, name, self.people, self.guesser.differences, self.settings.tolerance)
