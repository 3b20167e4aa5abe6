import math
from functools import cache
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from instances import listed, random_instance, seeds
from scipy.stats import binom

import fairlib as fl
from fairlib.auditors import MatrixDistance
from fairlib.evaluation import bounds, measure_beta
from fairlib.learners import ContextFTPL, FixedPlayer, Hedge

TOLERANCE, DELTA, RUNS = 0.25, 0.2, 300


def beta(probabilities, distances, alpha):
    return (np.abs(probabilities[:, None] - probabilities) > distances + alpha + 1e-12).mean()


def couples(n, m):
    """Each couple is wronged as far as possible in m rounds, and just not wronged in the others."""
    policies = np.zeros((n * m, 2 * n))
    policies[:, ::2] = np.where(np.repeat(np.eye(n), m, axis=0), 1, TOLERANCE)
    return policies, 1 - np.kron(np.eye(n), np.ones((2, 2)))


@given(seeds, st.integers(0, 6))
def test_observation_and_interpolation_on_random_policies(seed, q):
    *_, distance, rng = random_instance(seed)
    policies = np.clip(rng.random(7) + rng.random() * rng.normal(size=(8, 7)), 0, 1)
    total = sum(beta(policy, distance.matrix, TOLERANCE) for policy in policies)
    average = beta(policies.mean(axis=0), distance.matrix, TOLERANCE + q / 8)
    assert average <= bounds.interpolation(total, q, TOLERANCE).value + 1e-12


