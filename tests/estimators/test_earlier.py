"""The earlier methods, as estimators."""

import pickle

import numpy as np
import pytest
from sklearn.exceptions import NotFittedError

import fairlib as fl
from fairlib.estimators import Dwork, Gillen, Ilvento, KnownDistance, RothblumYona
from fairlib.evaluation import measure_beta, random_pairs

GERMAN = fl.load_dataset("german")
X, y = GERMAN.X[["checking", "months", "housing"]][:150], GERMAN.y[:150]
DISTANCE = fl.RankDistance(X, ["months", "housing"], scale=0.5)
AUDITOR = fl.SimulatedAuditor(DISTANCE)
each_method = pytest.mark.parametrize("method", [Dwork, RothblumYona, Ilvento, Gillen, KnownDistance])


@each_method
def test_it_enters_a_sweep_on_the_same_terms_as_a_game(method):
    grid = {"alpha": [0, 0.5]}
    found = fl.run_sweep(method(AUDITOR), X, y, grid, seeds=1)
    game = fl.run_sweep(fl.AuditedClassifier(AUDITOR, n_rounds=1), X, y, grid, seeds=1)
    assert found.failure.isna().all() and found.cautious_error.equals(game.cautious_error)
    train, test = fl.tables.split_rows(len(X), 0)
    model = method(AUDITOR, alpha=0.5).fit(X.iloc[train], y.iloc[train])
    assert found.error[1] == pytest.approx(1 - model.score(X.iloc[test], y.iloc[test])) != found.error[0]
    assert found.beta[1] == measure_beta(model, X.iloc[test], DISTANCE, 0.6).value


@each_method
def test_it_takes_words_as_labels_and_survives_a_pickle_and_a_refit(method):
    with pytest.raises(NotFittedError):
        method(AUDITOR).predict(X)
    model = method(AUDITOR).fit(X, y.map({0: "bad", 1: "good"}))
    first, chances = model.model_, model.predict_proba(X)
    assert (
        model.asked_.total() > 0 and set(model.predict(X)) <= {"bad", "good"} and chances[:, 1].mean() > 0.5
    )
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(model)).predict_proba(X), chances)
    model.fit(X[50:], 1 - y[50:])
    np.testing.assert_array_equal(first.predict_proba(X), chances)


@pytest.mark.parametrize("method", [Dwork, KnownDistance])
def test_a_method_that_knows_the_distance_uses_the_whole_tolerance_and_no_more(method):
    model = method(AUDITOR, alpha=0.05, epsilon=0.1).fit(X, y)
    assert random_pairs(model, X, DISTANCE).excess.max() == pytest.approx(0.15, abs=1e-6)


def test_what_it_cannot_work_with_is_refused():
    with pytest.raises(TypeError, match="must have a distance"):
        Dwork(lambda batch, probabilities: None).fit(X, y)
    with pytest.raises(ValueError, match="limit is 2,000"):
        Dwork(AUDITOR, n_people=10**5).fit(X, y)
