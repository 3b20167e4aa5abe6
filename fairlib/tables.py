"""Read a user's table as people really save it, or say what is ambiguous and which override settles it."""

import csv
import io
import warnings
from collections.abc import Collection
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import clevercsv
import pandas as pd
import pyarrow.parquet
from bs4 import UnicodeDammit

from .cells import fold, looks_like_number, typed_columns
from .checks import listing, one_of, whole_number, within_limit

TOP = 100  # lines in which the dialect and the header are looked for
# Tried in order, after any byte-order mark. Statistical detectors misread short tables, even in UTF-8.
ENCODINGS = ["utf-8", "windows-1252"]


def read_table(
    path: str | Path,
    *,
    sep: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    header: int | None = None,
    sheet: str | int | None = None,
    text: str | Collection[str] = (),
) -> pd.DataFrame:
    """Read CSV, TSV, xlsx or Parquet. `table.attrs["read"]` says how it was read.

    `header` is the row of column names and `sheet` a name or a position, both counted from 1 as in a
    spreadsheet. Columns named in `text` stay text, letter case and leading zeros included.
    """
    path, text = Path(path), [text] if isinstance(text, str) else text
    if decimal is not None:
        one_of("decimal", decimal, [".", ","])
    if header is not None:
        whole_number("header", header, 1)
    within_limit("bytes in a file", path.stat().st_size)
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise ValueError(f"{path.suffix} files are not supported. Save {path.name} as .xlsx or CSV.")

    how: dict[str, Any] = {}
    if path.suffix.lower() in (".parquet", ".pq"):
        cells = _parquet_cells(path)
    else:
        excel = path.suffix.lower() in (".xlsx", ".xlsm")
        grid, how = _sheet_grid(path, sheet) if excel else _text_grid(path, sep, encoding, header)
        cells, how["header"] = _below_header(grid, header)
    _require_distinct_names(cells.columns)

    # A workbook or Parquet file stores numbers as such: only what it stores as text needs the rule.
    stored = {name: _stored_numbers(cells[name]) for name in cells if fold(name) not in map(fold, text)}
    numbers = {name: values for name, values in stored.items() if values is not None}
    typed, how["decimal"] = typed_columns(
        cells.drop(columns=list(numbers)).apply(_as_text), decimal, how.get("sep") == ",", text
    )
    table = pd.DataFrame(numbers | typed)[cells.columns].dropna(how="all").reset_index(drop=True)
    if table.empty:
        raise ValueError(f"{path.name} has no rows of data.")
    within_limit("rows", len(table))
    table.attrs["read"] = how
    return table


