"""A scikit-learn classifier as the oracle."""

import pickle
from copy import deepcopy
from functools import wraps
from typing import ClassVar

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from instances import seeds
from sklearn import config_context
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_breast_cancer
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler, TargetEncoder
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

import fairlib as fl
from fairlib._utils.training import weighted_sample
from fairlib.evaluation import measure_beta
from fairlib.game import Batch, Population
from fairlib.hypotheses import ClassifierClass
from fairlib.hypotheses.classifiers import best_cut
from fairlib.learners import ContextFTPL, OracleRemembering

pytestmark = pytest.mark.versions
TREE = DecisionTreeClassifier(max_depth=3)
COMPAS = fl.load_dataset("compas")
X, y = COMPAS.X[:1500], COMPAS.y[:1500]
NEW, NEW_LABELS = COMPAS.X[1500:], COMPAS.y[1500:]
DISTANCE = fl.RankDistance(COMPAS.X, COMPAS.relevant)
AUDITOR = fl.SimulatedAuditor(DISTANCE)


def by_name(encoder, *last):
    columns = make_column_transformer((encoder, ["race", "sex"]), (StandardScaler(), ["age", "priors"]))
    return make_pipeline(columns, *last)


def short(classifier=TREE, **options):
    return fl.AuditedClassifier(AUDITOR, hypotheses=classifier, **{"n_rounds": 15} | options)


class Spy(DecisionTreeClassifier):
    sizes: ClassVar = []

    def fit(self, X, y, sample_weight=None):
        self.sizes.append(len(X))
        assert sample_weight.mean() == pytest.approx(1)
        return super().fit(X, y, sample_weight)


@pytest.mark.slow
def test_a_tree_gives_a_fair_and_accurate_model_in_few_fits():
    Spy.sizes.clear()
    model = fl.AuditedClassifier(AUDITOR, hypotheses=Spy(max_depth=3)).fit(X, y)
    assert measure_beta(model, NEW, DISTANCE, 0.2).value <= 0.002
    assert 1 - model.score(NEW, NEW_LABELS) < NEW_LABELS.mean() - 0.03
    assert len(Spy.sizes) <= 800 and max(Spy.sizes) <= len(X)


@pytest.mark.slow
def test_a_class_that_can_single_people_out_ends_fair_too():
    model = fl.AuditedClassifier(AUDITOR, hypotheses=DecisionTreeClassifier()).fit(X, y)
    assert measure_beta(model, NEW, DISTANCE, 0.2).value <= 0.005
    assert model.history_.complaint.sum() < 450


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:Column")
def test_ftpl_ends_fair_at_its_defaults_even_where_labels_pull_hard():
    tumours, benign = load_breast_cancer(return_X_y=True, as_frame=True)
    easy = tumours.iloc[:, ::3], benign, fl.RankDistance(tumours, list(tumours)[:12:3])
    for table, labels, distance in [(X, y, DISTANCE), easy]:
        model = fl.AuditedClassifier(fl.SimulatedAuditor(distance), "ftpl", TREE, n_rounds=200)
        assert measure_beta(model.fit(table, labels), table, distance, 0.2).value <= 0.01
        assert model.score(table, labels) > max(labels.mean(), 1 - labels.mean())
        assert model.game_.learner.oracle_calls == 2010


def test_ftpl_keeps_the_draws_and_the_penalty_that_were_chosen():
    trees = ClassifierClass(TREE, X)
    assert fl.Settings().draws(trees) == 10 and fl.Settings(n_draws=400).draws(trees) == 400
    assert fl.Settings().draws(fl.stumps(X)) == 400 and fl.Settings() != fl.Settings(n_draws=400)
    game = fl.Game(trees, ContextFTPL, fl.IID(X, y), fl.Settings(n_rounds=5, n_draws=2, penalty=0.5))
    assert game.play(AUDITOR).learner.penalty == 0.5 and game.learner.oracle_calls == 12


@pytest.mark.parametrize(
    "classifier",
    [
        LogisticRegression(),
        LinearSVC(),
        RandomForestClassifier(3, max_depth=3),
        HistGradientBoostingClassifier(max_iter=3),
        CalibratedClassifierCV(TREE, cv=3),
        by_name(OneHotEncoder(), LogisticRegression()),
        by_name(OneHotEncoder(), SelectKBest(k=3), TREE),
    ],
    ids=lambda classifier: "-".join(getattr(classifier, "named_steps", [type(classifier).__name__])),
)
@pytest.mark.filterwarnings("ignore::UserWarning", "ignore::RuntimeWarning")
def test_the_model_repeats_itself_and_explains_itself_after_pickling(classifier):
    model = short(classifier, n_rounds=8).fit(X, y)
    chances = model.predict_proba(NEW[:50])[:, 1]
    assert chances.std() > 0.01
    assert (clone(model).fit(X, y).predict_proba(NEW[:50])[:, 1] == chances).all()
    opened = pickle.loads(pickle.dumps(model))
    assert (opened.predict_proba(NEW[:50].iloc[:, ::-1])[:, 1] == chances).all()
    assert opened.model_.explain(NEW.iloc[0]).chance == pytest.approx(chances[0])
    assert fl.certify(opened).complaints == model.history_.complaint.sum()


