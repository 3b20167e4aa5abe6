"""Rehearsal: its two theorems on seeded random games, and the learner in every place that takes one."""

import pickle
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from instances import admissions, by_age, hostile_run, look_alikes, picks, seeds, two_people
from sklearn.tree import DecisionTreeClassifier

import fairlib as fl
from fairlib.evaluation import bounds, measure_beta
from fairlib.game import FixedSequence
from fairlib.hypotheses import Labellings
from fairlib.learners import ContextFTPL, Hedge, Rehearsal, Rehearsing

reductions = st.sampled_from([Hedge, ContextFTPL])


class Bookkeeper:
    """An online learner's stand-in, which adds up its loss on the fake stream, and each hypothesis's."""

    def __init__(self, online, hypotheses):
        self.online, self.hypotheses = online, hypotheses
        self.own, self.losses = 0, 0

    def policy(self):
        self.played = self.online.policy()
        return self.played

    def learn(self, features, labels, weights):
        self.own += weights @ np.abs(self.played.on(features) - labels)
        self.losses += self.hypotheses.losses(features, labels, weights)
        self.online.learn(features, labels, weights)


def rehearsed(reduction, most=100_000):
    def learner(hypotheses, settings, rng):
        inner = reduction(hypotheses, settings, rng)
        inner.online = Bookkeeper(inner.online, hypotheses)
        return Rehearsal(inner, settings.alpha, settings.epsilon, most)

    return learner


@given(seeds, reductions, picks, st.sampled_from([1, 30]), st.sampled_from([1, 10]))
def test_each_rehearsal_is_paid_for_in_inequality_1(seed, reduction, pick, penalty, most):
    game, best = hostile_run(seed, rehearsed(reduction, most), pick, True, penalty=penalty, n_draws=20)
    learner, books = game.learner, game.learner.reduction.online
    paid = game.settings.epsilon * len(game.complaints) + learner.margin * learner.rehearsals
    assert best.regret + penalty * paid <= books.own - books.losses @ best.policy.weights + 1e-6


def sides(game, best):
    """The two sides of inequality (2) or (3) with rehearsals, and the price of one rehearsal."""
    settings, learner, hypotheses = game.settings, game.learner, game.hypotheses
    rate, C = learner.reduction.rate, learner.penalty
    if isinstance(learner.reduction, Hedge):
        price, budget, _ = bounds.hedge(settings, hypotheses.log_size, rate, C)
        rehearsal = C * (learner.margin - rate * C / 2)
    else:
        s = len(hypotheses.separator)
        price, budget, _ = bounds.ftpl(settings, s, rate, C)
        rehearsal = C * (learner.margin - 2 * rate * s * C)
    return best.regret + price * len(game.complaints) + rehearsal * learner.rehearsals, budget, rehearsal


@given(seeds, reductions, picks, st.sampled_from([0.02, 0.1]))
def test_inequalities_2_and_3_hold_with_rehearsals(seed, reduction, pick, rate):
    game, best = hostile_run(seed, rehearsed(reduction, 100), pick, True, learning_rate=rate, penalty=1)
    spent, budget, _ = sides(game, best)
    assert spent <= budget


@pytest.mark.parametrize(("reduction", "rate", "penalty"), [(Hedge, 0.02, 5), (ContextFTPL, 0.005, 5)])
@pytest.mark.parametrize("seed", range(2))
def test_those_inequalities_forbid_rehearsals_that_teach_nothing(reduction, rate, penalty, seed):
    X, y, hypotheses, distance, rng = look_alikes(seed, always=False)
    settings = fl.Settings(0.05, 0.4, 2, 500, penalty, rate)

    class Idle(Rehearsal):
        def _file_again(self, complaint):
            self.filings[complaint] += 1

    def holds(wrapper):
        learner = wrapper(reduction(hypotheses, settings, rng), 0.05, 0.4, most=10)
        game = fl.Game(hypotheses, learner, fl.IID(X, y), settings, seed).play(fl.SimulatedAuditor(distance))
        spent, budget, price = sides(game, fl.best_fair_policy(game, distance))
        assert price > 0 and learner.rehearsals > 10
        return spent <= budget

    assert holds(Rehearsal) and not holds(Idle)


