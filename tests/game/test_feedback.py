import numpy as np
import pytest
from instances import deaf, listed, random_instance

import fairlib as fl
from fairlib.auditors import MatrixDistance
from fairlib.game import Batch, FixedSequence
from fairlib.hypotheses import Labellings
from fairlib.learners import LEARNERS, ContextFTPL, Explorer, Exploring, Hedge, Reduction

each_learner = pytest.mark.parametrize("learner", LEARNERS.values())


@each_learner
def test_a_refused_persons_label_changes_nothing(X, y, learner):
    def play(labels):
        arrivals = FixedSequence(X, labels, np.arange(300).reshape(30, 10))
        game = fl.Game(fl.stumps(X), learner, arrivals, fl.Settings(n_rounds=30), feedback="one-sided")
        return game.play(fl.SimulatedAuditor(fl.RankDistance(X, ["age"])))

    game = play(y)
    accepted = np.concatenate([played.accepted for played in game.log])
    assert (np.isnan(np.concatenate([played.revealed for played in game.log])) == ~accepted).all()
    unseen, seen = play(y.where(accepted, 1 - y)), play(y.where(~accepted, 1 - y))
    assert (unseen.average_policy.weights == game.average_policy.weights).all()
    assert unseen.complaints == game.complaints and (seen.policy.weights != game.policy.weights).any()
    assert (game.labels.ravel() == y).all() and not unseen.history.error.equals(game.history.error)


@each_learner
def test_it_learns_and_heeds_complaints(learner):
    fl.check_learner(learner, feedback="one-sided")


def test_the_estimate_is_unbiased():
    explorer, chances = (
        Explorer(random_instance(0).hypotheses, fl.Settings(feedback="one-sided")),
        np.array([0.03, 0.4, 1]),
    )
    batch, labels = Batch(None, None, None, 0.2, None, chances), np.array([1.0, 0, 1])
    accepted, refused = explorer.estimated(batch, labels), explorer.estimated(batch, labels * np.nan)
    np.testing.assert_allclose(chances * accepted + (1 - chances) * refused, labels, atol=1e-12)


def test_inequality_5_holds_on_average_and_binds():
    (X, hypotheses), auditor = listed([[1], [0]]), fl.SimulatedAuditor(MatrixDistance(np.zeros((2, 2))))
    k, T, rate, epsilon = 2, 2000, 0.01, 0.7
    penalty, share = epsilon / (4 * rate), 2 * rate * k
    settings = fl.Settings(0, epsilon, k, T, penalty, rate, feedback="one-sided", exploration=share)

    def left_side(learner, seed):  # the comparator is "never"
        game = fl.Game(hypotheses, learner, FixedSequence(X, [1, 0], [[0, 1]]), settings, seed).play(auditor)
        return game.history.error.sum() - T + penalty * (epsilon - 2 * rate * penalty) * len(game.complaints)

    budget = hypotheses.log_size / rate + 2 * rate * k**2 * T / (1 - share) + share * k * T
    assert np.mean([left_side(Hedge, seed) for seed in range(3)]) <= budget < left_side(deaf(Hedge), 0)


def test_a_person_is_accepted_with_the_chance_that_was_shown(X, y):
    shown = np.where(X.age > 40, 0.8, 0.1)
    game = fl.learners.fixed_game(shown, fl.IID(X, y), fl.Settings(n_rounds=400, feedback="one-sided"), 0)
    accepted = np.array([played.accepted for played in game.play(None).log])
    for chance in (0.1, 0.8):
        assert accepted[shown[game.rows] == chance].mean() == pytest.approx(chance, abs=0.03)


def test_a_class_that_is_never_listed_can_explore(X):
    cells = Labellings(lambda X: 1 * (X.age > 40), 2)
    game = fl.Game(cells, ContextFTPL, fl.IID(X, X.age > 40), fl.Settings(n_rounds=300), feedback="one-sided")
    assert game.play(None).policy.weights == pytest.approx([0.03, 1], abs=0.02)


def test_what_needs_hidden_labels_is_refused_by_name(X, y):
    online = Hedge(fl.stumps(X), fl.Settings(), None).online
    for options, cause in [
        ({"hypotheses": "scores"}, '"scores" was fitted'),
        ({"hypotheses": fl.scores(X, y)}, '"scores" was fitted'),
        ({"start": "accurate"}, 'start="accurate"'),
        ({"learner": Reduction(online, 5)}, "Reduction needs every label"),
        (
            {"hypotheses": fl.ListedClass.from_rules({"old": lambda X: X.age > 40}, X, always=False)},
            '"always"',
        ),
        ({"feedback": "partial"}, "feedback must be one of"),
    ]:
        with pytest.raises(ValueError, match=cause):
            fl.AuditedClassifier(**{"hypotheses": "stumps", "feedback": "one-sided"} | options).fit(X, y)


def test_any_reduction_can_be_wrapped_to_explore(X, y):
    H, settings = fl.stumps(X), fl.Settings(n_rounds=50, feedback="one-sided")
    hedge = Hedge(H, settings, None)
    wrapped = Exploring(Reduction(hedge.online, hedge.penalty), H, settings)
    ours, theirs = (fl.Game(H, learner, fl.IID(X, y), settings).play(None) for learner in (Hedge, wrapped))
    assert ours.history.equals(theirs.history) and ours.learner.rate == hedge.rate


def test_a_ready_learner_can_be_handed_over(X, y):
    H = fl.stumps(X)
    ready = Reduction(Hedge(H, fl.Settings(), None).online, 5)
    model = fl.AuditedClassifier(learner=ready, hypotheses=H, n_rounds=50)
    assert model.fit(X, y).history_.equals(model.fit(X, y).history_)
    with pytest.raises(ValueError, match="other hypotheses"):
        model.set_params(hypotheses="scores").fit(X, y)