def test_a_pipeline_explains_whatever_its_columns_hold():
    table = X.assign(
        race=X.race.astype(object).where(X.age < 50, "of " + X.age.astype(str)),
        sex=X.sex.astype(object).where(X.age > 25),
        code=100 * X.age,
        days=pd.array(np.random.default_rng(0).integers(9000, size=len(X)), "Int64"),
        note=[f"case {i % 7} of court{i}" for i in range(len(X))],
    )
    columns = make_column_transformer(
        (OneHotEncoder(), ["race", "sex", "code"]), (StandardScaler(), ["days"]), (CountVectorizer(), "note")
    )
    model = short(make_pipeline(columns, TREE)).fit(table, y)
    assert model.model_.explain(table.iloc[0]).chance == pytest.approx(model.predict_proba(table)[0, 1])
    assert model.model_.leans_on().priors == 0 and "court" not in str(model.model_.typical.to_dict())


def test_a_copy_of_a_game_plays_on():
    game = fl.Game(ClassifierClass(TREE, X), OracleRemembering, fl.IID(X, y), fl.Settings(n_rounds=60))
    copy = deepcopy(game.play(AUDITOR, 30))
    errors = [
        np.abs(each.learner.programme.solve(0).on(each.features)[each.rows] - each.labels).sum()
        for each in (game, copy)
    ]
    assert errors[0] == pytest.approx(errors[1]) and copy.play(AUDITOR).round == 60


def test_a_short_game_ends_fair_too():
    models = [short(n_rounds=300, random_state=seed).fit(X, y) for seed in range(5)]
    assert np.mean([measure_beta(model, NEW, DISTANCE, 0.2).value for model in models]) <= 0.01


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_first_step_that_needs_labels_gets_the_table_in_every_fit():
    model = short(by_name(TargetEncoder(), TREE), n_rounds=4).fit(X, y)
    assert model.predict_proba(NEW)[:, 1].std() > 0.01


def test_a_pipeline_takes_an_array_whatever_the_routing():
    numbers = X[["age", "priors"]].to_numpy()
    model = fl.AuditedClassifier(
        hypotheses=make_pipeline(StandardScaler(), LogisticRegression()), n_rounds=30
    )
    with config_context(enable_metadata_routing=True):
        assert model.fit(numbers, y).score(numbers, y) > 0.6


@pytest.mark.parametrize("learner", ["remembering", "ftpl"])
def test_labels_that_never_arrived_play_no_part(learner):
    model = short(learner=learner, n_rounds=6).fit(X, y)
    flipped = y.where(np.isin(range(len(y)), model.game_.rows), 1 - y)
    assert (clone(model).fit(X, flipped).predict_proba(NEW) == model.predict_proba(NEW)).all()


@pytest.mark.parametrize("classifier", [TREE, by_name(OneHotEncoder(), LogisticRegression())])
def test_a_pickle_holds_no_row_of_the_table(classifier):
    table = X.assign(age=X.age + np.random.default_rng(0).random(len(X)))
    stored = pickle.dumps(fl.AuditedClassifier(hypotheses=classifier, n_rounds=20).fit(table, y))
    assert not any(age.tobytes() in stored for age in table.age.to_numpy())


def test_it_learns_from_the_labels_of_the_accepted_alone():
    model = fl.AuditedClassifier(hypotheses=TREE, feedback="one-sided", n_rounds=300).fit(X, X.age > 40)
    assert model.game_.policy.probabilities(NEW) == pytest.approx(np.where(NEW.age > 40, 1, 0.03))


@pytest.mark.slow
def test_cross_validation_and_sweeps_with_curves():
    assert len(cross_val_score(short(), X, y, cv=2, error_score="raise")) == 2
    results = fl.run_sweep(short(), X, y, {"hypotheses__max_depth": [1, 2]}, seeds=1, curves=3)
    assert results.failure.isna().all() and results.regret_is_approximate.all()
    assert results.error.nunique() == 2 and len(fl.sweep.curves_of(results)) == 8
    two = fl.run_sweep(short(n_rounds=2), X, y, {"hypotheses": [TREE, DecisionTreeClassifier()]}, seeds=1)
    assert two.hypotheses.tolist() == ["DecisionTreeClassifier(max_depth=3)", "DecisionTreeClassifier()"]


