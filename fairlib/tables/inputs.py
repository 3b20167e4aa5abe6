"""The form in which a classifier that serves as the oracle gets people."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse
from sklearn.pipeline import Pipeline

from .._utils.arrays import Ints, Table, blocks
from .._utils.checks import as_pandas, as_table, require_columns, within_limit
from .._utils.training import split_pipeline
from .anonymous import anonymous_columns
from .encoding import Column, read_columns, regressors_of
from .frames import with_dtypes


@dataclass(frozen=True, eq=False)
class AsNumbers:
    """A bare classifier gets percentile ranks, and an indicator for each category, so any table will do."""

    columns: list[Column]
    n_steps: int = 200  # of a rank: more would slow a tree, and a histogram's weighted bins very much

    def __call__(self, table: pd.DataFrame) -> Any:
        width = sum(column.width for column in self.columns)
        within_limit("inputs of a classifier (rows × encoded columns)", len(table) * width)
        inputs = np.empty((len(table), width), np.float32)
        for block in blocks(len(table), width):
            ranks = regressors_of(self.columns, read_columns(self.columns, table.iloc[block]))
            inputs[block] = np.round(ranks.T * self.n_steps) / self.n_steps
        return inputs


@dataclass(frozen=True, eq=False)
class AsGiven:
    """A pipeline gets the table as the user gave it. Its `front` is the steps that are fitted already."""

    like: pd.DataFrame  # the table, without its rows
    framed: bool
    front: Pipeline | None

    def __call__(self, table: pd.DataFrame) -> Any:
        names = list(map(str, self.like.columns))
        require_columns(table, names)
        given = with_dtypes(table[names].set_axis(self.like.columns, axis=1), self.like)
        inputs: Any = given if self.framed else given.to_numpy()
        if self.front is not None:
            inputs = self.front.transform(inputs)
        return inputs.tocsr() if issparse(inputs) else inputs


def reader_for(classifier: Any, X: Table) -> tuple[AsNumbers | AsGiven, Any]:
    """Return what turns a checked table into a classifier's inputs, and the part that is left to fit."""
    table = as_table(X)
    if not isinstance(classifier, Pipeline):
        return AsNumbers(anonymous_columns(table)), classifier
    given = as_pandas(X)
    front, rest = split_pipeline(classifier, given)
    framed = isinstance(given, pd.DataFrame)
    return AsGiven((given if framed else table).head(0).copy(), framed, front), rest


def distinct_rows(table: pd.DataFrame) -> tuple[pd.DataFrame, Ints]:
    """Return the table without repeated rows, and the position there of each of its rows."""
    hashes = pd.util.hash_pandas_object(table, index=False)
    return table[~hashes.duplicated().to_numpy()], pd.factorize(hashes)[0]
