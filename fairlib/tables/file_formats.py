"""From a file to its cells, for `read_table`: one function for each kind of file.

Each imports its own parser, so that `import fairlib` loads none.
"""

import csv
import io
import re
import warnings
from contextlib import closing
from datetime import datetime
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import pandas as pd

from .._utils.checks import listing, within_limit
from .column_types import fold

MARKUP = re.compile(r"""\s*(<(!doctype|!--|\?xml|html|head|meta|body|table)|(\[\s*)?\{\s*")""", re.IGNORECASE)
MERGED = re.compile(rb"""mergeCell ref=["']([A-Z]+\d+:[A-Z]+\d+)["']""")
FEW_CELLS, LEAST_FILLED = 2_000_000, 0.05
TOP = 100  # lines in which the dialect and the header are looked for
# Tried in order, after any byte-order mark. Statistical detectors misread short tables, even in UTF-8.
ENCODINGS = ["utf-8", "windows-1252"]

SIGNATURES = {
    b"\x1f\x8b": "a gzip archive. Unpack it first",
    b"PK\x03\x04": "a zip archive or an xlsx workbook. Unpack it, or give it the ending .xlsx",
    b"\xd0\xcf\x11\xe0": "an old Excel workbook (.xls). Save it as .xlsx or CSV",
    b"PAR1\x15": "a Parquet file. Give it the ending .parquet",
    b"BZh91AY": "a bzip2 archive. Unpack it first",
    b"\xfd7zXZ": "an xz archive. Unpack it first",
    b"7z\xbc\xaf": "a 7-Zip archive. Unpack it first",
    b"%PDF-": "a PDF. Ask for the table as .xlsx or CSV",
}


