"""Column generation against brute force, and the learner that rests on it."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from instances import seeds
from scipy.optimize import linprog

import fairlib as fl
from fairlib.evaluation import measure_beta
from fairlib.hypotheses import Labellings
from fairlib.hypotheses.column_generation import Programme
from fairlib.learners import OracleRemembering

pytestmark = pytest.mark.versions
X = pd.DataFrame({"person": range(7), "group": [0, 1, 2, 0, 1, 2, 0]})
STUMPS = fl.stumps(X)
CLASSES = {
    "stumps": (STUMPS, STUMPS.predict(X)),
    "labellings": (Labellings(lambda table: table.person, 7), np.array(list(product([0, 1], repeat=7))).T),
}


def least_error(votes, rows, labels, pairs, limits):
    errors = np.abs(votes[rows] - labels[:, None]).sum(axis=0)
    gaps = votes[pairs[:, 0]] - votes[pairs[:, 1]]
    return linprog(errors, gaps, limits, np.ones((1, len(errors))), [1]).fun


@pytest.mark.parametrize("name", CLASSES)
@given(seeds)
def test_it_reaches_the_optimum_of_the_full_programme(name, seed):
    hypotheses, votes = CLASSES[name]
    features, rng = hypotheses.encode(X), np.random.default_rng(seed)
    rows, labels = rng.integers(7, size=40), rng.integers(2, size=40).astype(float)
    pairs, limits = rng.integers(7, size=(12, 2)), rng.uniform(0, 0.6, 12)
    programme = Programme(hypotheses)
    for n in range(1, 5):  # examples and pairs arrive bit by bit, and the pool is thinned meanwhile
        programme.add_examples(features[rows[10 * n - 10 : 10 * n]], labels[10 * n - 10 : 10 * n])
        programme.add_pairs(features[pairs[3 * n - 3 : 3 * n].ravel()], limits[3 * n - 3 : 3 * n])
        chances = programme.solve(most_calls=200).on(features)
        best = least_error(votes, rows[: 10 * n], labels[: 10 * n], pairs[: 3 * n], limits[: 3 * n])
        assert np.abs(chances[rows] - labels)[: 10 * n].sum() == pytest.approx(best, abs=1e-6)
        assert (chances[pairs] @ [1, -1] <= limits + 1e-7)[: 3 * n].all()
        for _ in range(12):
            programme.solve(most_calls=0)


class Unlisted:
    """A listed class that shows nothing but its oracle."""

    def __init__(self, listed):
        self.encode, self.oracle = listed.encode, listed.oracle
        self.separator, self.log_size = listed.separator, listed.log_size


def test_the_best_fair_policy_through_an_exact_oracle_is_the_listed_one(X, y):
    listed, distance = fl.stumps(X), fl.RankDistance(X, ["age"], scale=0.4)
    games = [
        fl.Game(hypotheses, fl.learners.ContextFTPL, fl.IID(X, y), fl.Settings(n_rounds=30)).play(None)
        for hypotheses in (listed, Unlisted(listed))
    ]
    exact, sought = (fl.best_fair_policy(game, distance) for game in games)
    assert sought.regret == pytest.approx(exact.regret, abs=1e-4)
    assert sought.approximate and not exact.approximate
    assert exact.errors.sum() > fl.best_fair_policy(games[0], distance, alpha=1).errors.sum() + 1


def test_the_learner_passes_the_check():
    fl.check_learner(OracleRemembering)


def test_the_learner_keeps_every_complaint(X, y):
    distance = fl.RankDistance(X, ["age"], scale=0.4)
    game = fl.Game(fl.stumps(X), OracleRemembering, fl.IID(X, y), fl.Settings())
    chances = game.play(fl.SimulatedAuditor(distance)).policy.probabilities(X)
    complaints = game.history.dropna()
    assert len(complaints) > 5
    assert (chances[complaints.higher] - chances[complaints.lower] <= complaints.gap - 0.1 + 1e-6).all()
    assert measure_beta(chances, X, distance, 0.2).value < 0.002
    assert game.learner.oracle_calls <= 2 * (len(complaints) + 40)
