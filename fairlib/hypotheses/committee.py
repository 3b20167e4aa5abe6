"""Policies that mix fitted classifiers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from .._utils.arrays import Bools, Features, Floats, Ints
from .._utils.copying import Unchanging
from .._utils.migrations import moved_names, pickled_committee
from .._utils.training import scores_of, stacked, take
from .policy import Policy

__getattr__ = moved_names(__name__)

# A person is encoded as a row of a `DistinctRows`.
PERSON = np.dtype([("people", object), ("row", np.intp)])


@dataclass(frozen=True, eq=False)
class Thresholded:
    """One hypothesis. It says 1 where a fitted classifier's score is above the cut."""

    model: Any
    method: str
    cut: float

    def votes(self, inputs: Any) -> Bools:
        return scores_of(self.model, self.method, inputs) > self.cut


Member = Thresholded | bool  # True and False are the constants "always" and "never"


class DistinctRows(Unchanging):
    """The distinct rows of one table, in the form that the classifier reads.

    Each has a hash of its values for a key, and a count of the people who have those values.
    """

    def __init__(self, inputs: Any, keys: Any, counts: Ints) -> None:
        self.inputs = inputs
        self.keys = keys
        self.counts = counts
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


def distinct(keys: Any) -> tuple[Ints, Ints]:
    """Find the first of each kind among some keys, and the place of each key among those."""
    return np.flatnonzero(~pd.Series(keys).duplicated()), pd.factorize(keys)[0]


def joined(tables: Sequence[DistinctRows]) -> tuple[DistinctRows, list[Ints]]:
    """Join tables that were encoded apart. Returns the whole, and the places in it of each table's rows."""
    keys = np.concatenate([table.keys for table in tables])
    first, places = distinct(keys)
    inputs = take(stacked([table.inputs for table in tables]), first)
    counts = np.bincount(places, np.concatenate([table.counts for table in tables])).astype(np.intp)
    ends = np.cumsum([len(table.keys) for table in tables])
    return DistinctRows(inputs, keys[first], counts), np.split(places, ends[:-1])


def gathered(features: Features) -> tuple[DistinctRows, Ints]:
    """Return one table that holds all these people, and their rows in it."""
    rows = features["row"].copy()
    source, tables = pd.factorize(features["people"])
    if len(tables) == 1:
        return tables[0], rows
    people, places = joined(list(tables))
    starts = np.cumsum([0, *map(len, places)])
    return people, np.concatenate(places)[starts[source] + rows]


@dataclass(frozen=True, eq=False)
class Committee(Policy, Unchanging):
    """A policy over fitted classifiers and constants. It has weights only for its own members."""

    members: list[Member]

    def on(self, features: Features) -> Floats:
        people, rows = gathered(features)
        probabilities = np.zeros(len(rows))
        for member, weight in zip(self.members, self.weights.tolist(), strict=True):
            probabilities += weight * people.votes(member, rows)
        return np.minimum(probabilities, 1.0)

    def blend(self, other: Any, share: float) -> "Committee":
        weights = dict(zip(self.members, ((1 - share) * self.weights).tolist(), strict=True))
        for member, weight in zip(other.members, other.weights, strict=True):
            weights[member] = weights.get(member, 0) + share * weight
        return Committee(self.hypotheses, np.array(list(weights.values())), list(weights))

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(pickled_committee(state, Thresholded))
