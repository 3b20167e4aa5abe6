from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from instances import random_instance, seeds
from scipy.optimize import linprog

import fairlib as fl
from fairlib.learners import Hedge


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
