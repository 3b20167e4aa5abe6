"""The report compares with the user's own model, and claims nothing that it cannot know."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from instances import answer_all, lenders_table
from screens import seen, words_of
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import fairlib as fl
from fairlib.auditors import MeritDistance
from fairlib.interview import Outcome
from fairlib.job import Job, JobResults
from fairlib.report import Findings
from fairlib.report.groups import contrast
from fairlib.tables import assign_roles

TABLE, y = lenders_table(1500)
X = pd.DataFrame({"income": TABLE.income, "age": TABLE.age, "sex": 1 * (TABLE.sex == "m")})
HONEST = make_pipeline(StandardScaler(), LogisticRegression()).fit(X, y)
SHORT = {"folder": None, "n_questions": 3, "n_checks": 2}


def report(interview, tmp_path, **options):
    fl.write_report(interview, tmp_path / "report.html", **options)
    return words_of(tmp_path / "report.html")


@pytest.mark.parametrize("method", ["scorecard", "repair"])
def test_a_model_that_has_seen_the_people_gets_no_accuracy(tmp_path, method):
    forest = RandomForestClassifier(15, random_state=0).fit(X, y)
    for own in (forest, HONEST):
        interview = getattr(fl.Interview, method)(X=X, y=y, scores=own, **SHORT)
        words, accuracy = report(interview, tmp_path), Findings(Outcome(interview)).accuracy
        assert "played no part" not in words and "new to it" not in words
        assert ("probably fitted to them" in words) == (own is forest)
        assert ("cannot know whether the original model had seen them" in words) == (own is HONEST)
        assert not (accuracy.filter(["AUC"]) > 0.9).any(axis=None)


@pytest.mark.parametrize("method", ["scorecard", "batches"])
def test_nor_does_it_in_the_result_files(tmp_path, method):
    table = X.assign(y=y, score=RandomForestClassifier(15, random_state=0).fit(X, y).predict_proba(X)[:, 1])
    study = assign_roles(table, "y", prediction="score", similar_on=["income"], groups=["sex"])
    JobResults(Job(study, method=method, n_questions=1, n_rounds=5)).write(tmp_path, table)
    policies = json.loads((tmp_path / "summary.json").read_bytes())["policies"]
    assert policies["your scores"]["error"] is None and policies["fair policy"]["error"] > 0.2
    assert pd.read_csv(tmp_path / "groups.csv").query("when == 'before'").error_rate.isna().all()


def test_before_is_the_users_own_model_and_ignored_columns_are_named(tmp_path):
    interview = answer_all(fl.Interview.scorecard(X, y, scores=HONEST, ignore="sex", **SHORT), "fair")
    people, labels = X.iloc[interview.held_out], y.iloc[interview.held_out]
    differing = np.sum(HONEST.predict(people) != interview.model.predict(people))
    for words in (report(interview, tmp_path), seen(fl.panel(interview))):
        assert "as it was" not in words and "told to ignore sex" in words
        assert differing > 30 and f"{differing} of 450 decisions differ" in words
        assert f"original model made {100 * np.mean(HONEST.predict(people) != labels):.0f} in 100" in words


def test_a_group_can_be_asked_about_and_is_always_in_the_summary(tmp_path):
    noise = {f"n{j}": np.random.default_rng(j).random(len(X)) for j in range(9)}
    table = pd.DataFrame(noise).join(X).assign(score=HONEST.predict_proba(X)[:, 1])
    roles = {"prediction": "score", "similar_on": ["income", "age"], "groups": ["sex"]}
    assert "sex" not in assign_roles(table, None, **roles).X
    job = Job(assign_roles(table, None, ask_about=["sex"], **roles), ignore=list(noise), n_questions=6)
    JobResults(job).write(tmp_path, table)
    words = words_of(tmp_path / "report.html")
    assert any(said.get("changed") == ["sex"] for said in job.run.answers)
    assert "Changing only sex changes" in words and "sex: 1" in words


def test_no_alarm_is_raised_about_twins_that_the_auditor_called_fair(tmp_path):
    table = X.assign(hours=X.sex + np.random.default_rng(0).normal(0, 0.5, len(X)))
    own = make_pipeline(StandardScaler(), LogisticRegression()).fit(table, y)
    interview = fl.Interview.scorecard(table, y, scores=own, folder=None, n_questions=20, n_checks=2)
    twins = Findings(Outcome(interview.simulate(fl.SimulatedAuditor(MeritDistance(table, ["sex"]))))).twins
    assert (twins["flips after"] > twins["flips before"] + 0.01).any()
    assert "got worse" not in report(interview, tmp_path)


def test_an_unfinished_interview_says_what_happened(tmp_path):
    interview = fl.Interview.scorecard(X, y, **SHORT)
    interview.answer("fair"), interview.answer("fair")
    assert "2 taught the model, and none checked it" in report(interview, tmp_path)
    assert "3 taught the model, and 2 checked it" in report(answer_all(interview, "fair"), tmp_path)


@pytest.mark.parametrize("method", ["scorecard", "repair"])
def test_the_groups_that_were_named_come_first(tmp_path, method):
    table = X.assign(region=np.resize(["north", "south"], len(X)), score=0.2 + 0.6 * X.sex)
    table["trade"] = table.pop("sex").map({0: "a", 1: "b"})
    table["sex"] = TABLE.sex
    study = assign_roles(table, None, prediction="score", groups=["sex"], similar_on=["trade"])
    job = Job(study, method=method, n_questions=1, ignore=["region"] * (method == "scorecard"))
    JobResults(job).write(tmp_path, table)
    words = words_of(tmp_path / "report.html")
    assert "Groups still fare differently" in words and "much alike" not in words
    assert re.search(r"whose (\w+) is", words)[1] == "sex"


@pytest.mark.parametrize(
    ("shares", "sizes", "verdict", "compared"),
    [
        ([0.2, 0.2, 0.04, 0.42], [500, 400, 100, 100], "differ", [3, 2]),
        ([0.2, 0.22, 1], [500, 400, 5], "alike", [1, 0]),
        ([0.25, 0.5], [20, 20], "unclear", [1, 0]),
        ([0.2, 1], [500, 5], "unclear", []),
    ],
)
def test_groups_are_called_alike_only_if_their_extremes_are(shares, sizes, verdict, compared):
    members = np.repeat(range(len(sizes)), sizes)
    found = contrast("column", members, np.take(shares, members))
    assert (found.verdict, list(found.shares)) == (verdict, compared)


def test_groups_may_be_a_list_of_columns(tmp_path):
    columns = [TABLE.sex, TABLE.owns_home.sample(frac=1, random_state=0).sort_index()]
    assert fl.group_report(y, y, columns).equals(fl.group_report(y, y, TABLE[["sex", "owns_home"]]))
    assert "owns home: True" in report(fl.Interview.scorecard(X, y, **SHORT), tmp_path, groups=columns)
