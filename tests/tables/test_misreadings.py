"""Users' files and columns that could be misread in silence."""

import gzip
import warnings
from datetime import datetime
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from test_reader import read

import fairlib as fl
from fairlib.tables import assign_roles, results_folder

pytestmark = pytest.mark.versions


def column(tmp_path, *cells, **options):
    return read(tmp_path, "a,b\n" + "".join(f"{cell},x\n" for cell in cells), **options).a


def workbook(tmp_path, *rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(list(row))
    book.save(tmp_path / "t.xlsx")
    return tmp_path / "t.xlsx"


@pytest.mark.parametrize(
    "cells", [["12%", "15", "9%"], ["12", "15", "9%"], ["$1", "2%"], ["1 year", "2 years", "3 months"]]
)
def test_mixed_units_are_refused(tmp_path, cells):
    with pytest.raises(ValueError, match="is mostly"):
        column(tmp_path, *cells)


@pytest.mark.parametrize("cells", [["123xx", "045xx"], ["12A", "14A"], ["4th", "5th"]])
def test_a_code_stays_text(tmp_path, cells):
    assert column(tmp_path, *cells).tolist() == cells


@pytest.mark.parametrize(("cells", "unit"), [(["1 year", "2 years"], "year"), (["1kg", "2kg"], "kg")])
def test_a_dropped_unit_is_reported(tmp_path, cells, unit):
    with pytest.warns(UserWarning, match=f"unit '{unit}' was dropped"):
        assert column(tmp_path, *cells).tolist() == [1, 2]


@pytest.mark.parametrize(
    "cells",
    [["1 year", "6 months"], ["12 kg", "15"], ["12 USD", "13 EUR"], ["50k", "60k"], ["$45K", "$1.2M"]],
)
def test_amounts_that_are_shortened_or_in_several_units_are_refused(tmp_path, cells):
    with pytest.raises(ValueError, match="'a' holds amounts that are shortened, or in no one unit"):
        column(tmp_path, *cells)
    assert column(tmp_path, *cells, text="a").tolist() == cells


@pytest.mark.parametrize("missing", [-999, "-999", [-999.0]])
def test_a_number_for_a_gap_is_found_in_any_spelling(tmp_path, missing):
    assert column(tmp_path, "-999", "-999.0", "1.5", missing=missing).dropna().tolist() == [1.5]


def test_a_person_in_words_is_not_taken_for_the_header(tmp_path):
    with pytest.warns(UserWarning, match=r"Row 3 repeats the header.*header=False"):
        read(tmp_path, "a,clerk,yes\nb,cook,no\na,clerk,yes\n")
    with pytest.raises(ValueError, match=r"other rows hold.*header=False"):
        read(tmp_path, "a,clerk,yes\nb,cook,yes\nc,clerk,no\n")
    assert list(read(tmp_path, "male,job\nmale,cook\nfemale,clerk\n")) == ["male", "job"]


def test_an_id_that_was_text_stays_text_though_it_was_not_learned_from(tmp_path):
    training = read(tmp_path, "Ref,a\n007,1\n008,2\n", text="ref")
    assert read(tmp_path, "REF,a\n009,1\n010,2\n", like=training[["a"]]).Ref.tolist() == ["009", "010"]


def test_a_folder_is_never_taken_for_an_earlier_result(tmp_path):
    with results_folder(tmp_path, {}) as draft:
        (draft / "a.csv").touch()
    (tmp_path / "a.csv").unlink()
    (tmp_path / "a.csv/mine").mkdir(parents=True)
    with pytest.raises(FileExistsError, match=r"a\.csv"), results_folder(tmp_path, {}) as draft:
        (draft / "a.csv").touch()
    assert (tmp_path / "a.csv/mine").exists()


def test_a_word_for_a_gap_can_be_named(tmp_path):
    with pytest.raises(ValueError, match="missing='Exempt'"):
        column(tmp_path, 4.5, "Exempt", 3.25)
    np.testing.assert_equal(
        column(tmp_path, 4.5, "Exempt", 3.25, missing="exempt").tolist(), [4.5, np.nan, 3.25]
    )
    assert fl.read_table(workbook(tmp_path, "ab", [-99, "x"], [1, "y"]), missing=[-99]).a.count() == 1


@pytest.mark.parametrize("cells", [["EU", "NA", "AS"], ["+", "-", "+"]])
def test_a_word_for_a_gap_is_a_value_among_its_like(tmp_path, cells):
    assert column(tmp_path, *cells).tolist() == cells
    assert column(tmp_path, *cells, missing=cells[1]).count() == 2
    assert column(tmp_path, "Y", cells[1], "N").count() == 2


def test_a_title_without_a_header_could_be_a_person(tmp_path):
    with pytest.raises(ValueError, match="Row 1 fills only one cell"):
        read(tmp_path, "Loans\n31,clerk,yes,1\n45,cook,no,2\n", header=False)
    assert len(read(tmp_path, "30,,,1\n31,clerk,yes,1\n45,cook,no,2\n", header=False)) == 3


@pytest.mark.parametrize("form", ["{}", "\n{}\n"])
@pytest.mark.parametrize("sep", [",", ", ", " "])
def test_a_file_without_a_header_keeps_every_row(tmp_path, form, sep):
    content = form.format("31,clerk,yes\n45,cook,no\n31,clerk,yes\n".replace(",", sep) * 3)
    with pytest.raises(ValueError, match="header=False"):
        read(tmp_path, content)
    assert read(tmp_path, content, header=False)["column 1"].tolist() == [31, 45, 31] * 3
    assert (
        read(tmp_path, content, names=["age", "job", "paid"]).job.tolist() == ["clerk", "cook", "clerk"] * 3
    )


def test_a_row_that_equals_a_header_of_numbers_is_kept(tmp_path):
    assert len(read(tmp_path, "31,clerk\n45,cook\n31,clerk\n", header=1)) == 2


@pytest.mark.parametrize("top", ["person,loan,result", "person,,result", "person,person,result"])
def test_two_header_rows_are_named_as_such(tmp_path, top):
    content = f"{top}\nage,sum,paid\n31,5,yes\n45,6,no\n50,7,no\n"
    with pytest.raises(ValueError, match="header=2"):
        read(tmp_path, content)
    assert read(tmp_path, content, header=2).age.tolist() == [31, 45, 50]


def test_a_column_that_repeats_another_is_read_once(tmp_path):
    assert read(tmp_path, "a,b,a\n1,x,1\n2,y,2\n").to_dict("list") == {"a": [1, 2], "b": ["x", "y"]}


@pytest.mark.parametrize(
    ("content", "kind"),
    [(gzip.compress(b"a,b", mtime=0), "gzip"), (b"PK\3\4", "zip"), (b"\xd0\xcf\x11\xe0", "xls")],
)
def test_another_format_is_named(tmp_path, content, kind):
    with pytest.raises(ValueError, match=kind):
        read(tmp_path, content)


def test_a_path_may_start_at_home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    assert read(tmp_path, "a,b\n1,2\n").equals(fl.read_table("~/table.csv"))


@pytest.mark.parametrize("cell", ["#DIV/0!", "=1/0"])
def test_a_workbooks_error_is_no_silent_gap(tmp_path, cell):
    with pytest.raises(ValueError, match=f"row 3 holds '{cell}'"):
        fl.read_table(workbook(tmp_path, "ab", [1.5, "x"], [cell, "y"], [2, "z"], ["#N/A", "z"]))


@pytest.fixture
def trained(tmp_path):
    rows = [
        f"{20 + i % 9}.4%,{12 * (1 + i % 3)} "
        f"months,00{i % 2},2020-01-0{1 + i % 3},{'Clerk' if i % 4 else 'cook'}"
        for i in range(40)
    ]
    with warnings.catch_warnings(action="ignore"):
        X = read(tmp_path, "\n".join(["rate,term,code,day,job", *rows]), text="code")
    fl.AuditedClassifier(n_rounds=20).fit(X, np.arange(40) % 2).model_.save(tmp_path / "model.json")
    return X, fl.load_model(tmp_path / "model.json")


@pytest.mark.filterwarnings("ignore:The unit")
@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("20.4,12 months,000,2020-01-01,cook", "'rate' held numbers in % in training, but here numbers"),
        ("20.4%,3 years,000,2020-01-01,cook", "'term' held numbers in month"),
        ("20.4%,12 months,000,01/01/2020,cook", "'day' held dates such as 2001-01-01"),
    ],
)
def test_new_rows_that_were_written_otherwise_are_refused(tmp_path, trained, row, cause):
    content, (X, model) = f"rate,term,code,day,job\n{row}\n", trained
    for attempt in (
        lambda: read(tmp_path, content, like=model),
        lambda: read(tmp_path, content, like=X),
        lambda: model.predict(read(tmp_path, content, text="code")),
    ):
        with pytest.raises(ValueError, match=cause):
            attempt()


