"""The rehearsing learner, beside the learner that it wraps and the one that projects."""

import time

import numpy as np
import oracles
import pandas as pd
from instances import admissions
from reference import NAMES, SEEDS
from sklearn.datasets import load_digits
from speed import Figures

import fairlib as fl
from fairlib.evaluation import measure_beta
from fairlib.hypotheses import Labellings, expected_error
from fairlib.learners import LEARNERS
from fairlib.sweep import worst_pair_adversary
from fairlib.tables import split_rows

TABLES = [*NAMES, "admissions", *oracles.OTHERS, "digits"]
RIVALS = ["ftpl", "rehearsing", "remembering"]
HORIZONS = [200, 800, 3200, 12_800]


def table(name: str) -> tuple[pd.DataFrame, pd.Series, fl.RankDistance]:
    if name == "digits":
        X, y = load_digits(return_X_y=True, as_frame=True)
        X = X.iloc[:, 2::4]
        return X, 1 * (y >= 5), fl.RankDistance(X, list(X)[:4])
    X, y, distance = admissions() if name == "admissions" else oracles.table(name)
    return X, pd.Series(y), distance


def means(figures, seeds: range) -> pd.Series:
    return pd.DataFrame(dict(figures(seed)) for seed in seeds).mean()


def sittings(name: str) -> pd.Series:
    """Twenty batches from the warm start, judged on the held-out people."""
    X, y, distance = table(name)

    def figures(seed: int) -> Figures:
        for label in ["reminders off", *RIVALS]:
            learner = label if label in RIVALS else "rehearsing"
            sitting = fl.Sitting.teach(X, y, folder=None, learner=learner, seed=seed)
            if label == "reminders off":
                sitting.reminders = False
            errors = sitting.simulate(fl.SimulatedAuditor(distance)).errors()
            yield f"{label}: error", errors["now"]
            yield f"{label}: β", measure_beta(sitting.policy, X.iloc[sitting.held_out], distance, 0.2).value
        yield "cautious policy: error", errors["cautious policy"]

    found = means(figures, SEEDS)
    found["rehearsing: β ÷ allowed"] = found["rehearsing: β"] / max(0.06, 1.5 * found["remembering: β"])
    found["rehearsing: error over remembering"] = found["rehearsing: error"] - found["remembering: error"]
    return found


def regret_a_person(game: fl.Game, distance: fl.RankDistance) -> float:
    return fl.best_fair_policy(game, distance).regret / game.rows.size


def long_games(name: str) -> pd.Series:
    """2,000 rounds on "scores", judged on the held-out people."""
    X, y, distance = table(name)
    entries = {learner: (learner, None) for learner in RIVALS} | {"1,600 draws": ("rehearsing", 1600)}

    def figures(seed: int) -> Figures:
        train, test = split_rows(len(X), seed)
        past, new = (X.iloc[train], y.iloc[train]), X.iloc[test]
        H, seconds = fl.scores(*past, seed), {}
        for label, (learner, n_draws) in entries.items():
            game = fl.Game(H, LEARNERS[learner], fl.IID(*past), fl.Settings(n_draws=n_draws), seed)
            start = time.perf_counter()
            policy = game.play(fl.SimulatedAuditor(distance)).average_policy
            seconds[label] = time.perf_counter() - start
            yield f"{label}: error", expected_error(policy.probabilities(new), y.iloc[test])
            yield f"{label}: β", measure_beta(policy, new, distance, 0.2).value
            yield f"{label}: complaints", len(game.complaints)
            yield f"{label}: regret", regret_a_person(game, distance)
        cautious = fl.cautious_policy(H, *past)
        yield "cautious policy: error", expected_error(cautious.probabilities(new), y.iloc[test])
        yield "rehearsing: time ÷ Context-FTPL's", seconds["rehearsing"] / seconds["ftpl"]

    return means(figures, SEEDS)


def against_the_adversary(name: str) -> pd.Series:
    """Stumps, from a uniform start. The longest game has one seed, and the others three."""
    X, y, distance = table(name)
    H = fl.stumps(X)

    def figures(seed: int) -> Figures:
        for T in HORIZONS if seed == 0 else HORIZONS[:-1]:
            for learner in RIVALS:
                hostile = worst_pair_adversary(X, y, np.random.default_rng(seed), distance=distance)
                game = fl.Game(H, LEARNERS[learner], hostile, fl.Settings(n_rounds=T), seed)
                game.play(fl.SimulatedAuditor(distance))
                yield f"{learner}, T = {T}: complaints", len(game.complaints)
                yield f"{learner}, T = {T}: regret", regret_a_person(game, distance)

    return means(figures, range(3))


def only_an_oracle(name: str) -> pd.Series:
    """All labellings of 100 cells, which cross the tenths of two of the auditor's columns."""
    X, y, distance = table(name)
    first, second = (X[column].rank(pct=True) for column in fl.load_dataset(name).relevant[:2])
    cells = (9.99 * first).astype(int) * 10 + (9.99 * second).astype(int)
    H = Labellings(lambda people: cells[people.index], 100)

    def figures(seed: int) -> Figures:
        for learner in RIVALS[:2]:
            game = fl.Game(H, LEARNERS[learner], fl.IID(X, y), fl.Settings(), seed)
            game.play(fl.SimulatedAuditor(distance))
            yield f"{learner}, on cells: complaints", len(game.complaints)
            yield f"{learner}, on cells: error", game.history.error.mean() / 10

    return means(figures, range(3))
