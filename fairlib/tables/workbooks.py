"""From an xlsx workbook to a grid of cells. The parser is imported on first use."""

import re
import zlib
from contextlib import closing
from datetime import datetime
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import pandas as pd

from .._utils.checks import listing, within_limit
from .grid import TOP, Grid, require_a_table
from .spelling import fold

MERGED = re.compile(rb"""mergeCell ref=["']([A-Z]+\d+:[A-Z]+\d+)["']""")
ESCAPED = re.compile("_x(00[0-9A-F]{2})_")  # how Excel stores a control character, such as a line break
STRICT = b"http://purl.oclc.org/ooxml/"


def sheet_grid(path: Path, sheet: str | int | None) -> Grid:
    """Read the cells as the workbook shows them. An error such as #DIV/0! is that text, as in CSV."""
    try:
        with ZipFile(path) as archive:
            within_limit("bytes in a file", sum(part.file_size for part in archive.infolist()))
            if STRICT in archive.read("_rels/.rels"):
                raise ValueError(
                    f'{path.name} is a "Strict Open XML" workbook, which cannot be read. Save it as an '
                    "ordinary Excel workbook, or as CSV."
                )
        return _sheet_grid(path, sheet)
    except (BadZipFile, KeyError, SyntaxError, EOFError, zlib.error):  # broken XML is a SyntaxError
        raise ValueError(f"{path.name} is not an xlsx workbook, or is damaged or cut short.") from None


def _sheet_grid(path: Path, sheet: str | int | None) -> Grid:
    from openpyxl import load_workbook
    from openpyxl.utils import range_boundaries

    with closing(load_workbook(path, read_only=True, data_only=True)) as book:
        names = [page.title for page in book.worksheets]
        if sheet is None:
            chosen = [name for name in names if not _cells(book[name], TOP).empty]
        else:
            chosen = [name for name in names if fold(name) == fold(sheet)]
            chosen = chosen or [name for i, name in enumerate(names, 1) if str(i) == str(sheet)]
        if len(chosen) != 1:
            raise ValueError(f"Pass sheet= to name one filled sheet of {path.name}. It has {listing(names)}.")
        page = book[chosen[0]]
        if (grid := _cells(page)).empty:
            raise ValueError(f"The sheet {chosen[0]!r} is empty. {path.name} has {listing(names)}.")
        merged, formulas = _merges_and_formulas(page)
    if formulas and grid.isna().any(axis=None):
        with closing(load_workbook(path, read_only=True)) as written:
            uncalculated = _cells(written[chosen[0]]).reindex_like(grid).where(grid.isna())
        # A column with nothing but a name and such formulas stays empty, and is reported as that.
        grid = grid.where(grid.notna(), uncalculated.loc[:, grid.count() > 1])
    for left, top, _, bottom in map(range_boundaries, merged):
        if top <= len(grid) and left <= grid.shape[1]:  # downwards only, so that a title stays one cell
            grid.iloc[top:bottom, left - 1] = grid.iloc[top - 1, left - 1]
    return Grid(grid, {"sheet": chosen[0]})


def _merges_and_formulas(page: Any) -> tuple[set[str], bool]:
    """Find merged cells and formulas in the sheet's XML. openpyxl would build every empty cell for that."""
    merged = set[str]()
    formulas = False
    piece = b""
    with page._get_source() as source:
        while more := source.read(2**22):
            piece = piece[-100:] + more
            merged.update(area.decode() for area in MERGED.findall(piece))
            formulas = formulas or bool(re.search(rb"[<:]f[ >]", piece))
    return merged, formulas


def _cells(page: Any, most_rows: int | None = None) -> pd.DataFrame:
    """Read a sheet up to the last row and column that hold something. Formatting alone does not count."""
    page.reset_dimensions()  # some programs store wrong ones
    rows = {}
    width = 0
    filled = 0
    n_characters = 0
    for number, row in enumerate(islice(page.iter_rows(), most_rows)):
        within_limit("rows", number)
        if used := [cell.column for cell in row if cell.value is not None or cell.data_type == "str"]:
            width = max(width, used[-1])
            filled += len(used)
            require_a_table(number + 1, width, filled)
            rows[number] = list(map(_shown, row[: used[-1]]))
            n_characters += sum(len(cell) for cell in rows[number] if isinstance(cell, str))
            within_limit("bytes in a file", n_characters)  # a text is stored once, however many cells show it
    ragged = (rows.get(number, ()) for number in range(max(rows, default=-1) + 1))
    return pd.DataFrame(dict(enumerate(zip_longest(*ragged))), dtype=object)


def _shown(cell: Any) -> Any:
    value = cell.value
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, str):
        return ESCAPED.sub(lambda code: chr(int(code[1], 16)), value)
    if isinstance(value, bool):  # or True and 1 would count as one value
        return str(value)
    return "" if value is None and cell.data_type == "str" else value  # a formula whose result is no text