@pytest.mark.filterwarnings("ignore:The unit")
def test_new_rows_are_read_as_the_training_rows_were(tmp_path, trained):
    X, model = trained
    path = workbook(
        tmp_path,
        ["RATE", "Term", "code", "day", "job"],
        ["21.4%", "24 months", "001", datetime(2020, 1, 2), " CLERK"],
    )
    assert fl.read_table(path, like=model).iloc[0].tolist() == X.iloc[1].tolist()
    with pytest.raises(ValueError, match=r"'code' held text.*like=model"):
        model.predict(fl.read_table(path).rename(columns=str.lower))


@pytest.mark.parametrize(
    ("change", "doubt"),
    [
        (lambda X: X.assign(town="Oslo"), "'Oslo'"),
        (lambda X: X.assign(income=X.income * 100), "another unit"),
    ],
)
def test_strange_new_rows_are_refused_unless_trusted(X, y, change, doubt):
    model = fl.AuditedClassifier(n_rounds=5).fit(X, y)
    with pytest.raises(ValueError, match=doubt):
        model.predict(change(X))
    assert len(model.predict(change(X), trust=True)) == len(X)


def test_identifiers_names_and_dates_are_set_aside_and_an_index_of_credit_is_not(X, y):
    rng = np.random.default_rng(0)
    extra = {
        "CustomerId": rng.permutation(10**6)[:300] + 15_000_000,
        "loan_id": X.index // 3 * 7,
        "First name": [f"name {i % 40}" for i in X.index],
        "applied": [f"2020-03-{1 + i % 28:02}" for i in X.index],
    }
    table = X.assign(**extra, credit_index=rng.random(300), y=y)
    assert assign_roles(table, "y", trust=True).set_aside == list(extra)
    with pytest.warns(UserWarning, match="'email' seems to hold names"):
        fl.AuditedClassifier(n_rounds=5).fit(X.assign(email=[f"{i}@example.org" for i in X.index]), y)


