import pickle
import re

import numpy as np
import pandas as pd
import pytest
from instances import by_age
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

import fairlib as fl
from fairlib.tables.encoding import Column

pytestmark = pytest.mark.versions

UNMET = {
    "check_classifiers_train": "predict draws from predict_proba, where the check wants its argmax",
}


def quick(**options):
    return fl.AuditedClassifier(**{"n_rounds": 100, "hypotheses": "stumps"} | options)


@parametrize_with_checks([quick()], expected_failed_checks=lambda _: UNMET)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(("no", "yes"), [(1, 2), (2, 1), (-1, 1), ("no", "yes"), ("z", "a"), (False, True)])
def test_any_two_labels_give_the_same_figures(X, y, no, yes):
    auditor = fl.SimulatedAuditor(fl.RankDistance(X, ["income"]))
    labels = y.map({0: no, 1: yes})
    plain, model = quick(auditor=auditor).fit(X, y), quick(auditor=auditor, positive=yes).fit(X, labels)
    assert model.history_.equals(plain.history_)
    assert (model.predict_proba(X)[:, list(model.classes_).index(yes)] == plain.predict_proba(X)[:, 1]).all()
    assert ((model.predict(X) == yes) == plain.predict(X)).all()
    assert model.score(X, labels) == pytest.approx(1 - np.abs(plain.predict_proba(X)[:, 1] - y).mean())


@pytest.mark.parametrize(
    ("options", "labels", "cause"),
    [
        ({}, lambda y: y.index % 3, "0, 1, 2"),
        ({}, lambda y: y * 0, "1 class"),
        ({}, lambda y: y.where(y.index != 4), "missing"),
        ({}, lambda y: y.set_axis(y.index + 1), "index"),
        ({"positive": "good"}, lambda y: y, "'good' is not among the labels"),
        ({"batch_size": 1}, lambda y: y, "batch_size must be a whole number, 2 or more"),
        ({"learner": "sgd"}, lambda y: y, "'remembering', 'hedge', 'ftpl'"),
        ({"n_rounds": 10**9}, lambda y: y, "Too many arrivals"),
        ({"start": "warm"}, lambda y: y, "start"),
        ({"hypotheses": "trees"}, lambda y: y, "hypotheses"),
        ({"auditor": lambda batch, p: (0, 10)}, lambda y: y, "out of range"),
    ],
)
def test_a_failed_fit_names_the_cause_and_changes_nothing(X, y, options, labels, cause):
    model = quick().fit(X, y)
    before = model.predict_proba(X)
    with pytest.raises(ValueError, match=cause):
        model.set_params(**options).fit(X, labels(y))
    assert (model.predict_proba(X) == before).all()


def test_labels_are_aligned_by_index(X, y):
    X, y = X.rename("p{}".format), y.rename("p{}".format)
    assert quick().fit(X, y[::-1]).history_.equals(quick().fit(X, y).history_)


def test_gaps_unseen_categories_and_reordered_columns(X, y):
    X.loc[::7, ["income", "town"]] = None
    model = quick(hypotheses="scores").fit(X, y)
    assert (model.predict_proba(X.iloc[:, ::-1].assign(extra=1)) == model.predict_proba(X)).all()
    gap, median = X[:1], X[:1].assign(income=model.model_.schema.columns[0].median)
    assert median.income.item() == pytest.approx(X.income.median(), rel=0.02)
    assert (model.predict_proba(gap) == model.predict_proba(median)).all()
    votes = dict(
        zip(model.hypotheses_.names, model.hypotheses_.predict(X[:1].assign(town="Oslo"))[0], strict=True)
    )
    assert (votes["town is Zürich"], votes["town is not Zürich"]) == (0, 1)
    with pytest.raises(ValueError, match="lacks the column 'age'"):
        model.predict(X.drop(columns="age"))
    with pytest.raises(ValueError, match="'age' held numbers"):
        model.predict(X.assign(age="old"))


def test_a_row_gets_the_same_draw_alone_as_in_a_batch(X, y):
    model = quick(n_rounds=5).fit(X, y)
    decisions = model.predict(X)
    assert [model.predict(X.iloc[[i]].astype({"age": float}))[0] for i in range(30)] == list(decisions[:30])
    crowd = X.sample(20_000, replace=True, random_state=0).assign(income=np.linspace(0, 5000, 20_000))
    chance = model.predict_proba(crowd)[:, 1]
    assert model.predict(crowd)[chance < 0.5].mean() == pytest.approx(chance[chance < 0.5].mean(), abs=0.02)


