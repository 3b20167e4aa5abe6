import gc
from types import FunctionType, SimpleNamespace

import numpy as np
import pytest
from instances import random_instance, two_people

import fairlib as fl
from fairlib.game import Adversary, Complaint, FixedSequence, Round
from fairlib.hypotheses import Labellings
from fairlib.hypotheses.oracle_only import CellPolicy
from fairlib.learners import ContextFTPL, FixedPlayer, Hedge


def pair_game(gap=0.5, **settings):
    X, hypotheses, _ = two_people()
    settings = fl.Settings(batch_size=2, start=np.log([1 - gap, gap]), **settings)
    return fl.Game(hypotheses, Hedge, FixedSequence(X, [1, 0], [[0, 1]]), settings)


@pytest.mark.parametrize(
    ("verdict", "cause"),
    [
        ((0, 2), "out of range"),
        ((-1, 0), "out of range"),
        ((1, 1), "one person twice"),
        ((0.0, 1), "whole"),
        (True, "two whole"),
        ((0, 1, 1), "two whole"),
    ],
)
def test_a_bad_verdict_does_not_consume_the_round(verdict, cause):
    game = pair_game()
    _, shown = game.show()
    with pytest.raises(ValueError, match=cause):
        game.step(verdict)
    assert game.round == 0 and game.show()[1] is shown and game.history.empty


def test_either_order_is_the_same_complaint():
    assert pair_game().step((0, 1)) == pair_game().step(np.array([1, 0])) == Complaint(0, 1, 0.5)


@pytest.mark.parametrize(("gap", "counted"), [(0.05, False), (0.1, False), (0.15, True)])
def test_a_gap_counts_only_above_alpha(gap, counted):
    game = pair_game(gap)
    game.step((0, 1))
    assert game.history.complaint.tolist() == [counted]


def test_history_and_average_policy_match_what_was_deployed():
    X, y, hypotheses, distance, _ = random_instance(1)
    game, auditor = (
        fl.Game(hypotheses, ContextFTPL, fl.IID(X, y), fl.Settings(n_rounds=30)),
        fl.SimulatedAuditor(distance),
    )
    deployed, errors = [], []
    for _ in range(30):
        batch, shown = game.show()
        deployed.append(game.policy.probabilities(X))
        np.testing.assert_allclose(shown, game.policy.probabilities(batch.people))
        errors.append(np.abs(shown - y[batch.rows]).sum())
        game.step(auditor(batch, shown))
    np.testing.assert_allclose(game.average_policy.probabilities(X), np.mean(deployed, axis=0))
    np.testing.assert_allclose(game.history.error, errors)
    for t, row in game.history.query("complaint").iterrows():
        assert deployed[t - 1][row.higher] - deployed[t - 1][row.lower] == pytest.approx(row.gap)
    with pytest.raises(ValueError, match="game is over"):
        game.step()


def test_arrivals_do_not_depend_on_learner_or_auditor():
    X, y, hypotheses, distance, _ = random_instance(2)
    settings = fl.Settings(n_rounds=40)
    quiet = fl.Game(hypotheses, Hedge, fl.IID(X, y), settings).play(None)
    noisy = fl.Game(hypotheses, ContextFTPL, fl.IID(X, y), settings).play(
        fl.SimulatedAuditor(distance, "random")
    )
    assert noisy.complaints and (quiet.rows == noisy.rows).all()


@pytest.mark.parametrize("sees_draws", [True, False])
def test_an_adversary_sees_the_deployed_policy_or_a_copy(sees_draws):
    X, hypotheses, _ = two_people()
    seen = []
    adversary = Adversary(X, lambda p: (seen.append(p) or [0, 1], [0, 0]), sees_draws)
    _, shown = fl.Game(hypotheses, ContextFTPL, adversary, fl.Settings(batch_size=2)).show()
    assert (seen[0] == shown).all() == sees_draws


