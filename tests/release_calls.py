"""The calls whose files the releases stored. Their own code made them, and the tests make them again."""

from functools import partial

import numpy as np
from sklearn.linear_model import LogisticRegression

import fairlib as fl
from fairlib.classroom import Lesson

GERMAN = fl.load_dataset("german")
X = GERMAN.X[["checking", "months", "amount", "housing", "age"]][:300].copy()
X["months"] = X.months.mask(X.index % 9 == 0)
y = GERMAN.y[:300]
WORDS = y.map({0: "defaulted", 1: "repaid"})
IDS = [f"P{row // 2:03}" for row in X.index]
NUMBERS = X[["amount", "age"]]
SCORED = X.assign(risk=(X.checking.cat.codes / 5 + X.age / 200).round(3))
AUDITOR = fl.SimulatedAuditor(fl.RankDistance(X, ["months", "age"], scale=0.8))


def own_model():
    """It is not fitted, so that no solver's last digits reach a hash."""
    model = LogisticRegression()
    model.coef_ = np.array([[-0.0004, 0.03]])
    model.intercept_ = np.array([0.5])
    model.classes_ = np.array(["no", "yes"])
    model.feature_names_in_ = NUMBERS.columns.to_numpy(object)
    return model


def widest(pairs, answers, rng):
    return pairs.gap.idxmax(), pairs.gap.max()


def older(people):
    return people.age > 30


def shorter(people):
    return people.amount < 3000


def calls(folder):
    """Each begins a record in `folder`, or continues it."""
    short = {"folder": folder, "n_questions": 6, "n_checks": 3}
    rules = fl.ListedClass.from_rules({"older": older, "smaller": shorter}, X)
    known = {"ignore": ["housing"], "monotone": {"amount": -1}}
    return {
        "teach": lambda: fl.Interview.teach(X, y, **short),
        "stumps": lambda: fl.Interview.teach(X, y, hypotheses="stumps", ids=IDS, auditor="Zoë B", **short),
        "own-rules": lambda: fl.Interview.teach(X, X.age > 30, hypotheses=rules, **short),
        "repair": lambda: fl.Interview.repair("risk", SCORED, y=y, **short),
        "repair-model": lambda: fl.Interview.repair(own_model(), NUMBERS, questions="random", **short),
        "scorecard": lambda: fl.Interview.scorecard(X, WORDS, positive="repaid", **known, **short),
        "scorecard-scores": lambda: fl.Interview.scorecard(SCORED, y, scores="risk", ids=IDS, **short),
        "scorecard-model": lambda: fl.Interview.scorecard(NUMBERS, scores=own_model(), seed=2, **short),
        "chooser": lambda: fl.Interview.scorecard(X, y, questions=widest, **short),
        "sitting": lambda: fl.Sitting.teach(X, y, folder=folder, n_batches=4, ids=IDS),
        "check": lambda: fl.Sitting.check(SCORED.risk, X, folder=folder, n_batches=4),
        "lesson": lambda: Lesson(twins=True).scorecard("a student", folder),
    }


def sittings(folder):
    """A sitting with each learner. The slack is small, so that the penalty matters."""
    return {
        learner: partial(fl.Sitting.teach, X, y, folder=folder, learner=learner, n_batches=12, epsilon=0.05)
        for learner in ("remembering", "hedge", "ftpl")
    }


def decade(people):
    return people.age // 10
