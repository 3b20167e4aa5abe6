"""A user's model gets every table in the form that it knows, whatever we have made of it meanwhile."""

from dataclasses import dataclass, field
from typing import Any, Self

import narwhals as nw
import numpy as np
import pandas as pd

from .._utils.arrays import Table
from .._utils.checks import as_pandas
from .anonymous import LEAST_SHARING
from .encoding import as_words


@dataclass(frozen=True, eq=False)
class Form:
    """The form of the tables that a user's model reads, as a table `like` them that has no rows.

    A pandas category lists its values. Where some of those are rare, such as names, a pickle leaves the list
    out. That column then goes to the model with whatever categories it comes with.
    """

    like: Any
    private: tuple[Any, ...] = field(default=(), kw_only=True)

    @classmethod
    def of(cls, X: Table, *others: Any) -> Self:
        # The empty table is built anew, since a slice can keep the whole table's memory or index alive.
        if isinstance(X, pd.DataFrame):
            like = pd.DataFrame({name: pd.Series(dtype=dtype) for name, dtype in X.dtypes.items()})
            private = tuple(name for name, values in X.items() if _lists_rare_values(values))
            return cls(like, *others, private=private)
        frame = nw.from_native(X, eager_only=True, pass_through=True)
        if not isinstance(frame, nw.DataFrame):
            return cls(None, *others)
        empty = nw.from_dict({name: [] for name in frame.columns}, frame.schema, backend=frame.implementation)
        return cls(empty.to_native(), *others)

    def __getstate__(self) -> dict[str, Any]:
        if not self.private:
            return vars(self)
        return vars(self) | {"like": self.like.astype(dict.fromkeys(self.private, pd.CategoricalDtype([])))}

    def typed(self, table: pd.DataFrame) -> Any:
        """Give a pandas table this form."""
        if isinstance(self.like, pd.DataFrame):
            return with_dtypes(table, self.like)
        like = nw.from_native(self.like)
        frame = nw.from_arrow(nw.from_native(table.reset_index(drop=True)), backend=like.implementation)
        casts = [nw.col(name).cast(dtype) for name, dtype in like.schema.items() if name in table]
        return frame.with_columns(casts).to_native()


def _lists_rare_values(values: pd.Series) -> bool:
    return (
        values.dtype == "category" and not values.cat.ordered and values.value_counts().min() < LEAST_SHARING
    )


@dataclass(frozen=True, eq=False)
class Served(Form):
    """A classifier, `model_`, that gets every table in its own form."""

    model_: Any

    def __getattr__(self, name: str) -> Any:
        if name in ("classes_", "positive"):
            return getattr(self.model_, name)
        if name in ("predict", "predict_proba", "probabilities"):
            method = getattr(self.model_, name)
            return lambda X: method(in_its_order(self.model_, self._in_form(X)))
        raise AttributeError(name)

    def _in_form(self, X: Table) -> Any:
        table = as_pandas(X)
        return self.typed(table) if self.like is not None and isinstance(table, pd.DataFrame) else table


def in_its_order(model: Any, X: Any) -> Any:
    """Select the columns that the model was fitted to, in their order.

    LightGBM, for one, reads by position.
    """
    of_catboost = getattr(model, "feature_names_", None) or []
    fitted = list(getattr(model, "feature_names_in_", of_catboost))
    given = list(getattr(X, "column_names", getattr(X, "columns", [])))
    if not fitted or fitted == given:
        return X
    spellings = {str(name).replace(" ", "_"): name for name in given} | {name: name for name in given}
    if not set(fitted) <= set(spellings):
        return X
    return nw.from_native(X).select([spellings[name] for name in fitted]).to_native()


def with_dtypes(table: pd.DataFrame, like: pd.DataFrame) -> pd.DataFrame:
    """Give a table's columns the dtypes that they have in `like`, where no value is lost by it."""
    if table.dtypes.equals(like.dtypes):
        return table
    dtypes = dict(table.dtypes)
    table = table.copy()
    for name, wanted in like.dtypes.items():
        if name in dtypes and dtypes[name] != wanted:
            table[name] = _with_dtype(table[name], wanted)
    return table


def _with_dtype(values: pd.Series, dtype: Any) -> Any:
    if isinstance(dtype, pd.CategoricalDtype):
        return _as_categories(values, dtype) if len(dtype.categories) else values.astype("category")
    if dtype.kind not in "iufb":
        return values
    numbers = pd.to_numeric(values.astype(object))
    plain = getattr(dtype, "numpy_dtype", dtype)  # a nullable dtype would refuse a fraction, and not cut it
    fits = dtype.kind == "f" or (numbers.notna().all() and np.array_equal(numbers.astype(plain), numbers))
    return numbers.astype(dtype) if fits else numbers


def _as_categories(values: pd.Series, dtype: pd.CategoricalDtype) -> pd.Categorical:
    """Turn a column into the model's categories.

    The known categories keep their codes, and any others follow them.
    """
    known = pd.Series(dtype.categories)
    words = as_words(values).where(values.notna())
    others = words[~words.isin(as_words(known))].dropna().drop_duplicates()
    codes = pd.Index([*as_words(known), *others]).get_indexer(pd.Index(words))
    added = pd.to_numeric(others) if known.dtype.kind in "iuf" else others
    return pd.Categorical.from_codes(codes, pd.Index([*known, *added]), dtype.ordered)
