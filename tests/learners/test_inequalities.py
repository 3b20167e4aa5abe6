"""Inequalities (1) to (4), on random non-metric instances with adversarial labels."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from instances import deaf, hostile_run, listed, look_alikes, picks, random_instance, seeds, two_people
from scipy.stats import laplace

import fairlib as fl
from fairlib.auditors import MatrixDistance
from fairlib.evaluation import bounds
from fairlib.game import Adversary, FixedSequence
from fairlib.hypotheses import Labellings
from fairlib.learners import LEARNERS, ContextFTPL, Hedge, Remembering, fake_examples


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
    X, y, hypotheses, distance, _ = look_alikes(seed)
    auditor = fl.SimulatedAuditor(distance, "random")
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


def with_seen_draws(game, n_people):
    """Inequality (3) for a mixture that the adversary has seen."""
    settings, learner = game.settings, game.learner
    xi = bounds.mixture_deviation(settings, 0.05, n_people).value
    price, budget, _ = guarantee_of(game)
    more = settings.batch_size * settings.n_rounds * xi
    return bounds.Guarantee(price - 2 * xi * learner.penalty, budget + more, settings)


@pytest.mark.parametrize("seed", range(3))
def test_every_mixture_is_near_its_expected_policy_on_the_whole_population(seed):
    """On labellings the expected policy is known: it is the Laplace distribution function of each cost."""
    X = pd.DataFrame({"cell": range(40)})
    settings = fl.Settings(batch_size=2, n_rounds=300, n_draws=100)
    deviations = []

    def most_misjudged(probabilities):
        expected = laplace.cdf(-game.learner.online.oracle.cost_of_one * game.learner.rate)
        deviations.append(np.abs(probabilities - expected))
        rows = deviations[-1].argsort()[-2:]
        return rows, probabilities[rows] < expected[rows]

    game = fl.Game(
        Labellings(lambda X: X.cell, 40), ContextFTPL, Adversary(X, most_misjudged), settings, seed
    )
    game.play(None)
    xi = bounds.mixture_deviation(settings, 0.05, n_people=40).value
    assert xi / 2 < np.max(deviations) <= xi
    assert xi == pytest.approx(np.sqrt(np.log(2 * 40 * 300 / 0.05) / 200))


@pytest.mark.parametrize("seed", range(3))
def test_as_many_draws_as_rounds_defeat_an_adversary_who_sees_them(seed):
    X, hypotheses = listed([[1, 0], [0, 1]])
    contrary = Adversary(X, lambda probabilities: ([0, 1], probabilities < 0.5))

    def duel(n_draws):
        settings = fl.Settings(batch_size=2, n_rounds=1000, n_draws=n_draws, learning_rate="theory")
        return fl.Game(hypotheses, ContextFTPL, contrary, settings, seed).play(None)

    many, few = duel(1000), duel(2)
    regrets = [fl.best_fair_policy(game, MatrixDistance(1 - np.eye(2))).regret for game in (many, few)]
    assert regrets[0] <= with_seen_draws(many, n_people=2).budget < regrets[1]


@pytest.mark.parametrize("seed", range(3))
def test_inequality_3_with_draws_that_the_adversary_sees(seed):
    X, y, hypotheses, distance, _ = look_alikes(seed, always=False)
    settings = fl.Settings(0.05, 0.4, 2, 1500, penalty=24, learning_rate=0.002, n_draws=1500)

    def widest_pair(probabilities):
        rows = probabilities.argsort()[[0, -1]]
        return rows, y[rows]

    def holds(learner):
        game = fl.Game(hypotheses, learner, Adversary(X, widest_pair), settings, seed)
        game.play(fl.SimulatedAuditor(distance))
        price, budget, _ = with_seen_draws(game, n_people=6)
        assert game.complaints and price > settings.batch_size
        return fl.best_fair_policy(game, distance).regret + price * len(game.complaints) <= budget

    assert holds(ContextFTPL) and not holds(deaf(ContextFTPL))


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
