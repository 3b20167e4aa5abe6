"""From complaints to a model, as a pure function, so that withdrawing one is exact."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..._utils.arrays import Features, Floats
from ...evaluation.certificate import AnyCertificate
from ...models import FairModel
from ...tables.schema import Schema
from ..people import Pairs, People
from ..record import InterviewRecord, Limits

SLACK = 1e-4  # of a chance, for a solver's rounding


class Family(ABC):
    """A member of the family is given by its *weights*."""

    ignored: Sequence[str] = ()  # columns that the user has ruled out
    costly: float | None = None  # a complaint that costs more is asked again before it binds
    schema: Schema
    scores: Floats | None = None  # the user's own, for each place

    def __init__(self, record: InterviewRecord, people: People) -> None:
        self.people = people
        self.seed = record.seed
        self._solved: dict[Limits, Floats] = {}

    def weights(self, limits: Limits) -> Floats:
        """Find the best weights that meet these limits. They are checked, since solvers can fail."""
        if limits not in self._solved:
            weights = self._solve(limits)
            if broken := self.broken(weights, limits):
                raise RuntimeError(f"The solver left {broken} of the complaints unmet. Undo or withdraw one.")
            self._solved[limits] = weights
        return self._solved[limits]

    def broken(self, weights: Floats, limits: Limits) -> int:
        gaps = self.chances(weights, self.people.pairs(limit.pair for limit in limits)) @ [1, -1]
        return int(np.sum(~(gaps <= [limit.gap + SLACK for limit in limits])))

    @abstractmethod
    def _solve(self, limits: Limits) -> Floats: ...

    @abstractmethod
    def chances(self, weights: Floats, pairs: Pairs) -> Floats:
        """Work out the two chances of each pair."""

    @abstractmethod
    def chances_of(self, weights: Floats, table: pd.DataFrame, scores: Floats | None) -> Floats:
        """Work out the chances of any rows of X, given the user's own scores for them."""

    @abstractmethod
    def cost(self, weights: Floats) -> float:
        """Measure what this member of the family loses on the training rows."""

    @abstractmethod
    def model(self, weights: Floats, evidence: AnyCertificate | str) -> FairModel: ...

    @abstractmethod
    def features(self, pairs: Pairs) -> Features:
        """Encode the first pair, for a simulated auditor's batch."""

    def reach(self, weights: Floats) -> pd.Series:
        """Return the most that each column alone can move a chance, for the columns where that is known."""
        return pd.Series(dtype=float, name="reach")

    def rivals(self, limits: Limits, scores: Any) -> dict[str, Floats]:
        """Score people by the rivals that only this family has."""
        return {}
