"""Complaints, error and β on the reference audits."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from instances import admissions
from reference import NAMES, SEEDS, reference

import fairlib as fl
from fairlib.evaluation import measure_beta
from fairlib.learners import ContextFTPL, Hedge, Remembering
from fairlib.tables import split_rows


def online(name: str) -> pd.Series:
    """Stumps, a uniform start and 2,000 rounds; means over the seeds."""
    X, y, distance = reference(name)
    H, auditor, default = fl.stumps(X), fl.SimulatedAuditor(distance), fl.Settings()
    rate, _ = default.constants(H)
    k, T, s = default.batch_size, default.n_rounds, len(H.separator)
    penalty = (k + 1) / default.epsilon
    worst_case = fl.Settings(penalty=penalty, learning_rate=np.sqrt(2 / T) / (k + 2 * penalty))
    learners = {
        "Hedge": (Hedge, default),
        "Context-FTPL": (ContextFTPL, default),
        "Hedge, penalty 1/η": (Hedge, fl.Settings(penalty=1 / rate)),
        "Remembering": (Remembering, default),
        "Context-FTPL, worst-case constants": (ContextFTPL, worst_case),
    }

    def figures(seed: int) -> Iterator[tuple[str, float]]:
        ignored = fl.Game(H, Hedge, fl.IID(X, y), fl.Settings(penalty=0), seed).play(auditor)
        fair = fl.best_fair_policy(ignored, distance).errors.mean() / k  # a seed fixes the arrivals
        yield "hypotheses", len(H)
        yield "separator", s
        yield "error: best constant", min(ignored.labels.mean(), 1 - ignored.labels.mean())
        yield "error: best fair", fair
        yield "error: best of all", fl.best_fair_policy(ignored, distance, alpha=1).errors.mean() / k
        yield "auditor ignored: complaints", len(ignored.complaints)
        for label, (learner, settings) in learners.items():
            history = fl.Game(H, learner, fl.IID(X, y), settings, seed).play(auditor).history
            yield f"{label}: complaints", history.complaint.sum()
            yield f"{label}: excess", history.error.mean() / k - fair

    return pd.DataFrame([dict(figures(seed)) for seed in SEEDS]).mean()


def one_sided(name: str) -> pd.Series:
    """Stumps and 2,000 rounds, with the labels of the accepted only; means over three seeds."""
    X, y, distance = reference(name)
    y = 1 - y if name == "compas" else y  # to accept is to release
    H, auditor = fl.stumps(X), fl.SimulatedAuditor(distance)

    def figures(seed: int) -> Iterator[tuple[str, float]]:
        for label, learner in {
            "Remembering": Remembering,
            "Hedge": Hedge,
            "Context-FTPL": ContextFTPL,
        }.items():
            full, blind = (
                fl.Game(H, learner, fl.IID(X, y), fl.Settings(), seed, feedback).play(auditor).history
                for feedback in ("full", "one-sided")
            )
            yield f"{label}: error with all labels", full.error.mean() / 10
            yield f"{label}: one-sided excess", (blind.error - full.error).mean() / 10
            yield f"{label}: one-sided complaints", blind.complaint.sum()

    return pd.DataFrame([dict(figures(seed)) for seed in range(3)]).mean()


def held_out(name: str) -> pd.Series:
    """Scores and the remembering learner, judged on 30% of the rows; means over the seeds."""
    X, y, distance = reference(name)
    if name == "adult":
        X, y = X[:8000], y[:8000]
    if name == "compas":
        X = fl.load_dataset(name).X
    auditor = fl.SimulatedAuditor(distance)

    def figures(seed: int) -> Iterator[tuple[str, float]]:
        train, test = split_rows(len(X), seed)
        model = fl.AuditedClassifier(auditor, random_state=seed).fit(X.iloc[train], y.iloc[train])
        yield "2,000 rounds: complaints", model.history_.complaint.sum()
        yield "2,000 rounds: error", 1 - model.score(X.iloc[test], y.iloc[test])
        yield "2,000 rounds: β", measure_beta(model, X.iloc[test], distance, 0.2).value

    def sittings(seed: int) -> Iterator[tuple[str, float]]:
        sitting = fl.Sitting.teach(X, y, folder=None, seed=seed).simulate(auditor)
        errors, unseen = sitting.errors(), X.iloc[sitting.held_out]
        yield "error: constant", errors["constant"]
        yield "error: unconstrained", errors["unconstrained"]
        yield "sitting: complaints", len(sitting.game.complaints)
        yield "sitting: error", errors["now"]
        yield "sitting: β before", measure_beta(sitting.first_policy, unseen, distance, 0.2).value
        yield "sitting: β after", measure_beta(sitting.policy, unseen, distance, 0.2).value

    means = pd.DataFrame([dict(figures(seed)) | dict(sittings(seed)) for seed in SEEDS]).mean()
    # Twenty verdicts are few, and five seeds leave the ratio noisy.
    more = pd.DataFrame([dict(sittings(seed)) for seed in range(30, 60)]).mean()
    means["sitting: fall of β"] = means["sitting: β before"] / means["sitting: β after"]
    means["sitting: fall of β, 30 other seeds"] = more["sitting: β before"] / more["sitting: β after"]
    return means


AWAY_FROM_THE_USUAL = {
    "ε = .01": {"epsilon": 0.01},
    "α = .02, ε = .03": {"alpha": 0.02, "epsilon": 0.03},
    "200 rounds": {"n_rounds": 200},
    "200 rounds, ε = .5": {"n_rounds": 200, "epsilon": 0.5},
    "200 rounds, ε = .01": {"n_rounds": 200, "epsilon": 0.01},
    "200 rounds of 5, ε = .01": {"n_rounds": 200, "epsilon": 0.01, "batch_size": 5},
    "200 rounds of 100, ε = .01": {"n_rounds": 200, "epsilon": 0.01, "batch_size": 100},
    "batches of 2": {"batch_size": 2},
}


def default_penalty(name: str) -> pd.Series:
    """Context-FTPL on "scores", away from the usual settings; held-out means over three seeds."""
    X, y, distance = reference(name) if name in NAMES else admissions()
    y = (X.essay > 0.5).astype(int) if name == "one column decides" else y

    def figures(seed: int) -> Iterator[tuple[str, float]]:
        train, test = split_rows(min(len(X), 8000), seed)
        auditor = fl.SimulatedAuditor(distance)
        for label, options in AWAY_FROM_THE_USUAL.items():
            model = fl.AuditedClassifier(auditor, "ftpl", random_state=seed, trust=True, **options)
            model.fit(X.iloc[train], y.iloc[train])
            yield f"{label}: error", 1 - model.score(X.iloc[test], y.iloc[test])
            yield (
                f"{label}: β",
                measure_beta(model, X.iloc[test], distance, model.alpha + model.epsilon).value,
            )
        yield "constant: error", np.mean(y.iloc[test] != y.iloc[train].mode()[0])

    return pd.DataFrame(dict(figures(seed)) for seed in range(3)).mean()
