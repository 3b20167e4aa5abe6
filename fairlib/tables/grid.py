"""A file's cells before anything is known of their meaning."""

from typing import Any, NamedTuple

import pandas as pd

from .._utils.checks import within_limit

FEW_CELLS = 2_000_000
LEAST_FILLED = 0.05
TOP = 100  # lines in which the dialect and the header are looked for


class Grid(NamedTuple):
    cells: pd.DataFrame
    how: dict[str, Any]  # what was decided about the file
    lengths: pd.Series | None = None  # for a text file, the cells in each row, by its number from 1


def require_a_table(rows: int, columns: int, filled: int) -> None:
    """Refuse a vast grid before it is built, since a small file can stand for one."""
    within_limit("columns", columns)
    if rows * columns > max(FEW_CELLS, filled / LEAST_FILLED):
        raise ValueError(
            f"The table reaches row {rows:,} and column {columns:,}, and nearly all of that is empty. "
            "Delete any stray cells far below it or far to its right."
        )
    within_limit("cells in a file", rows * columns)