def _text_grid(
    path: Path, sep: str | None, encoding: str | None, header: int | None
) -> tuple[pd.DataFrame, dict[str, Any]]:
    content = path.read_bytes()
    within_limit("rows", content.count(b"\n") - TOP)
    try:
        decoded = content.decode(encoding) if encoding else None
    except (UnicodeError, LookupError) as error:
        raise ValueError(f"{path.name} cannot be read with encoding={encoding!r}: {error}") from None
    if decoded is None:
        guess = UnicodeDammit(content, user_encodings=ENCODINGS)
        decoded, encoding = guess.unicode_markup or "", guess.original_encoding or "utf-8"
        if not encoding.startswith("utf"):
            warnings.warn(
                f"{path.name} was read as {encoding}. If letters look wrong, pass encoding=.", stacklevel=3
            )
    if "\0" in decoded:
        raise ValueError(f"{path.name} is not text in {encoding}. Pass encoding=, such as 'utf-16-le'.")
    content = decoded.removeprefix("\ufeff").encode()
    del decoded

    top = list(islice(io.TextIOWrapper(io.BytesIO(content), "utf-8"), TOP + (header or 0)))
    if not "".join(top).strip():
        raise ValueError(f"{path.name} is empty.")
    if not sep:
        dialect = clevercsv.Sniffer().sniff("".join(top)[:100_000], delimiters=list(",;\t|"))
        sep = dialect.delimiter if dialect else None
        if not sep:
            raise ValueError(f"The separator of {path.name} is unclear. Pass sep=, such as sep=';'.")
    sep = sep.replace("\\t", "\t")  # as typed on a command line
    if len(sep) != 1:
        raise ValueError(f"sep must be one character; got {sep!r}.")
    try:
        width = max(map(len, csv.reader(top, delimiter=sep, skipinitialspace=True)))
        within_limit("columns", width)
        grid = pd.read_csv(
            io.BytesIO(content),
            sep=sep,
            names=range(width),
            dtype="str",
            keep_default_na=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except (pd.errors.ParserError, csv.Error) as error:
        raise ValueError(
            f"{path.name} is uneven: {str(error).strip()}. Mend that row, or pass sep=."
        ) from None
    return grid, {"encoding": encoding, "sep": sep}


def _sheet_grid(path: Path, sheet: str | int | None) -> tuple[pd.DataFrame, dict[str, Any]]:
    try:
        book = pd.ExcelFile(path, engine="openpyxl")
    except (BadZipFile, KeyError):
        raise ValueError(f"{path.name} is not an xlsx workbook, or is damaged.") from None
    with book:
        names = [str(name) for name in book.sheet_names]
        if sheet is None:
            chosen = [name for name in names if not pd.read_excel(book, name, header=None, nrows=TOP).empty]
        else:
            chosen = [name for name in names if fold(name) == fold(sheet)]
            chosen = chosen or [name for i, name in enumerate(names, 1) if str(i) == str(sheet)]
        if len(chosen) != 1:
            raise ValueError(f"Pass sheet= to name one filled sheet of {path.name}. It has {listing(names)}.")
        within_limit("columns", pd.read_excel(book, chosen[0], header=None, nrows=TOP).shape[1])
        return pd.read_excel(book, chosen[0], header=None, dtype=object, keep_default_na=False), {
            "sheet": chosen[0]
        }


def _parquet_cells(path: Path) -> pd.DataFrame:
    try:
        metadata = pyarrow.parquet.read_metadata(path)
    except pyarrow.ArrowInvalid:
        raise ValueError(f"{path.name} is not a Parquet file, or is damaged.") from None
    within_limit("rows", metadata.num_rows)
    within_limit("columns", metadata.num_columns)
    table = pd.read_parquet(path)
    table = table.reset_index(drop=not any(table.index.names))
    return table.set_axis(range(1, len(table) + 1)).rename(columns=lambda name: " ".join(str(name).split()))


def _below_header(grid: pd.DataFrame, header: int | None) -> tuple[pd.DataFrame, int]:
    """The header is the first row that fills over half of the columns. It must name all that hold data."""
    grid = grid.set_axis(range(1, len(grid) + 1)).fillna("")
    filled = grid.apply(lambda column: column.astype("str").str.strip() != "")
    used = filled.any()
    row = header or int((filled.head(TOP).sum(axis=1) > used.sum() / 2).idxmax())
    if row >= len(grid):
        raise ValueError(f"There are no rows of data below header={row}.")
    names = pd.Series([" ".join(str(cell).split()) for cell in grid.iloc[row - 1]], index=grid.columns)
    holds_data = filled.iloc[row:].any()
    if header is None and any(map(looks_like_number, names)):
        raise ValueError(
            f"Row {row} would be the header, but holds numbers: {listing(names[names != ''], 6)}. "
            "Pass header= with the number of the row of column names, or add such a row."
        )
    if names.iloc[0] == "" and holds_data.iloc[0]:
        names.iloc[0] = "index"  # as pandas and R write it
    for position in names.index[(names == "") & holds_data]:
        raise ValueError(
            f"Column {position + 1} has no name in row {row}, yet row {filled[position].iloc[row:].idxmax()} "
            "fills it. Name the column, mend that row, or pass header= or sep= if those were misread."
        )
    body = grid[filled.any(axis=1) & (grid.index > row)][names.index[names != ""]]
    repeats_header = (body == grid.iloc[row - 1][names != ""]).all(axis="columns")
    return body[~repeats_header].set_axis(list(names[names != ""]), axis=1), row


def _require_distinct_names(names: "pd.Index[str]") -> None:
    if len(twice := names[names.map(fold).duplicated(keep=False)]):
        raise ValueError(f"Column names occur twice: {listing(twice)}. Rename one, or check header=.")


def _stored_numbers(cells: "pd.Series[Any]") -> "pd.Series[Any] | None":
    if cells.dtype == object:
        cells = cells.mask(cells == "").infer_objects()
    return cells.reset_index(drop=True) if cells.dtype.kind in "iuf" else None


def _as_text(cells: "pd.Series[Any]") -> "pd.Series[str]":
    if cells.dtype == object:  # a stored 1.234, among typed cells, must not be taken for thousands
        cells = cells.map(lambda cell: f"{cell:.17e}" if isinstance(cell, float) and cell % 1 > 0 else cell)
    return cells.astype("str")