@given(seeds, reductions, picks, st.sampled_from([20, 400]))
def test_each_complaint_about_a_pair_is_milder_than_the_last(seed, reduction, pick, M):
    game, _ = hostile_run(seed, rehearsed(reduction), pick, True, penalty=2, n_draws=M)
    complaints = game.history.query("complaint").groupby(["higher", "lower"]).gap
    assert not (complaints.diff() > -0.75 * game.settings.epsilon + 1e-9).any()
    assert (complaints.size() <= bounds.rehearsed_complaints(game.settings, 2).value / 2).all()


def test_the_count_is_tight_for_a_learner_that_gives_way_as_little_as_it_may():
    X, hypotheses, auditor = two_people()
    settings = fl.Settings(batch_size=2, n_rounds=50, penalty=0.01, learning_rate=0.1, start=[0, 8])
    arrivals = FixedSequence(X, [1, 0], [[0, 1]])
    game = fl.Game(hypotheses, rehearsed(Hedge), arrivals, settings).play(auditor)
    assert len(game.complaints) == 11 == bounds.rehearsed_complaints(settings, 2).value / 2


@pytest.mark.parametrize("T", [300, 3000])
def test_with_the_theorems_constants_no_pair_passes_its_limit_and_the_regret_is_bounded(T):
    X, hypotheses, auditor = two_people()
    settings = fl.Settings(epsilon=0.4, batch_size=2, n_rounds=T, learning_rate="theory")
    game = fl.Game(hypotheses, Rehearsing, FixedSequence(X, [1, 0], [[0, 1]]), settings).play(auditor)
    spent, budget, price = sides(game, fl.best_fair_policy(game, auditor.distance))
    assert price == pytest.approx(game.learner.penalty * 0.1 / 2) and spent <= budget
    assert len(game.complaints) == 1 and game.learner.rehearsals > T / game.learner.penalty / 2


def test_without_reminders_it_is_the_reduction_that_it_wraps(X, y):
    settings = fl.Settings(n_rounds=100, penalty=5)
    plain, wrapped = (
        fl.Game(fl.stumps(X), each, fl.IID(X, y), settings) for each in (ContextFTPL, Rehearsing)
    )
    wrapped.learner.reminding = False
    assert wrapped.play(by_age(X)).history.equals(plain.play(by_age(X)).history) and plain.complaints


def test_rehearsals_stop_after_a_hundred_and_count_as_oracle_calls():
    X, hypotheses, auditor = two_people()
    settings = fl.Settings(batch_size=2, penalty=0, n_draws=1000)
    game = fl.Game(hypotheses, Rehearsing, FixedSequence(X, [1, 0], [[0, 1]]), settings).play(auditor, 1)
    assert game.learner.filings == [101] and game.learner.oracle_calls == 102 * 1000


