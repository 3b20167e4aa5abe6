"""The labels that an estimator is given, under the user's own names for the two classes."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.validation import column_or_1d

from .._utils.arrays import Label, Table, Values
from .._utils.checks import aligned, listing


def rows_of(X: Table, n_rows: int) -> Any:
    """Return what labels and weights are paired with. Only a pandas X has an index of the user's own."""
    return X if isinstance(X, pd.DataFrame | pd.Series) else range(n_rows)


def outcomes_of(y: Values | None, X: Table) -> Any:
    """Return y as one column in the order of X, with the user's own names for the classes."""
    if y is None:
        raise ValueError("The estimator requires y to be passed, but the target y is None.")
    y = y if isinstance(y, pd.Series | pd.DataFrame) else np.asarray(y)
    y = aligned("y", y, X)
    if (missing := np.flatnonzero(pd.isna(np.asarray(y)))).size:
        raise ValueError(
            f"y is missing (NaN) in {missing.size} rows, first at {missing[0]}. Drop those rows."
        )
    return column_or_1d(y, warn=True)


def two_classes(y: Any, positive: Label | None) -> tuple[Any, int]:
    """Return the two labels in order, and the position of the positive one."""
    values = pd.unique(y)
    if len(values) != 2:
        kind = "continuous values or classes" if len(values) > 2 and y.dtype.kind == "f" else "class(es)"
        raise ValueError(
            f"Only binary classification is supported. y holds {len(values)} {kind}: {listing(values)}."
        )
    if isinstance(values[0], str) != isinstance(values[1], str):
        raise ValueError(f"y mixes a word with a number: {listing(values)}. Use two of one kind.")
    classes = np.sort(values)
    if positive is not None and positive not in classes.tolist():
        raise ValueError(
            f"positive={positive!r} is not among the labels {listing(classes)}. It must name a value of the "
            "y that fit receives, and scikit-learn's ensembles and cross_val_predict recode y as 0 and 1. "
            "Under full feedback you can leave positive out. Otherwise pass y == your positive label."
        )
    return classes, 1 if positive is None else classes.tolist().index(positive)


def require_known(outcomes: Any, classes: Any) -> None:
    if unknown := set(outcomes.tolist()) - set(classes.tolist()):
        raise ValueError(f"y holds {listing(unknown)}, but the classes are {listing(classes)}.")
