"""Policies that mix fitted classifiers."""

from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from .._utils.arrays import Bools, Features, Floats, Ints, Table
from .._utils.migrations import pickled_committee
from .._utils.training import scores_of, take

# A person is encoded as a row of a `People`.
PERSON = np.dtype([("people", object), ("row", np.intp)])


class Encoding(Protocol):
    def encode(self, X: Table) -> Features: ...


@dataclass(frozen=True, eq=False)
class Thresholded:
    """One hypothesis. It says 1 where a fitted classifier's score is above the cut."""

    model: Any
    method: str
    cut: float

    def votes(self, inputs: Any) -> Bools:
        return scores_of(self.model, self.method, inputs) > self.cut


Member = Thresholded | bool  # True and False are the constants "always" and "never"


class People:
    """The distinct rows of one table, in the form that the classifier reads."""

    def __init__(self, inputs: Any) -> None:
        self.inputs = inputs
        self._asked: set[Member] = set()
        self._votes: dict[Member, Any] = {}

    def votes(self, member: Member, rows: Ints) -> Bools | bool:
        """Ask a hypothesis about some of these people.

        A classifier answers for thousands almost as fast as for ten. One that is asked a second time is
        likely to be asked in every round, so it answers for everybody, and its votes are kept as bits.
        """
        if isinstance(member, bool):
            return member
        if member in self._votes:
            return np.unpackbits(self._votes[member]).view(bool)[rows]
        first = member not in self._asked
        self._asked.add(member)
        if first and len(rows) < self.inputs.shape[0]:
            return member.votes(take(self.inputs, rows))
        everybody = member.votes(self.inputs)
        if not first:
            self._votes[member] = np.packbits(everybody)
        return everybody[rows]


@dataclass(frozen=True, eq=False)
class Committee:
    """A mixture of fitted classifiers and constants."""

    hypotheses: Encoding
    members: list[Member]
    weights: Floats

    def on(self, features: Features) -> Floats:
        people = features["people"][0]
        rows = features["row"].copy()
        probabilities = np.zeros(len(rows))
        for member, weight in zip(self.members, self.weights.tolist(), strict=True):
            probabilities += weight * people.votes(member, rows)
        return np.minimum(probabilities, 1.0)

    def blend(self, other: "Committee", share: float) -> "Committee":
        weights = dict(zip(self.members, ((1 - share) * self.weights).tolist(), strict=True))
        for member, weight in zip(other.members, other.weights, strict=True):
            weights[member] = weights.get(member, 0) + share * weight
        return Committee(self.hypotheses, list(weights), np.array(list(weights.values())))

    def probabilities(self, X: Table) -> Floats:
        return self.on(self.hypotheses.encode(X))

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(pickled_committee(state, Thresholded))
