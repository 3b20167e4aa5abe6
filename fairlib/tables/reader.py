"""Read a user's table as people really save it, or say what is ambiguous and which override settles it."""

import warnings
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from .._utils.checks import listing, one_of, whole_number, within_limit
from .column_types import Cells, decimal_mark, kept_exact, looks_like_number
from .encoding import as_words
from .footers import above_footer
from .grid import TOP, Grid
from .new_values import in_known_spelling
from .parquet_files import parquet_cells
from .schema import schema_of
from .spelling import fold
from .text_files import text_grid
from .workbooks import sheet_grid


def read_table(
    path: str | Path,
    *,
    sep: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    header: int | bool | None = None,
    sheet: str | int | None = None,
    text: str | Collection[str] = (),
    names: Sequence[str] | None = None,
    missing: str | Collection[str] = (),
    like: Any = None,
) -> pd.DataFrame:
    """Read a table as people really save it, from CSV, TSV, xlsx or Parquet.

    It works out how the file was written, and records that in `table.attrs["read"]`. Where that is ambiguous,
    an error names the argument that settles it.

    Parameters
    ----------
    decimal
        The decimal mark, "." or ",".
    encoding
        The encoding, if it is not UTF-8.
    header
        The row of column names, counted from 1, or False if there is none.
    sheet
        A workbook's sheet, by name or by position from 1.
    text
        Columns to keep as they are written, with their letter case and their leading zeros.
    names
        Names for the columns of a file without a header, or in place of those in the row `header`.
    missing
        More words that stand for a gap.
    like
        A model, or its training table. The columns that it knows are read as they were then, or refused.

    Examples
    --------
    >>> import pathlib, fairlib as fl
    >>> _ = pathlib.Path("loans.csv").write_text("income;repaid\\n1.200,50;yes\\n900;no\\n")
    >>> fl.read_table("loans.csv").income.tolist()
    [1200.5, 900.0]
    """
    path = Path(path).expanduser()
    text = _as_list(text)
    missing = _as_list(missing)
    header = False if names and header is None else header
    if decimal is not None:
        one_of("decimal", decimal, [".", ","])
    if header is not None and header is not False:
        whole_number("header, if not False,", header, 1)
    within_limit("bytes in a file", path.stat().st_size)
    ending = path.suffix.lower()
    if ending in (".xls", ".ods", ".numbers"):
        raise ValueError(f"{path.suffix} files are not supported. Save {path.name} as .xlsx or CSV.")

    how: dict[str, Any] = {}
    if ending in (".parquet", ".pq"):
        cells = parquet_cells(path)
    else:
        excel = ending in (".xlsx", ".xlsm")
        grid = sheet_grid(path, sheet) if excel else text_grid(path, sep, encoding, header)
        cells, header_row = _below_header(grid.cells, header, names)
        cells = above_footer(cells)
        _require_whole_rows(grid, cells.index)
        how = grid.how | {"header": header_row}
    cells = _without_repeated_columns(cells)
    if unknown := [name for name in text if fold(name) not in map(fold, cells.columns)]:
        raise ValueError(f"{path.name} has no column {listing(unknown)}. It has {listing(cells.columns)}.")
    schema = None if like is None else schema_of(like)
    earlier = schema.reading if schema else {}
    if schema:
        cells = schema.respelled(cells)
        text += schema.text
        missing += earlier.get("missing", [])

    points_are_decimal = how.get("sep") == "," and earlier.get("decimal") != ","
    table, reading = _typed(cells, decimal, points_are_decimal, text, missing, earlier.get("columns", {}))
    if table.empty:
        raise ValueError(f"{path.name} has no rows of data.")
    within_limit("rows", len(table))
    if len(empty := table.columns[table.isna().all()]):
        warnings.warn(
            f"Column {listing(empty)} is empty. If it holds formulas, save the file from a spreadsheet.",
            stacklevel=2,
        )
    table.attrs["read"] = how | reading
    if schema:
        schema.require_same_reading(table)
        for column in schema.columns:
            if column.levels and column.name in table:
                table[column.name] = in_known_spelling(table[column.name], column.levels)
    return table


