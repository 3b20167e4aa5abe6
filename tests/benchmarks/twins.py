"""Scorecards and their rivals: AUC, beside the share of people who have an unfairly treated twin."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.datasets import load_breast_cancer, load_diabetes
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import fairlib as fl
from fairlib.auditors import MeritDistance
from fairlib.auditors.simulated import ROUNDING
from fairlib.hypotheses import expected_error, probabilities_of
from fairlib.tables import split_rows

SEEDS, TOLERANCE, TWINS_A_COLUMN = range(3), 0.05, 5
PROTECTED = {
    "adult": ["sex", "race", "marital_status", "relationship", "country"],
    "compas": ["sex", "race"],
    "german": ["status", "age", "foreign_worker"],
    # No constant was chosen on these two, which come with scikit-learn. What is "protected" is arbitrary.
    "diabetes": ["age", "sex"],
    "cancer": ["mean texture", "mean smoothness", "mean symmetry"],
}
SHIPPED, OTHERS = list(PROTECTED)[:3], list(PROTECTED)[3:]


@cache
def table(name: str) -> tuple[pd.DataFrame, pd.Series]:
    if name == "diabetes":
        X, progress = load_diabetes(return_X_y=True, as_frame=True, scaled=False)
        return X, (progress > progress.median()).astype(int)
    if name == "cancer":
        X, y = load_breast_cancer(return_X_y=True, as_frame=True)
        return X.filter(regex="^mean"), y
    data = fl.load_dataset(name)
    return data.X[:20_000], data.y[:20_000]


def encoded(columns: list[str], X: pd.DataFrame, model: object) -> object:
    numbers = [name for name in make_column_selector(dtype_include="number")(X) if name in columns]
    words = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    others = [name for name in columns if name not in numbers]
    return make_pipeline(make_column_transformer((StandardScaler(), numbers), (words, others)), model)


@dataclass
class Trial:
    """One table and seed, with the user's own model."""

    name: str
    seed: int

    def __post_init__(self) -> None:
        (self.X, self.y), self.protected = table(self.name), PROTECTED[self.name]
        self.train, self.test = split_rows(len(self.X), self.seed)
        self.distance, self.merits = (
            MeritDistance(self.X, self.protected),
            list(self.X.drop(columns=self.protected)),
        )
        self.own, self.refitted = (
            self.fitted(columns, self.boosted()) for columns in (list(self.X), self.merits)
        )
        self.scores = self.own.predict_proba(self.X)[:, 1]
        rng, self.people = np.random.default_rng(self.seed), self.X.iloc[self.test].reset_index(drop=True)
        self.copies = pd.concat([self.people] * TWINS_A_COLUMN, ignore_index=True)
        donors = {name: rng.integers(len(self.people), size=len(self.copies)) for name in self.X}
        self.twins = {
            name: self.copies.assign(**{name: self.people[name].array[at]}) for name, at in donors.items()
        }

    def boosted(self) -> object:
        return HistGradientBoostingClassifier(max_depth=4, max_iter=80, random_state=self.seed)

    def fitted(self, columns: list[str], model: object) -> object:
        return encoded(columns, self.X, model).fit(self.X.iloc[self.train], self.y.iloc[self.train])

    def scorecard(self, **options: object) -> fl.Interview:
        return fl.Interview.scorecard(
            self.X, **{"scores": self.scores, "folder": None, "seed": self.seed} | options
        )

    def unfair(self, model: object, distance: Callable | None = None) -> pd.DataFrame:
        """People × columns: whether one of the five twins is treated unfairly."""
        own, found = np.tile(probabilities_of(model, self.people), TWINS_A_COLUMN), {}
        for name, twins in self.twins.items():
            excess = np.abs(probabilities_of(model, twins) - own) - (distance or self.distance)(
                self.copies, twins
            )
            found[name] = (excess > TOLERANCE + ROUNDING).reshape(TWINS_A_COLUMN, -1).any(axis=0)
        return pd.DataFrame(found)

    def auc(self, model: object) -> float:
        return roc_auc_score(self.y.iloc[self.test], probabilities_of(model, self.people))

    def measured(self, model: object, distance: Callable | None = None) -> dict[str, float]:
        auc, share = self.auc(model), self.unfair(model, distance).any(axis=1).mean()
        error = expected_error(probabilities_of(model, self.people), self.y.iloc[self.test])
        return {"AUC": auc, "AUC lost": self.auc(self.refitted) - auc, "lottery error": error, "share": share}


trial = cache(Trial)


def flipping(auditor: Callable) -> Callable:
    return lambda batch, p: (0, 1) if bool(auditor(batch, p)) != (batch.rng.random() < 0.1) else None


