"""A scikit-learn classifier as the oracle: fairness, error, fits, time and memory."""

import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from unittest.mock import patch

import numpy as np
import pandas as pd
from reference import SEEDS, reference
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.datasets import load_breast_cancer, load_diabetes
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier
from speed import Figures, fastest, peak_gigabytes

import fairlib as fl
from fairlib.evaluation import free_policies, measure_beta
from fairlib.hypotheses import classifiers, committee, expected_error
from fairlib.tables import split_rows

TREE = DecisionTreeClassifier(max_depth=3)
ENCODER = make_column_transformer(
    (StandardScaler(), make_column_selector(dtype_include="number")), remainder=OneHotEncoder()
)
# A name, the estimator's options, and how many seeds there is time for.
ENTRIES = [
    ("listed", {}, 5),
    ("tree", {"hypotheses": TREE}, 5),
    ("logistic", {"hypotheses": LogisticRegression()}, 3),
    ("pipeline", {"hypotheses": make_pipeline(ENCODER, LogisticRegression())}, 3),
    ("forest", {"hypotheses": RandomForestClassifier(10, max_depth=4)}, 3),
    ("boosted", {"hypotheses": GradientBoostingClassifier(n_estimators=10, max_depth=2)}, 3),
    ("FTPL, 200 rounds", {"hypotheses": TREE, "learner": "ftpl", "n_rounds": 200}, 3),
    ("FTPL", {"hypotheses": TREE, "learner": "ftpl"}, 1),
]
OTHERS = ["diabetes", "breast cancer"]


def table(name: str) -> tuple[pd.DataFrame, pd.Series, fl.RankDistance]:
    if name == "diabetes":
        X, y = load_diabetes(return_X_y=True, as_frame=True)
        return X, 1 * (y > y.median()), fl.RankDistance(X, ["age", "bmi", "bp"])
    if name == "breast cancer":
        X, y = load_breast_cancer(return_X_y=True, as_frame=True)
        return X, y, fl.RankDistance(X, list(X)[:4])
    X, y, distance = reference(name)
    return X[:8000], y[:8000], distance


@contextmanager
def inside_the_classifier() -> Iterator[list[float]]:
    """Collect the seconds of each fit and each scoring."""
    seconds = []

    def timed(function):
        def call(*arguments):
            start = time.perf_counter()
            result = function(*arguments)
            seconds.append(time.perf_counter() - start)
            return result

        return call

    with (
        patch.multiple(classifiers, fitted=timed(classifiers.fitted), scores_of=timed(classifiers.scores_of)),
        patch.object(committee, "scores_of", timed(committee.scores_of)),
    ):
        yield seconds


def on(name: str) -> pd.Series:
    """Means over the seeds, on 30% of the rows. Each gain is over a rival on the same seeds."""
    X, y, distance = table(name)
    warnings.filterwarnings("ignore", "Column .* gives the label away")

    def figures(seed: int) -> Figures:
        train, test = split_rows(len(X), seed)
        known, people = X.iloc[train], X.iloc[test]
        errors = {}
        for label, rival in free_policies(fl.scores(known, y.iloc[train]), known, y.iloc[train]).items():
            errors[label] = expected_error(rival.probabilities(people), y.iloc[test])
            yield f"{label}: error", errors[label]
            yield f"{label}: β", measure_beta(rival, people, distance, 0.2).value
        for label, options, _ in (entry for entry in ENTRIES if seed < entry[2]):
            model = fl.AuditedClassifier(fl.SimulatedAuditor(distance), random_state=seed, **options)
            start = time.perf_counter()
            with inside_the_classifier() as inside:
                model.fit(known, y.iloc[train])
            seconds = time.perf_counter() - start
            chances = model.predict_proba(people)[:, 1]
            errors[label] = expected_error(chances, y.iloc[test])
            yield f"{label}: error", errors[label]
            yield f"{label}: gain over the constant", errors["constant"] - errors[label]
            yield f"{label}: gain over the listed class", errors["listed"] - errors[label]
            yield f"{label}: β", measure_beta(chances, people, distance, 0.2).value
            yield f"{label}: complaints", model.history_.complaint.sum()
            yield f"{label}: fits", getattr(model.game_.learner, "oracle_calls", 0)
            yield f"{label}: seconds", seconds
            yield f"{label}: share of the time in the classifier", sum(inside) / seconds

    return pd.DataFrame([dict(figures(seed)) for seed in SEEDS]).mean()


def fit_and_predict(n_rows: int) -> tuple[float, float]:
    data = fl.load_dataset("adult")
    X = data.X.sample(n_rows, replace=True, random_state=0)
    y = data.y[X.index].to_numpy()
    X["age"] = X.age + np.random.default_rng(0).random(n_rows)  # or repeated rows would flatter us
    model = fl.AuditedClassifier(fl.SimulatedAuditor(fl.RankDistance(X, data.relevant)), hypotheses=TREE)
    return fastest(lambda: model.fit(X, y).predict_proba(X), repeats=1)[0], peak_gigabytes()
