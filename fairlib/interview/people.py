"""The people who take part in an interview, and pairs of them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from .._utils.arrays import Bools, Floats, Ints
from .._utils.checks import as_pandas
from ..game import Population
from .record import InterviewRecord, Pair

MADE_UP = "A made-up twin"
LEAST_LABELS = 20  # if gaps leave fewer among the unseen, accuracy is not measured


@dataclass(frozen=True)
class Pairs:
    """Many of `Pair` at once, by place. Two real people count as changed in every column."""

    ends: Ints  # pairs × 2
    base: Ints  # -1 for two real people
    changed: Bools  # pairs × columns

    def __len__(self) -> int:
        return len(self.ends)

    def __getitem__(self, index: Any) -> Self:
        return type(self)(self.ends[index], self.base[index], self.changed[index])


class People:
    """The `pool`, from which questions are chosen, and then the `unseen`. A *place* is a position among them.

    `given` is the table as the user passed it, `X` its checked columns, and `table` the rows that take part.
    """

    def __init__(self, record: InterviewRecord, given: Any, X: pd.DataFrame, labels: Floats | None) -> None:
        given = as_pandas(given)
        self.given = given if isinstance(given, pd.DataFrame) else np.asarray(given)
        self.X = X
        self.labels = labels
        self._population = Population(self.given)
        held = np.unpackbits(np.frombuffer(bytes.fromhex(record.held_out), np.uint8), count=len(X))
        self.training = np.flatnonzero(held == 0)
        self.held_out = np.flatnonzero(held)
        self.rows: Ints = np.array(record.rows)
        self.pool, self.unseen = np.split(np.arange(len(self.rows)), [record.n_pool])
        gaps = 0 if labels is None else np.isnan(labels[self.rows[self.unseen]]).sum()
        if gaps and len(self.unseen) - gaps < LEAST_LABELS:
            self.labels = None
        self.couples = self.unseen[: len(self.unseen) // 2 * 2].reshape(-1, 2)
        self.table = X.iloc[self.rows]
        self._places = pd.Index(self.rows)
        self._names = dict(zip(record.rows, record.names or [], strict=False))

    def places(self, rows: Any) -> Ints:
        places = self._places.get_indexer(pd.Index(np.ravel(rows))).reshape(np.shape(rows))
        if (places < 0).any():
            raise ValueError(f"Row {np.asarray(rows)[places < 0][0]} takes no part in this interview.")
        return places

    def name(self, row: int) -> str:
        return f"Person {self._names.get(row, row + 1)}"

    def names(self, pair: Pair) -> list[str]:
        real = [row for row in pair[:2] if pair.base in (None, row)]
        return [self.name(row) if row in real else MADE_UP for row in pair[:2]]

    def real(self, ends: Ints) -> Pairs:
        return Pairs(ends, np.full(len(ends), -1), np.ones((len(ends), self.X.shape[1]), bool))

    def pairs(self, each: Iterable[Pair]) -> Pairs:
        each = list(each)
        pairs = self.real(self.places([pair[:2] for pair in each]).reshape(-1, 2))
        for i, pair in enumerate(each):
            if pair.changed:
                pairs.base[i] = self.places(pair.base)
                pairs.changed[i] = self.X.columns.isin(pair.changed)
        return pairs

    def pair(self, pairs: Pairs, i: int) -> Pair:
        higher, lower = self.rows[pairs.ends[i]].tolist()
        if pairs.base[i] < 0:
            return Pair(higher, lower)
        return Pair(higher, lower, int(self.rows[pairs.base[i]]), tuple(self.X.columns[pairs.changed[i]]))

    def shown(self, pair: Pair) -> pd.DataFrame:
        """Return the two people, as a table."""
        return _two(self.X, pair)

    def population_of(self, pair: Pair) -> tuple[Population, Ints]:
        """Return, for a simulated auditor, a table in the form that was given, and the pair's rows in it."""
        if pair.base is None:
            return self._population, np.array(pair[:2])
        framed = isinstance(self.given, pd.DataFrame)
        return Population(_two(self.given, pair) if framed else self.shown(pair).to_numpy()), np.arange(2)


def _two(table: Any, pair: Pair) -> pd.DataFrame:
    both: pd.DataFrame = table.iloc[list(pair[:2]) if pair.base is None else [pair.base] * 2].copy()
    for name in (name for name in table if str(name) in pair.changed):
        both[name] = table[name].array[[pair.higher, pair.lower]]
    return both
