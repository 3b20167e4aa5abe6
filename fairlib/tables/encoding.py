"""How a table's columns become numbers. Learned once from the training rows, then frozen.

A column of numbers, or an ordered pandas category, is *ordered*; a gap in it counts as its median.
A flag, whose cells are blank or hold one and the same number, is read with 0 for blank.
Any other column is *text*; a gap is one more category, and a category that is unseen, or not among the
30 most common, equals none of the known ones.
"""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from .._utils.arrays import Floats
from .._utils.checks import require_columns

MOST_CATEGORIES = 30
MISSING = "(missing)"
FEW = 1000  # rows


@dataclass(frozen=True)
class Column:
    name: str
    levels: list[str] = field(default_factory=list)  # the words behind the codes 0, 1, ...
    knots: list[float] = field(default_factory=list)  # some of an ordered column's values,
    ranks: list[float] = field(default_factory=list)  # and their percentile ranks
    median: float = 0.0

    @classmethod
    def learn(cls, values: pd.Series, most_categories: int = MOST_CATEGORIES) -> "Column":
        name = str(values.name)
        levels = []
        categorical = isinstance(values.dtype, pd.CategoricalDtype)
        if categorical and values.cat.ordered:
            levels = list(as_words(values.cat.categories.to_series()))
            numbers = _codes(values, levels)
        elif categorical or not _holds_numbers(values):
            counts = as_words(values).value_counts(sort=False).sort_values(ascending=False, kind="stable")
            return cls(name, list(counts.index[:most_categories]))
        else:
            numbers = as_numbers(values)
        known = known_numbers(numbers)
        knots = np.unique(known[np.linspace(0, len(known) - 1, 201).astype(int)])
        median = _blank_of(numbers) if is_flag(numbers) and not levels else float(known[len(known) // 2])
        return cls(name, levels, knots.tolist(), ranks_among(known, knots), median)

    @property
    def ordered(self) -> bool:
        return bool(self.knots)

    @property
    def width(self) -> int:
        """How many rows `regressors` gives."""
        return 1 if self.ordered else len(self.levels)

    def numbers(self, table: pd.DataFrame) -> Floats:
        """Return each person's number or code. It is NaN for a gap, and for a category that is not listed."""
        values = table[self.name]
        return _codes(values, self.levels) if self.levels else as_numbers(values)

    def read(self, table: pd.DataFrame) -> Floats:
        numbers = self.numbers(table)
        return np.where(np.isnan(numbers), self.median if self.ordered else -1, numbers)

    def rank(self, numbers: Floats) -> Floats:
        return np.interp(numbers, self.knots, self.ranks)

    def regressors(self, numbers: Floats) -> Floats:
        """Return what a regression sees: percentile ranks, or a row of indicators for each category."""
        if self.ordered:
            return self.rank(numbers)[None]
        return np.equal.outer(np.arange(len(self.levels)), numbers).astype(float)


def is_flag(numbers: Floats) -> bool:
    """Say whether a column has gaps, and only one number. All that it says is then who has a gap."""
    known = numbers[~np.isnan(numbers)]
    return bool(0 < len(known) < len(numbers) and known.min() == known.max())


def known_numbers(numbers: Floats) -> Floats:
    """Return a column's numbers in order, without its gaps, unless they are a flag's blanks."""
    numbers = np.nan_to_num(numbers, nan=_blank_of(numbers)) if is_flag(numbers) else numbers
    known = np.sort(numbers[~np.isnan(numbers)])
    return known if len(known) else np.zeros(1)


def ranks_among(known: Floats, knots: Floats) -> list[float]:
    """Return the percentile rank of each knot among the sorted numbers `known`."""
    ranks = (known.searchsorted(knots, "left") + known.searchsorted(knots, "right")) / (2 * len(known))
    return list(ranks.tolist())


def _blank_of(flag: Floats) -> float:
    return float(np.nanmax(flag) == 0)


def learn_columns(table: pd.DataFrame, most_categories: int = MOST_CATEGORIES) -> list[Column]:
    """Learn the encoding of each column of a table that has passed `as_table`."""
    return [Column.learn(values, most_categories) for _, values in table.items()]


def sample_of(table: pd.DataFrame, most: int = 2000) -> pd.DataFrame:
    """Take up to so many rows, evenly spaced over a table."""
    return table.iloc[:: len(table) // most + 1]


def read_columns(columns: list[Column], table: pd.DataFrame) -> Floats:
    """Read a table as numbers, with a row for each of `columns`, which are found by name."""
    require_columns(table, [column.name for column in columns])
    return np.array([column.read(table) for column in columns])


def regressors_of(columns: list[Column], numbers: Floats) -> Floats:
    """Turn what `read_columns` gives into what a regression sees, with a column for each person."""
    return np.vstack([column.regressors(row) for column, row in zip(columns, numbers, strict=True)])


def row_hashes(columns: list[Column], table: pd.DataFrame) -> Any:
    """Hash each row's values alone, and not its position or its dtypes."""
    require_columns(table, [column.name for column in columns])
    plain = {c.name: as_words(table[c.name]).array if c.levels else c.read(table) + 0.0 for c in columns}
    return pd.util.hash_pandas_object(pd.DataFrame(plain), index=False).to_numpy()


def draws_from(hashes: Any, seed: int) -> Floats:
    """Turn each hash into a uniform number, which depends on that hash and the seed alone."""
    salt = np.random.SeedSequence(seed).generate_state(1, np.uint64)
    return (pd.util.hash_array(hashes ^ salt) >> 11) / 2**53


def as_text(values: pd.Series) -> pd.Series:
    """Turn a column into text. A gap stays a gap, where pandas 2 would make it the word "nan"."""
    return values.astype("str").where(values.notna())


def as_words(values: pd.Series) -> pd.Series:
    words = values.astype("str").where(values.notna(), MISSING)
    # One gap turns a column of whole numbers into floats, and 1.0 is still category 1.
    return (
        words
        if pd.api.types.infer_dtype(values) == "string"
        else words.str.replace(r"^(-?\d+)\.0$", r"\1", regex=True)
    )


def _holds_numbers(values: pd.Series) -> bool:
    try:
        pd.to_numeric(values)
    except (ValueError, TypeError):
        return False
    return True


def are_few_and_known(values: pd.Series, levels: list[str]) -> bool:
    """Say whether a short column needs no closer look. A long one is checked by its distinct values."""
    return len(values) <= FEW and _exact_codes(values, levels) is not None


def _exact_codes(values: pd.Series, levels: list[str]) -> Floats | None:
    """Look up values that are all spelled exactly as levels. On a few rows, pandas is far slower."""
    code_of = {level: code for code, level in enumerate(levels)}
    try:
        return np.array([code_of[value] for value in values.to_numpy(object, na_value=MISSING)], float)
    except (KeyError, TypeError):
        return None


def _codes(values: pd.Series, levels: list[str]) -> Floats:
    if (exact := _exact_codes(values, levels)) is not None:
        return exact
    codes = pd.Index(levels).get_indexer(pd.Index(as_words(values)))
    return np.where(codes < 0, np.nan, codes)


def as_numbers(values: pd.Series) -> Floats:
    if values.dtype.kind == "c":
        raise ValueError(f"Complex data not supported, and column {values.name!r} holds some.")
    if values.dtype.kind in "mM":
        raise ValueError(f"Column {values.name!r} holds dates or times. Turn it into a number, or drop it.")
    try:
        numeric = values if values.dtype.kind in "biuf" else pd.to_numeric(values)
        numbers: Floats = numeric.to_numpy(dtype=float, na_value=np.nan)
    except (ValueError, TypeError) as error:
        raise ValueError(f"Column {values.name!r} held numbers in training, but now: {error}") from None
    if np.isinf(numbers).any():
        raise ValueError(f"Column {values.name!r} holds an infinite value. Replace it, or leave a gap.")
    return numbers
