from functools import partial
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from instances import random_instance, seeds
from scipy.optimize import linprog

import fairlib as fl
from fairlib.evaluation import best_policy_within
from fairlib.learners import Hedge

pytestmark = pytest.mark.versions


@given(seeds, st.sampled_from([0, 0.1, 0.4]))
def test_generated_constraints_reach_the_full_programmes_optimum(seed, alpha):
    X, y, hypotheses, distance, _ = random_instance(seed, n=25)
    game = fl.Game(hypotheses, Hedge, fl.IID(X, y), fl.Settings(alpha, 0.1, 4, 25), seed).play(None)
    votes = hypotheses.predict(X)
    i, j = np.array([pair for rows in game.rows for pair in permutations(rows, 2)]).T
    losses = (votes[game.rows.ravel()] != y[game.rows.ravel(), None]).sum(axis=0)
    full = linprog(losses, votes[i] - votes[j], distance.matrix[i, j] + alpha, [np.ones(len(losses))], [1])

    best = fl.best_fair_policy(game, distance)
    p = best.policy.probabilities(X)
    assert best.errors.sum() == pytest.approx(full.fun)
    assert best.regret == pytest.approx(game.history.error.sum() - full.fun)
    assert (p[i] - p[j] <= distance.matrix[i, j] + alpha + 1e-6).all()


def small_game():
    X, y, hypotheses, distance, _ = random_instance(3, n=60)
    return fl.Game(hypotheses, Hedge, fl.IID(X, y), fl.Settings(n_rounds=40)).play(None), distance


def test_pairs_taken_a_few_at_a_time_give_the_same_optimum(monkeypatch):
    game, distance = small_game()
    at_once = fl.best_fair_policy(game, distance).regret
    monkeypatch.setattr("fairlib.evaluation.violations.PAIRS_AT_ONCE", 200)
    assert fl.best_fair_policy(game, distance).regret == pytest.approx(at_once)


@pytest.mark.parametrize("alpha", [np.nan, -0.1, "0.1"])
def test_a_bad_alpha_is_refused(alpha):
    with pytest.raises(ValueError, match="alpha must be"):
        fl.best_fair_policy(*small_game(), alpha=alpha)


def test_a_solvers_failure_is_not_blamed_on_the_limits(monkeypatch):
    game, _ = small_game()
    problem = (
        game.hypotheses,
        np.ones(len(game.hypotheses)),
        game.features,
        np.array([0, 1]),
        np.array([1, 0]),
    )
    with pytest.raises(ValueError, match="No policy meets"):
        best_policy_within(*problem, np.array([-0.5, -0.5]))
    monkeypatch.setattr(
        "fairlib._utils.solver.linprog", partial(linprog, options={"time_limit": 0.0, "presolve": False})
    )
    with pytest.raises(RuntimeError, match="Time limit"):
        best_policy_within(*problem, np.array([-0.5, -0.5]))