@given(st.integers(2, 6), st.integers(0, 12))
def test_observation_and_interpolation_are_tight(n, q):
    policies, distances = couples(n, m=4 * q // 3 + 1)
    total = sum(beta(policy, distances, TOLERANCE) for policy in policies)
    average = beta(policies.mean(axis=0), distances, TOLERANCE + q / len(policies))
    assert average == pytest.approx(bounds.interpolation(total, q, TOLERANCE).value) == 1 / (2 * n)


def assert_covers(failures):
    assert sum(failures) <= binom.ppf(0.999, len(failures), DELTA)


@cache
def small_runs():
    """Batches of two, where a round's chance of a complaint is exactly its β. The penalty is too weak to
    stop the complaints, so the bounds have something to bound."""
    X, hypotheses = listed([[1], [0], [1], [0]])
    y, distances = np.array([1, 0, 1, 1]), np.zeros((4, 4))
    auditor, runs = fl.SimulatedAuditor(MatrixDistance(distances)), []
    settings = fl.Settings(0.1, 0.15, 2, 60, penalty=0.2, start=np.array([-2.0, -2, 2]))
    for seed in range(RUNS):
        game, total = fl.Game(hypotheses, Hedge, fl.IID(X, y), settings, seed), 0
        for _ in range(settings.n_rounds):
            total += beta(game.policy.on(game.features), distances, TOLERANCE)
            game.play(auditor, 1)
        runs.append((game, total))
    return runs, y, distances


@pytest.mark.parametrize("bound", [bounds.beta_sum, bounds.beta_sum_additive])
@pytest.mark.slow
def test_coverage_of_the_sum_of_betas(bound):
    assert_covers([total > bound(len(game.complaints), 60, DELTA).value for game, total in small_runs()[0]])


def test_coverage_of_the_certificate():
    runs, _, distances = small_runs()
    failures = []
    for game, _ in runs:
        average, curve = game.average_policy.on(game.features), fl.certify(game, DELTA).curve(16)
        failures.append(any(beta(average, distances, alpha) > limit for alpha, limit in curve.to_numpy()))
    assert_covers(failures)


def test_coverage_of_the_excess_risk():
    """On coin-flip labels "always" and "never" have one risk, and their errors differ as much as any can."""
    X, hypotheses = listed([[1], [0]])
    always, settings = (
        FixedPlayer(fl.Policy(hypotheses, np.eye(3)[1])),
        fl.Settings(batch_size=50, n_rounds=4),
    )
    games = [
        fl.Game(hypotheses, always, fl.IID(X, [0, 1]), settings, seed).play(None) for seed in range(1000)
    ]
    luck = np.array([(2 * game.labels - 1).sum() for game in games])  # minus the regret against "never"
    limits = np.array([bounds.excess_risk(settings, -lucky, 0.05).value for lucky in luck])
    halved = (limits - luck / 200) / 2
    assert (limits < 0).sum() <= binom.ppf(0.999, 1000, 0.05) < (halved < 0).sum()


def test_coverage_of_the_acceptance_audit():
    X, _ = listed(np.eye(10))
    scores, distance = np.arange(10) < 1, MatrixDistance(np.zeros((10, 10)))
    truth, auditor = measure_beta(scores, X, distance, 0.2).value, fl.SimulatedAuditor(distance)
    audits = [
        fl.acceptance_audit(scores, X, auditor, n_batches=50, batch_size=2, delta=DELTA, seed=s)
        for s in range(RUNS)
    ]
    assert truth == 0.18
    assert_covers([audit.beta() < truth for audit in audits])


def test_coverage_of_the_mixtures_deviation():
    X, hypotheses = listed([[1], [0]], always=False)
    settings = fl.Settings(batch_size=2, n_rounds=1, n_draws=50)
    games = [fl.Game(hypotheses, ContextFTPL, fl.IID(X, [0, 1]), settings, seed) for seed in range(RUNS)]
    limit = bounds.mixture_deviation(settings, DELTA).value
    assert_covers([abs(game.policy.weights[1] - 0.5) > limit for game in games])  # symmetric noise


def test_advance_bounds_on_complaints_are_vacuous_at_the_defaults_but_not_for_ever():
    def vacuous(T):
        settings = fl.Settings(n_rounds=T)
        rate = np.sqrt(8 * np.log(48) / T) / 10
        return bounds.hedge(settings, np.log(48), rate, 0.1 / rate).complaints.vacuous

    assert vacuous(2000) and not vacuous(5_000_000)


@pytest.mark.parametrize(("s", "k", "epsilon"), [(1, 2, 0.4), (12, 10, 0.1), (3, 5, 0.8)])
@pytest.mark.parametrize("times", [1, 30, 10_000])
def test_the_end_to_end_theorem_follows_from_its_pieces(s, k, epsilon, times):
    T = math.ceil(128 * (s / epsilon) ** 2) * times
    settings = fl.Settings(0.1, epsilon, k, T, learning_rate="theory")
    hypotheses = SimpleNamespace(separator=range(s), log_size=2.0)
    pieces = bounds.ftpl(settings, s, *settings.constants(hypotheses, perturbed=True))
    whole = {name: bound.value for name, bound in bounds.end_to_end(settings, s, 2.0, 0.05).items()}
    assert whole["regret"] == pytest.approx(pieces.regret.value)
    assert pieces.complaints.value <= whole["complaints"] <= 2.25 * pieces.complaints.value
    sampling = math.sqrt(2 * (2.0 + math.log(2 / 0.05)) / (k * T))
    assert whole["excess risk"] == pytest.approx(s * math.sqrt(2 / T) + sampling)
    total = (whole["complaints"] + math.log(2 / 0.05)) / (1 - 1 / math.e)
    assert whole["λ"] == pytest.approx(math.sqrt(total / T) + 1 / T, rel=1e-3)


def test_the_end_to_end_theorem_refuses_too_short_a_game():
    with pytest.raises(ValueError, match="12,800 rounds"):
        bounds.end_to_end(fl.Settings(), 1, 1.0, 0.05)


def test_impossible_arguments_are_named():
    for call, cause in [
        (lambda: bounds.interpolation(5, 1, 1.2), "tolerance"),
        (lambda: bounds.flag_chance(5, 3, 0.05), "audited"),
        (lambda: bounds.beta_from_batches(0.1, 1), "batch_size"),
    ]:
        with pytest.raises(ValueError, match=cause):
            call()
