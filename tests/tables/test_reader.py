import csv
from decimal import Decimal

import openpyxl
import pandas as pd
import pyarrow.parquet
import pytest
from instances import loans

import fairlib as fl

pytestmark = pytest.mark.versions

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
    "windows": SEMICOLONS.replace("\n", "\r\n").encode("utf-8-sig"),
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
    "accents apart from their letters": COMMAS.replace("ü", "u\u0308", 3).encode(),
    "words for gaps": COMMAS.replace("\n,", "\nN/A,").encode(),
    "thousands and currency": dressed("${:,.2f}".format).encode(),
    "a unit": dressed("{} euros".format).encode(),
    "a currency code": dressed("EUR {}".format).encode(),
    "reais": dressed("R$ {}".format).encode(),
    "crowns": dressed("{} kr.".format).encode(),
    "a closing line": f"{COMMAS}=====\n".encode(),
    "a footnote": f"{COMMAS}\nSource: the bank\n".encode(),
    "a total": f"{COMMAS}{CLEAN.income.sum():.2f},{CLEAN.age.sum()},Gesamt,\n".encode(),
    "a total beside a mean": f"{COMMAS}{CLEAN.income.sum():.2f},{CLEAN.age.mean()},,\n".encode(),
    "single quotes": CLEAN.to_csv(index=False, quotechar="'", quoting=csv.QUOTE_ALL).encode(),
    "european thousands": dressed(lambda x: f"{x:,.2f} €".translate({44: ".", 46: ","}), sep=";").encode(),
}


def read(tmp_path, content, **overrides):
    path = tmp_path / "table.csv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return fl.read_table(path, **overrides)


@pytest.mark.filterwarnings("ignore:.*(was left out|was dropped|repeats the header)")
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
        ("a,b\n45k,x\n60k,y\n900,z\n", "one unit.*row 4 holds '900'", {"text": "a"}, "45k"),
        ("a,b\n$1,x\n$2,y\n¥3,z\n", "currency.*row 4 holds '¥3'", {"text": "a"}, "$1"),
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


@pytest.mark.parametrize(("town", "encoding"), [("Łódź", "cp1250"), ("Zürich", "cp1252")])
def test_a_code_page_is_never_guessed(tmp_path, town, encoding):
    content = f"town;b\n{town};1\n".encode(encoding)
    with pytest.raises(ValueError, match=f"Line 2 .* not utf-8.*encoding='{encoding}'"):
        read(tmp_path, content)
    assert read(tmp_path, content, encoding=encoding).town[0] == town


def test_one_row_in_another_encoding_is_named(tmp_path):
    with pytest.raises(ValueError, match=r"Line 3 .*only that line"):
        read(tmp_path, "town,b\nZürich,1\n".encode() + "Zürich,2\n".encode("cp1252"))


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1.200,-", "950,-"], [1200, 950]),
        (["Fr. 1'200.-", "Fr. 9.50"], [1200, 9.5]),
        (["₹1,20,000", "₹900"], [120_000, 900]),
        (["$ (5.50)", "$ (2.25)"], [-5.5, -2.25]),
        (["36 months", "NA", "", "-", "60 months"], [36, 60]),
        (["1234567890123456789", "", "1234567890123456788"], ["1234567890123456789", "1234567890123456788"]),
        (["01.2020", "10.2020"], ["01.2020", "10.2020"]),
    ],
)
def test_money_is_a_number_and_a_code_is_not(tmp_path, cells, values):
    table = read(tmp_path, "a;b\n" + "".join(f"{cell};x\n" for cell in cells))
    assert table.a.dropna().tolist() == values


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ('A2,"nurse,60\nA3,cook,70\nA4,clerk",80\n', "quotation mark in row 3"),
        ("A2,60\nA3,cook,70\n", "Row 3 has 2 cells, and the table has 3"),
        (f"A2,{'x' * 200_000},60\n", "a cell in row 3 is longer than 131,072"),
    ],
    ids=["stray quotes", "a short row", "a long cell"],
)
def test_a_row_that_would_shift_or_hide_people_is_refused(tmp_path, rows, cause):
    with pytest.raises(ValueError, match=cause):
        read(tmp_path, f"id,job,age\nA1,cook,50\n{rows}")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "rows",
    [
        "cover,age/Partial,30/Total,40/Total,52",
        "id,age,pay/A1,30,5/A2,40,6/A3,,/A4",
        "name,age,pay/Ann Lee,30,5/Bo Ek,40,6/Cy de Vries,,",
        "name,a,b/x,1,10/y,2,20/z,3,30",
        "name,age,late/x,30,0/y,40,1/z,70,0/w,25,1",
        "a,b,/1,x/2,y",
    ],
)
def test_nobody_is_taken_for_a_footer(tmp_path, rows):
    assert len(read(tmp_path, rows.replace("/", "\n"))) == rows.count("/")


