"""Repairing a model, and the model that is taken away."""

import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from instances import loans
from scipy.optimize import minimize
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import get_scorer, roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import fairlib as fl
from fairlib.evaluation import measure_beta
from fairlib.interview import Outcome
from fairlib.interview.families.goals import Faithful

pytestmark = pytest.mark.versions
X, y = loans(1500)
DISTANCE = fl.RankDistance(X, ["income"], scale=1)
AUDITOR = fl.SimulatedAuditor(DISTANCE)


@pytest.fixture(scope="module")
def hers():
    columns = make_column_transformer((OneHotEncoder(), ["town"]), remainder=StandardScaler())
    return make_pipeline(columns, LogisticRegression()).fit(X, y.map({0: "bad", 1: "good"}))


@pytest.fixture(scope="module")
def repaired(hers):
    return fl.Interview.repair(hers, X, folder=None).simulate(AUDITOR)


@pytest.fixture(scope="module")
def models(repaired):
    words = y.map({0: "refused", 1: "granted"})
    return {
        "repair": repaired.model,
        "interview": fl.Interview.teach(X, y, folder=None, n_questions=8).simulate(AUDITOR).model,
        "sitting": fl.Sitting.teach(X, y, folder=None).simulate(AUDITOR).model,
        "estimator": fl.AuditedClassifier(AUDITOR, positive="granted", n_rounds=300).fit(X, words).model_,
    }


def test_a_repair_is_fair_keeps_the_approval_rate_and_beats_shrinkage(hers, repaired):
    before, after = (model.predict_proba(X)[:, 1] for model in (hers, repaired.model))
    assert (
        measure_beta(after, X, DISTANCE, 0.2).value
        < 0.01
        < 0.1
        < measure_beta(before, X, DISTANCE, 0.2).value
    )
    assert after[repaired.training].mean() == pytest.approx(before[repaired.training].mean(), abs=1e-4)
    changes = Outcome(repaired).comparison["mean change"]
    assert changes["after"] < changes["shrinkage"] <= changes["cautious policy"]


def test_the_repair_solves_its_quadratic_programme():
    rng = np.random.default_rng(0)
    scores = rng.random(40)
    votes = np.c_[np.zeros(40), np.ones(40), rng.integers(2, size=(40, 6)), scores]
    directions, limits = votes[scores.argsort()[-3:]] - votes[scores.argsort()[:3]], np.array([0.1, 0.3, 0.9])
    constraints = [
        {"type": "ineq", "fun": lambda w: limits - directions @ w},
        {"type": "eq", "fun": lambda w: [w.sum() - 1, (votes @ w - scores).mean()]},
    ]
    referee = minimize(
        lambda w: ((votes @ w - scores) ** 2).mean(),
        np.ones(9) / 9,
        bounds=[(0, 1)] * 9,
        constraints=constraints,
        tol=1e-12,
    )
    np.testing.assert_allclose(Faithful(votes).weights(directions, limits), referee.x, atol=1e-4)


def test_a_model_that_is_fair_to_her_stays_as_it_is(hers):
    own = hers.predict_proba(X)[:, 1]
    interview = fl.Interview.repair("score", X.assign(score=own), folder=None, n_questions=4)
    assert (interview.simulate(lambda *_: None).model.predict_proba(X.assign(score=own))[:, 1] == own).all()
    assert list(interview.X) == list(X)


def test_a_repair_reopens_without_the_model_and_then_asks_for_scores(hers, tmp_path):
    first = fl.Interview.repair(hers, X, positive="bad", folder=tmp_path).simulate(AUDITOR, 6)
    model = fl.Interview.load(first.path, X).model
    assert (model.predict_proba(X, scores=hers) == first.model.predict_proba(X)).all()
    assert (
        fl.Interview.repair(hers, X, positive="bad", folder=tmp_path).simulate(AUDITOR, 0).answers
        == first.answers
    )
    with pytest.raises(ValueError, match="pass scores="):
        model.predict_proba(X)


@pytest.mark.parametrize("labels", [[0, 1], ["bad", "good"], [False, True]])
def test_a_repair_keeps_her_classes_whichever_is_positive(labels):
    numbers, own = X[["income", "age"]], y.map(dict(enumerate(labels)))
    hers = make_pipeline(StandardScaler(), LogisticRegression()).fit(numbers, own)
    for scores in (hers, hers.predict_proba(numbers)[:, 0]):
        interview = fl.Interview.repair(scores, numbers, y=own, positive=labels[0], folder=None)
        model = interview.model
        np.testing.assert_allclose(model.predict_proba(numbers, scores), hers.predict_proba(numbers))
        assert (
            model.classes_.tolist() == labels and (model.predict(numbers, scores=scores) == own).mean() > 0.55
        )
        assert Outcome(interview).comparison.AUC["before"] > 0.7