def _typed(
    cells: pd.DataFrame,
    decimal: str | None,
    points_are_decimal: bool,
    text: list[str],
    missing: list[str],
    expected: dict[str, str],
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """Give each column its type, and say how it was read. A type that the file itself stores is kept.

    Numbers that are of their `expected` kind, as in an earlier file, are read as they were then.
    """
    kept = {}
    columns = []
    for name, values in cells.items():
        is_text = fold(name) in map(fold, text)
        if is_text or (stored := _stored(values)) is None:
            columns.append(Cells(str(name), values, is_text, missing))
        else:
            kept[name] = stored
    decimal = decimal_mark(columns, decimal, points_are_decimal)
    for column in columns:
        if column.numeric and column.kind == expected.get(column.name):
            continue
        column.require_plain_amounts()
        if column.numeric and (dropped := column.dropped()):
            warnings.warn(dropped, stacklevel=2)
    kinds: dict[Any, str] = {column.name: column.kind for column in columns if column.filled.any()}
    kinds |= {
        name: "numbers" for name, values in kept.items() if values.dtype.kind in "iuf" and values.count()
    }
    typed = kept | {column.name: column.values(decimal) for column in columns}
    table = pd.DataFrame({name: _with_gaps(values, missing) for name, values in typed.items()})
    reading = {"decimal": decimal, "columns": kinds, "missing": missing}
    return table[cells.columns].dropna(how="all").reset_index(drop=True), reading


def _as_list(words: Any) -> list[str]:
    return [str(word) for word in (words if pd.api.types.is_list_like(words) else [words])]


def _below_header(
    grid: pd.DataFrame, header: int | None, given: Sequence[str] | None
) -> tuple[pd.DataFrame, int]:
    """Return the rows below the header, and the header's number.

    A header is the first row that fills over half of the columns. Rows above it are a title.
    """
    grid = grid.mask(grid.isna(), "").set_axis(range(1, len(grid) + 1))
    filled = grid.apply(lambda column: column.astype("str").str.strip() != "")
    n_filled = filled.head(TOP).sum(axis=1)
    first = header or int((n_filled > (0 if header is False else filled.any().sum() / 2)).idxmax())
    if header is not False and first >= len(grid):
        raise ValueError(f"There are no rows of data below header={first}.")
    below = filled.loc[first + (header is not False) :]
    body = grid.loc[below.index[below.any(axis=1)]]
    if header is False:
        if n_filled[first] == 1 and filled.any().sum() > 2:
            raise ValueError(
                f"Row {first} fills only one cell, so it may be a title or a person. Delete it, or give the "
                "file a header."
            )
        names = pd.Series(
            [f"column {i + 1}" if used else "" for i, used in enumerate(below.any())], dtype="str"
        )
    else:
        names = _names(grid.iloc[first - 1], below, guessed=header is None)
        if not any(map(looks_like_number, names)):  # otherwise an equal row might well be a person
            body = _without_headers(body, grid.iloc[first - 1][names != ""], guessed=header is None)
    names = names[names != ""]
    if given and len(given) != len(names):
        raise ValueError(f"names holds {len(given)} names, but the file has {len(names)} columns.")
    return body[names.index].set_axis(list(given or names), axis=1), header is not False and first


def _names(row: pd.Series, below: pd.DataFrame, guessed: bool) -> pd.Series:
    """Read the header's names, and require one for every column that holds data."""
    names = pd.Series([" ".join(str(cell).split()) for cell in row], row.index)
    number = below.index[0] - 1
    if guessed and any(map(looks_like_number, names)):
        raise ValueError(
            f"Row {number} would be the header, but holds numbers: {listing(names[names != ''], 6)}. If the "
            f"file has no header, pass header=False or names=. If those are the names, pass header={number}."
        )
    if names.iloc[0] == "" and below.iloc[:, 0].any():
        names.iloc[0] = "index"  # as pandas and R write it
    for position in names.index[(names == "") & below.any()]:
        raise ValueError(
            f"Column {position + 1} has no name in row {number}, yet row {below[position].idxmax()} fills "
            f"it. If the names are in the next row, pass header={number + 1}. Otherwise mend that row, or "
            "pass sep=."
        )
    return names


def _without_headers(body: pd.DataFrame, row: pd.Series, guessed: bool) -> pd.DataFrame:
    """Drop the rows that repeat the header.

    Files that were joined end to end repeat their header. But so does a person who is taken for one.
    """
    alike = body[row.index] == row
    repeats = alike.all(axis="columns")
    advice = f"If the file has no header, pass header=False or names=. If it has, pass header={row.name}."
    if guessed and alike[~repeats].any().mean() > 0.5:
        raise ValueError(
            f"Row {row.name} would be the header, but other rows hold {listing(row, 6)} too. {advice}"
        )
    if guessed and repeats.any():
        warnings.warn(f"Row {repeats.idxmax()} repeats the header, and was left out. {advice}", stacklevel=4)
    return body[~repeats]


def _require_whole_rows(grid: Grid, rows: "pd.Index[int]") -> None:
    """Refuse a row with too few cells.

    Nobody can tell which cell a short row has left out, and every value after that one would shift.
    """
    if grid.lengths is None or rows.empty:
        return
    used = (grid.cells.iloc[rows - 1].fillna("") != "").any()
    width = len(used) - int(used[::-1].argmax())
    lengths = grid.lengths.loc[rows]
    for row, length in lengths[lengths.between(2, width - 1)].items():
        raise ValueError(
            f"Row {row} has {length} cells, and the table has {width} columns, so its values may have "
            "shifted. Add a separator for each cell that is left out."
        )


def _without_repeated_columns(cells: pd.DataFrame) -> pd.DataFrame:
    """Drop a column that repeats another, name and all. Refuse one that repeats only its name."""
    names = cells.columns.map(fold)
    for position in map(int, names.duplicated().nonzero()[0]):
        if not cells.iloc[:, position].equals(cells.iloc[:, list(names).index(names[position])]):
            raise ValueError(
                f"Column names occur twice: {listing(cells.columns[names == names[position]])}. Rename one, "
                f"pass names= with header=, or pass header={cells.index[0]} if the names are in that row."
            )
    return cells.loc[:, ~names.duplicated()]


def _with_gaps(values: pd.Series, missing: list[str]) -> pd.Series:
    """Turn the `missing` words into gaps. In a column of numbers, -999 is also -999.0."""
    if not missing:
        return values
    if values.dtype.kind in "iuf":
        return values.mask(values.isin(pd.to_numeric(pd.Series(missing), errors="coerce")))
    return values.mask(as_words(values).isin(missing))


def _stored(cells: pd.Series) -> pd.Series | None:
    """Return the column, if the file stores it as numbers, or as categories that are ordered or not words."""
    if cells.dtype == object:
        cells = kept_exact(cells.mask(cells == "")).infer_objects()
    dtype = cells.dtype
    coded = isinstance(dtype, pd.CategoricalDtype) and (
        dtype.ordered or dtype.categories.inferred_type != "string"
    )
    return cells.reset_index(drop=True) if coded or dtype.kind in "iuf" else None
