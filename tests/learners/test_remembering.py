import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from instances import random_instance, seeds
from scipy.optimize import brentq

import fairlib as fl
from fairlib.hypotheses import softmax
from fairlib.learners import Remembering, project


@given(seeds, st.sampled_from([1, 30, 2000]), st.sampled_from([0, 0.1, 0.6]), st.booleans())
def test_projection_is_the_exponential_tilt_that_meets_the_limit(seed, spread, limit, one_sided):
    rng = np.random.default_rng(seed)
    direction = np.r_[0, 1, rng.integers(0 if one_sided else -1, 2, size=6)].astype(float)
    log_weights = spread * rng.normal(size=8)
    projected = project(log_weights, direction, limit)
    assert np.isfinite(projected).all()
    if softmax(log_weights) @ direction <= max(limit, 1e-12):
        assert (projected == log_weights).all()
    else:
        tilt = brentq(lambda t: softmax(log_weights - t * direction) @ direction - max(limit, 1e-12), 0, 1e5)
        np.testing.assert_allclose(softmax(projected), softmax(log_weights - tilt * direction), atol=1e-6)


@given(seeds, st.sampled_from([0, 0.1]), st.sampled_from([None, 500.0]))
def test_it_stays_finite_under_contradictory_complaints(seed, alpha, rate):
    X, y, hypotheses, _, rng = random_instance(seed)
    settings = fl.Settings(
        alpha, 0.5, 4, 60, learning_rate=rate, start=1000 * rng.normal(size=len(hypotheses))
    )
    game = fl.Game(hypotheses, Remembering, fl.IID(X, y), settings)
    game.play(lambda batch, p: rng.choice(4, 2, replace=False))
    assert np.isfinite(game.learner.log_weights).all()
    assert game.policy.weights.sum() == pytest.approx(1)
    assert len(np.unique(game.learner.directions, axis=0)) == len(game.learner.limits)


def test_every_complaint_stays_mended(X, y):
    auditor = fl.SimulatedAuditor(fl.RankDistance(X, ["income"]))
    game = fl.AuditedClassifier(auditor, n_rounds=500, start="accurate").fit(X, y).game_
    p, complaints = game.policy.probabilities(X), game.history.query("complaint")
    assert len(complaints) > 3
    assert (p[complaints.higher] - p[complaints.lower] <= complaints.gap - 0.1 + 0.01).all()


@pytest.mark.parametrize(("gap", "limit"), [(0.5, 0.2), (0.35, 0.1), (0.15, 0.1)])
def test_no_complaint_demands_a_gap_below_alpha(gap, limit):
    assert fl.learners.gap_limit(gap, fl.Settings(alpha=0.1, epsilon=0.3)) == pytest.approx(limit)
