"""`OnlineClassifier`: its fairness and error beside `AuditedClassifier`'s, its time and its size."""

import pickle
import time
from collections import deque

import numpy as np
import pandas as pd
from oracles import TREE, table
from speed import Figures

import fairlib as fl
from fairlib.evaluation import free_policies, measure_beta
from fairlib.game import Batch, Population
from fairlib.hypotheses import expected_error
from fairlib.tables import split_rows

ROUNDS = 1500
LATE = 5  # batches
# A name, the estimators' options, and how many seeds there is time for.
ENTRIES = [
    ("remembering", {"learner": "remembering"}, 3),
    ("Hedge", {"learner": "hedge"}, 3),
    ("Context-FTPL", {"learner": "ftpl"}, 3),
    ("rehearsing", {"learner": "rehearsing"}, 3),
    ("remembering, trees", {"learner": "remembering", "hypotheses": TREE}, 1),
    ("Context-FTPL, trees", {"learner": "ftpl", "hypotheses": TREE}, 1),
]


def streamed(online: fl.OnlineClassifier, X: pd.DataFrame, y: pd.Series, auditor, seed: int, rounds=ROUNDS):
    """Send batches of 4 to 16, whose labels come late, and go through a pickle halfway."""
    rng, population, waiting = np.random.default_rng(seed), Population(X), deque()
    for t in range(rounds):
        rows = rng.integers(len(X), size=rng.integers(4, 17))
        people = X.iloc[rows]
        shown = online.predict_proba(people)[:, 1]
        online.partial_fit(
            people, verdict=auditor(Batch(population, rows, None, 0.2, rng), shown), shown=shown
        )
        waiting.append(rows)
        if len(waiting) > LATE:
            rows = waiting.popleft()
            online.partial_fit(X.iloc[rows], y.iloc[rows])
        if t == rounds // 2:
            online = pickle.loads(pickle.dumps(online))
    return online


def one_stream(name: str, options: dict, seed: int) -> dict[str, float]:
    X, y, distance = table(name)
    train, test = split_rows(len(X), seed)
    known, labels, auditor = X.iloc[train], y.iloc[train], fl.SimulatedAuditor(distance)
    online = fl.OnlineClassifier(**options, random_state=seed).partial_fit(known, labels)
    online = streamed(online, known, labels, auditor, seed)
    audited = fl.AuditedClassifier(auditor, **options, n_rounds=ROUNDS, random_state=seed).fit(known, labels)
    cautious = free_policies(fl.scores(known, labels), known, labels)["cautious policy"]

    chances = online.model_.chances(X.iloc[test])
    error = expected_error(chances, y.iloc[test])
    return {
        "stream's error": error,
        "stream's β": measure_beta(chances, X.iloc[test], distance, 0.2).value,
        "stream's complaints": online.n_complaints_,
        "error over AuditedClassifier's": error - (1 - audited.score(X.iloc[test], y.iloc[test])),
        "gain over the cautious": expected_error(cautious.probabilities(X.iloc[test]), y.iloc[test]) - error,
    }


def against_a_table(name: str) -> pd.Series:
    means = [
        pd.DataFrame([one_stream(name, options, seed) for seed in range(n_seeds)])
        .mean()
        .add_prefix(f"{who}: ")
        for who, options, n_seeds in ENTRIES
    ]
    return pd.concat(means)


def costs(name: str) -> Figures:
    """A round of ten with its `predict_proba`, on all of a table's columns, early and late in a stream."""
    data, rng = fl.load_dataset(name), np.random.default_rng(0)
    X, y, population = data.X, data.y, Population(data.X)
    auditor = fl.SimulatedAuditor(fl.RankDistance(X, data.relevant))

    batches = rng.integers(len(X), size=(ROUNDS, 10))

    def round_ms(online: fl.OnlineClassifier, rows: np.ndarray) -> float:
        people, labels = X.iloc[rows], y.iloc[rows]
        start = time.perf_counter()
        shown = online.predict_proba(people)[:, 1]
        verdict = auditor(Batch(population, rows, None, 0.2, rng), shown)
        online.partial_fit(people, labels, verdict=verdict, shown=shown)
        return 1000 * (time.perf_counter() - start)

    for who, options, _ in ENTRIES[:3]:
        late = fl.OnlineClassifier(**options).partial_fit(X[:1000], y[:1000])
        for t, rows in enumerate(batches):
            round_ms(late, rows)
            if t == ROUNDS // 10:
                stored = pickle.dumps(late)
        size = len(pickle.dumps(late))
        early = pickle.loads(stored)
        in_turns = [
            (round_ms(early, rows), round_ms(late, rows)) for rows in rng.integers(len(X), size=(100, 10))
        ]
        early_ms, late_ms = np.median(in_turns, axis=0)
        yield f"{who}: a round, median ms", late_ms
        yield f"{who}: a round, late ÷ early", late_ms / early_ms
        yield f"{who}: the pickle, late ÷ early", size / len(stored)