@pytest.mark.parametrize("feedback", ["full", "one-sided"])
@pytest.mark.parametrize("only_an_oracle", [False, True])
def test_it_draws_far_fewer_complaints_than_the_learner_that_it_wraps(X, y, only_an_oracle, feedback):
    hypotheses = Labellings(lambda X: X.income.clip(0, 4999) // 1000, 5) if only_an_oracle else fl.stumps(X)
    settings = fl.Settings(n_rounds=500, feedback=feedback)
    forgetting, rehearsing = (
        fl.Game(hypotheses, learner, fl.IID(X, y), settings).play(by_age(X))
        for learner in (ContextFTPL, Rehearsing)
    )
    assert 0 < len(rehearsing.complaints) < len(forgetting.complaints) / 5
    assert measure_beta(rehearsing.average_policy, X, by_age(X).distance, 0.2).value < 0.005


@pytest.mark.filterwarnings("ignore:.*gives the label away")
def test_the_default_penalty_outweighs_large_batches_at_a_small_slack():
    X, _, distance = admissions()
    options = {"epsilon": 0.01, "batch_size": 100, "n_rounds": 200}
    model = fl.AuditedClassifier(fl.SimulatedAuditor(distance), "rehearsing", "stumps", **options)
    model.fit(X, X.essay > 0.5)
    assert measure_beta(model, X, distance, 0.11).value < 0.01
    assert model.game_.learner.rehearsals < 1000


def test_on_easy_labels_a_sitting_ends_about_as_fair_as_with_a_projection():
    X, y, distance = admissions()
    betas = {"rehearsing": 0, "remembering": 0}
    for seed in range(3):
        sitting = fl.Sitting.teach(X, y, folder=None, seed=seed)
        for learner in betas:
            sitting.start_again(learner)
            sitting.simulate(fl.SimulatedAuditor(distance))
            betas[learner] += measure_beta(sitting.policy, X.iloc[sitting.held_out], distance, 0.2).value
    assert betas["rehearsing"] < 1.3 * betas["remembering"]


@pytest.mark.parametrize("estimator", [fl.AuditedClassifier, fl.OnlineClassifier])
def test_a_classifier_is_refused_and_the_learner_that_serves_is_named(X, y, estimator):
    with pytest.raises(ValueError, match=r'exact oracle.*learner="remembering"'):
        estimator(learner="rehearsing", hypotheses=DecisionTreeClassifier()).fit(X, y)


def test_a_stream_keeps_its_complaints_through_late_labels_and_a_pickle(X, y):
    online = fl.OnlineClassifier(learner="rehearsing").fit(X, y)
    shown = online.predict_proba(X[:10])[:, 1]
    pair = [shown.argmax(), shown.argmin()]
    online = pickle.loads(pickle.dumps(online.partial_fit(X[:10], verdict=pair, shown=shown)))
    for _ in range(3):
        chances = online.partial_fit(X, y).predict_proba(X[:10])[:, 1]
        assert np.subtract(*chances[pair]) <= np.subtract(*shown[pair]) - 0.075 + 1e-9


@pytest.mark.parametrize(("penalty", "batch_size", "expected"), [(None, 10, 4), (None, 100, 20), (3, 100, 3)])
def test_in_a_stream_only_the_default_penalty_follows_the_rate(X, penalty, batch_size, expected):
    settings = fl.Settings(learning_rate=0.1, penalty=penalty)
    learner = Rehearsing(fl.stumps(X), settings, np.random.default_rng(0))
    learner.retune(0.5, batch_size)
    assert (learner.rate, learner.penalty) == pytest.approx((0.05, expected))


def test_a_flood_of_late_labels_does_not_make_a_rehearsal_overshoot(X, y):
    online = fl.OnlineClassifier(learner="rehearsing").fit(X, y)
    shown = online.predict_proba(X[:10])[:, 1]
    pair = [shown.argmax(), shown.argmin()]
    online.partial_fit(X[:10], verdict=pair, shown=shown)
    rows = np.tile(np.arange(len(X)), 10)
    chances = online.partial_fit(X.iloc[rows], y.iloc[rows]).predict_proba(X[:10])[:, 1]
    assert 0 < np.subtract(*chances[pair]) < np.subtract(*shown[pair])


def test_a_sweep_takes_it_by_name(X, y):
    model = fl.AuditedClassifier(by_age(X), hypotheses="stumps", n_rounds=100)
    runs = fl.run_sweep(model, X, y, {"learner": ["ftpl", "rehearsing"]}, seeds=1).set_index("learner")
    assert runs.complaints["rehearsing"] < runs.complaints["ftpl"] / 2


def test_the_wrapper_needs_only_numpy():
    script = """
import sys, numpy.random, numpy.typing
before = set(sys.modules)
import fairlib.rehearsal
print(*{name.split(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)
"""
    assert set(subprocess.check_output([sys.executable, "-c", script], text=True).split()) <= {
        "fairlib",
        "numpy",
    }


@pytest.mark.parametrize("rounding", [-3e-16, 0, 3e-16])
@pytest.mark.parametrize(("gap", "filings"), [(0.525, [1, 1]), (0.55, [2, 1])])
def test_a_machines_rounding_decides_neither_whether_to_rehearse_nor_which_pair(gap, filings, rounding):
    hypotheses = fl.paper.FiniteClass(np.asarray, 2)
    online = SimpleNamespace(
        policy=lambda: hypotheses.mix(np.array([gap, 1 - gap])), learn=lambda *examples: None
    )
    learner = Rehearsal(fl.paper.Reduction(online, penalty=1), alpha=0.1, epsilon=0.1, most=1)
    batch = fl.paper.FairBatch(learner).show(np.array([[1, 0], [0, 0]]))
    for complained_at in (0.6, 0.6 + rounding):
        learner.update(batch, np.ones(2), fl.paper.Complaint(0, 1, complained_at))
    learner.policy()
    assert learner.filings == filings
