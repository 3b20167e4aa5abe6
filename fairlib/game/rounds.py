"""What a round is made of: a batch of people, the auditor's verdict, and perhaps a complaint."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

import numpy as np

from .._utils.arrays import Bools, Features, Floats, Ints, Table

# What an auditor says of a batch: nothing, or the positions of two people who were treated unfairly.
Verdict = tuple[int, int] | None
T = TypeVar("T")


class Complaint(NamedTuple):
    """A pair that the auditor has reported, which the talk calls ρ."""

    higher: int
    lower: int
    gap: float


class Population:
    """The table from which people arrive."""

    def __init__(self, X: Table) -> None:
        self.X: Any = X
        self._prepared: dict[object, Any] = {}

    def prepared(self, prepare: Callable[[Table], T]) -> T:
        """Compute something about the whole table once, and remember it.

        A simulated auditor ranks everybody in this way, so that it need not do so in every round.
        """
        if prepare not in self._prepared:
            self._prepared[prepare] = prepare(self.X)
        result: T = self._prepared[prepare]
        return result


@dataclass(slots=True)
class Batch:
    """The k people of one round, without their labels.

    The auditor and the learner each get their own, so the learner can reach nothing of the auditor's.
    """

    population: Population
    rows: Ints
    features: Features
    tolerance: float
    rng: np.random.Generator
    probabilities: Floats | None = None

    @property
    def people(self) -> Any:
        """These people's rows of the table."""
        return self.population.X.take(self.rows, axis=0)


class Round(NamedTuple):
    """One round, as the game's log keeps it."""

    rows: Ints
    probabilities: Floats
    verdict: Verdict
    audited: bool
    random: bool
    labels: Floats
    accepted: Bools | None = None

    @property
    def revealed(self) -> Floats:
        """The labels as the learner gets them. Under one-sided feedback, a refused person's is NaN."""
        return self.labels.copy() if self.accepted is None else np.where(self.accepted, self.labels, np.nan)
