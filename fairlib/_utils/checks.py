"""Checks made at the door, each with an error that names the cause, and the limits on size."""

import math
from collections.abc import Collection, Iterable
from functools import partial
from numbers import Integral, Real
from typing import Any

import narwhals as nw
import numpy as np
import pandas as pd
from scipy.sparse import issparse

from .arrays import Floats, Table, Values

LIMITS = {
    "bytes in a file": 2_000_000_000,
    "rows": 5_000_000,
    "columns": 1_000,
    "cells in a file": 200_000_000,
    "characters in a line": 10_000_000,
    "columns for twins": 300,  # every two are compared
    "twins for a column": 1_000_000,
    "hypotheses": 25_000,
    "votes (rows × hypotheses)": 16_000_000_000,  # a bit each: 2 GB
    "inputs of a classifier (rows × encoded columns)": 1_000_000_000,  # four bytes each
    "people whose pairs are all constrained (n_people)": 2_000,
    "people in a batch": 1_000,  # an auditor looks at every pair
    "draws in a round (n_draws)": 1_000_000,
    "random numbers in a round (n_draws × the separator's size)": 100_000_000,
    "arrivals (n_rounds × batch_size)": 100_000_000,
}


def within_limit(what: str, count: int) -> None:
    if count > LIMITS[what]:
        raise ValueError(f"Too many {what}: {count:,}, and the limit is {LIMITS[what]:,}. Use fewer.")


def whole_number(name: str, value: object, least: int) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number, {least} or more; got {value!r}.")


def number_in(name: str, value: object, low: float, high: float = math.inf, *, closed: bool = False) -> None:
    """Require low < value < high, or low <= value < high if `closed`."""
    number = float(value) if isinstance(value, Real) and not isinstance(value, bool) else math.nan
    if not (low < number < high or (closed and number == low)):
        span = f"at least {low:g}" if closed else f"above {low:g}"
        span += f" and below {high:g}" if high < math.inf else ""
        raise ValueError(f"{name} must be a number {span}; got {value!r}.")


