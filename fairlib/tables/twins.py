"""A twin is a person with one column's value taken from a donor. It is made up, and no causal claim.

Where that gives a combination which hardly occurs, such as a female husband, the second column comes from
the donor too, and so on. For this purpose a column of many numbers is cut into ten bands. Columns that
always have the same sum, such as dummies, change together.
"""

import numpy as np
import pandas as pd
from scipy.linalg import null_space
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from .._utils.arrays import Bools, Floats, Ints
from .._utils.checks import within_limit
from .encoding import MOST_CATEGORIES, Column, read_columns

MOST_KNOWN = 20_000  # rows enough to show what is possible
LEAST_EXPECTED = 10  # a combination is impossible if chance would give it so often,
LEAST_SEEN = 0.03  # and the table has less than this share of that


class TwinMaker:
    """Makes twins of `people`, which are given by position. The table `known` shows what is possible."""

    def __init__(self, columns: list[Column], known: pd.DataFrame, people: pd.DataFrame) -> None:
        within_limit("columns for twins", len(columns))
        self.values = np.column_stack([pd.factorize(values)[0] for _, values in people.items()])  # as codes
        self._tied = _tied(read_columns(columns, known))
        both = pd.concat([known, people])
        kinds = np.column_stack([_kinds(column, both) for column in columns])
        sizes = kinds.max(axis=0) + 1
        seen, self._kinds = np.split(kinds + sizes.cumsum() - sizes, [len(known)])
        rows = np.arange(len(known)).repeat(len(columns))
        has = csr_array((np.ones(seen.size, np.float32), (rows, seen.ravel())), (len(known), sizes.sum()))
        together = (has.T @ has).toarray()
        self.rarity = 1 / np.maximum(together.diagonal(), 1)[self._kinds]  # people × columns
        expected = np.outer(together.diagonal(), together.diagonal() / len(known))
        self._impossible = (expected >= LEAST_EXPECTED) & (together < LEAST_SEEN * expected)
        owner = np.arange(len(columns)).repeat(sizes)
        clashing = (self._impossible & (owner[:, None] != owner)).any(axis=1)
        self._free = ~(np.bincount(owner, clashing) > 0) & (
            self._tied.sum(axis=1) <= 1
        )  # of every other column

    def changes(self, persons: Ints, donors: Ints, columns: Ints) -> Bools:
        """Say in which columns each twin differs from its person.

        It is none if the donor has the same value.
        """
        changed = self._swapped(persons, donors, columns)
        unsettled = np.flatnonzero(changed.any(axis=1) & ~self._free[columns])
        latest = changed[unsettled]
        while len(unsettled):
            latest = self.clashes(persons[unsettled], donors[unsettled], latest) & ~changed[unsettled]
            changed[unsettled] |= latest
            unsettled = unsettled[latest.any(axis=1)]
            latest = latest[latest.any(axis=1)]
        return changed

    def least_changes(self, persons: Ints, donors: Ints, column: int) -> Bools:
        """Do the same for one `column`, but only for the twins who differ in the fewest columns."""
        columns = np.full(len(persons), column)
        alone = self._swapped(persons, donors, columns)
        if not self._free[column]:
            alone[self.clashes(persons, donors, alone).any(axis=1)] = False
        if alone.any():
            return alone
        changed = self.changes(persons, donors, columns)
        sizes = changed.sum(axis=1, keepdims=True)
        return np.asarray(changed & (sizes == sizes[sizes > 0].min(initial=changed.shape[1])))

    def _swapped(self, persons: Ints, donors: Ints, columns: Ints) -> Bools:
        changed = np.zeros((len(persons), self.values.shape[1]), bool)
        changed[np.arange(len(persons)), columns] = (
            self.values[persons, columns] != self.values[donors, columns]
        )
        return changed

    def clashes(self, persons: Ints, donors: Ints, taken: Bools) -> Bools:
        """Find each person's other values that cannot go with those `taken` from the donor."""
        twins, columns = taken.nonzero()
        each = self._impossible[self._kinds[donors[twins], columns][:, None], self._kinds[persons[twins]]]
        found = np.zeros_like(taken)
        (clashing, with_column) = each.nonzero()
        found[twins[clashing], with_column] = True
        in_sums = self._tied.any(axis=1)
        tied = taken[:, in_sums].astype(np.float32) @ self._tied[in_sums] > 0
        return np.asarray((found | tied) & ~taken & (self.values[persons] != self.values[donors]))


def changing_together(columns: list[Column], known: pd.DataFrame) -> tuple[list[list[int]], list[list[int]]]:
    """Find sets of columns, by position: dummies, of which at most one is 1, and other exact sums."""
    numbers = read_columns(columns, known)
    binary = np.isin(numbers, [0, 1]).all(axis=1) & np.array([not column.levels for column in columns])
    _, component = connected_components(_tied(numbers))
    tied = [np.flatnonzero(component == each) for each in np.flatnonzero(np.bincount(component) > 1)]
    are_dummies = [binary[each].all() and numbers[each].sum(axis=0).max() <= 1 for each in tied]
    dummies = [each.tolist() for each, found in zip(tied, are_dummies, strict=True) if found]
    sums = [each.tolist() for each, found in zip(tied, are_dummies, strict=True) if not found]
    alone = np.flatnonzero(binary & (np.bincount(component)[component] == 1))
    return dummies + _never_together(numbers, alone), sums


def _never_together(numbers: Floats, candidates: Ints) -> list[list[int]]:
    """Find sets of dummies that are never 1 together.

    Dummies whose first was dropped have no exact sum. They show by never being 1 together.
    """
    sets: list[list[int]] = []
    for candidate in sorted(candidates.tolist(), key=lambda j: -numbers[j].sum()):
        for members in sets:
            taken = numbers[members].sum(axis=0)
            if not taken @ numbers[candidate] and taken.mean() * numbers[candidate].sum() >= LEAST_EXPECTED:
                members.append(candidate)
                break
        else:
            sets.append([candidate])
    return [sorted(members) for members in sets if len(members) > 1]


def _tied(numbers: Floats) -> Bools:
    """Say of every two columns whether they share an exact sum, as dummies do, or a total and its parts."""
    centred = numbers - numbers.mean(axis=1, keepdims=True)
    scaled = centred / np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-12)
    sums = null_space(scaled @ scaled.T, 1e-10)
    return np.asarray(np.abs(sums @ sums.T) > 1e-6)


def _kinds(column: Column, table: pd.DataFrame) -> Ints:
    values = column.read(table)
    if column.ordered:
        few = len(column.knots) <= MOST_CATEGORIES
        values = np.floor(np.searchsorted(column.knots, values) if few else 10 * column.rank(values))
    else:
        values = np.where(values < MOST_CATEGORIES, values, -1)  # too rare to show what is impossible
    return pd.factorize(np.where(table[column.name].isna(), -2, values))[0]
