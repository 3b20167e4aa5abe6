"""The form in which a classifier that serves as the oracle gets people.

A pipeline gets the table as the user gave it. A bare classifier gets numbers, with each column in its place.
"""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from scipy.sparse import issparse
from sklearn.pipeline import Pipeline

from .._utils.arrays import Ints, Table, blocks
from .._utils.checks import as_given, as_table, require_columns, within_limit
from .._utils.training import split_pipeline
from .anonymous import anonymous_columns
from .encoding import Column, learn_columns, read_columns, regressors_of, sample_of
from .frames import Form

INPUTS = "inputs of a classifier (rows × encoded columns)"


@dataclass(frozen=True, eq=False)
class AsNumbers:
    """A bare classifier gets percentile ranks and indicators, so any table will do.

    Input j is column j's rank, or the indicator of its commonest category, so that an option which counts
    the columns still means the same ones. The other categories follow, and then who has a gap.
    """

    GIVEN: ClassVar = (
        "A bare classifier gets an array of ranks and indicators, which may be wider than X. If its options "
        "name or count your own columns, wrap it in make_pipeline, which gets the table itself."
    )
    columns: list[Column]
    n_steps: int = 200  # of a rank: more would slow a tree, and a histogram's weighted bins very much
    order: Ints | None = None  # of the regressors
    with_gaps: tuple[Column, ...] = ()

    @classmethod
    def of(cls, table: pd.DataFrame) -> Self:
        # Learning a vast table's columns takes minutes, and a sample shows at once that it is too large.
        within_limit(INPUTS, len(table) * sum(c.width for c in learn_columns(sample_of(table))))
        columns = anonymous_columns(table)
        is_further = np.concatenate([np.arange(column.width) > 0 for column in columns])
        with_gaps = tuple(column for column in columns if column.ordered and table[column.name].hasnans)
        return cls(columns, order=is_further.argsort(kind="stable"), with_gaps=with_gaps)

    def __call__(self, table: pd.DataFrame) -> Any:
        width = sum(column.width for column in self.columns) + len(self.with_gaps)
        within_limit(INPUTS, len(table) * width)
        inputs = np.empty((len(table), width), np.float32)
        for block in blocks(len(table), width):
            people = table.iloc[block]
            ranks = regressors_of(self.columns, read_columns(self.columns, people))
            ranks = ranks if self.order is None else ranks[self.order]
            gaps = [np.isnan(column.numbers(people)) for column in self.with_gaps]
            inputs[block] = np.round(np.vstack([ranks, *gaps]).T * self.n_steps) / self.n_steps
        return inputs


@dataclass(frozen=True, eq=False)
class AsGiven(Form):
    """A pipeline gets the table as the user gave it. Its `front` is the steps that are fitted already."""

    GIVEN: ClassVar = (
        "A pipeline gets the table as you gave it, with any text and gaps, and the labels 0 and 1. Make sure "
        "that it can be fitted to that alone, or pass its classifier bare, and the table is encoded for you."
    )
    framed: bool
    front: Pipeline | None
    flat: bool = False  # whether the table was a plain sequence of texts

    def __call__(self, table: pd.DataFrame) -> Any:
        names = list(map(str, self.like.columns))
        require_columns(table, names)
        inputs: Any = self.typed(table[names].set_axis(self.like.columns, axis=1))
        if not self.framed:
            inputs = inputs.iloc[:, 0] if self.flat else inputs.to_numpy()
        if self.front is not None:
            inputs = self.front.transform(inputs)
        return inputs.tocsr() if issparse(inputs) else inputs


def reader_for(classifier: Any, X: Table) -> tuple[AsNumbers | AsGiven, Any]:
    """Return what turns a checked table into a classifier's inputs, and the part that is left to fit."""
    table = as_table(X)
    if not isinstance(classifier, Pipeline):
        return AsNumbers.of(table), classifier
    given = as_given(X)
    front, rest = split_pipeline(classifier, given)
    framed = isinstance(given, pd.DataFrame)
    return AsGiven.of(given if framed else table, framed, front, given.ndim == 1), rest
