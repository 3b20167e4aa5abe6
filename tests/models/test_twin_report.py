import numpy as np
import pandas as pd
import pytest
from instances import lenders_table
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression

import fairlib as fl

pytestmark = pytest.mark.versions

X, y = lenders_table()


class Known:
    classes_ = ("yes", "no")

    def predict_proba(self, people):
        assert people.dtypes.equals(X.dtypes) and set(people.sex + people.role) <= set(X.sex + X.role)
        chance = 0.3 + 0.25 * (people.sex == "m") + 0.1 * people.owns_home
        return np.c_[chance, 1 - chance]


def test_it_finds_what_a_known_model_does():
    report = fl.twin_report(Known(), X[::-1], positive="yes")
    assert report.index[:2].tolist() == ["sex", "owns_home"] and (report["largest gap"][2:] == 0).all()
    np.testing.assert_allclose(
        report[["mean gap", "largest gap", "flips"]][:2], [[0.25, 0.25, 1], [0.1, 0.1, 0]]
    )
    worst = report.loc["sex"]
    person = X[::-1].iloc[[worst.row]]
    assert worst.change.startswith(person.sex.item()) and worst.chance == Known().predict_proba(person)[0, 0]
    assert 0.2 < fl.twin_report(Known(), X, positive="yes", cutoff=0.35).flips.owns_home < 0.8


def test_dummies_change_together_and_a_constant_has_no_twins():
    numbers = np.c_[pd.get_dummies(X.sex, dtype=float), X.income / 1000, np.ones(len(X))]
    report = fl.twin_report(LogisticRegression().fit(numbers, y), numbers)
    assert report["also changes"][["0", "1", "2"]].tolist() == ["1", "0", ""] and report.twins["3"] == 0


def test_a_twin_has_exactly_one_of_several_dummies():
    dummies = pd.get_dummies(X[["age", "town"]], dummy_na=True)

    class OneTown(LogisticRegression):
        def predict_proba(self, people):
            assert (people.filter(like="town").sum(axis=1) == 1).all()
            return super().predict_proba(people)

    model = OneTown(max_iter=500).fit(dummies, y)
    assert "town_South" in fl.twin_report(model, dummies)["also changes"]["town_North"]
    interview = fl.Interview.scorecard(dummies, y, folder=None, n_questions=12)
    while question := interview.question:
        model.predict_proba(question.people)
        interview.answer("unfair")


def test_a_gap_differs_from_the_median():
    flags = pd.DataFrame({"male": np.where(X.sex == "m", 1, np.nan)})
    model = HistGradientBoostingClassifier(max_iter=20).fit(flags, y)
    assert fl.twin_report(model, flags)["mean gap"].male > 0.15


def test_what_cannot_score_a_twin_is_refused():
    with pytest.raises(TypeError, match="needs a model with predict_proba"):
        fl.twin_report(X.age / 100, X)
    scored = X.assign(risk=X.age / 100)
    with pytest.raises(ValueError, match="holds your fitted model"):
        fl.twin_report(fl.Interview.repair("risk", scored, folder=None).model, scored)
