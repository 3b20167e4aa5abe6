"""A round on a table: the batch that each player is given, and the record of what happened."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

import numpy as np

from .. import paper
from .._utils.arrays import Bools, Features, Floats, Ints, Table
from ..paper import Verdict

T = TypeVar("T")


@dataclass(slots=True)
class Batch(paper.Batch):
    """The k people of one round, without their labels.

    The auditor and the learner each get a `Batch` of their own, so the learner can reach nothing of the
    auditor's.

    Parameters
    ----------
    population
        The table that they come from.
    rows
        Their positions in that table.
    tolerance
        α + ε.
    rng
        For whoever needs chance.
    probabilities
        In the learner's batch, the chances that these people were given.

    Examples
    --------
    >>> import fairlib as fl
    >>> data = fl.load_dataset("compas")
    >>> game = fl.Game(fl.stumps(data.X), fl.learners.Hedge, fl.IID(data.X, data.y), fl.Settings())
    >>> batch, probabilities = game.show()
    >>> batch.people.age.tolist()
    [45, 27, 20, 41, 40, 24, 47, 39, 30, 47]
    """

    population: "Population"
    rows: Ints
    features: Features
    tolerance: float
    rng: np.random.Generator
    probabilities: Floats | None = None  # type: ignore[assignment]

    @property
    def people(self) -> Any:
        """These people's rows of the table."""
        return self.population.X.take(self.rows, axis=0)


class LateBatch(Batch):
    """People whose labels come outside any round, as they may for an `OnlineClassifier`."""


class Round(NamedTuple):
    """One round, as the game's log keeps it.

    Parameters
    ----------
    rows
        The people's positions in the table.
    probabilities
        Their chances, as they were shown.
    verdict
        What the auditor said, even if that pair's gap is too small for a complaint.
    audited
        Whether anybody looked at the deployed policy's probabilities.
    random
        Whether the rows were an i.i.d. draw.
    accepted
        None in the paper's game. Under chapter 14's one-sided feedback, the decisions that were drawn.
    """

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


class View(NamedTuple):
    """What one player is given of the table. Its cache and its generator are its own."""

    population: Population
    features: Features
    tolerance: float
    rng: np.random.Generator

    def batch(self, rows: Ints, probabilities: Floats | None = None) -> Batch:
        """Make this player's batch of these people."""
        features = self.features.take(rows, axis=0)
        return Batch(self.population, rows, features, self.tolerance, self.rng, probabilities)