def one_of(name: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {listing(choices)}; got {value!r}.")


def listing(values: Iterable[object], most: int = 25) -> str:
    shown = [repr(value.item() if isinstance(value, np.generic) else value) for value in values]
    return ", ".join(shown[:most]) + (f" and {len(shown) - most:,} more" if len(shown) > most else "")


def named(value: Any) -> Any:
    """Return a plain value as it is, and anything else by its name."""
    if isinstance(value, partial):
        given = [*map(str, map(named, value.args)), *(f"{k}={named(v)}" for k, v in value.keywords.items())]
        return f"{named(value.func)}({', '.join(given)})"
    plain = isinstance(value, str | int | float | np.number | None)
    return value if plain else getattr(value, "__name__", type(value).__name__)


def as_pandas(X: Any) -> Any:
    """Turn a polars or Arrow table or column into pandas. Anything else stays as it is."""
    if isinstance(X, pd.DataFrame | pd.Series | np.ndarray):
        return X
    found = nw.from_native(X, eager_only=True, allow_series=True, pass_through=True)
    return found.to_pandas() if isinstance(found, nw.DataFrame | nw.Series) else X


def as_given(X: Table) -> Any:
    """Return X as its owner's code expects it: as a pandas table, an array, or a Series of texts."""
    if issparse(X):
        raise TypeError("X is sparse, and sparse input is not supported. Pass X.toarray().")
    if isinstance(X := as_pandas(X), pd.DataFrame):
        return X
    array = np.asarray(X, dtype=object if isinstance(X, list) else None)
    if array.ndim == 1 and pd.api.types.infer_dtype(array) == "string":
        return X if isinstance(X, pd.Series) else pd.Series(array)
    if array.ndim != 2:
        raise ValueError(f"X has {array.ndim} dimension(s). Reshape your data to a row for each person.")
    return array


def as_table(X: Table) -> pd.DataFrame:
    """Check X, and return it as a DataFrame with text names. An array's columns become "0", "1" and so on."""
    if isinstance(X := as_given(X), pd.Series):
        X = X.to_frame(0)
    if 0 in X.shape:
        raise ValueError(
            f"X is empty: {X.shape[0]} row(s) and {X.shape[1]} feature(s) (shape={X.shape}) "
            "while a minimum of 1 is required."
        )
    within_limit("rows", X.shape[0])
    within_limit("columns", X.shape[1])
    table = pd.DataFrame(X, copy=False).rename(columns=str)
    if table.columns.has_duplicates:
        raise ValueError(f"Column names occur twice: {listing(table.columns[table.columns.duplicated()])}.")
    return table


def require_columns(table: pd.DataFrame, names: Iterable[str]) -> None:
    if missing := [name for name in names if name not in table.columns]:
        raise ValueError(f"The table lacks the column {listing(missing)}. It has {listing(table.columns)}.")


def aligned(name: str, values: Any, reference: Any) -> Any:
    """Put `values` in the order of `reference`, by index if both are pandas objects."""
    if isinstance(values, str):
        raise ValueError(
            f"{name} must hold a value for each row, and not a name. Pass table[{values!r}], and leave that "
            "column out of X."
        )
    if len(values) != len(reference):
        raise ValueError(f"{name} has {len(values):,} rows, and {len(reference):,} were expected.")
    indexed = pd.Series | pd.DataFrame
    if not (isinstance(values, indexed) and isinstance(reference, indexed)):
        return values
    if values.index.equals(reference.index):
        return values
    if values.index.is_unique and reference.index.is_unique and reference.index.isin(values.index).all():
        if any(each.index.equals(pd.RangeIndex(len(each))) for each in (values, reference)):
            raise ValueError(
                f"{name} has its rows in another order than the other input, and one index runs 0, 1, 2 as "
                f"if it had been reset. To pair rows by index, pass {name}.loc[X.index]. To pair them by "
                f"position, as scikit-learn does, pass {name}.to_numpy()."
            )
        return values.loc[reference.index]
    raise ValueError(
        f"The index of {name} does not match the other input's. Align them, or pass {name}.to_numpy() "
        "to pair rows by position."
    )


def side_by_side(name: str, columns: Any) -> Any:
    """Make one table of a list or a dict of columns. Anything else stays as it is."""
    if isinstance(columns, list | tuple) and columns and all(isinstance(c, pd.Series) for c in columns):
        columns = {f"group {i + 1}" if c.name is None else c.name: c for i, c in enumerate(columns)}
    if not isinstance(columns, dict) or not columns:
        return columns
    first = min(columns.values(), key=lambda column: not isinstance(column, pd.Series))
    return pd.DataFrame({key: aligned(name, column, first) for key, column in columns.items()})


def one_column(values: Any) -> Any:
    """Take a table with one column for that column. Anything else stays as it is."""
    if np.shape(values := as_pandas(values))[1:] != (1,):
        return values
    return values.iloc[:, 0] if isinstance(values, pd.DataFrame) else np.asarray(values)[:, 0]


def binary_labels(y: Values, X: Table) -> Floats:
    labels = np.asarray(one_column(aligned("y", y, X)))
    if labels.ndim != 1 or not {0, 1}.issuperset(labels.tolist()):
        found = listing(pd.unique(labels.ravel()))
        raise ValueError(f"y must be one column of 0 and 1; it holds {found}. Pass y == your positive label.")
    return np.array(labels, float)


def require_both_labels(labels: Floats) -> None:
    if not len(labels) or labels.min() == labels.max():
        raise ValueError(
            f"y must hold both 0 and 1 in the training rows; it holds only {listing(labels[:1])}."
        )


def as_probabilities(name: str, values: Any) -> Floats:
    numbers = np.asarray(values, dtype=float)
    outside = ~((numbers >= 0) & (numbers <= 1))
    if outside.any():
        first = int(outside.argmax())
        advice = " If they are percentages, divide them by 100, or write them with % in the file."
        raise ValueError(
            f"{name} must be probabilities between 0 and 1; number {first + 1} is {numbers.flat[first]:g}."
            + (advice if 1 < numbers.flat[first] <= 100 else "")
        )
    return numbers
