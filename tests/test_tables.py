import pandas as pd
import pytest
from instances import loans

import fairlib as fl

CLEAN = loans(40)[0].assign(repaid=["yes", "no", "yes", "yes"] * 10)
CLEAN.loc[3, "income"] = None
COMMAS, SEMICOLONS = CLEAN.to_csv(index=False), CLEAN.to_csv(index=False, sep=";", decimal=",")


def dressed(form, **options):
    return CLEAN.assign(income=CLEAN.income.map(form, na_action="ignore")).to_csv(index=False, **options)


SAVED = {
    "plain": COMMAS.encode(),
    "semicolons and decimal commas": SEMICOLONS.encode(),
    "tabs": CLEAN.to_csv(index=False, sep="\t").encode(),
    "byte-order mark": COMMAS.encode("utf-8-sig"),
    "windows": SEMICOLONS.replace("\n", "\r\n").encode("cp1252"),
    "old mac line ends": COMMAS.replace("\n", "\r").encode(),
    "utf-16": CLEAN.to_csv(index=False, sep="\t").encode("utf-16"),
    "title": f"Loans, first quarter\n\n{COMMAS}".encode(),
    "padded title": f"Loans;;;\nExported:;2024;;\n;;;\n{SEMICOLONS}".encode(),
    "sep line": f"sep=;\n{SEMICOLONS}".encode(),
    "empty rows": COMMAS.replace("no\n", "no\n\n,,,\n").encode(),
    "empty column": COMMAS.replace("\n", ",\n").encode(),
    "header repeated": COMMAS.replace("no\n", "no\nincome,age,town,repaid\n", 1).encode(),
    "stray spaces": COMMAS.replace(",", " , ").encode(),
    "letter case": COMMAS.replace("yes", "YES", 3).replace("Zürich", "zürich", 2).encode(),
    "words for gaps": COMMAS.replace("\n,", "\nN/A,").encode(),
    "thousands and currency": dressed("${:,.2f}".format).encode(),
    "a unit": dressed("{} euros".format).encode(),
    "a currency code": dressed("EUR {}".format).encode(),
    "european thousands": dressed(lambda x: f"{x:,.2f} €".translate({44: ".", 46: ","}), sep=";").encode(),
}


def read(tmp_path, content, **overrides):
    path = tmp_path / "table.csv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return fl.read_table(path, **overrides)


@pytest.mark.filterwarnings("ignore:.*windows-1252")
@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_gives_the_clean_table(tmp_path, way):
    pd.testing.assert_frame_equal(read(tmp_path, SAVED[way]), CLEAN, check_exact=True)


def test_parquet_and_workbooks(tmp_path):
    CLEAN.to_parquet(tmp_path / "t.parquet")
    typed = CLEAN.astype(object)
    typed.loc[0, "income"] = f" {CLEAN.income[0]} "
    with pd.ExcelWriter(tmp_path / "t.XLSX", engine="openpyxl") as book:
        pd.DataFrame().to_excel(book, sheet_name="Empty")
        typed.to_excel(book, sheet_name="Loans", index=False, startrow=2, startcol=1)
        book.sheets["Loans"]["A1"] = "A title"
    for name in ("t.parquet", "t.XLSX"):
        pd.testing.assert_frame_equal(fl.read_table(tmp_path / name), CLEAN)


def test_two_filled_sheets_need_a_choice(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "t.xlsx") as book:
        CLEAN.to_excel(book, sheet_name="Old", index=False)
        CLEAN[:5].to_excel(book, sheet_name="New", index=False)
    with pytest.raises(ValueError, match=r"sheet=.*'Old', 'New'"):
        fl.read_table(path)
    assert len(fl.read_table(path, sheet="new")) == len(fl.read_table(path, sheet=2)) == 5


@pytest.mark.parametrize(
    ("content", "cause", "override", "first"),
    [
        ("a;b\n1.234;x\n2.500;y\n", "decimal=", {"decimal": ","}, 1234),
        ('a,b\n"1,234",x\n7,y\n', "decimal=", {"decimal": "."}, 1234),
        ("a,b\n1,x\n2,y\nabout 3,z\n", "row 4 holds 'about 3'.*text='a'", {"text": "a"}, "1"),
        ("a;b\n1.5;x\n2,5;y\n", "do not all fit decimal=", {"text": ["A"]}, "1.5"),
        ("2019,2020\n5,6\n", "header=", {"header": 1}, 5),
        ("a\n1\n2\n", "sep=", {"sep": ","}, 1),
        ("a,b\nx,1\n".encode("utf-16-le"), "encoding=", {"encoding": "utf-16-le"}, "x"),
    ],
)
def test_an_ambiguity_names_the_override_that_settles_it(tmp_path, content, cause, override, first):
    with pytest.raises(ValueError, match=cause):
        read(tmp_path, content)
    assert read(tmp_path, content, **override).iloc[0, 0] == first


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("a,b\n", "no rows"),
        ("a,A \n1,2\n", "occur twice"),
        ("a,b,c\n1,2,3\n1,2,5,3\n", "no name in row 1, yet row 3"),
        ("a,b\n" + "1,2\n" * 200 + "1,2,3\n", "uneven.*line 202"),
        (",".join(f"c{i}" for i in range(1001)) + "\n" + "1," * 1000 + "1\n", "Too many columns"),
        ("a,b\n" + "1,2\n" * 5_000_200, "Too many rows"),
    ],
    ids=lambda value: value[:20],
)
def test_a_broken_file_is_named(tmp_path, content, cause):
    with pytest.raises(ValueError, match=cause):
        read(tmp_path, content)


def test_per_cents_negatives_and_codes(tmp_path):
    table = read(tmp_path, "rate,balance,code\n45%,(12.5),007\n5 %,−3,010\n0%,4-,1\n", text="code")
    assert table.to_dict("list") == {
        "rate": [0.45, 0.05, 0],
        "balance": [-12.5, -3, -4],
        "code": ["007", "010", "1"],
    }


def test_a_guessed_code_page_is_never_silent(tmp_path):
    content = "miasto;b\nŁódź;1\n".encode("cp1250")
    with pytest.warns(UserWarning, match="windows-1252.*encoding="):
        read(tmp_path, content)
    assert read(tmp_path, content, encoding="cp1250").miasto[0] == "Łódź"