def text_grid(
    path: Path, sep: str | None, encoding: str | None, header: int | None
) -> tuple[pd.DataFrame, dict[str, Any]]:
    import clevercsv
    from bs4 import UnicodeDammit

    content = path.read_bytes()
    if not content:
        raise ValueError(f"{path.name} is empty.")
    for signature, kind in SIGNATURES.items():
        if content.startswith(signature):
            raise ValueError(f"{path.name} is not text, but {kind}.")
    lines = content.count(b"\n") + content.count(b"\r") - content.count(b"\r\n") - content.count(b"\r\0\n")
    blank = sum(map(content.count, [b"\n\n", b"\r\r", b"\n\r\n"]))
    within_limit("rows", lines - min(blank, lines // 2) + (content[-1] not in b"\r\n") - (header or 1))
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
    if MARKUP.match(decoded := decoded.removeprefix("\ufeff")):
        raise ValueError(f"{path.name} is a web page, XML or JSON. Get the table itself, as .xlsx or CSV.")
    content = decoded.encode()
    del decoded

    top = list(islice(io.TextIOWrapper(io.BytesIO(content), "utf-8"), TOP + (header or 0)))
    if not "".join(top).strip():
        raise ValueError(f"{path.name} is empty.")
    within_limit("characters in a line", max(map(len, top)))
    if not sep:
        spaced = all(line.count(" ") >= 2 and not set(line) & set(",;\t|") for line in top if line.strip())
        dialect = clevercsv.Sniffer().sniff(
            "".join(top)[:100_000], delimiters=[" "] if spaced else list(",;\t|")
        )
        sep = dialect.delimiter if dialect else None
        if not sep:
            raise ValueError(f"The separator of {path.name} is unclear. Pass sep=, such as sep=';'.")
    sep = sep.replace("\\t", "\t")  # as typed on a command line
    if len(sep) != 1:
        raise ValueError(f"sep must be one character; got {sep!r}.")
    try:
        width = max(map(len, csv.reader(top, delimiter=sep, skipinitialspace=True)))
        _require_a_table(lines, width, lines + content.count(sep.encode()))
        grid = pd.read_csv(
            io.BytesIO(content),
            sep=sep,
            names=range(width),
            dtype="str",
            keep_default_na=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
        if doubt := _shifted_cells(content, sep):
            warnings.warn(f"In {path.name}, {doubt}.", stacklevel=3)
    except (pd.errors.ParserError, csv.Error) as error:
        raise ValueError(
            f"{path.name} is uneven: {str(error).strip()}. Mend that row, or pass sep=."
        ) from None
    return grid, {"encoding": encoding, "sep": sep}


def _require_a_table(rows: int, columns: int, filled: int) -> None:
    """A small file can stand for a vast grid, which must be refused before it is built."""
    within_limit("columns", columns)
    if rows * columns > max(FEW_CELLS, filled / LEAST_FILLED):
        raise ValueError(
            f"The table reaches row {rows:,} and column {columns:,}, and nearly all of that is empty. "
            "Delete any stray cells far below it or far to its right."
        )
    within_limit("cells in a file", rows * columns)


def _shifted_cells(content: bytes, sep: str) -> str | None:
    """The first sign of two faults that are legal CSV: a stray quotation mark, and a cell left out."""
    lines = io.TextIOWrapper(io.BytesIO(content), "utf-8")
    rows, width, line = csv.reader(lines, delimiter=sep, skipinitialspace=True), 0, 0
    for number, row in enumerate(rows, 1):
        if rows.line_num > line + 1 and any(
            "\n" in cell and cell.count(sep) >= width - 1 > 0 for cell in row
        ):
            return f"a quotation mark in row {number} joins it to the next rows. Remove it if it is stray"
        if max(width / 2, 1) < len(row) < width and any(row):
            return f"row {number} has {len(row)} cells, not {width}. Its last columns were read as gaps"
        width, line = max(width, len(row)), rows.line_num
    return None


def sheet_grid(path: Path, sheet: str | int | None) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The cells as the workbook shows them: an error such as #DIV/0! is that text, as it would be in CSV."""
    from openpyxl import load_workbook
    from openpyxl.utils import range_boundaries

    try:
        with ZipFile(path) as archive:
            within_limit("bytes in a file", sum(part.file_size for part in archive.infolist()))
        book = load_workbook(path, read_only=True, data_only=True)
    except (BadZipFile, KeyError):
        raise ValueError(f"{path.name} is not an xlsx workbook, or is damaged.") from None
    with closing(book):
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
    return grid, {"sheet": chosen[0]}


def _merges_and_formulas(page: Any) -> tuple[set[str], bool]:
    """From the sheet's XML, since openpyxl tells them only in a mode that builds every empty cell."""
    merged, formulas, piece = set[str](), False, b""
    with page._get_source() as source:
        while more := source.read(2**22):
            piece = piece[-100:] + more
            merged.update(area.decode() for area in MERGED.findall(piece))
            formulas = formulas or bool(re.search(rb"[<:]f[ >]", piece))
    return merged, formulas


def _cells(page: Any, most_rows: int | None = None) -> pd.DataFrame:
    """Up to the last row and column that hold something. A cell that is only formatted holds nothing."""
    page.reset_dimensions()  # some programs store wrong ones
    rows, width, filled = {}, 0, 0
    for number, row in enumerate(islice(page.iter_rows(), most_rows)):
        within_limit("rows", number)
        if used := [cell.column for cell in row if cell.value is not None or cell.data_type == "str"]:
            width, filled = max(width, used[-1]), filled + len(used)
            _require_a_table(number + 1, width, filled)
            rows[number] = list(map(_shown, row[: used[-1]]))
    ragged = (rows.get(number, ()) for number in range(max(rows, default=-1) + 1))
    return pd.DataFrame(dict(enumerate(zip_longest(*ragged))), dtype=object)


def _shown(cell: Any) -> Any:
    value = cell.value
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, bool):  # or True and 1 would count as one value
        return str(value)
    return "" if value is None and cell.data_type == "str" else value  # a formula whose result is no text


def parquet_cells(path: Path) -> pd.DataFrame:
    import pyarrow.parquet

    try:
        metadata = pyarrow.parquet.read_metadata(path)
    except pyarrow.ArrowInvalid:
        raise ValueError(f"{path.name} is not a Parquet file, or is damaged.") from None
    within_limit("rows", metadata.num_rows)
    within_limit("columns", metadata.num_columns)
    within_limit("cells in a file", metadata.num_rows * metadata.num_columns)
    unpacked = sum(metadata.row_group(i).total_byte_size for i in range(metadata.num_row_groups))
    within_limit("bytes in a file", unpacked)
    if nested := [field.name for field in metadata.schema.to_arrow_schema() if field.type.num_fields]:
        raise ValueError(f"Column {listing(nested)} holds lists or records. Flatten it, or drop it.")
    table = pd.read_parquet(path)
    table = table.reset_index([name for name in table.index.names if name and name not in table])
    return table.set_axis(range(1, len(table) + 1)).rename(columns=lambda name: " ".join(str(name).split()))
