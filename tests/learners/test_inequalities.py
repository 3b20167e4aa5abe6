"""Inequalities (1) to (4), on random non-metric instances with adversarial labels."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from instances import deaf, listed, random_instance, seeds, two_people

import fairlib as fl
from fairlib.auditors import MatrixDistance
from fairlib.evaluation import bounds
from fairlib.game import Adversary, FixedSequence
from fairlib.learners import LEARNERS, ContextFTPL, Hedge, Remembering, fake_examples

picks = st.sampled_from(["largest", "mildest", "random"])


def hostile_run(seed, learner, pick, **options):
    X, y, hypotheses, distance, rng = random_instance(seed)
    spite = rng.choice([0, 0.3, 1])

    def choose(probabilities):
        rows = rng.integers(len(X), size=3)
        return rows, np.where(rng.random(3) < spite, probabilities[rows] < 0.5, y[rows])

    settings = fl.Settings(alpha=rng.choice([0, 0.1]), epsilon=0.15, batch_size=3, n_rounds=200, **options)
    game = fl.Game(hypotheses, learner, Adversary(X, choose, sees_draws=False), settings, seed)
    game.play(fl.SimulatedAuditor(distance, pick))
    return game, fl.best_fair_policy(game, distance)


def assert_holds(guarantee, game, best):
    assert best.regret + guarantee.price * len(game.complaints) <= guarantee.budget + 1e-6
    assert best.regret <= guarantee.regret.value + 1e-6
    assert len(game.complaints) <= guarantee.complaints.value


def realised_reduction(game, best):
    """(1) with the regret against the fair policy itself, the least R for which it holds."""
    penalty = game.learner.penalty
    fake_losses = sum(
        game.hypotheses.losses(*fake_examples(game.features[rows], labels, game.complaints.get(t), penalty))
        for t, (rows, labels) in enumerate(zip(game.rows, game.labels, strict=True))
    )
    own = game.history.error.sum() + penalty * (1 + game.history.gap).sum()
    return bounds.reduction(game.settings, penalty, own - fake_losses @ best.policy.weights)


@given(seeds, st.sampled_from([Hedge, ContextFTPL]), picks, st.sampled_from([0, 1, 30]))
def test_inequality_1(seed, learner, pick, penalty):
    game, best = hostile_run(seed, learner, pick, penalty=penalty, n_draws=20)
    assert_holds(realised_reduction(game, best), game, best)


def test_inequality_1_is_nearly_an_equality_when_complaints_are_mild():
    X, hypotheses, auditor = two_people()
    settings = fl.Settings(batch_size=2, penalty=5, learning_rate=0.01, start=np.log([0.8, 0.2]))
    game = fl.Game(hypotheses, Hedge, FixedSequence(X, [1, 0], [[0, 1]]), settings).play(auditor)
    best = fl.best_fair_policy(game, auditor.distance)
    price, budget, _ = realised_reduction(game, best)
    assert 1 <= (budget - best.regret) / (price * len(game.complaints)) < 1.05


def guarantee_of(game):
    learner, settings, hypotheses = game.learner, game.settings, game.hypotheses
    if isinstance(learner, Hedge):
        return bounds.hedge(settings, hypotheses.log_size, learner.rate, learner.penalty)
    if isinstance(learner, ContextFTPL):
        return bounds.ftpl(settings, len(hypotheses.separator), learner.rate, learner.penalty)
    return bounds.remembering(settings, hypotheses.log_size, learner.rate)


@given(
    seeds, st.sampled_from([Hedge, ContextFTPL, Remembering]), picks, st.sampled_from([None, "theory", 0.005])
)
def test_the_guarantees_hold_against_hostile_labels(seed, learner, pick, rate):
    game, best = hostile_run(seed, learner, pick, learning_rate=rate)
    assert_holds(guarantee_of(game), game, best)


def assert_binds(learner, seed, **constants):
    """A perfect rule tells apart people who are alike, and a complaint costs more than that rule can gain."""
    rng = np.random.default_rng(seed)
    y = rng.permutation(6) % 2
    X, hypotheses = listed(y[:, None])
    upper = np.triu(rng.random((6, 6)), 1) / 10
    auditor = fl.SimulatedAuditor(MatrixDistance(upper + upper.T), "random")
    settings = fl.Settings(0.05, 0.4, batch_size=2, n_rounds=3000, **constants)

    def check(player):
        game = fl.Game(hypotheses, player, fl.IID(X, y), settings, seed).play(auditor)
        guarantee, best = guarantee_of(game), fl.best_fair_policy(game, auditor.distance)
        assert game.complaints and guarantee.price > settings.batch_size
        return best.regret + guarantee.price * len(game.complaints) <= guarantee.budget

    assert check(learner) and not check(deaf(learner))


@pytest.mark.parametrize("seed", range(3))
def test_inequality_2(seed):
    assert_binds(Hedge, seed, learning_rate=0.02, penalty=19)


@pytest.mark.parametrize("seed", range(3))
def test_inequality_3_with_many_draws(seed):
    assert_binds(ContextFTPL, seed, learning_rate=0.002, penalty=24)


@pytest.mark.parametrize("seed", range(3))
def test_inequality_4(seed):
    assert_binds(Remembering, seed, learning_rate=0.02)


@given(seeds, st.sampled_from(list(LEARNERS.values())))
def test_a_run_depends_on_the_distance_only_through_the_complaints(seed, learner):
    X, y, hypotheses, distance, _ = random_instance(seed)
    audited, replayed = (
        fl.Game(hypotheses, learner, fl.IID(X, y), fl.Settings(n_rounds=60), seed) for _ in "ab"
    )
    audited.play(fl.SimulatedAuditor(distance, "random"))
    for t in range(60):
        replayed.step(audited.complaints[t][:2] if t in audited.complaints else None)
    assert replayed.history.equals(audited.history)
    assert (replayed.policy.weights == audited.policy.weights).all()


def complaints_of_two_people(learner, T, **options):
    X, hypotheses, auditor = two_people()
    settings = fl.Settings(batch_size=2, n_rounds=T, **options)
    return len(
        fl.Game(hypotheses, learner, FixedSequence(X, [1, 0], [[0, 1]]), settings).play(auditor).complaints
    )


@pytest.mark.parametrize(("T", "expected"), [(1000, 72), (10_000, 455), (100_000, 3719)])
@pytest.mark.slow
def test_a_constant_penalty_draws_linearly_many_complaints(T, expected):
    rate = np.sqrt(8 * np.log(2) / T) / (2 + 2 * 30)
    assert complaints_of_two_people(Hedge, T, penalty=30, learning_rate=rate) == expected


@pytest.mark.parametrize("learner", [Hedge, ContextFTPL])
@pytest.mark.slow
def test_a_growing_penalty_restores_the_square_root(learner):
    horizons = [300, 3000, 30_000]
    counts = [complaints_of_two_people(learner, T, epsilon=0.4, learning_rate="theory") for T in horizons]
    assert np.polyfit(np.log(horizons), np.log(counts), 1)[0] == pytest.approx(0.5, abs=0.06)


@pytest.mark.parametrize("T", [1000, 10_000])
def test_the_remembering_learner_needs_four(T):
    assert complaints_of_two_people(Remembering, T, learning_rate="theory") == 4
