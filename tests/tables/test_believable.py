"""The questions, the check and the twin report all show twins who are as believable as real rows."""

from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import fairlib as fl
from fairlib.auditors import MeritDistance
from fairlib.classroom import Lesson


def awkward_table(n):
    rng = np.random.default_rng(0)
    age = rng.uniform(18, 80, n)
    debt = rng.lognormal(9, 1, n)
    wages, rents = rng.integers(100, 5000, (2, n))
    regions = pd.get_dummies(rng.integers(20, size=n), "region", drop_first=True, dtype=int)
    X = regions.assign(age=age, square=age**2, debt=debt, card_debt=debt * rng.random(n))
    X = X.assign(wages=wages, rents=rents, income=wages + rents)
    return X, np.clip(age / 200 + X.card_debt.rank(pct=True) / 4 + X.income / 40_000 + X.region_3 / 4, 0, 1)


def absurd(people):
    """The share of people who are absurd in each way."""
    ways = {
        "two regions": people.filter(like="region").sum(axis=1) > 1,
        "two ages": ~np.isclose(people.age**2, people.square),
        "a wrong sum": people.wages + people.rents != people.income,
        "a part above its total": people.card_debt > people.debt,
    }
    return pd.DataFrame(ways).mean()


def asked(interview, auditor):
    questions = []
    while question := interview.question:
        questions.append(question)
        interview.simulate(auditor, 1)
    return questions


@pytest.mark.parametrize("n", [500, 3000])
def test_the_twin_report_scores_nobody_absurd_and_leaves_no_column_out(n):
    X, _ = awkward_table(n)
    scored = []

    class Watched:
        def predict_proba(self, people):
            scored.append(people)
            return np.full((len(people), 2), 0.5)

    report = fl.twin_report(Watched(), X)
    shares = pd.DataFrame(map(absurd, scored)).max()
    assert (shares[:3] == 0).all() and shares.iloc[3] < 0.01
    assert (report.twins > 100).all()
    assert report["also changes"][["age", "card_debt"]].tolist() == ["square", ""]


def test_the_questions_and_the_check_show_nobody_absurd():
    X, scores = awkward_table(2000)
    interview = fl.Interview.scorecard(X, scores=scores, folder=None, n_questions=15)
    questions = asked(interview, fl.SimulatedAuditor(MeritDistance(X, [])))
    assert len(questions) == 45 and not absurd(pd.concat(q.people for q in questions)).any()


def test_columns_that_are_merely_correlated_still_change_alone():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(2000, 1)) + rng.normal(size=(2000, 30)) / 3
    report = fl.twin_report(LogisticRegression().fit(X, X[:, 0] > 0), X, n_twins=100)
    assert (report["also changes"] == "").all() and (report.twins > 50).all()


def test_objecting_to_age_brings_believable_varied_questions_and_leaves_education_alone():
    lesson = Lesson()
    X, _ = lesson.census
    interview = lesson.scorecard("", None)
    before = interview.model.reach()
    questions = asked(interview, fl.SimulatedAuditor(MeritDistance(X, ["age"])))
    twins = [question for question in questions if question.pair.changed]
    people = pd.concat(question.people for question in twins)
    assert people.query("education == 'higher degree'").age.min() >= 24
    assert (people.query("age < 21").education < "bachelor's degree").all()
    assert np.mean([len(question.pair.changed) == 1 for question in twins]) > 0.95
    assert interview.model.reach().age < 0.1 and interview.model.reach().education > 0.9 * before.education
    subjects = [answer.get("changed") for answer in interview.answers[:40] if "repeats" not in answer]
    assert sum(first == second for first, second in pairwise(subjects)) <= 4


def test_a_column_is_never_silenced_along_with_another():
    X, scores = awkward_table(500)
    X = X[["age", "square"]]
    interview = fl.Interview.scorecard(X, scores=scores, folder=None)
    assert interview.question.pair.changed == ("age", "square")
    screen = fl.panel(interview)
    screen._answer("unfair")
    assert screen._never.layout.display == "none" and screen._follow_ups.layout.display != "none"
    with pytest.raises(ValueError, match="remark must be one of"):
        interview.follow_up("never matters")
    outspoken = fl.SimulatedAuditor(MeritDistance(X, list(X)), follows_up=True)
    trial = fl.Interview.scorecard(X, scores=scores, folder=None).simulate(outspoken, 3)
    assert not any("remark" in answer for answer in trial.answers)