@pytest.mark.filterwarnings("ignore:X has feature names")
def test_her_model_is_shown_only_its_own_columns_in_their_order(tmp_path):
    numbers = X[["income", "age"]]
    hers = make_pipeline(StandardScaler(), LogisticRegression()).fit(numbers.to_numpy(), y)
    fl.Interview.repair(hers, numbers, folder=None).model.save(tmp_path / "model.json")
    chances = fl.load_model(tmp_path / "model.json").predict_proba(X[["town", "age", "income"]], hers)
    np.testing.assert_allclose(chances, hers.predict_proba(numbers))


def test_chances_of_0_and_1_are_not_taken_for_decisions():
    model = fl.Interview.repair(X.income.rank(pct=True).to_numpy(), X, positive=0, folder=None).model
    assert model.chances(X[:2], [1.0, 0.0]).tolist() == [1, 0]


@pytest.mark.parametrize("ref", [X.index + 1000, "A" + X.index.astype(str)])
def test_a_repair_warns_of_identifiers_and_a_name_is_not_taken_for_a_column(ref):
    table = X.assign(score=X.income.rank(pct=True), ref=ref)
    with pytest.warns(UserWarning, match="'ref' seems to hold names"):
        fl.Interview.repair("score", table, folder=None)
    with pytest.raises(ValueError, match=r"Pass table\['ref'\]"):
        fl.Interview.repair("score", table, ids="ref", folder=None)


KINDS = pytest.mark.parametrize("kind", ["repair", "interview", "sitting", "estimator"])


@KINDS
def test_a_saved_model_is_the_same_model(models, hers, kind, tmp_path):
    model, new = models[kind], loans(50, seed=1)[0]
    scores = {"scores": hers} if kind == "repair" else {}
    model.save(tmp_path / "model.json")
    loaded = fl.load_model(tmp_path / "model.json")
    assert (loaded.predict_proba(new, **scores) == model.predict_proba(new)).all()
    assert (loaded.predict(new, **scores) == model.predict(new)).all()
    assert str(loaded.explain(new.iloc[0], **scores)) == str(model.explain(new[:1]))
    assert loaded.certificate == model.certificate and (kind == "sitting") == (model.certificate is None)


@pytest.mark.slow
def test_it_opens_in_another_process_and_draws_the_same(models, tmp_path):
    models["interview"].save(tmp_path / "model.json")
    X[:40].assign(ref=range(40)).to_csv(tmp_path / "new.csv", index=False)
    script = (
        "import fairlib as fl; m = fl.load_model('model.json'); "
        "print(m.predict(fl.read_table('new.csv'), 'ref'))"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert printed.strip() == str(models["interview"].predict(X[:40], ids=[str(i) for i in range(40)]))


def test_the_estimators_model_agrees_with_it():
    estimator = fl.AuditedClassifier(AUDITOR, positive="a", n_rounds=50).fit(X, y.map({0: "z", 1: "a"}))
    assert (estimator.model_.predict_proba(X) == estimator.predict_proba(X)).all()
    assert (estimator.model_.predict(X) == estimator.predict(X)).all()


def test_with_ids_one_more_dollar_does_not_reroll_the_lottery(models):
    model, richer = models["sitting"], X.assign(income=X.income + 1)
    assert (model.predict(X, ids=X.index) != model.predict(richer, ids=X.index)).mean() < 0.005
    assert (model.predict(X) != model.predict(richer)).mean() > 0.1
    assert model.predict(X, ids=X.index).mean() == pytest.approx(
        model.predict_proba(X)[:, 1].mean(), abs=0.03
    )
    with pytest.raises(ValueError, match="ids is missing in row 2"):
        model.predict(X[:2], ids=["a", None])


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[:500], "truncated"),
        (lambda text: text.replace('"format": 3', '"format": 4'), "newer format 4"),
        (lambda text: text.replace('"seed": 0', '"seed": 1'), "damaged or edited"),
    ],
)
def test_a_bad_file_is_refused(models, tmp_path, damage, cause):
    models["sitting"].save(path := tmp_path / "model.json")
    path.write_text(damage(path.read_text()))
    with pytest.raises(ValueError, match=cause):
        fl.load_model(path)


