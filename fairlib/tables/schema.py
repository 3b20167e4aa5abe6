"""What a model remembers of its training table, so that new rows are taken exactly as those were."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from .._utils.checks import as_table, listing, require_columns
from .column_types import fold, same_kind
from .encoding import MISSING, MOST_CATEGORIES, Column, as_words, learn_columns


@dataclass(frozen=True)
class Schema:
    columns: list[Column]
    headings: list[Any] | None  # the columns' labels as they were given; None for an array
    reading: dict[str, Any]  # how `read_table` read it, if it did

    @classmethod
    def of(cls, X: Any, columns: list[Column] | None = None) -> Self:
        columns = columns or learn_columns(X)
        labels = {str(label): label for label in X.columns} if isinstance(X, pd.DataFrame) else None
        return cls(columns, [labels[c.name] for c in columns] if labels else None, _reading(X))

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def text(self) -> list[str]:
        """The columns that held words. Some, such as an id, may have been read without being learned from."""
        read = [
            name for name, kind in self.reading.get("columns", {}).items() if not kind.startswith("numbers")
        ]
        return [*read, *(column.name for column in self.columns if column.levels)]

    def spelling(self, name: str) -> str:
        """A column's name, as the training file had it."""
        known = [*self.names, *self.reading.get("columns", [])]
        return next((each for each in known if fold(each) == fold(name)), name)

    def conform(self, X: Any, unused: Sequence[str] = ()) -> Any:
        """X, with the training table's columns in their order. An array's columns are taken by position.

        The `unused` need not be given, and are left blank, so that they play no part even in a lottery.
        """
        table = as_table(X)
        named = self.headings is not None and all(isinstance(name, str) for name in self.headings)
        if isinstance(X, pd.DataFrame) and (named or set(table.columns) == set(self.names)):
            require_columns(table, [name for name in self.names if name not in unused])
            table = table.reindex(columns=self.names)
        if table.shape[1] != len(self.names):
            raise ValueError(
                f"X has {table.shape[1]} features, but FairModel is expecting "
                f"{len(self.names)} features as input."
            )
        table = table.set_axis(self.names, axis=1)
        table[list(unused)] = np.nan
        self.require_same_reading(X)
        for column in self.columns:
            if column.levels:
                _warn_of_strangers(column, table[column.name])
            elif column.mostly_outside(table):
                warnings.warn(
                    f"Most of column {column.name!r} lies outside its range in training. "
                    "Is it in another unit?",
                    stacklevel=4,
                )
        return self.labelled(table)

    def labelled(self, table: pd.DataFrame) -> Any:
        """A table that has the right columns, in the form that the training table had."""
        return table.to_numpy() if self.headings is None else table.set_axis(self.headings, axis=1)

    def require_same_reading(self, X: Any) -> None:
        was, now = self.reading.get("columns", {}), _reading(X).get("columns", {})
        for name in self.names:
            if name in was and name in now and not same_kind(was[name], now[name]):
                advice = "Read the file with like=model" if was[name] == "text" else "Write it as it was then"
                raise ValueError(
                    f"Column {name!r} held {was[name]} in training, but here {now[name]}. {advice}."
                )


def schema_of(source: Any) -> Schema:
    """That of a model, a fitted estimator or a table."""
    return Schema.of(source) if isinstance(source, pd.DataFrame) else getattr(source, "model_", source).schema


def _reading(X: Any) -> dict[str, Any]:
    return dict(getattr(X, "attrs", {}).get("read", {}))


def _warn_of_strangers(column: Column, values: "pd.Series[Any]") -> None:
    """Unseen categories are allowed. But near misses, or a column full of them, are more likely a slip."""
    words = as_words(values.drop_duplicates())
    unseen, known = words[~words.isin([*column.levels, MISSING])], set(map(fold, column.levels))
    expected = len(column.levels) == MOST_CATEGORIES and len(values) < 20  # it has a tail of rare ones
    all_new = len(unseen) == len(words) and not expected
    if odd := [word for word in unseen.head(1000) if all_new or fold(word) in known]:
        warnings.warn(
            f"Column {column.name!r} holds {listing(odd, 5)}, which the model has never seen, and treats as "
            f"none of {listing(column.levels, 5)}. Check the spelling, letter case and spaces.",
            stacklevel=5,
        )