def other_distances(case: Trial) -> dict[str, Callable]:
    """Invented rules that a sensible person might follow. By none does a protected column justify a gap."""
    X, protected = case.X, case.protected

    def by_column(make: Callable, combine: Callable) -> Callable:
        each = [make(name) for name in case.merits]
        return lambda a, b: combine(np.array([distance(a, b) for distance in each]))

    def in_sds(name: str) -> Callable:
        return MeritDistance(X[[name]], [])

    weights = np.random.default_rng(case.seed).choice([0.05, 0.3, 0.6, 1.2], len(case.merits))
    return {
        "ranks": fl.RankDistance(X, case.merits, 0.6 * len(case.merits)),
        "the largest difference": by_column(in_sds, lambda apart: apart.max(axis=0)),
        "strict": MeritDistance(X, protected, 0.15, 0.12),
        "uneven weights": fl.RankDistance(X, dict(zip(case.merits, weights, strict=True)), weights.sum()),
        "diminishing returns": by_column(in_sds, lambda apart: 0.5 * apart.sum(axis=0) ** 0.5),
    }


def contenders(case: Trial) -> Iterator[tuple[str, object]]:
    auditor = fl.SimulatedAuditor(case.distance)
    yield "own model", case.own
    options = {"folder": None, "seed": case.seed, "alpha": 0.02, "epsilon": 0.03}
    yield "repair", fl.Interview.repair(case.own, case.X, **options).simulate(auditor, 40).model
    known, labels = case.X.iloc[case.train], case.y.iloc[case.train]
    yield "cautious policy", fl.cautious_policy(fl.scores(known, labels, case.seed), known, labels, TOLERANCE)
    yield "refitted blind", case.refitted
    yield "blind logistic regression", case.fitted(case.merits, LogisticRegression(C=0.1, max_iter=1000))
    interview = case.scorecard()
    for stop in (0, 10, 20, 40):
        yield f"{stop} questions", interview.simulate(auditor, stop - len(interview.answers)).model
    yield "from labels", case.scorecard(scores=None, y=case.y).simulate(auditor, 40).model
    yield "ignore, 20 questions", case.scorecard(ignore=case.protected).simulate(auditor, 20).model
    yield "one in ten flipped", case.scorecard().simulate(flipping(auditor), 40).model
    interview, outspoken = case.scorecard(), fl.SimulatedAuditor(case.distance, follows_up=True)
    for stop in (10, 20):
        yield f"follow-ups, {stop} questions", interview.simulate(outspoken, 10).model


def rivals(names: list[str]) -> pd.DataFrame:
    rows = [
        {"table": name, "who": who} | trial(name, seed).measured(model)
        for name in names
        for seed in SEEDS
        for who, model in contenders(trial(name, seed))
    ]
    return _means(rows)


def other_auditors() -> pd.DataFrame:
    """40 questions, from scores. The blind regression is judged by each auditor too."""
    rows = []
    for case in (trial(name, seed) for name in SHIPPED for seed in SEEDS):
        blind = case.fitted(case.merits, LogisticRegression(C=0.1, max_iter=1000))
        for who, distance in other_distances(case).items():
            model = case.scorecard().simulate(fl.SimulatedAuditor(distance), 40).model
            rival = {"blind regression's share": case.measured(blind, distance)["share"]}
            rows.append(
                {"table": case.name, "who": f"auditor, {who}"} | case.measured(model, distance) | rival
            )
    return _means(rows)


def certificates(name: str) -> pd.Series:
    def figures(case: Trial) -> dict[str, float]:
        auditor = fl.SimulatedAuditor(case.distance)
        before, after = (case.scorecard(n_questions=n).simulate(auditor).model for n in (0, 40))
        group = case.people.age > 25 if name == "german" else case.people.sex == "male"
        rates = {
            f"mean chance of {who}: {when}": probabilities_of(model, case.people)[members].mean()
            for when, model in {"own model": case.own, "scorecard": after}.items()
            for who, members in {"men (German: over 25)": group, "the others": ~group}.items()
        }
        return rates | {
            "certified on twins, before": before.certificate.beta(),
            "certified on twins, after": after.certificate.beta(),
            "certified after ÷ before": after.certificate.beta() / before.certificate.beta(),
            "widest protected reach": after.reach()[case.protected].max(),
        }

    runs = pd.DataFrame([figures(trial(name, seed)) for seed in SEEDS])
    return runs.agg(dict.fromkeys(runs, "mean") | {"widest protected reach": "max"})


def _means(rows: list[dict]) -> pd.DataFrame:
    means = (
        pd.DataFrame(rows).groupby(["table", "who"], sort=False).mean().stack().unstack("table", sort=False)
    )
    return means.set_axis(means.index.map(": ".join))
