"""The closing rows of a table that are nobody's: its totals, and notes such as a source."""

import re
import warnings

import numpy as np
import pandas as pd

from .._utils.arrays import Floats
from .column_types import NUMBER, Cells
from .spelling import fold

SAMPLE = 1000  # rows that show whether a whole column is worth adding up
# How many numbers must add up to the last row's: if all its numbers are sums, and if only some are.
LEAST_ADDED = 3
PLENTY_ADDED = 10
TOTAL = re.compile(r"|.*\b(totals?|sum|all)\b.*")  # what a closing row's other cells may say


def above_footer(cells: pd.DataFrame) -> pd.DataFrame:
    """Keep the rows of people. A word such as "Total" never makes a total of a row that holds no sums."""
    while len(cells) > 1 and (kind := "a note" if _is_note(cells) else "a total" if _is_total(cells) else ""):
        warnings.warn(
            f"Row {cells.index[-1]} is {kind}, and was left out: {cells.iloc[-1, 0]!r}.", stacklevel=3
        )
        cells = cells.iloc[:-1]
    return cells


def _is_note(cells: pd.DataFrame) -> bool:
    """Say whether the last row is a note.

    A note fills only the first cell. Unlike somebody's id, it is a phrase, or a line of dashes.
    """
    first, *others = (str(cell).strip() for cell in cells.iloc[-1])
    if not others or any(others):
        return False
    sample = cells.iloc[:SAMPLE].astype("str")
    usual = sample.iloc[:, 0][(sample.iloc[:, 1:] != "").any(axis=1)]
    wordy = len(first.split()) > 2 * max((len(cell.split()) for cell in usual), default=np.inf)
    labelled = ":" in first and not usual.str.contains(":").any()
    return bool(wordy or labelled or not any(map(str.isalnum, first)))


def _is_total(cells: pd.DataFrame) -> bool:
    sample = cells.take([*range(min(SAMPLE, len(cells) - 1)), -1])
    n_added = []  # for each column that ends in its sum
    words = []
    all_are_sums = True
    for (_, some), (_, column) in zip(sample.items(), cells.items(), strict=True):
        readings = _readings(some)
        if any(map(_ends_highest, readings)):
            readings = _readings(column)
        sums = [numbers for numbers in readings if np.isclose(numbers[:-1].sum(), numbers[-1], rtol=1e-3)]
        words += [] if readings else [fold(column.iloc[-1])]
        all_are_sums &= bool(sums or not readings)
        # The rows 1, 2, 3 only count on, and the last of them is a sum by accident.
        if sums and _ends_highest(sums[0]) and np.ptp(np.diff(sums[0])):
            n_added.append(np.count_nonzero(sums[0][:-1]))
    if sum(n_added) < (LEAST_ADDED if all_are_sums else PLENTY_ADDED):
        return False
    could_be_chance = len(n_added) == 1 and sum(n_added) < PLENTY_ADDED
    if could_be_chance and not (words and all(map(TOTAL.fullmatch, words))):
        raise ValueError(
            f"Row {cells.index[-1]} ({cells.iloc[-1, 0]!r}) holds the sum of the rows above it, and in so "
            "short a table that may be chance. If it is a total, delete it. If it is a person, move it up."
        )
    return True


def _readings(cells: pd.Series) -> list[Floats]:
    """Read a column's numbers under each decimal mark that fits, if its last cell holds one. A gap is 0."""
    try:
        column = Cells("", cells, is_text=False)
    except ValueError:  # a total's label stands among numbers
        return []
    marks = [mark for mark in NUMBER if column.numeric and not column.misfits(mark).any()]
    readings = [column.values(mark).to_numpy(float) for mark in marks]
    return [np.nan_to_num(numbers) for numbers in readings if not np.isnan(numbers[-1])]


def _ends_highest(numbers: Floats) -> bool:
    return bool(abs(numbers[-1]) > np.abs(numbers[:-1]).max())
