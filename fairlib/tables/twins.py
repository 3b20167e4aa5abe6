"""A twin is a person with one column's value taken from a donor. It is made up, and no causal claim.

Where that gives a combination which hardly occurs, such as a female husband, the second column comes from
the donor too, and so on. For this purpose a column of many numbers is cut into ten bands. Columns that
always have the same sum, such as dummies, change together.
"""

import numpy as np
import pandas as pd
from scipy.linalg import null_space
from scipy.sparse import csr_array

from .._utils.arrays import Bools, Floats, Ints
from .._utils.checks import within_limit
from .encoding import MOST_CATEGORIES, Column, read_columns

MOST_KNOWN = 20_000  # rows enough to show what is possible
LEAST_EXPECTED, LEAST_SEEN = 10, 0.03  # a combination that chance would give so often, and this share of that


class TwinMaker:
    """Makes twins of `people`, which are given by position. The table `known` shows what is possible."""

    def __init__(self, columns: list[Column], known: pd.DataFrame, people: pd.DataFrame) -> None:
        within_limit("columns for twins", len(columns))
        self.values = np.column_stack([pd.factorize(values)[0] for _, values in people.items()])  # as codes
        self._tied = _tied(read_columns(columns, known))
        kinds = np.column_stack([_kinds(column, pd.concat([known, people])) for column in columns])
        sizes = kinds.max(axis=0) + 1
        seen, self._kinds = np.split(kinds + sizes.cumsum() - sizes, [len(known)])
        rows = np.arange(len(known)).repeat(len(columns))
        has = csr_array((np.ones(seen.size, np.float32), (rows, seen.ravel())), (len(known), sizes.sum()))
        together = (has.T @ has).toarray()
        self.rarity = 1 / np.maximum(together.diagonal(), 1)[self._kinds]  # people × columns
        expected = np.outer(together.diagonal(), together.diagonal() / len(known))
        self._impossible = (expected >= LEAST_EXPECTED) & (together < LEAST_SEEN * expected)

    def changes(self, persons: Ints, donors: Ints, columns: Ints) -> Bools:
        """Twins × columns: where each differs from its person. Nowhere, if the donor has the same value."""
        differ = self.values[persons] != self.values[donors]
        changed = latest = differ & (np.arange(differ.shape[1]) == columns[:, None])
        while latest.any():
            latest = self.clashes(persons, donors, latest) & ~changed
            changed = changed | latest
        return np.asarray(changed)

    def clashes(self, persons: Ints, donors: Ints, taken: Bools) -> Bools:
        """Twins × columns: the person's other values that cannot go with those `taken` from the donor."""
        twins, columns = taken.nonzero()
        each = self._impossible[self._kinds[donors[twins], columns][:, None], self._kinds[persons[twins]]]
        found, (clashing, with_column) = np.zeros_like(taken), each.nonzero()
        found[twins[clashing], with_column] = True
        tied = taken.astype(np.float32) @ self._tied > 0
        return np.asarray((found | tied) & ~taken & (self.values[persons] != self.values[donors]))


def _tied(numbers: Floats) -> Bools:
    """Columns × columns: which share an exact sum, as dummies do, or a total and its parts."""
    centred = numbers - numbers.mean(axis=1, keepdims=True)
    scaled = centred / np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-12)
    sums = null_space(scaled @ scaled.T, 1e-10)
    return np.asarray(np.abs(sums @ sums.T) > 1e-6)


def _kinds(column: Column, table: pd.DataFrame) -> Ints:
    values = column.read(table)
    if column.ordered:
        few = len(column.knots) <= MOST_CATEGORIES
        values = np.floor(np.searchsorted(column.knots, values) if few else 10 * column.rank(values))
    return pd.factorize(np.where(table[column.name].isna(), -2, values))[0]
