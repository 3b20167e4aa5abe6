"""The closing rows of a table that are nobody's: its totals, and notes such as a source."""

import warnings

import numpy as np
import pandas as pd

from .._utils.arrays import Floats
from .column_types import NUMBER, Cells

SAMPLE = 1000  # rows that show whether a whole column is worth adding up
# How many numbers must add up to the last row's: if all its numbers are sums, and if only some are.
LEAST_ADDED = 3
PLENTY_ADDED = 10


def above_footer(cells: pd.DataFrame) -> pd.DataFrame:
    """Keep the rows of people. A row is judged by what it holds, and never by a word such as "Total"."""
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
    n_added = 0
    all_are_sums = True
    for (_, some), (_, column) in zip(sample.items(), cells.items(), strict=True):
        readings = _readings(some)
        if any(map(_ends_highest, readings)):
            readings = _readings(column)
        sums = [numbers for numbers in readings if np.isclose(numbers[:-1].sum(), numbers[-1], rtol=1e-3)]
        all_are_sums &= bool(sums or not readings)
        # The rows 1, 2, 3 only count on, and the last of them is a sum by accident.
        if sums and _ends_highest(sums[0]) and np.ptp(np.diff(sums[0])):
            n_added += int(np.count_nonzero(sums[0][:-1]))
    return n_added >= (LEAST_ADDED if all_are_sums else PLENTY_ADDED)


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
