import json

import pytest

from fairlib.tables import assign_roles, results_folder


@pytest.fixture
def table(X, y):
    extra = {"Customer ID": X.index * 7, "row": X.index, "email": [f"{i}@example.org" for i in X.index]}
    return X.assign(**extra, Repaid=y.map({0: "No", 1: "Yes"}).where(X.index >= 5))


def test_roles_ignore_letter_case_and_identifiers_are_set_aside(table, y):
    study = assign_roles(table, " repaid", groups=["TOWN"], similar_on=["Income"])
    assert (list(study.X), list(study.groups), list(study.similar)) == (
        ["income", "age"],
        ["town"],
        ["income"],
    )
    assert study.set_aside == ["Customer ID", "row", "email"]
    assert study.unlabelled == 5 and study.y.tolist() == y[5:].tolist() and study.ids.iloc[0] == 6


@pytest.mark.parametrize(
    ("values", "positive"), [((1.0, 2.0), "2"), (("bad", "good"), "GOOD "), (("False", "True"), None)]
)
def test_positive_is_matched_as_typed(X, y, values, positive):
    assert (
        assign_roles(X.assign(y=y.map(dict(enumerate(values)))), "y", positive=positive).y.tolist()
        == y.tolist()
    )


@pytest.mark.parametrize(
    ("roles", "cause"),
    [
        ({"label": "town"}, "two values"),
        ({"label": "paid"}, "label names 'paid'"),
        ({"label": "repaid", "positive": "good"}, "'No', 'Yes'"),
        ({"label": "repaid", "similar_on": ["repaid"]}, "never sees outcomes"),
        ({"label": "repaid", "similar_on": ["email"]}, "Nobody would be alike"),
        ({"label": "repaid", "prediction": "age"}, "between 0 and 1"),
        ({"label": "repaid", "drop": ["income", "age", "town"]}, "No column is left"),
    ],
)
def test_a_bad_role_is_named(table, roles, cause):
    with pytest.raises(ValueError, match=cause):
        assign_roles(table, **roles)


def test_labels_one_and_two_are_not_guessed(X, y):
    with pytest.raises(ValueError, match="positive must be one of"):
        assign_roles(X.assign(y=y + 1), "y")


def test_somebody_elses_summary_is_left_alone(tmp_path):
    (tmp_path / "summary.json").write_text("[1]")
    with pytest.raises(FileExistsError, match="no earlier run wrote"):
        write(tmp_path, "a.csv")


def write(out, *names, fail=False):
    with results_folder(out, {"rows": 3}) as draft:
        for name in names:
            (draft / name).write_text("new")
        assert not fail


def test_results_are_written_whole_or_not_at_all(tmp_path):
    out = tmp_path / "out"
    with pytest.raises(AssertionError):
        write(out, "a.csv", fail=True)
    assert not list(tmp_path.iterdir())
    write(out, "a.csv", "b.csv")
    (out / "notes.txt").write_text("mine")
    write(out, "a.csv")
    with pytest.raises(FileExistsError, match="notes"):
        write(out, "notes.txt")
    assert sorted(path.name for path in out.iterdir()) == ["a.csv", "notes.txt", "summary.json"]
    assert json.loads((out / "summary.json").read_text())["rows"] == 3
    assert (out / "notes.txt").read_text() == "mine"
