from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from instances import seeds
from scipy.spatial.distance import cdist

from fairlib.baselines.dwork import lipschitz_programme
from fairlib.baselines.gillen import FairBandit
from fairlib.baselines.ilvento import SimulatedArbiter, learn_submetric
from fairlib.baselines.rothblum_yona import fit_with_hinge


@given(seeds)
def test_dworks_programme_is_lipschitz_and_optimal(seed):
    rng = np.random.default_rng(seed)
    # With distances in quarters, the programme's vertices are in quarters too.
    upper, labels = np.triu(rng.integers(5, size=(5, 5)), 1) / 4, rng.integers(2, size=5)
    distances, grid = upper + upper.T, np.array(list(product(np.arange(5) / 4, repeat=5)))
    feasible = grid[(grid[:, :, None] - grid[:, None] <= distances).all(axis=(1, 2))]
    p = lipschitz_programme(distances, labels)
    assert (p[:, None] - p <= distances + 1e-7).all()
    assert np.abs(p - labels).sum() == pytest.approx(np.abs(feasible - labels).sum(axis=1).min())


@given(seeds)
def test_the_hinge_constraint_holds_and_binds(seed):
    rng = np.random.default_rng(seed)
    features, pairs, distances = rng.uniform(-1, 1, (80, 3)), np.arange(80).reshape(40, 2), rng.random(40) / 5
    labels = 1.0 * (features[:, 0] > 0)
    p = fit_with_hinge(features, labels, pairs, distances, budget=0.02)(features)
    excess = np.abs(p[::2] - p[1::2]) - distances
    assert excess.clip(0).mean() == pytest.approx(0.02, abs=1e-6)
    assert (excess > 0.1).mean() <= 0.02 / 0.1 and np.abs(p - labels).mean() < 0.5


@given(seeds)
def test_the_submetric_never_overestimates_a_metric(seed):
    points = np.random.default_rng(seed).random((60, 2))
    arbiter = SimulatedArbiter(cdist(points, points))
    submetric = learn_submetric(arbiter, [0, 1, 2], precision=0.15)
    assert (submetric <= arbiter.distances + 1e-12).all()
    assert (submetric[:3] >= arbiter.distances[:3] - 0.15).all()
    assert arbiter.numbers < 3 * 30 < arbiter.comparisons


def test_without_the_triangle_inequality_it_overestimates():
    distances = np.array([[0, 0.1, 1], [0.1, 0, 0.1], [1, 0.1, 0]])
    assert learn_submetric(SimulatedArbiter(distances), [0], 0.01)[1, 2] == pytest.approx(0.9)


@settings(max_examples=6)
@given(seeds)
def test_the_true_matrix_stays_inside_the_cuts(seed):
    rng = np.random.default_rng(seed)
    truth, bandit = rng.random(2) / 5, FairBandit(2, largest=1, tolerance=0.02)
    for _ in range(25):
        people = rng.random((3, 2))
        shares, distances = bandit.allocate(people), cdist(people * truth**0.5, people * truth**0.5)
        assert shares.sum() <= 1 + 1e-9
        wronged = [
            (i, j)
            for i, j in combinations(range(3), 2)
            if abs(shares[i] - shares[j]) > distances[i, j] + 0.02
        ]
        bandit.hear(people, shares, wronged)
        bandit.reward(people[shares.argmax()], people[shares.argmax(), 0])
    assert bandit.cuts.admits(truth)
    assert not bandit.cuts.admits(np.zeros(2)) and not bandit.cuts.admits(np.ones(2))
