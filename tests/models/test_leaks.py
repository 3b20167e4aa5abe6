"""What is passed around names nobody, and holds nobody's own values."""

import pickle
import re
from copy import deepcopy

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from instances import answer_all, loans
from screens import page, words_of
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import fairlib as fl
from fairlib.classroom import Lesson, Lobby, Reveal
from fairlib.classroom.names import Names
from fairlib.tables.anonymous import stand_ins

pytestmark = [pytest.mark.versions, pytest.mark.filterwarnings("ignore:.*seems to hold names")]

X, y = loans(300)
X = X.assign(
    income=X.income.abs() + 0.013,
    email=[f"p{i}@example.org" for i in X.index],
    job=pd.Categorical(["astronaut", *["cook", "nurse"] * 149, "cook"]),
    faith=["Jain", "Sikh"] * 150,
)
SCORES = X.income.rank(pct=True).to_numpy() * 0.987654
IDS = [f"REF{i:04}" for i in X.index]
MODELS = {
    "scorecard": lambda: fl.Interview.scorecard(X, y, folder=None).model,
    "teach": lambda: fl.Interview.teach(X, y, folder=None).model,
    "repair": lambda: fl.Interview.repair(SCORES, X, folder=None).model,
    "sitting": lambda: fl.Sitting.teach(X, y, folder=None).model,
    "estimator": lambda: fl.AuditedClassifier(n_rounds=3).fit(X, y).model_,
}


def numbers_in(text):
    return set(map(float, re.findall(r"\d+\.\d+", text)))


@pytest.mark.parametrize("kind", MODELS)
def test_a_saved_model_holds_nobodys_own_value(kind, tmp_path):
    model = MODELS[kind]()
    model.save(tmp_path / "model.json")
    saved = (tmp_path / "model.json").read_text()
    assert not numbers_in(saved) & {*X.income, *X.income.round(3), *SCORES}
    assert "nurse" in saved and "example.org" not in saved and "astronaut" not in saved
    pickled = pickle.dumps(model)
    assert b"example.org" not in pickled and b"astronaut" not in pickled
    assert not any(
        np.array(income, order).tobytes() in pickled for income in X.income for order in ("<f8", ">f8")
    )


def test_nothing_is_kept_of_an_ignored_column(tmp_path):
    table = X.assign(birth=1000.5 + X.index % 3)
    model = fl.Interview.scorecard(table, y, ignore=["faith", "birth"], folder=None).model
    model.save(tmp_path / "model.json")
    assert not re.search(r"Jain|Sikh|100\d\.5", (tmp_path / "model.json").read_text())
    assert (fl.load_model(tmp_path / "model.json").chances(table) == model.chances(table)).all()


def test_one_persons_many_rows_count_once(tmp_path):
    monthly = X.index.repeat(6)
    table = X.loc[monthly].reset_index(drop=True)
    fl.Interview.scorecard(table, y[monthly].to_numpy(), ids=monthly, folder=None).model.save(tmp_path / "m")
    assert "example.org" not in (tmp_path / "m").read_text()
    assert not numbers_in((tmp_path / "m").read_text()) & set(X.income)


@given(
    st.lists(st.integers(-50, 50) | st.floats(-1e6, 1e6).map(lambda x: round(x, 2)), min_size=5, max_size=60)
)
def test_a_stand_in_is_within_the_range_and_never_a_rare_value(values):
    held = np.array(values, float)
    for value, stand_in in zip(held, stand_ins(held, held), strict=True):
        assert held.min() <= stand_in <= held.max() and not 0 < np.sum(held == stand_in) < 5
        assert stand_in == value or np.sum(held == value) < 5


@pytest.mark.parametrize("begin", [fl.Interview.scorecard, fl.Interview.teach])
def test_a_report_names_nobody_unless_it_is_asked_to(begin, tmp_path):
    interview = answer_all(begin(X, y, ids=IDS, folder=None, n_questions=8, n_checks=3), "unfair", "fair")
    fl.write_report(interview, tmp_path / "report.html", groups=["email", "job"])
    words = words_of(tmp_path / "report.html")
    assert not re.search(r"REF\d|Person \d|example\.org|astronaut", words)
    assert not numbers_in(words) & set(X.income.round(2))
    fl.write_report(interview, tmp_path / "report.html", name_people=True)
    assert "Person REF" in words_of(tmp_path / "report.html")


