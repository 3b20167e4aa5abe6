"""Small files that stand for vast tables, and files that are no tables."""

from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from openpyxl import Workbook
from openpyxl.styles import Font

import fairlib as fl
from fairlib._utils.checks import LIMITS

pytestmark = pytest.mark.versions


def workbook(tmp_path, **cells):
    book = Workbook()
    for row in [["group", "age"], ["a", 30], [None, 40], ["b", 50]]:
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    for place, value in cells.items():
        book.active[place], book.active[place].font = value, Font(bold=True)
    book.save(tmp_path / "table.xlsx")
    return tmp_path / "table.xlsx"


@pytest.mark.parametrize("place", ["XFD1", "XFD1048576"])
def test_a_cell_that_is_only_formatted_is_no_part_of_the_table(tmp_path, place):
    table = fl.read_table(workbook(tmp_path, **{place: None}))
    assert table.to_dict("list") == {"group": ["a", "a", "b"], "age": [30, 40, 50]}


@pytest.mark.parametrize(
    ("place", "cause"), [("XFD1048576", "Too many columns: 16,384"), ("ALL1048576", "row 1,048,576.*stray")]
)
def test_a_stray_cell_is_refused_before_the_grid_is_built(tmp_path, place, cause):
    with pytest.raises(ValueError, match=cause):
        fl.read_table(workbook(tmp_path, **{place: "x"}))


@pytest.mark.parametrize("end", ["\n", "\r", "\r\n"])
def test_rows_are_counted_whatever_ends_them(tmp_path, monkeypatch, end):
    monkeypatch.setitem(LIMITS, "rows", 10)
    (path := tmp_path / "table.csv").write_bytes(f"a,b{end}{f'1,2{end}' * 10}".encode())
    assert len(fl.read_table(path)) == 10
    path.write_bytes(path.read_bytes() + b"1,2")
    monkeypatch.setattr(pd, "read_csv", None)
    with pytest.raises(ValueError, match="Too many rows: 11"):
        fl.read_table(path)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("\ufeff\n<!DOCTYPE html>\n<p>Sign in, please</p>\n<p>Name, password</p>", "web page"),
        ('[\n {"a": 1, "b": 2},\n {"a": 3, "b": 4}]', "JSON"),
        ("a," * 900 + "\n" + "1,2\n" * 10_000, "nearly all of that is empty"),
        ("1," * 5_000_001, "characters in a line"),
    ],
    ids=["html", "json", "ragged", "one line"],
)
def test_what_is_no_table_is_named(tmp_path, content, cause):
    (tmp_path / "table.csv").write_text(content, "utf-8")
    with pytest.raises(ValueError, match=cause):
        fl.read_table(tmp_path / "table.csv")


def test_a_packed_file_counts_as_what_it_unpacks_to(tmp_path, monkeypatch):
    table = pd.DataFrame({"a": [f"{i}{'x' * 1000}" for i in range(200)], "b": np.zeros(200)})
    table.to_excel(tmp_path / "table.xlsx", index=False), table.to_parquet(tmp_path / "table.parquet")
    monkeypatch.setitem(LIMITS, "bytes in a file", 100_000)
    for path in tmp_path.iterdir():
        assert path.stat().st_size < 100_000
        with pytest.raises(ValueError, match="Too many bytes"):
            fl.read_table(path)


def test_one_long_text_in_many_rows_counts_in_each(tmp_path, monkeypatch):
    table = pd.DataFrame({"a": ["x" * 1000] * 200, "b": 0})
    table.to_excel(tmp_path / "table.xlsx", index=False), table.to_parquet(tmp_path / "table.parquet")
    monkeypatch.setitem(LIMITS, "bytes in a file", 100_000)
    monkeypatch.delattr(pd, "read_parquet")
    for path in tmp_path.iterdir():
        with pytest.raises(ValueError, match="Too many bytes"):
            fl.read_table(path)


def rewritten(path, change):
    with ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    with ZipFile(path, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, change(name, content))
    return path


def test_a_workbook_that_cannot_be_read_says_why(tmp_path):
    usual, strict = b"schemas.openxmlformats.org/officeDocument/2006", b"purl.oclc.org/ooxml/officeDocument"
    with pytest.raises(ValueError, match="Strict Open XML"):
        fl.read_table(rewritten(workbook(tmp_path), lambda _, content: content.replace(usual, strict)))
    with pytest.raises(ValueError, match="damaged or cut short"):
        fl.read_table(
            rewritten(workbook(tmp_path), lambda name, xml: xml[:-200] if "sheet1" in name else xml)
        )
    path = workbook(tmp_path)
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(ValueError, match="damaged or cut short"):
        fl.read_table(path)


def test_a_workbooks_line_break_is_a_space(tmp_path):
    assert fl.read_table(workbook(tmp_path, A4="b_x000D_\nc")).group[2] == "b c"
