"""From CSV and its like to a grid of cells. The parsers are imported on first use."""

import csv
import io
import re
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd

from .._utils.checks import within_limit
from .grid import TOP, Grid, require_a_table

BYTE_ORDER_MARK = "\ufeff"
UNICODE = ["utf-8", "utf-32le", "utf-32be", "utf-16le", "utf-16be"]  # the mark of UTF-32 begins like UTF-16's
MARKUP = re.compile(r"""\s*(<(!doctype|!--|\?xml|html|head|meta|body|table)|(\[\s*)?\{\s*")""", re.IGNORECASE)
SEPARATORS = ",;\t|"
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


def text_grid(path: Path, sep: str | None, encoding: str | None, header: int | None) -> Grid:
    content = path.read_bytes()
    for signature, kind in SIGNATURES.items():
        if content.startswith(signature):
            raise ValueError(f"{path.name} is not text, but {kind}.")
    n_lines = _count_lines(content, header)
    content, encoding = _as_utf8(path.name, content, encoding)
    top = list(islice(_lines(content), TOP + (header or 0)))
    if not "".join(top).strip():
        raise ValueError(f"{path.name} is empty.")
    within_limit("characters in a line", max(map(len, top)))
    escaped = islice((line for line in _lines(content) if '\\"' in line), TOP if b'\\"' in content else 0)
    dialect = _dialect(path.name, [*top, *escaped], sep)
    lengths = _row_lengths(path.name, content, dialect)
    width = lengths[: len(top)].max()
    require_a_table(n_lines, width, lengths.sum())
    try:
        cells = pd.read_csv(
            io.BytesIO(content),
            names=range(width),
            dtype="str",
            keep_default_na=False,
            skip_blank_lines=False,
            **dialect,
        )
    except pd.errors.ParserError as error:
        raise ValueError(
            f"{path.name} is uneven: {str(error).strip()}. Mend that row, or pass sep=."
        ) from None
    return Grid(cells, {"encoding": encoding, "sep": dialect["delimiter"]}, lengths)


def _count_lines(content: bytes, header: int | None) -> int:
    """Count a file's lines, and refuse too many before any is parsed."""
    n_lines = content.count(b"\n") + content.count(b"\r") - content.count(b"\r\n") - content.count(b"\r\0\n")
    n_blank = sum(map(content.count, [b"\n\n", b"\r\r", b"\n\r\n"]))
    unended = not content.endswith((b"\r", b"\n"))
    within_limit("rows", n_lines - min(n_blank, n_lines // 2) + unended - (header or 1))
    return n_lines


def _as_utf8(name: str, content: bytes, encoding: str | None) -> tuple[bytes, str]:
    """Return the content as UTF-8, and the encoding that it had.

    Code pages look alike, so none is guessed.
    """
    marked = [each for each in UNICODE if content.startswith(BYTE_ORDER_MARK.encode(each))]
    encoding = marked[0] if marked else encoding or "utf-8"
    try:
        text = content.decode(encoding).removeprefix(BYTE_ORDER_MARK)
    except LookupError:
        raise ValueError(f"There is no encoding={encoding!r}. Try 'cp1252', 'cp1250' or 'utf-16'.") from None
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise ValueError(
            f"Line {line} of {name} is not {encoding}. If the whole file has another encoding, name it: "
            "most likely encoding='cp1252' (Windows in Western Europe and the Americas), or "
            "encoding='cp1250' (Central Europe). If only that line came from elsewhere, type it again."
        ) from None
    if "\0" in text:
        raise ValueError(f"{name} is not text in {encoding}. Pass encoding=, such as 'utf-16-le'.")
    if MARKUP.match(text):
        raise ValueError(f"{name} is a web page, XML or JSON. Get the table itself, as .xlsx or CSV.")
    return text.encode(), encoding


def _lines(content: bytes) -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BytesIO(content), "utf-8")


def _dialect(name: str, lines: list[str], sep: str | None) -> dict[str, Any]:
    """Find how cells are separated and quoted, as options that both `csv` and pandas take."""
    import clevercsv

    sep = sep and sep.replace("\\t", "\t")  # as typed on a command line
    if sep and len(sep) != 1:
        raise ValueError(f"sep must be one character; got {sep!r}.")
    spaced = all(line.count(" ") >= 2 and not set(line) & set(SEPARATORS) for line in lines if line.strip())
    candidates = list(sep or (" " if spaced else SEPARATORS))
    plain = "[^" + re.escape("".join(candidates)) + "\"'\\\\\n]"
    sample = re.sub(
        f"({plain}{{100}}){plain}+", r"\1", "".join(lines)
    )  # a long cell takes the sniffer minutes
    found = clevercsv.Sniffer().sniff(sample[:100_000], delimiters=candidates)
    sep = sep or (found.delimiter if found else None)
    if not sep:
        raise ValueError(f"The separator of {name} is unclear. Pass sep=, such as sep=';'.")
    return {
        "delimiter": sep,
        "quotechar": "'" if found and found.quotechar == "'" else '"',
        "escapechar": "\\" if found and found.escapechar == "\\" else None,
        "skipinitialspace": True,
    }


def _row_lengths(name: str, content: bytes, dialect: dict[str, Any]) -> pd.Series:
    """Count the cells in each row. Two stray quotation marks are legal CSV, and are refused here."""
    lengths: list[int] = []
    rows = csv.reader(_lines(content), **dialect)
    line = 0
    try:
        for row in rows:
            if (
                rows.line_num > line + 1
                and lengths
                and _holds_whole_rows(row, lengths[-1], dialect["delimiter"])
            ):
                raise ValueError(
                    f"In {name}, a quotation mark in row {len(lengths) + 1} joins it to the next rows, and "
                    "their people would vanish. Remove that mark."
                )
            lengths.append(len(row))
            line = rows.line_num
    except csv.Error:
        raise ValueError(
            f"In {name}, a cell in row {len(lengths) + 1} is longer than {csv.field_size_limit():,} "
            "characters. Shorten it or, if a quotation mark is never closed, remove that."
        ) from None
    return pd.Series(lengths, range(1, len(lengths) + 1))


def _holds_whole_rows(row: list[str], width: int, sep: str) -> bool:
    """Say whether each line of a row that spans several has the cells of a row. An address's lines do not."""
    lines = [line for line in sep.join(row).split("\n") if line]
    return width > 1 and len(lines) > 1 and all(line.count(sep) >= width - 1 for line in lines)
