"""Small random instances for the property tests."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from hypothesis import strategies as st

import fairlib as fl
from fairlib.auditors import MatrixDistance
from fairlib.game import Adversary

seeds = st.integers(0, 2**31)
picks = st.sampled_from(["largest", "mildest", "random"])


class Instance(NamedTuple):
    X: pd.DataFrame
    y: np.ndarray
    hypotheses: fl.ListedClass
    distance: MatrixDistance
    rng: np.random.Generator


def listed(votes, always=True):
    """People 0, 1, ... and the class with these votes (people × hypotheses)."""
    votes = np.asarray(votes)
    X = pd.DataFrame(index=range(len(votes))).assign(person=lambda table: table.index)
    rules = {f"h{j}": lambda table, j=j: votes[table.index, j] for j in range(votes.shape[1])}
    return X, fl.ListedClass.from_rules(rules, X, always=always)


def random_instance(seed, n=7):
    """The distances are independent, so they are almost never a metric."""
    rng = np.random.default_rng(seed)
    X, hypotheses = listed(rng.integers(2, size=(n, 8)))
    upper = np.triu(rng.random((n, n)) ** 2, 1)
    return Instance(X, rng.integers(2, size=n), hypotheses, MatrixDistance(upper + upper.T), rng)


def look_alikes(seed, always=True):
    """Six people whom the auditor finds alike, and a perfect rule that tells them apart."""
    rng = np.random.default_rng(seed)
    y = rng.permutation(6) % 2
    X, hypotheses = listed(y[:, None], always)
    upper = np.triu(rng.random((6, 6)), 1) / 10
    return Instance(X, y, hypotheses, MatrixDistance(upper + upper.T), rng)


def hostile_run(seed, learner, pick, sees_draws=False, **options):
    """A game on a random instance, with some labels against the policy, and its best fair policy."""
    X, y, hypotheses, distance, rng = random_instance(seed)
    spite = rng.choice([0, 0.3, 1])

    def choose(probabilities):
        rows = rng.integers(len(X), size=3)
        return rows, np.where(rng.random(3) < spite, probabilities[rows] < 0.5, y[rows])

    settings = fl.Settings(alpha=rng.choice([0, 0.1]), epsilon=0.15, batch_size=3, n_rounds=200, **options)
    game = fl.Game(hypotheses, learner, Adversary(X, choose, sees_draws), settings, seed)
    game.play(fl.SimulatedAuditor(distance, pick))
    return game, fl.best_fair_policy(game, distance)


def two_people():
    """a and b are identical to the auditor, but only a repays, and only one rule tells them apart."""
    X, hypotheses = listed([[1], [0]], always=False)
    return X, hypotheses, fl.SimulatedAuditor(MatrixDistance(np.zeros((2, 2))))


def loans(n=300, seed=0):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "income": rng.normal(2500, 900, n).round(2),
            "age": rng.integers(18, 70, n),
            "town": rng.choice(["Zürich", "Besançon", "Málaga"], n, p=[0.5, 0.3, 0.2]),
        }
    )
    return X, ((X.income / 900 + 1.5 * (X.town == "Zürich") + rng.normal(size=n)) > 3.4).astype(int)


def admissions(n=1500):
    """The labels are easy to predict, so they pull hard against the auditor."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.random((n, 3)), columns=["grades", "test", "essay"])
    y = rng.random(n) < 1 / (1 + np.exp(4.5 - 6 * X.grades - 3 * X.test))
    return X, y.astype(int), fl.RankDistance(X, {"grades": 2, "test": 1}, scale=0.75)


def deaf(learner):
    class Deaf(learner):
        def update(self, batch, labels, complaint):
            super().update(batch, labels, None)

    return Deaf


def by_age(X):
    return fl.SimulatedAuditor(fl.RankDistance(X, ["age"], scale=0.8))


def rich(X):
    return ((X.income - 1500) / 2000).clip(0, 1).rename("score")


def short(X, y, **options):
    return fl.Interview.teach(X, y, **{"folder": None, "n_questions": 5, "n_checks": 3} | options)


def answer_all(interview, *cycle):
    while not interview.finished:
        interview.answer(cycle[len(interview.answers) % len(cycle)])
    return interview


def lenders_table(n=2000, seed=0):
    """Every kind of column. A husband is male and a wife female, and the outcome depends on sex."""
    rng = np.random.default_rng(seed)
    sex, savings = rng.choice(["f", "m"], n), rng.integers(3, size=n)
    X = pd.DataFrame(
        {
            "income": rng.normal(2500, 900, n).round(2),
            "age": rng.integers(18, 70, n),
            "sex": sex,
            "role": np.where(rng.random(n) < 0.4, np.where(sex == "m", "husband", "wife"), "single"),
            "town": rng.choice(["North", "South", "West", None, "Tiny"], n, p=[0.4, 0.3, 0.2, 0.097, 0.003]),
            "savings": pd.Categorical.from_codes(savings, ["none", "some", "much"], ordered=True),
            "owns_home": rng.random(n) < 0.4,
        }
    )
    merit = (
        X.income / 900
        - ((X.age - 45) / 22) ** 2
        + 0.4 * savings
        + 0.5 * X.owns_home
        + 0.6 * (X.town == "North")
    )
    y = rng.random(n) < 1 / (1 + np.exp(3.9 - merit - 1.2 * (sex == "m")))
    return X.assign(savings=X.savings.mask(rng.random(n) < 0.05)), y.astype(int)
