import numpy as np
import pytest
from instances import random_instance, two_people

import fairlib as fl
from fairlib.learners import ContextFTPL, Hedge
from fairlib.protocol import Complaint
from fairlib.streams import Adversary, FixedSequence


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
    shown = game.show()
    with pytest.raises(ValueError, match=cause):
        game.step(verdict)
    assert game.round == 0 and game.show() is shown and game.history.empty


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