@pytest.mark.parametrize("learner", ["remembering", "hedge", "ftpl"])
def test_one_seed_gives_one_result_and_leaves_the_global_generator_alone(X, y, learner):
    state = pickle.dumps(np.random.get_state())  # noqa: NPY002
    auditor = fl.SimulatedAuditor(fl.RankDistance(X, ["age"]), "random")
    model = quick(auditor=auditor, learner=learner, hypotheses="scores", start="accurate")
    first = model.fit(X, y).history_
    assert first.complaint.any() and first.equals(model.fit(X, y).history_)
    assert not first.equals(model.set_params(random_state=1).fit(X, y).history_)
    assert pickle.dumps(np.random.get_state()) == state  # noqa: NPY002


def test_the_auditor_is_called_once_a_round_with_the_rows_that_fit_received(X, y):
    seen = []

    def auditor(batch, probabilities):
        pd.testing.assert_frame_equal(batch.people, X.iloc[batch.rows])
        seen.append((batch.tolerance, len(probabilities)))

    quick(auditor=auditor, n_rounds=7).fit(X, y)
    assert seen == [(0.2, 10)] * 7


def test_pipelines_cross_validation_and_pickles(X, y):
    model = quick(auditor=fl.SimulatedAuditor(fl.RankDistance(X, ["income"])), n_rounds=500)
    pipeline = make_pipeline(FunctionTransformer(lambda table: table[["town", "income"]]), model)
    assert cross_val_score(pipeline, X, y, cv=3, error_score="raise").min() > 0.58
    restored = pickle.loads(pickle.dumps(model.fit(X, y)))
    assert (restored.predict(X) == model.predict(X)).all()
    assert not hasattr(restored, "game_")


def test_too_many_columns_are_refused():
    with pytest.raises(ValueError, match="Too many columns"):
        quick().fit(np.zeros((2, 1001)), [0, 1])


@pytest.mark.parametrize("names", [[0, 1], [7, 3]])
def test_rules_see_columns_under_the_names_that_fit_saw(X, y, names):
    X = X[["income", "age"]].set_axis(names, axis=1)
    rules = fl.ListedClass.from_rules({"rich": lambda table: table[names[0]] > 2500}, X)
    model = quick(hypotheses=rules).fit(X, y)
    for table in (X, X.iloc[:, ::-1], X.to_numpy()):
        assert (model.predict_proba(table)[:, 1] == model.policy_.probabilities(X)).all()


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({}, "Remembering played 100 rounds of 10 people, and {} of them drew a complaint"),
        ({"hypotheses": DecisionTreeClassifier(max_depth=1)}, "OracleRemembering played"),
        ({"learner": "ftpl", "batch_size": 2}, "ContextFTPL played 100 rounds of 2 people, and {} of them"),
        ({"learner": "hedge", "feedback": "one-sided"}, "Hedge, under one-sided feedback, played"),
        ({"auditor": lambda *_: None}, "and 0 of them drew a complaint"),
        ({"auditor": None}, "there was no auditor"),
    ],
)
def test_a_fitted_model_says_what_ran_and_how_it_went(X, y, options, said):
    model = quick(**{"auditor": by_age(X)} | options)
    assert "played" not in repr(model)
    model.fit(X, y)
    arrived = model.game_.rows.ravel()
    people, labels = X.iloc[arrived], y.iloc[arrived]
    cautious = fl.cautious_policy(fl.stumps(X), people, labels).probabilities(people)
    for shown in (repr(pickle.loads(pickle.dumps(model))), *model._repr_mimebundle_().values()):
        assert said.format(model.history_.complaint.sum()) in shown
        assert f"error is {1 - model.score(people, labels):.3f}" in shown
        found = float(re.search(r"cautious policy, .* has (0\.\d+)", shown)[1])
        assert found == pytest.approx(np.abs(cautious - labels).mean(), abs=0.01)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "limit"),
    [
        ({"hypotheses": "scores"}, "votes"),
        ({"hypotheses": "stumps"}, "votes"),
        ({"hypotheses": DecisionTreeClassifier()}, "inputs of a classifier"),
        ({"n_draws": 10**9}, "draws in a round"),
        ({"n_rounds": 10**9}, "arrivals"),
    ],
)
def test_a_limit_refuses_before_the_whole_table_is_read(monkeypatch, options, limit):
    def learn(cls, values, *more):
        assert len(values) < 5000
        return plain(values, *more)

    plain = Column.learn
    monkeypatch.setattr(Column, "learn", classmethod(learn))
    column = np.random.default_rng(0).random(1_500_000, np.float32)
    vast = pd.DataFrame(np.broadcast_to(column[:, None], (len(column), 700)), copy=False)
    with pytest.raises(ValueError, match=f"Too many {limit}"):
        quick(**options).fit(vast, column > 0.5)
    with pytest.raises(ValueError, match="Too many votes"):
        fl.Sitting.teach(vast, column > 0.5, folder=None)
