"""Questions about a person and a made-up twin, with some real pairs among them."""

import numpy as np

from ..._utils.arrays import Bools, Ints
from ...evaluation.certificate import TwinCertificate
from ...tables.encoding import Column
from ...tables.twins import MOST_KNOWN, TwinMaker
from ..people import Pairs, People
from ..plan import MOST_CELLS, fitted_rows
from ..record import InterviewRecord
from .earlier_twins import earlier_changes

N_DRAWN = 30_000
REAL_SHARE = 0.2


class Twins:
    certificate = TwinCertificate
    margin = 1e-6

    def __init__(self, people: People, columns: list[Column], record: InterviewRecord) -> None:
        self._people = people
        self._columns = columns
        self._record = record
        self._width = len(columns)
        self._known = people.X.iloc[fitted_rows(people.training, record.seed, MOST_KNOWN)]
        self._maker = TwinMaker(columns, self._known, people.table)

    def to_teach(self, fresh: Ints, rng: np.random.RandomState) -> Pairs:
        """Draw twins, and some real pairs.

        Unusual values are drawn more often than they occur, since a column's extremes often lie there.
        """
        if not len(fresh):
            return self._people.real(np.empty((0, 2), int))
        n_each = min(N_DRAWN, MOST_CELLS // self._width) // self._width
        odds = np.sqrt(self._maker.rarity[fresh].T, dtype=float)
        ends = np.vstack([rng.choice(fresh, (n_each, 2), p=each / each.sum()) for each in odds])
        pairs = self._twins(ends, np.arange(self._width).repeat(n_each))
        real = rng.random_sample(len(ends)) < REAL_SHARE
        pairs.base[real] = -1
        pairs.changed[real] = True
        return pairs[rng.permutation(len(pairs))]

    def to_open(self, pairs: Pairs, shown: Pairs) -> Bools:
        """Choose twins in a column not yet shown, so that a class can compare its views of every column."""
        return np.asarray((pairs.base >= 0) & ~(pairs.changed & shown.changed.any(axis=0)).any(axis=1))

    def to_check(self) -> Pairs:
        couples = self._people.couples
        chosen = np.random.RandomState([self._record.seed, 4]).randint(self._width, size=len(couples))
        pairs = self._twins(couples, chosen)
        assert self._record.scorecard
        if not self._record.scorecard["believable"]:
            rows = self._people.table.iloc[couples.ravel()]
            differs = np.not_equal(*self._maker.values[couples.T])
            pairs.changed[:] = earlier_changes(self._columns, self._known, rows, differs, chosen)
        return pairs[pairs.changed.any(axis=1)]  # a twin who differs in nothing would only flatter the model

    def like(self, pair: Pairs, fresh: Ints) -> Pairs:
        """Make the same change on other people, and first on those who already have one of its two values."""
        if pair.base[0] < 0:
            return pair
        again = pair[np.zeros(len(fresh), int)]
        maker = self._maker
        changed = pair.changed[0]
        again.base[:] = fresh
        possible = np.ones(len(fresh), bool)
        for ends in again.ends.T:
            possible &= ~maker.clashes(fresh, ends, again.changed).any(axis=1)
            own = (maker.values[fresh][:, changed] == maker.values[ends][:, changed]).all(axis=1)
            ends[own] = fresh[own]
        real = (again.ends == fresh[:, None]).any(axis=1)
        return again[np.r_[np.flatnonzero(possible & real), np.flatnonzero(possible & ~real)]]

    def _twins(self, ends: Ints, columns: Ints) -> Pairs:
        persons, donors = ends.T
        return Pairs(ends, persons.copy(), self._maker.changes(persons, donors, columns))
