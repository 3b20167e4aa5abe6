"""From cells of text to columns of numbers or words: the one rule that `read_table` applies.

A cell is a *number* if it is digits with, at most, a sign, a decimal mark, thousands marks, an exponent,
a currency sign, a per cent sign or the column's common unit. A column holds numbers if all its filled cells
do. If most do (by cells or by distinct values) but not all, that is an error. Otherwise it is text, in which
spellings that differ only in letter case or spaces are one value.
"""

import re
from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd

from .checks import listing

GAPS = ["", "na", "n/a", "#n/a", "nan", "null", "?", "-", "–", "—", "."]
DRESSING = "[$€£¥₹% '’]"  # may surround or split a number
NUMBER_LIKE = r"[-+]?[.,]?\d[\d.,]*(?:[eE][-+]?\d+)?"
UNIT = r"^(?:([A-Z]{3}) [-\d.,'’ ]+|[-\d.,'’ ]*\d ?([^\W\d]+))$"
NUMBER = {
    point: rf"[-+]?(?:\d*|[1-9]\d{{0,2}}(?:[{mark}]\d{{3}})+)(?:[{point}]\d*)?(?:[eE][-+]?\d+)?"
    for point, mark in {".": ",", ",": "."}.items()
}


def fold(text: object) -> str:
    """The form in which names and labels are compared."""
    return " ".join(str(text).split()).casefold()


def looks_like_number(cell: str) -> bool:
    return bool(re.fullmatch(NUMBER_LIKE, re.sub(DRESSING, "", cell)))


def _without_unit(text: "pd.Series[str]") -> "pd.Series[str]":
    """Drop a unit that most of the cells share, as in "36 months" or "EUR 1200"."""
    unit = text.head(100).str.extract(UNIT).bfill(axis=1)[0].value_counts()
    if unit.empty or unit.iloc[0] <= min(len(text), 100) / 2:
        return text
    return text.str.removeprefix(f"{unit.index[0]} ").str.removesuffix(str(unit.index[0])).str.strip()


class Cells:
    """One column, as its distinct cells: most columns repeat a few values many times."""

    def __init__(self, name: str, cells: "pd.Series[str]", is_text: bool) -> None:
        self.name, self.rows = name, cells.index
        self.codes, distinct = cells.fillna("").factorize()
        self.counts = np.bincount(self.codes)
        self.text = (
            pd.Series(distinct, dtype="str").str.replace("[\\s\u00a0\u202f]+", " ", regex=True).str.strip()
        )
        self.filled = ~self.text.str.lower().isin([""] if is_text else GAPS)
        self.is_text = is_text
        signed = _without_unit(self.text).str.replace("−", "-")
        accounting = signed.str.replace(r"^\((.*)\)$", r"-\1", regex=True).str.replace(
            r"^(.+)-$", r"-\1", regex=True
        )
        self.bare = accounting.str.replace(DRESSING, "", regex=True)[self.filled]
        # A space or an apostrophe may split thousands, but "12 5" is not 125.
        split = self.text.str.contains(r"\d[ '’](?:\d{1,2}|\d{4,})(?:\D|$)")[self.filled]
        numbers = self.bare.str.fullmatch(NUMBER_LIKE) & ~split
        numbers &= self.bare.str.fullmatch(NUMBER["."]) | self.bare.str.fullmatch(NUMBER[","])
        self.numeric = not is_text and bool(numbers.all())
        if not (is_text or self.numeric) and (
            numbers.mean() > 0.5 or np.average(numbers, weights=self.counts[self.filled]) > 0.5
        ):
            raise ValueError(
                f"Column {name!r} is mostly numbers, but {self.describe(~numbers)}. "
                f"Correct or empty such cells, or pass text={name!r} to read the column as text."
            )

    def describe(self, which: "pd.Series[bool]") -> str:
        first = which.index[which][0]
        return f"row {self.rows[(self.codes == first).argmax()]} holds {self.text[first]!r}"

    def misfits(self, decimal: str) -> "pd.Series[bool]":
        return ~self.bare.str.fullmatch(NUMBER[decimal])

    def values(self, decimal: str) -> "pd.Series[Any]":
        if self.numeric:
            plain = self.bare.str.replace({".": ",", ",": "."}[decimal], "").str.replace(",", ".")
            distinct = pd.to_numeric(plain)
            if distinct.dtype.kind not in "iu":
                distinct = plain.astype(float)  # exact, which to_numeric is not
            if (percent := self.text[self.filled].str.contains("%")).any():
                distinct = distinct / np.where(percent, 100, 1)
        elif self.is_text:
            distinct = self.text[self.filled]
        else:
            commonest_first = self.text.take(np.argsort(-self.counts, kind="stable")).loc[self.filled]
            distinct = commonest_first.groupby(commonest_first.str.casefold()).transform("first")
        return distinct.reindex(self.text.index).take(self.codes).reset_index(drop=True)


def typed_columns(
    grid: pd.DataFrame, decimal: str | None, comma_separated: bool, text: Collection[str]
) -> tuple[dict[str, "pd.Series[Any]"], str]:
    """The columns of a grid of text, and the decimal mark, of which a file has only one."""
    as_text = {fold(name) for name in text}
    columns = [Cells(str(name), cells, fold(name) in as_text) for name, cells in grid.items()]
    numeric = [column for column in columns if column.numeric]
    marks = [decimal] if decimal else list(NUMBER)
    misfit = {mark: next((c for c in numeric if c.misfits(mark).any()), None) for mark in marks}
    possible = [mark for mark, column in misfit.items() if column is None]
    if not possible:
        found = [f"in column {c.name!r}, {c.describe(c.misfits(m))}" for m, c in misfit.items() if c]
        raise ValueError(
            f"The numbers do not all fit decimal={listing(marks).replace(', ', ' or ')}: {'; '.join(found)}. "
            "Use one decimal mark throughout, or name such a column in text=."
        )
    for column in numeric if len(possible) == 2 else []:
        # In a comma-separated file, a point is a decimal point.
        if (unclear := column.bare.str.contains("," if comma_separated else "[.,]")).any():
            raise ValueError(
                f"In column {column.name!r}, {column.describe(unclear)}, which could be a decimal or "
                "thousands. Pass decimal='.' or decimal=',' to name the decimal mark."
            )
    return {column.name: column.values(possible[0]) for column in columns}, possible[0]