def test_a_class_of_ones_own_is_explained_but_cannot_be_stored(tmp_path):
    rules = fl.ListedClass.from_rules({"rich": lambda table: table.income > 2500}, X)
    model = fl.AuditedClassifier(hypotheses=rules).fit(X, y).model_
    parts = model.explain({"income": 4000, "age": 30, "town": "Málaga"}).parts
    assert parts.tolist() == pytest.approx([0.5, 0, 0], abs=0.06) and model.leans_on().iloc[1:].max() == 0
    with pytest.raises(TypeError, match="can only be pickled"):
        model.save(tmp_path / "model.json")
    assert not list(tmp_path.iterdir())


@KINDS
def test_an_explanations_parts_add_up(models, kind):
    model = models[kind]
    gap = X[1:2].assign(income=2000 if kind == "repair" else np.nan)
    for person in (X[:1], gap):
        why, chance = model.explain(person), fl.hypotheses.probabilities_of(model, person)[0]
        assert why.start + why.parts.sum() == pytest.approx(chance) == why.chance
        assert round(100 * why.start) + sum(points for _, points in why.lines()) == round(100 * chance)


def test_an_explanation_keeps_text_as_text():
    table = X.assign(town=X.town + "<img src=x> $x$")
    html = fl.Sitting.teach(table, y, folder=None).model.explain(table[:1])._repr_html_()
    assert "&lt;img" in html and "<img" not in html and "$x$" not in html


def test_no_rule_is_about_a_handful_of_people():
    table = pd.concat([X, X[:6].assign(town="Warsaw")], ignore_index=True)
    labels = np.r_[y, [1] * 6]
    assert "town is Warsaw" in fl.scores(table, labels, min_share=0).names
    for model in (
        fl.Interview.teach(table, labels, folder=None).model,
        fl.Sitting.teach(table, labels, folder=None).model,
        fl.AuditedClassifier(n_rounds=1).fit(table, labels).model_,
    ):
        assert not any("is Warsaw" in name for name in model.policy.hypotheses.names)


def test_the_report_is_one_page_and_her_text_stays_text(hers, tmp_path):
    attack = "<script>alert(1)</script>"
    table = X.assign(**{attack: X.town + attack})
    interview = fl.Interview.repair(
        hers.predict_proba(X)[:, 1],
        table,
        y=y,
        auditor=attack,
        folder=None,
        n_questions=6,
        n_checks=2,
        ids=[f"{attack}{i}" for i in X.index],
    )
    while not interview.finished:
        interview.answer(["unfair", "fair", "can't say"][len(interview.answers) % 3])
    fl.write_report(interview, tmp_path / "report.html", groups=table[[attack]], outcome=attack)
    page = (tmp_path / "report.html").read_text("utf-8")
    assert not re.search(r"<script|src=|href=|url\(", page) and "&lt;script" in page
    approval = interview.model.predict_proba(table, hers.predict_proba(X)[:, 1])[interview.held_out, 1].mean()
    for words in [
        "lottery",
        "cautious policy",
        "AUC",
        "Málaga&lt;",
        "8. Check",
        f"{approval:.1%}",
        "95% sure",
    ]:
        assert words in page


@KINDS
def test_a_model_agrees_with_its_policy_its_certificates_and_scikit_learns_scorers(models, kind):
    model = models[kind]
    chances, truth = (
        model.chances(X),
        np.where(y, model.positive, next(c for c in model.classes if c != model.positive)),
    )
    assert (model.policy.probabilities(X) == chances).all()
    assert model.policy.heaviest(1000).sum() == pytest.approx(1)
    assert kind == "sitting" or (fl.certify(model).policy.chances(X) == chances).all()
    assert get_scorer("roc_auc")(model, X, truth) == pytest.approx(roc_auc_score(y, chances))


def test_a_score_column_may_have_any_name():
    table = X.assign(score=X.income.rank(pct=True)).rename(columns={"score": "self"})
    assert (fl.Interview.repair("self", table, folder=None).model.chances(table) == table["self"]).all()


def test_a_report_on_a_sitting_is_refused_by_name(tmp_path):
    with pytest.raises(TypeError, match="about an interview, and this is a Sitting"):
        fl.write_report(fl.Sitting.teach(X, y, folder=None), tmp_path / "report.html")