def test_the_approximate_best_policy_is_fair_and_beats_the_constant():
    game = short(n_rounds=30).fit(X, y).game_
    best = fl.best_fair_policy(game, DISTANCE)
    strict = fl.Game(
        game.hypotheses, fl.learners.FixedPlayer(best.policy), game.arrivals, fl.Settings(epsilon=1e-5)
    )
    assert not strict.play(AUDITOR, 30).complaints  # the same seed brings the same batches
    assert best.approximate and best.errors.sum() < 0.95 * game.labels.sum()


def test_hedge_needs_a_listed_class():
    with pytest.raises(TypeError, match="needs a listed class"):
        short(learner="hedge").fit(X, y)


@given(seeds)
def test_the_cut_is_the_best_of_all_cuts_and_constants(seed):
    rng = np.random.default_rng(seed)
    scores, costs = rng.integers(5, size=12).astype(float), rng.normal(rng.normal(), size=12)
    least = min(costs[scores > cut].sum() for cut in range(-1, 5))
    assert costs[scores > best_cut(scores, costs)].sum() == pytest.approx(least)


def test_a_sample_keeps_the_weights_right_on_average():
    rng, weights, totals = np.random.default_rng(0), np.array([9.0, *[1] * 10, *[0.2] * 10]), np.zeros(21)
    for _ in range(3000):
        kept, sampled = weighted_sample(weights, 7, rng)
        totals[kept] += sampled
    assert totals / 3000 == pytest.approx(weights, abs=0.08)


@pytest.mark.parametrize("learner", [OracleRemembering, ContextFTPL])
@pytest.mark.parametrize("classifier", [TREE, by_name(OneHotEncoder(), LogisticRegression())])
def test_batches_that_were_encoded_apart_teach_what_they_would_together(learner, classifier):
    hypotheses = ClassifierClass(classifier, X)
    labels = (X.age > 35).to_numpy(float)
    player = learner(hypotheses, fl.Settings(n_rounds=30, n_draws=2), np.random.default_rng(0))
    for rows in np.arange(300).reshape(30, 10):
        batch = Batch(Population(X), rows, hypotheses.encode(X.iloc[rows]), 0.2, None)
        player.update(batch, labels[rows], None)
    policy = player.policy()
    assert np.abs(policy.probabilities(NEW) - (NEW.age > 35)).mean() < 0.1
    apart = np.concatenate([hypotheses.encode(NEW[:40]), hypotheses.encode(NEW[20:90])])
    assert (policy.on(apart) == policy.probabilities(pd.concat([NEW[:40], NEW[20:90]]))).all()


@pytest.mark.parametrize("n_rounds", [151, 400])
def test_ftpl_keeps_few_classifiers_and_the_certificate_is_about_those(n_rounds):
    settings = fl.Settings(n_rounds=n_rounds, n_draws=1)
    game = fl.Game(ClassifierClass(TREE, X), ContextFTPL, fl.IID(X, y), settings)
    deployed = [game.policy.on(game.features[:50])]
    while game.play(AUDITOR, 1).round < n_rounds:
        deployed.append(game.policy.on(game.features[:50]))
    step = game.averaged_rounds.step
    assert len(game.average_policy.members) <= 150 < n_rounds
    assert game.average_policy.on(game.features[:50]) == pytest.approx(np.mean(deployed[::step], axis=0))
    certificate = fl.certify(game)
    assert certificate.complaints == game.history.complaint[::step].sum() < len(game.complaints)
    assert certificate.settings.n_rounds == len(deployed[::step]) and f"one round in {step}" in str(
        certificate
    )


@pytest.mark.parametrize("method", ["fit", "predict_proba"])
@pytest.mark.parametrize("failure", [RuntimeError, KeyboardInterrupt])
def test_a_game_whose_classifier_failed_does_not_go_on_as_another(monkeypatch, method, failure):
    def fail(*_, **__):
        raise failure

    game = fl.Game(ClassifierClass(TREE, X), ContextFTPL, fl.IID(X, y), fl.Settings(n_rounds=9, n_draws=2))
    game.play(AUDITOR, 4)
    with monkeypatch.context() as patch, pytest.raises((ValueError, KeyboardInterrupt)):
        patch.setattr(DecisionTreeClassifier, method, wraps(getattr(DecisionTreeClassifier, method))(fail))
        game.play(AUDITOR)
    with pytest.raises(ValueError, match="stopped in the middle of a move"):
        game.play(AUDITOR)