@pytest.mark.parametrize("n", [2, 3000])
def test_a_row_of_sums_is_nobody_whatever_it_is_called(tmp_path, n):
    people = pd.DataFrame(
        {"name": [f"p{i}" for i in range(n)], "a": [30, 40] * (n // 2), "b": [50, 61] * (n // 2)}
    )
    content = f"{people.to_csv(index=False)}Gesamt,{people.a.sum()},{people.b.sum()}\n"
    with pytest.warns(UserWarning, match=f"Row {n + 2} is a total"):
        pd.testing.assert_frame_equal(read(tmp_path, content), people)


@pytest.mark.parametrize("ids", [["0123", "123", "7"], ["aB3x", "Ab3X", "c4D"], ["12E3", "12000", "7"]])
@pytest.mark.parametrize("name", ["id", "ref"])
def test_two_ids_are_never_made_one(tmp_path, ids, name):
    assert read(tmp_path, f"{name},b\n" + "".join(f"{each},x\n" for each in ids))[name].tolist() == ids


@pytest.mark.parametrize("before", [0, 300])
def test_quoted_cells_lose_their_quoting(tmp_path, before):
    rows = "A0,plain,1\n" * before + 'A1,"a 5\\" nail, bent",2\nA2,"1 High St, Flat 2\nLeeds",3\n'
    table = read(tmp_path, f"id,note,n\n{rows}")
    assert table.note[before:].tolist() == ['a 5" nail, bent', "1 High St, Flat 2 Leeds"]


def test_apostrophes_and_backslashes_stay(tmp_path):
    table = read(tmp_path, "name,path\nO'Neil,C:\\new\n't Hart,D:\\old\nd'Arc,E:\\\n")
    assert table.to_dict("list") == {
        "name": ["O'Neil", "'t Hart", "d'Arc"],
        "path": ["C:\\new", "D:\\old", "E:\\"],
    }


def test_text_in_parquet_is_read_as_other_text(tmp_path):
    answers = ["Yes", "yes ", "Yes", None]
    pd.DataFrame(
        {"a": answers, "b": pd.Categorical(answers), "c": pd.Categorical(answers), "d": 1}
    ).to_parquet(tmp_path / "t.pq")
    table = fl.read_table(tmp_path / "t.pq", text="c")
    assert set(table.a.dropna()) == set(table.b.dropna()) == {"Yes"} and table.iloc[3, :3].isna().all()


def test_a_misspelt_text_column_is_refused(tmp_path):
    with pytest.raises(ValueError, match="no column 'twon'"):
        read(tmp_path, COMMAS, text="twon")


def test_a_workbook_with_merged_typed_and_uncalculated_cells(tmp_path):
    book = openpyxl.Workbook()
    for row in [["region", "code", "rate", "twice"], ["N", 1.1, 1.234, "=2*C2"], [None, 2.5, "2,5", "=2*C3"]]:
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.create_sheet("Blank")
    book.save(path := tmp_path / "t.xlsx")
    with pytest.warns(UserWarning, match="'twice' is empty"):
        table = fl.read_table(path, text="code").drop(columns="twice")
    assert table.to_dict("list") == {"region": ["N", "N"], "code": ["1.1", "2.5"], "rate": [1.234, 2.5]}
    with pytest.raises(ValueError, match="'Blank' is empty"):
        fl.read_table(path, sheet="blank")


def test_parquet_keeps_what_it_stores(tmp_path):
    grade, path = pd.Categorical(["low", "high"], ["low", "high"], ordered=True), tmp_path / "t.parquet"
    stored = pd.DataFrame(
        {"id": [7, 8], "grade": grade, "sum": [Decimal("1.250"), Decimal("-2")], "r": "1,5"}
    )
    stored.set_index("id", drop=False).to_parquet(path)
    pd.testing.assert_frame_equal(fl.read_table(path), stored.assign(sum=[1.25, -2], r=1.5))
    stored.assign(r=[[1], [2, 3]]).to_parquet(path)
    with pytest.raises(ValueError, match="'r' holds lists"):
        fl.read_table(path)


@pytest.mark.parametrize("rows", ["name,income/Ada,10/Bo,25/Cy,30/Di,65", "years,town/3,x/9,y/4,x/1,x/17,y"])
def test_a_last_row_that_may_be_a_sum_by_chance_is_not_dropped(tmp_path, rows):
    with pytest.raises(ValueError, match="If it is a total, delete it"):
        read(tmp_path, rows.replace("/", "\n"))


@pytest.mark.parametrize("word", ["Total", "Grand total:", ""])
def test_its_label_can_settle_that(tmp_path, word):
    with pytest.warns(UserWarning, match="Row 5 is a total"):
        assert len(read(tmp_path, f"name,income\nAda,10\nBo,25\nCy,30\n{word},65")) == 3


@pytest.mark.parametrize("suffix", ["csv", "parquet", "xlsx"])
@pytest.mark.parametrize("numbers", [[2**53, 2**53 + 1, None], [-(2**60), 1 - 2**60, None, 5, 6, 7]], ids=str)
def test_large_whole_numbers_stay_apart_beside_a_blank(tmp_path, suffix, numbers):
    path = tmp_path / f"table.{suffix}"
    columns = {"account": numbers, "town": ["x"] * len(numbers)}
    if suffix == "parquet":
        pyarrow.parquet.write_table(pyarrow.table(columns), path)
    elif suffix == "csv":
        pd.DataFrame(columns, dtype=object).to_csv(path, index=False)
    else:
        book = openpyxl.Workbook()
        book.active.append(list(columns))
        for number in numbers:  # as text and then retyped, since openpyxl itself would round a number
            book.active.append([number and str(number), "x"])
            book.active.cell(book.active.max_row, 1).data_type = "n"
        book.save(path)
    assert list(map(int, fl.read_table(path).account.dropna())) == [n for n in numbers if n]
