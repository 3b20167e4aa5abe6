"""Distances between people. Simulated auditors and evaluation read them; learners never do.

A distance is any symmetric, non-negative function `d(first, second)` of two tables of equal length, which
compares them row by row. It need not be a metric.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from .._utils.arrays import Floats, Ints, Table
from .._utils.checks import as_pandas, as_table, number_in, require_columns
from .._utils.trust import refuse
from ..tables.encoding import Column, as_words, learn_columns
from ..tables.plausible import Usual, out_of_scale

Distance = Callable[[Any, Any], Any]
RowDistance = Callable[[Ints, Ints], Floats]  # between positions in one table, broadcast like NumPy


def between_rows(distance: Distance, X: Table) -> RowDistance:
    """Prepare a distance for one table, so that it can be asked about rows by their positions.

    A distance with a method `on(X)` prepares itself, which is much faster.

    Parameters
    ----------
    distance
        A function of two tables of equal length, which compares them row by row.

    Returns
    -------
    callable
        A function of two arrays of positions, which it broadcasts as NumPy does.
    """
    prepared: RowDistance = (
        distance.on(X) if hasattr(distance, "on") else partial(_by_calling, distance, as_pandas(X))
    )
    return prepared


def distance_matrix(distance: Distance, X: Table) -> Floats:
    """Work out the distance between every two rows of a small table.

    Parameters
    ----------
    distance
        A function of two tables of equal length, which compares them row by row.
    """
    rows = np.arange(len(X))
    return between_rows(distance, X)(rows[:, None], rows)


def call_through_rows(distance: Any, first: pd.DataFrame, second: pd.DataFrame) -> Floats:
    """Compare two tables row by row. A distance that has `on` uses this as its `__call__`."""
    if len(first) != len(second):
        raise ValueError(f"A distance compares row with row, but got {len(first)} and {len(second)} rows.")
    rows = np.arange(len(first))
    both = pd.concat([as_table(first), as_table(second)])
    return between_rows(distance, both)(rows, rows + len(first))


class RankDistance:
    """A distance that averages the differences between two people's percentile ranks.

    The ranks are frozen here, so the distance is the same in any fold or batch. Two different categories of a
    text column are 1/2 apart, like the two values of a yes/no column.

    Parameters
    ----------
    X
        The table in which people are ranked.
    columns
        The columns that count, as a list, or as a dict of weights.
    scale
        What the average is multiplied by. A smaller scale makes a stricter auditor.

    Examples
    --------
    >>> import pandas as pd, fairlib as fl
    >>> X = pd.DataFrame({"age": [20, 30, 40, 50]})
    >>> fl.RankDistance(X, ["age"], scale=1)(X.iloc[[0]], X.iloc[[2]])
    array([0.5])
    """

    def __init__(self, X: Table, columns: Sequence[Any] | Mapping[Any, float], scale: float = 1.5) -> None:
        columns = [columns] if isinstance(columns, str) else columns
        weights = columns if isinstance(columns, Mapping) else dict.fromkeys(columns, 1.0)
        number_in("scale", scale, 0, closed=True)
        for name, weight in weights.items():
            number_in(f"The weight of {name!r}", weight, 0, closed=True)
        if not any(weights.values()):
            raise ValueError("A distance needs at least one column with a weight above 0.")
        table = as_table(X)
        names = [str(name) for name in weights]
        require_columns(table, names)
        self.columns = [Column.learn(table[name]) for name in names]
        self.weights = scale * np.array(list(weights.values())) / sum(weights.values())

    __call__ = call_through_rows

    def on(self, X: Table) -> RowDistance:
        places = _places(self.columns, X, Column.rank)
        caps = np.array([1.0 if column.ordered else 0.5 for column in self.columns])
        return partial(_capped_differences, places, caps, self.weights)


class MeritDistance:
    """A distance that adds up the differences in all columns but the protected ones.

    Parameters
    ----------
    protected
        The columns that justify no gap.
    per_sd
        What a number or an ordered category adds for each standard deviation.
    per_category
        What any other column adds if it differs.

    Examples
    --------
    >>> import pandas as pd, fairlib as fl
    >>> X = pd.DataFrame({"age": [20, 40], "job": ["cook", "nurse"], "sex": ["f", "m"]})
    >>> fl.auditors.MeritDistance(X, ["sex"])(X[:1], X[1:]).round(2)
    array([1.1])
    """

    def __init__(
        self, X: Table, protected: Collection[Any], per_sd: float = 0.4, per_category: float = 0.3
    ) -> None:
        number_in("per_sd", per_sd, 0, closed=True)
        number_in("per_category", per_category, 0, closed=True)
        table = as_table(X)
        names = [protected] if isinstance(protected, str) else list(map(str, protected))
        require_columns(table, names)
        self.columns = learn_columns(table.drop(columns=names))
        spreads = [column.read(table).std() or 1 for column in self.columns]
        self.weights = np.where([c.ordered for c in self.columns], per_sd / np.array(spreads), per_category)

    __call__ = call_through_rows

    def on(self, X: Table) -> RowDistance:
        places = _places(self.columns, X, lambda _, numbers: numbers)
        caps = np.array([np.inf if column.ordered else 1 for column in self.columns])
        return partial(_capped_differences, places, caps, self.weights)


@dataclass(eq=False)
class MatrixDistance:
    """Distances that are written out in full, for people whose index labels are 0, 1, 2 and so on.

    Parameters
    ----------
    matrix
        The distance between every two people.

    Examples
    --------
    >>> import pandas as pd, fairlib as fl
    >>> X = pd.DataFrame({"income": [30_000, 31_000, 90_000]})
    >>> distance = fl.auditors.MatrixDistance([[0, 0.1, 0.8], [0.1, 0, 0.7], [0.8, 0.7, 0]])
    >>> distance(X.iloc[[0, 0]], X.iloc[[1, 2]])
    array([0.1, 0.8])
    """

    matrix: Floats

    def __post_init__(self) -> None:
        self.matrix = np.asarray(self.matrix, dtype=float)
        _require_distances(self.matrix, self.matrix.T)

    __call__ = call_through_rows

    def on(self, X: pd.DataFrame) -> RowDistance:
        if not X.index.isin(range(len(self.matrix))).all():
            raise ValueError(f"The table's index must hold numbers from 0 to {len(self.matrix) - 1}.")
        return partial(_look_up, self.matrix, X.index.to_numpy())


def _places(columns: list[Column], X: Table, scale: Callable[[Column, Floats], Floats]) -> Floats:
    """Place each person in each column: a number on this `scale`, or a code for a category, known or not."""
    table = as_table(X)
    require_columns(table, [column.name for column in columns])
    for column in columns:
        if not column.levels and out_of_scale(column, table[column.name], Usual()).any():
            refuse(
                f"Column {column.name!r} is on another scale than this distance was built on. If a pipeline "
                "rescales it, leave that step out, or build the distance on the rescaled table."
            )
    places = [
        scale(c, c.read(table)) if c.ordered else as_words(table[c.name]).factorize()[0] for c in columns
    ]
    return np.reshape(places, (len(columns), len(table))).T.astype(float, order="C")


def _capped_differences(places: Floats, caps: Floats, weights: Floats, i: Ints, j: Ints) -> Floats:
    differences = np.abs(places.take(i, axis=0) - places.take(j, axis=0))
    return np.minimum(differences, caps) @ weights


def _look_up(matrix: Floats, labels: Ints, i: Ints, j: Ints) -> Floats:
    return matrix[labels[i], labels[j]]


def _by_calling(distance: Distance, X: Any, i: Ints, j: Ints) -> Floats:
    i, j = np.broadcast_arrays(i, j)
    first = X.take(i.ravel(), axis=0)
    second = X.take(j.ravel(), axis=0)
    if isinstance(X, pd.DataFrame | pd.Series):  # or pandas would pair the rows by label
        first = first.reset_index(drop=True)
        second = second.reset_index(drop=True)
    forth = np.asarray(distance(first, second), float)
    back = np.asarray(distance(second, first), float)
    if forth.shape != (i.size,):
        raise ValueError(f"A distance must return a number for each of the {i.size} rows it is given.")
    _require_distances(forth, back)
    return forth.reshape(i.shape)


def _require_distances(forth: Floats, back: Floats) -> None:
    if not (forth >= 0).all():
        raise ValueError("A distance must be a number, 0 or more; this one is negative or missing.")
    if forth.shape != back.shape or not np.allclose(forth, back):
        raise ValueError("A distance must be symmetric; here d(x, x') differs from d(x', x).")