@pytest.mark.parametrize(
    "leak", [lambda y: y * 100.0 + y.index % 7, lambda y: y.map({0: "written off", 1: "closed"})]
)
def test_a_column_that_gives_the_label_away_is_named(X, y, leak):
    X = X.assign(status=leak(y.where(y.index % 30 > 0, 1 - y)))
    for use in (lambda: assign_roles(X.assign(y=y), "y"), lambda: fl.Interview.teach(X, y, folder=None)):
        with pytest.warns(UserWarning, match="'status' nearly gives the label away"):
            use()


def test_ordinary_tables_raise_no_doubt():
    for name in ("german", "compas", "adult"):
        data = fl.load_dataset(name)
        with warnings.catch_warnings(action="error"):
            fl.AuditedClassifier(hypotheses="stumps", n_rounds=1).fit(data.X, data.y).predict(data.X[:500])


def test_a_shuffled_y_beside_a_fresh_index_names_both_readings(X, y):
    with pytest.raises(ValueError, match=r"by index.*by position"):
        fl.AuditedClassifier(n_rounds=5).fit(X, y.sample(frac=1, random_state=0))


def test_predictions_that_could_be_labels_or_probabilities():
    arguments = [0, 0, 1, 1], [1.0, 1, 0, 0], list("aabb"), 0
    with pytest.raises(ValueError, match="kind="):
        fl.group_report(*arguments)
    rates = [
        fl.group_report(*arguments, kind=kind).selection_rate.tolist() for kind in ("labels", "probabilities")
    ]
    assert rates == [[0, 1], [1, 0]]


def test_a_users_scores(X, y):
    table = X.assign(y=y.map({0: "bad", 1: "good"}), score=X.income.rank(pct=True))
    roles = {"positive": "good", "prediction": "score"}
    with pytest.raises(ValueError, match="opposite outcome"):
        assign_roles(table.assign(score=1 - table.score), "y", **roles)
    with pytest.raises(ValueError, match="'score' is empty in row 8"):
        assign_roles(table.assign(score=table.score.mask(table.index == 7)), "y", **roles)
    assert (
        assign_roles(table.assign(score=table.score > 0.5), "y", **roles).scores == (table.score > 0.5)
    ).all()


@pytest.mark.parametrize("locked", ["a.csv", "b.csv"])
def test_a_file_that_cannot_be_replaced_leaves_the_folder_as_it_was(tmp_path, monkeypatch, locked):
    def write(words):
        with results_folder(tmp_path, {}) as draft:
            for name in ("a.csv", "b.csv"):
                (draft / name).write_text(words)

    def replace(source, destination, real=Path.replace):
        if source == tmp_path / locked:
            raise PermissionError(locked)
        return real(source, destination)

    write("old")
    before = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    with monkeypatch.context() as patch, pytest.raises(PermissionError):
        patch.setattr(Path, "replace", replace)
        write("new")
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == before
    write("new")


def test_too_much_is_refused_before_the_slow_part(tmp_path, monkeypatch):
    monkeypatch.delattr("sklearn.linear_model.LogisticRegression.fit")
    monkeypatch.delattr("pandas.read_csv")
    wide = pd.DataFrame(np.random.default_rng(0).integers(30, size=(600, 420))).astype("category")
    with pytest.raises(ValueError, match="Too many hypotheses"):
        fl.scores(wide, np.arange(600) % 2)
    with pytest.raises(ValueError, match="Too many rows: 5,000,001"):
        read(tmp_path, "a,b\n" + "1,2\n" * 5_000_001)
