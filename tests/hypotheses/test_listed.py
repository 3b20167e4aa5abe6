import json
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from instances import random_instance, seeds
from sklearn.tree import DecisionTreeClassifier

import fairlib as fl
from fairlib.hypotheses import Labellings
from fairlib.hypotheses.rules import from_plain, to_plain
from fairlib.learners import ContextFTPL, Hedge


def assert_separates(hypotheses):
    assert np.unique(hypotheses.votes(hypotheses.separator), axis=1).shape[1] == len(hypotheses)


@given(seeds)
def test_separators_separate(seed):
    assert_separates(random_instance(seed).hypotheses)


@pytest.mark.parametrize("name", ["german", "compas"])
def test_ready_made_classes_hold_both_constants_and_no_twins(name):
    data = fl.load_dataset(name)
    for hypotheses in (fl.stumps(data.X), fl.scores(data.X, data.y)):
        votes = hypotheses.predict(data.X)
        assert not votes[:, 0].any() and votes[:, 1].all()
        assert len({column.tobytes() for column in votes.T}) == len(hypotheses)
        assert_separates(hypotheses)


def test_a_rule_that_differs_only_in_a_late_block_is_kept(monkeypatch):
    monkeypatch.setattr("fairlib.hypotheses.listed.BLOCK", 10)
    X = pd.DataFrame({"x": range(2500)})
    hypotheses = fl.ListedClass.from_rules({"last": lambda X: X.x == 2499, "none": lambda X: X.x < 0}, X)
    assert hypotheses.names == ["never", "always", "last"]
    assert_separates(hypotheses)


def test_blocks_add_up_to_the_whole(X, y, monkeypatch):
    hypotheses, weights = fl.stumps(X), np.linspace(0, 1, len(X))
    votes, features = hypotheses.predict(X), hypotheses.encode(X)
    for module in ("hypotheses.listed", "_utils.arrays"):
        monkeypatch.setattr(f"fairlib.{module}.BLOCK", 7 * len(hypotheses))
    losses = hypotheses.losses(features, y.to_numpy(float), weights)
    np.testing.assert_allclose(losses, weights @ np.abs(votes - y.to_numpy()[:, None]))
    uniform = fl.Policy(hypotheses, np.full(len(hypotheses), 1 / len(hypotheses)))
    np.testing.assert_allclose(uniform.on(features), votes.mean(axis=1))
    assert (hypotheses.predict(pd.concat([X] * 9)) == np.tile(votes, (9, 1))).all()


def test_rules_do_what_their_words_say(X):
    hypotheses = fl.stumps(X)
    votes = pd.DataFrame(hypotheses.predict(X), columns=hypotheses.names)
    assert (votes["town is not Málaga"] == (X.town != "Málaga")).all()
    for name in votes.filter(regex="^(age|income)"):
        assert (votes[name] == X.eval(name.replace("≤", "<="))).all()


def test_a_class_survives_json(X, y):
    hypotheses = fl.scores(X, y)
    restored = from_plain(json.loads(json.dumps(to_plain(hypotheses))))
    assert restored.names == hypotheses.names
    assert (restored.predict(X) == hypotheses.predict(X)).all()
    assert (restored.separator == hypotheses.separator).all()


def test_a_class_from_fitted_classifiers(X, y):
    X, words = X[["income", "age"]], y.map({0: "bad", 1: "good"})
    trees = [DecisionTreeClassifier(max_depth=depth, random_state=0).fit(X, words) for depth in (1, 1, 4)]
    hypotheses = fl.ListedClass.from_classifiers(trees, X)
    assert len(hypotheses) == 4
    assert (hypotheses.predict(X)[:, 3] == (trees[2].predict(X) == "good")).all()
    assert fl.AuditedClassifier(hypotheses=hypotheses, n_rounds=200).fit(X, words).score(X, words) > 0.65


def winners_by_enumeration(votes, separator_votes, rows, labels, weights, noise):
    losses = [(weights * (column[rows] != labels)).sum() for column in votes.T]
    return votes[:, [np.argmin(losses + draw @ separator_votes) for draw in noise]].mean(axis=1)


@given(seeds)
def test_exact_oracles_agree_with_enumeration(seed):
    X, _, listed, _, rng = random_instance(seed)
    every_labelling = np.array(list(product([0, 1], repeat=7))).T
    for hypotheses, votes, on_separator in [
        (listed, listed.predict(X), listed.votes(listed.separator)),
        (Labellings(lambda table: table.person, 7), every_labelling, every_labelling),
    ]:
        rows, labels, weights = rng.integers(7, size=20), rng.integers(2, size=20), rng.random(20)
        noise = rng.laplace(size=(9, len(hypotheses.separator)))
        oracle = hypotheses.oracle()
        for part in np.split(np.arange(20), 2):
            oracle.add(hypotheses.encode(X)[rows[part]], labels[part], weights[part])
        expected = winners_by_enumeration(votes, on_separator, rows, labels, weights, noise)
        np.testing.assert_allclose(oracle.leaders(noise).probabilities(X), expected)


def test_ftpl_learns_over_two_to_the_hundred_hypotheses():
    X = pd.DataFrame({"cell": range(100)})
    y, hypotheses = X.cell % 2, Labellings(lambda table: table.cell, 100)
    game = fl.Game(hypotheses, ContextFTPL, fl.IID(X, y), fl.Settings(n_rounds=300, n_draws=50)).play(None)
    assert np.abs(game.policy.probabilities(X) - y).mean() < 0.02
    assert 0.02 < np.abs(game.average_policy.probabilities(X) - y).mean() < 0.2
    assert game.learner.oracle_calls == 301 * 50
    with pytest.raises(TypeError, match="listed class"):
        fl.Game(hypotheses, Hedge, fl.IID(X, y), fl.Settings())
