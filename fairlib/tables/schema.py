"""What a model remembers of its training table, and the one door through which new rows reach it."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from .._utils.arrays import Frame, Table
from .._utils.checks import as_pandas, as_table, listing, require_columns
from .._utils.migrations import usual_shares
from .anonymous import LEAST_SHARING, anonymous_columns
from .encoding import MISSING, MOST_CATEGORIES, Column, learn_columns, sample_of
from .new_values import as_in_training
from .plausible import Usual, check_column
from .spelling import GAPS, fold, same_kind
from .suspects import identifies


@dataclass(frozen=True)
class Schema:
    columns: list[Column]
    headings: list[Any] | None  # the columns' labels as they were given; None for an array
    reading: dict[str, Any]  # what was `usual` in each column, who was `alike`, and how a file was read

    @classmethod
    def of(
        cls, X: Frame, table: pd.DataFrame, columns: list[Column] | None = None, ignored: Sequence[str] = ()
    ) -> Self:
        """Learn the schema of X as it was given. `table` is its checked form, and `columns` its encoding."""
        columns = columns or anonymous_columns(table)
        labels = {str(label): label for label in X.columns} if isinstance(X, pd.DataFrame) else None
        # New people have new ids, so there is nothing to compare those with.
        usual = {
            c.name: Usual.of(c, table[c.name]) for c in columns if c.levels or not identifies(table[c.name])
        }
        names = [column.name for column in columns]
        reading = _reading(X) | {
            "usual": usual,
            "alike": _many_are_alike(table[[name for name in names if name not in ignored]]),
            "categories": {name: _shared(table[name]) for name in names if table[name].dtype == "category"},
        }
        return cls(columns, [labels[name] for name in names] if labels else None, reading)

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

    @property
    def units(self) -> dict[str, str]:
        kinds = self.reading.get("columns", {})
        return {name: kind.removeprefix("numbers in ") for name, kind in kinds.items() if " in " in kind}

    @property
    def empty(self) -> pd.DataFrame:
        """A table without rows, of the columns that were pandas categories."""
        known = self.reading.get("categories", {})
        return pd.DataFrame({name: pd.Categorical([], *description) for name, description in known.items()})

    def usual(self, column: Column) -> Usual | None:
        """Return what training had in this column, or None if its values cannot be compared with that."""
        if "usual" in self.reading:
            found = self.reading["usual"].get(column.name)
            return found and Usual(*found)
        complete = not column.ordered and len(column.levels) < MOST_CATEGORIES
        lists_gaps = MISSING in column.levels
        return Usual(**usual_shares(self.reading, column.name, complete, lists_gaps, bool(column.levels)))

    def without(self, names: Sequence[str]) -> Self:
        """Return a copy that keeps nothing of these columns but their names and their places."""
        columns = [Column(c.name, [MISSING]) if c.name in names else c for c in self.columns]
        reading = dict(self.reading)
        for part in reading.keys() & {"usual", "categories", "columns"}:
            reading[part] = {name: kept for name, kept in reading[part].items() if name not in names}
        return replace(self, columns=columns, reading=reading)

    def respelled(self, table: pd.DataFrame, *others: str) -> pd.DataFrame:
        """Rename a table's columns as the training table spelled them, or as these `others` are spelled."""
        known = [*self.reading.get("columns", []), *self.names, *others]
        absent = {fold(name): name for name in known if name not in table}
        return table.rename(columns=lambda name: name if name in known else absent.get(fold(name), name))

    def conform(
        self, X: Table, unused: Sequence[str] = (), cuts: Sequence[float] = (), any_text: bool = False
    ) -> Any:
        """Return X as the training table would have held it. A column that cannot be what it was is refused.

        The `unused` need not be given, and are left blank, so that they play no part even in a lottery.
        `cuts` are the numbers with which the model compares values. With `any_text`, a word that training did
        not have is neither refused nor taken for a gap.
        """
        table = self._in_order(X := as_pandas(X), unused)
        table[list(unused)] = np.nan
        self.require_same_reading(X)
        for column in self.columns:
            if column.name in unused:
                continue
            given = table[column.name]
            if (values := as_in_training(column, given, cuts, [] if any_text else GAPS)) is not given:
                table[column.name] = values
            if (usual := self.usual(column)) and not (any_text and column.levels):
                check_column(column, values, usual)
        return self.labelled(table)

    def _in_order(self, X: Any, unused: Sequence[str]) -> pd.DataFrame:
        """Find the columns by name if both tables have names, and otherwise by position."""
        table = as_table(X)
        framed = isinstance(X, pd.DataFrame)
        had_names = are_names(self.headings)
        has_names = framed and are_names(X.columns)
        if framed and (had_names or set(table.columns) == set(self.names)):
            table = as_table(self.respelled(table))
            require_columns(table, [name for name in self.names if name not in unused])
            return table.reindex(columns=self.names)
        if table.shape[1] != len(self.names):
            raise ValueError(
                f"X has {table.shape[1]} features, but FairModel is expecting "
                f"{len(self.names)} features as input."
            )
        if had_names or has_names:
            warnings.warn(
                f"{'X' if had_names else 'The training table'} has no column names, so the columns are taken "
                f"by position, as {listing(self.names if had_names else X.columns, 8)}. Check that order.",
                stacklevel=5,
            )
        return table.set_axis(self.names, axis=1)

    def labelled(self, table: pd.DataFrame) -> Any:
        """Put a table that has the right columns into the form that the training table had."""
        return table.to_numpy() if self.headings is None else table.set_axis(self.headings, axis=1)

    def require_same_reading(self, X: Table) -> None:
        was = self.reading.get("columns", {})
        now = _reading(X).get("columns", {})
        for name in self.names:
            if name in was and name in now and not same_kind(was[name], now[name]):
                advice = "Read the file with like=model" if was[name] == "text" else "Write it as it was then"
                raise ValueError(
                    f"Column {name!r} held {was[name]} in training, but here {now[name]}. {advice}."
                )


def schema_of(source: Any) -> Schema:
    """Return the schema of a model, a fitted estimator or a table."""
    if isinstance(given := as_pandas(source), pd.DataFrame):
        table = as_table(given)
        return Schema.of(given, table, learn_columns(table))
    schema: Schema = getattr(source, "model_", source).schema
    return schema


def _shared(values: pd.Series) -> list[Any]:
    """Return a pandas category's levels and whether it is ordered. Rare unordered levels are left out."""
    counts = values.value_counts(sort=False)
    ordered = bool(values.cat.ordered)
    levels = counts.index[(counts >= LEAST_SHARING) | ordered].tolist()
    return [[level if isinstance(level, int | float) else str(level) for level in levels], ordered]


def _many_are_alike(table: pd.DataFrame) -> bool:
    """Say whether over one row in twenty has the same values throughout as several others."""
    sample = sample_of(table, 20_000)
    sizes = pd.util.hash_pandas_object(sample, index=False).value_counts()
    return bool(sizes[sizes >= LEAST_SHARING].sum() > len(sample) / 20)


def _reading(X: Table) -> dict[str, Any]:
    return dict(getattr(X, "attrs", {}).get("read", {}))


def are_names(headings: Any) -> bool:
    return headings is not None and all(isinstance(name, str) for name in headings)