@pytest.mark.parametrize(
    "bad",
    [
        {"batch_size": 1},
        {"epsilon": 0},
        {"alpha": -0.1},
        {"n_rounds": 0},
        {"alpha": np.nan},
        {"alpha": 0.95},
        {"penalty": -1},
        {"learning_rate": "fast"},
        {"learning_rate": 0},
        {"n_rounds": 2.5},
    ],
)
def test_a_bad_setting_is_named(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        fl.Settings(**bad)


class Stubborn:
    """Deploys whatever weights it is given."""

    def __init__(self, hypotheses, weights):
        self.policy = lambda: fl.Policy(hypotheses, np.array(weights))


@pytest.mark.parametrize("weights", [[np.nan, 1], [0.6, 0.6], [-0.2, 1.2], [-0.5, 0.5], [np.inf, 0]])
def test_weights_that_are_no_mixture_are_refused(weights):
    X, hypotheses, auditor = two_people()
    game = fl.Game(hypotheses, lambda *_: Stubborn(hypotheses, weights), fl.IID(X, [1, 0]), fl.Settings())
    with pytest.raises(ValueError, match="weights must be finite, not negative, and sum to 1"):
        game.play(auditor)
    assert not game.log


@pytest.mark.parametrize("weights", [[1.0], [[0.5], [0.5]]])
def test_weights_of_another_shape_are_refused(weights):
    X, hypotheses, _ = two_people()
    with pytest.raises(ValueError, match="one weight for each of the 2 hypotheses"):
        fl.Game(hypotheses, Stubborn(hypotheses, weights), fl.IID(X, [1, 0]), fl.Settings())


def test_a_policy_is_checked_in_every_round_and_may_have_a_list_of_weights():
    X, hypotheses, _ = two_people()
    policies = iter([fl.Policy(hypotheses, [0.5, 0.5]), fl.Policy(hypotheses, [1, 0]), np.ones(2)])
    learner = SimpleNamespace(policy=lambda: next(policies), update=lambda *_: None)
    game = fl.Game(hypotheses, learner, fl.IID(X, [1, 0]), fl.Settings())
    with pytest.raises(TypeError, match="must return a Policy"):
        game.play(None)
    assert game.average_policy.weights.tolist() == [0.75, 0.25]


@pytest.mark.parametrize("rate", [np.nan, 1.2])
def test_any_other_policy_must_give_probabilities(rate):
    X, cells = two_people()[0], Labellings(lambda X: X.person, 2)
    player = FixedPlayer(CellPolicy(cells, np.array([rate, rate])))
    with pytest.raises(ValueError, match="must be probabilities"):
        fl.Game(cells, player, fl.IID(X, [1, 0]), fl.Settings()).show()
    with pytest.raises(ValueError, match="must be probabilities"):
        pair_game().replay(Round([0, 1], [rate, 0], None, True, True, [1, 0]))


@pytest.mark.parametrize(
    ("rows", "labels", "cause"),
    [
        ([0, 1], [np.nan, 1], "label of 0 or 1"),
        ([0, -1], [0, 1], "row positions"),
        ([0], [1], "batch_size=2"),
    ],
)
def test_bad_arrivals_are_named(rows, labels, cause):
    X, hypotheses, _ = two_people()
    arrivals = SimpleNamespace(X=X, iid=False, draw=lambda *_: (rows, labels))
    with pytest.raises(ValueError, match=cause):
        fl.Game(hypotheses, Hedge, arrivals, fl.Settings(batch_size=2)).show()


def test_the_log_replays_on_its_own_rows():
    X, y, hypotheses, distance, _ = random_instance(1)
    game, twin = (fl.Game(hypotheses, Hedge, fl.IID(X, y), fl.Settings(n_rounds=20), seed) for seed in (0, 1))
    game.play(None, 5).play(fl.SimulatedAuditor(distance))
    for played in game.log:
        twin.replay(played)
    assert game.complaints and twin.history.equals(game.history)
    assert [played.audited for played in twin.log] == [False] * 5 + [True] * 15
    with pytest.raises(ValueError, match="read-only"):
        game.log[-1].rows[0] = 0


def test_a_learner_can_reach_nothing_of_the_auditors():
    X, y, hypotheses, distance, _ = random_instance(1)
    auditor, given = fl.SimulatedAuditor(distance, "random"), []

    class Spy(Hedge):
        def update(self, *arguments):
            given.append(arguments)

    game = fl.Game(hypotheses, Spy, fl.IID(X, y), fl.Settings()).play(auditor, 3)
    reached, frontier = set(), [given]
    while frontier:
        reached |= set(map(id, frontier))
        found = gc.get_referents(*frontier)
        frontier = [x for x in found if id(x) not in reached and not isinstance(x, type | FunctionType)]
    assert id(X) in reached
    assert not reached & set(map(id, [auditor, distance.matrix, game.show()[0].rng, game.arrivals, game]))