def test_the_projector_names_no_student_and_the_welcome_says_who_sees_the_answers(tmp_path):
    lesson = Lesson()
    answer_all(lesson.interview("first student", tmp_path, n_questions=4, n_checks=1), "unfair", "fair")
    lesson.interview("first student", tmp_path).answer("fair")
    shown = page(Reveal(tmp_path, lesson))
    assert "1 of 1 student finished" in shown and "1 file not used" in shown
    assert not re.search("first.student", shown)
    assert "can read your answers under the name" in page(Lobby(tmp_path, lesson))


def test_students_codes_are_private(tmp_path):
    (tmp_path / ".names").mkdir(0o755)
    Names(tmp_path, "a browser").enter("a student")
    assert (tmp_path / ".names").stat().st_mode & 0o077 == 0


def own_values_in(pickled):
    """Search the bytes for anybody's address, job or income."""
    incomes = [np.array(income, order).tobytes() for income in X.income for order in ("<f8", ">f8")]
    return [value for value in [b"example.org", b"astronaut", *incomes] if value in pickled]


FORMS = {
    "plain": lambda: X,
    "categories": lambda: X.astype({"email": "category"}),
    "a slice of a category": lambda: X.astype({"email": "category", "job": "category"})[100:],
    "indexed by name": lambda: X.set_index([X.email.rename("key"), X.job.rename("trade")]),
    "backed by Arrow": lambda: X.convert_dtypes(dtype_backend="pyarrow"),
    "Arrow": lambda: pa.table(X),
}


class ByAge:
    def predict_proba(self, people):
        chance = np.asarray(people["age"], float) / 100
        return np.c_[1 - chance, chance]


def estimator(table, hypotheses):
    auditor = fl.SimulatedAuditor(fl.RankDistance(table, ["income", "job"]))
    return fl.AuditedClassifier(auditor, hypotheses=hypotheses, n_rounds=9).fit(
        table, y[: len(table)].to_numpy()
    )


PIPELINE = make_pipeline(make_column_transformer((OneHotEncoder(), ["town", "age"])), LogisticRegression())
PICKLED = {
    "listed": lambda table: estimator(table, "scores"),
    "bare classifier": lambda table: estimator(table, LogisticRegression()),
    "pipeline": lambda table: estimator(table, PIPELINE),
    "repair": lambda table: fl.Interview.repair(ByAge(), table, folder=None).model,
    "scorecard": lambda table: fl.Interview.scorecard(table, scores=ByAge(), folder=None).model,
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("kind", PICKLED)
def test_no_pickled_model_holds_anybodys_values(kind, form):
    table = FORMS[form]()
    model = PICKLED[kind](table)
    pickled = pickle.dumps(model)
    assert own_values_in(pickle.dumps(table)) and not own_values_in(pickled)
    assert (pickle.loads(pickled).predict_proba(table) == model.predict_proba(table)).all()


@pytest.mark.parametrize("distance", [fl.RankDistance(X, ["income"]), fl.auditors.MeritDistance(X, ["age"])])
def test_the_auditor_stays_behind_and_is_asked_for_again(distance):
    auditor = fl.SimulatedAuditor(distance)
    model = fl.AuditedClassifier(auditor, n_rounds=40).fit(X, y)
    opened = pickle.loads(pickled := pickle.dumps(model))
    assert not own_values_in(pickled)
    with pytest.raises(ValueError, match=r"set_params\(auditor=auditor\)"):
        opened.fit(X, y)
    for again in (
        opened.set_params(auditor=auditor),
        deepcopy(model),
        pickle.loads(pickle.dumps(clone(model))),
    ):
        assert again.fit(X, y).history_.equals(model.history_)
