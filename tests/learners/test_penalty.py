"""One default penalty serves every class, slack and batch size, and one that is chosen stays as it is."""

import numpy as np
import pytest
from instances import admissions
from sklearn.tree import DecisionTreeClassifier

import fairlib as fl
from fairlib.evaluation import measure_beta
from fairlib.hypotheses import ClassifierClass
from fairlib.learners import ContextFTPL, Hedge

X, y, DISTANCE = admissions()
AUDITOR = fl.SimulatedAuditor(DISTANCE)
COMPAS = fl.load_dataset("compas")
TABLES = {
    "admissions": (X, y, DISTANCE),
    "compas": (COMPAS.X[:2000], COMPAS.y[:2000], fl.RankDistance(COMPAS.X, COMPAS.relevant)),
}


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("learner", ["hedge", "ftpl"])
@pytest.mark.parametrize(
    "options",
    [
        {"epsilon": 0.01},
        {"alpha": 0.02, "epsilon": 0.03},
        {"batch_size": 50},
        {"batch_size": 5, "epsilon": 0.01},
        {"batch_size": 100, "epsilon": 0.01},
        {"epsilon": 0.5},
        {},
    ],
    ids=str,
)
def test_the_default_ends_fair_and_no_worse_than_a_constant(table, learner, options):
    people, labels, distance = TABLES[table]
    model = fl.AuditedClassifier(fl.SimulatedAuditor(distance), learner, n_rounds=200, **options)
    model.fit(people, labels)
    assert measure_beta(model, people, distance, model.alpha + model.epsilon).value <= 0.05
    assert model.score(people, labels) > max(labels.mean(), 1 - labels.mean()) - 0.02


def test_it_ends_fair_where_a_column_that_the_auditor_ignores_settles_the_label():
    model = fl.AuditedClassifier(AUDITOR, "ftpl", "stumps", trust=True).fit(X, X.essay > 0.5)
    assert measure_beta(model, X, DISTANCE, 0.2).value <= 0.05


def test_a_huge_batch_does_not_throw_the_policy_about():
    german = fl.load_dataset("german")
    auditor = fl.SimulatedAuditor(fl.RankDistance(german.X, german.relevant))
    model = fl.AuditedClassifier(auditor, "ftpl", epsilon=0.01, batch_size=100, n_rounds=200)
    assert model.fit(german.X, german.y).score(german.X, german.y) > 0.65


def test_a_sitting_has_the_same_default():
    sitting = fl.Sitting.teach(X, y, learner="ftpl", folder=None, epsilon=0.01)
    first = sitting.game.learner.penalty
    assert sitting.simulate(AUDITOR).game.learner.penalty > 5 * first


class Doubling(Hedge):
    def __init__(self, *given):
        super().__init__(*given)
        self.penalty *= 2


@pytest.mark.parametrize(
    ("learner", "classifier", "options", "rises"),
    [
        (Hedge, None, {}, True),
        (Hedge, None, {"penalty": 0.1}, False),
        (Hedge, None, {"learning_rate": "theory"}, False),
        (Doubling, None, {}, False),
        (ContextFTPL, DecisionTreeClassifier(), {}, True),
        (ContextFTPL, DecisionTreeClassifier(), {"learning_rate": "theory"}, False),
    ],
)
def test_only_the_default_rises(learner, classifier, options, rises):
    hypotheses = ClassifierClass(classifier, X) if classifier else fl.stumps(X)
    settings = fl.Settings(alpha=0, epsilon=0.01, n_rounds=20, n_draws=2, **options)
    game = fl.Game(hypotheses, learner, fl.IID(X, y), settings)
    first = game.learner.penalty
    game.play(lambda batch, chances: (np.argmax(chances), np.argmin(chances)) if np.ptp(chances) else None)
    assert len(game.complaints) > 10 and (game.learner.penalty != first) == rises


def test_a_learner_of_ones_own_is_told_the_number_of_draws():
    def learner(hypotheses, settings, rng):
        assert settings.n_draws == 400
        return Hedge(hypotheses, settings, rng)

    assert fl.Game(fl.stumps(X), learner, fl.IID(X, y), fl.Settings()).settings.n_draws is None
