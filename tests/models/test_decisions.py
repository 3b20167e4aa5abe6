"""A model has one rule of decision, and everything that speaks of its decisions uses that rule."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest
from instances import answer_all, by_age, loans
from screens import seen, words_of
from sklearn.ensemble import VotingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import get_scorer, roc_auc_score
from sklearn.model_selection import (
    FixedThresholdClassifier,
    TunedThresholdClassifierCV,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import fairlib as fl
from fairlib.hypotheses import expected_error
from fairlib.job import Job, JobResults
from fairlib.sweep import ScorecardPlan
from fairlib.tables import assign_roles, split_rows

pytestmark = pytest.mark.versions

X, y = loans(900)
NUMBERS = pd.DataFrame({"income": X.income / 1000, "age": X.age / 10, "sex": X.index % 2})
SCORE = (0.8 * X.income.rank(pct=True)).round(4)


def scorecard(table=X, **options):
    return fl.Interview.scorecard(table, **{"folder": None, "n_questions": 2, "n_checks": 1} | options)


@pytest.mark.parametrize(("options", "cutoff"), [({}, 0.5), ({"cutoff": 0.3}, 0.3)])
def test_a_scorecard_decides_at_the_cutoff_that_is_saved_with_it(tmp_path, options, cutoff):
    interview = answer_all(scorecard(y=y, folder=tmp_path, **options), "fair")
    interview.model.save(tmp_path / "model")
    models = [interview.model, fl.load_model(tmp_path / "model"), pickle.loads(pickle.dumps(interview.model))]
    for model in [*models, fl.Interview.load(interview.path, X, y).model]:
        chances = model.chances(X)
        assert model.cutoff == cutoff and (model.predict(X, ids=X.index) == (chances >= cutoff)).all()
        drawn = model.predict(X, draw=True)
        assert (drawn != model.predict(X)).any() and drawn.mean() == pytest.approx(chances.mean(), abs=0.04)
    wrong = (model.predict(X) != y)[interview.held_out].mean()
    assert f"makes {100 * wrong:.0f} in 100 now" in seen(fl.panel(interview))
    assert scorecard(y=y, folder=tmp_path, cutoff=0.9).answers == interview.answers
    with pytest.raises(ValueError, match="only one of draw and cutoff"):
        model.predict(X, cutoff=0.2, draw=True)


class Cautious(LogisticRegression):
    def predict(self, X):
        return (self.predict_proba(X)[:, 1] > 0.8).astype(int)


class OnItsOwnScale(Cautious):
    cutoff = 600.0  # points


OWN_MODELS = {
    "plain": LogisticRegression(),
    "fixed": FixedThresholdClassifier(LogisticRegression(), threshold=0.05),
    "for the other class": FixedThresholdClassifier(LogisticRegression(), threshold=0.3, pos_label=0),
    "tuned": TunedThresholdClassifierCV(LogisticRegression(), scoring="f1", cv=2, thresholds=10),
    "in a pipeline": make_pipeline(
        StandardScaler(), FixedThresholdClassifier(LogisticRegression(), threshold=0.2)
    ),
    "hand-made": Cautious(),
    "with a cutoff that is no chance": OnItsOwnScale(),
}


@pytest.mark.parametrize("name", OWN_MODELS)
def test_the_cutoff_is_the_users_models_own(name):
    own = OWN_MODELS[name].fit(NUMBERS, y)
    cutoff = scorecard(NUMBERS, scores=own).model.cutoff
    assert ((own.predict_proba(NUMBERS)[:, 1] >= cutoff) == own.predict(NUMBERS)).all()
    assert cutoff == {"plain": 0.5, "fixed": 0.05, "in a pipeline": 0.2}.get(name, cutoff)


def test_twins_and_the_report_flip_at_the_models_own_threshold(tmp_path):
    rare = np.random.default_rng(0).random(len(X)) < np.where(NUMBERS.sex, 0.1, 0.02)
    own = FixedThresholdClassifier(LogisticRegression(), threshold=0.05).fit(NUMBERS, rare)
    true = np.mean(own.predict(NUMBERS) != own.predict(NUMBERS.assign(sex=1 - NUMBERS.sex)))
    assert true > 0.5 and fl.twin_report(own, NUMBERS).flips.sex == pytest.approx(true, abs=0.03)
    fl.write_report(scorecard(NUMBERS, scores=own), tmp_path / "report.html", groups="sex")
    report = words_of(tmp_path / "report.html")
    assert "with a yes from 5%" in report and "at the cut-off of 5%" in report and "50% or more" not in report


def test_a_lottery_flips_as_often_as_its_chances_differ():
    report = fl.twin_report(fl.AuditedClassifier(by_age(X), n_rounds=30).fit(X, y), X)
    assert report.flips.tolist() == pytest.approx(report["mean gap"].tolist()) and report.flips.max() > 0


def test_three_classes_need_a_positive():
    labels = np.where(NUMBERS.income < 1.2, "refer", np.where(NUMBERS.sex, "approve", "decline"))
    own = LogisticRegression().fit(NUMBERS, labels)
    with pytest.raises(ValueError, match=r"'approve', 'decline', 'refer'. Pass positive="):
        fl.twin_report(own, NUMBERS)
    assert fl.twin_report(own, NUMBERS, positive="approve").flips.sex > 0.8
    with pytest.raises(ValueError, match="y must hold two labels"):
        scorecard(y=labels, positive="approve")


@pytest.mark.parametrize("label", ["paid", None])
def test_a_job_on_scores_makes_a_scorecard_whose_files_agree(tmp_path, label):
    table = X.assign(score=SCORE, **{label: y} if label else {})
    study = assign_roles(table, label, prediction="score", similar_on=["income", "town"], groups=["town"])
    assert Job(study, n_questions=1).account().method == "scorecard"
    JobResults(Job(study, n_questions=3, cutoff=0.3)).write(tmp_path, table)
    written, summary = (
        pd.read_csv(tmp_path / "predictions.csv"),
        json.loads((tmp_path / "summary.json").read_bytes()),
    )
    assert summary["cutoff"] == 0.3 and (written.decision == (written.probability >= 0.3)).all()
    assert (fl.load_model(tmp_path / "model.json").predict(table) == written.decision).all()
    if label:
        wrong = (written.decision != y)[written.held_out].mean()
        drawn = pd.read_csv(tmp_path / "own_overview.csv", index_col=0).error["fair policy"]
        assert summary["error"] == pytest.approx(wrong) == drawn
        assert f"this one makes {100 * wrong:.0f} in 100." in words_of(tmp_path / "report.html")


def test_a_sweep_measures_a_scorecard_at_its_cutoff():
    model, (_, test) = scorecard(y=y).simulate(by_age(X)).model, split_rows(len(X), 0)
    error = fl.run_sweep(ScorecardPlan(by_age(X), 2, 1), X, y, {}, seeds=1).error[0]
    assert error == pytest.approx((model.predict(X) != y)[test].mean())


@pytest.mark.parametrize(
    "begin", [scorecard, lambda scores, **o: fl.Interview.repair(scores, X, folder=None, **o)]
)
def test_classes_are_in_scikit_learns_order(begin):
    model, labels = (
        begin(scores=SCORE.to_numpy(), positive="approved").model,
        y.map({1: "approved", 0: "not approved"}),
    )
    scores = {"scores": SCORE.to_numpy()} if model.repair else {}
    assert model.classes_.tolist() == ["approved", "not approved"]
    assert (model.predict_proba(X, **scores)[:, 0] == model.chances(X, **scores)).all()
    if not scores:
        assert get_scorer("roc_auc")(model, X, labels) == pytest.approx(roc_auc_score(y, model.chances(X)))


@pytest.mark.parametrize("labels", [[2, 1], ["z", "a"]])
def test_an_ensemble_that_recodes_the_labels_gets_the_right_class(labels):
    named = np.take(labels, y)
    estimator = fl.AuditedClassifier(by_age(NUMBERS), hypotheses="stumps", n_rounds=100)
    direct = estimator.fit(NUMBERS, named).predict_proba(NUMBERS)
    voting = VotingClassifier([("ours", estimator)], voting="soft").fit(NUMBERS, named)
    np.testing.assert_allclose(voting.predict_proba(NUMBERS), direct)
    with pytest.raises(ValueError, match=r"the y that fit receives.* leave positive out"):
        voting.set_params(ours__positive=labels[0]).fit(NUMBERS, named)


@pytest.mark.parametrize(
    ("labels", "positive", "method"),
    [
        ([1, 0], 0, "batches"),
        (["bad", "good"], "GOOD", "interview"),
        ([2, 1], 1, "scorecard"),
        (["good", "bad"], "bad", "repair"),
        (["no", "yes"], True, "batches"),  # as YAML reads the word
        (["Y", "N"], False, "batches"),
    ],
)
def test_a_jobs_model_speaks_in_the_labels_own_values(tmp_path, labels, positive, method):
    table = X.assign(status=pd.Series(np.take(labels, y)).mask(X.index == 3), score=SCORE)
    scored = {"prediction": "score"} if method == "repair" else {"drop": ["score"]}
    study = assign_roles(table, "status", positive=positive, similar_on=["income"], **scored)
    JobResults(Job(study, method=method, n_questions=2, n_rounds=200)).write(tmp_path, table)
    model = fl.load_model(tmp_path / "model.json")
    assert repr(model.classes_.tolist()) == repr(sorted(labels)) and model.positive == labels[1]
    assert (model.predict(table) == np.take(labels, y)).mean() > 0.55
    assert ((model.predict(table) == labels[1]) == pd.read_csv(tmp_path / "predictions.csv").decision).all()


def test_a_jobs_model_of_scores_alone_keeps_its_positive(tmp_path):
    table = X.assign(score=SCORE)
    study = assign_roles(table, None, positive=0, prediction="score", similar_on=["income"])
    model = JobResults(Job(study, n_questions=1)).model
    assert model.positive == 0 and (model.predict(X)[SCORE > 0.7] == 0).all()


@pytest.mark.parametrize("shuffled", [["y", "weights"], ["weights"]])
def test_one_rule_pairs_everything_with_the_rows(shuffled):
    people = X.sample(300, random_state=0)
    given = {
        "y": y[people.index],
        "weights": 1 + 50 * (y == (X.age > 40))[people.index] * (people.income > 3000),
    }
    model = fl.AuditedClassifier(hypotheses="stumps", n_rounds=50).fit(X, y)
    others = given | {name: given[name].sort_index() for name in shuffled}
    assert model.score(people, *others.values()) == model.score(people, *given.values())
    chances = pd.Series(model.predict_proba(people)[:, 1], people.index)
    assert expected_error(chances, others["y"]) == pytest.approx(1 - model.score(people, given["y"]))
    with pytest.raises(ValueError, match="index of sample_weight does not match"):
        model.score(people, given["y"], given["weights"].reset_index(drop=True))


def test_an_explanation_names_the_outcome_and_the_decision(tmp_path):
    table = X.assign(status=y.map({0: "defaulted", 1: "repaid"}))
    study = assign_roles(table, "status", positive="defaulted", similar_on=["income", "town"])
    JobResults(Job(study, method="scorecard", n_questions=1)).write(tmp_path, table, outcome="a default")
    model = fl.load_model(tmp_path / "model.json")
    chances = pd.Series(model.chances(X))
    just_below = model.explain(X.loc[chances[chances < 0.5].idxmax()])
    assert 0.495 < just_below.chance < 0.5 and just_below.decision == "repaid"
    assert "chance of a default is 49." in str(just_below)
    assert str(just_below).endswith("That is below the cut-off of 50%, so the decision is “repaid”.")


def test_an_explanation_gives_the_lotterys_decision():
    model = fl.AuditedClassifier(n_rounds=3).fit(X, y.map({0: "no", 1: "yes"})).model_
    people = X[:8].assign(ref=list("abcdefgh"))
    assert [model.explain(people, id=ref, ids="ref").decision for ref in people.ref] == list(
        model.predict(people, "ref")
    )
    assert [model.explain(person).decision for _, person in people.iterrows()] == list(model.predict(people))
