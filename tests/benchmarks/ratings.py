"""Auditors built from real people's ratings, which we do not ship. docs/benchmark.md describes the file."""

import os

import numpy as np
import pandas as pd
from scipy.special import expit, logit

import fairlib as fl
from fairlib._utils.trust import trusting
from fairlib.evaluation.free_baselines import PlainRegression, free_policies
from fairlib.hypotheses import expected_error, probabilities_of

COPIES = 10  # of each rated person, to make a table


def real_judges() -> pd.DataFrame:
    """Means over the judges. Error is on the defendants whom nobody rated, and β on the rated ones."""
    grades = pd.read_csv(os.environ["RATINGS"]).pivot(
        index="compas_row", columns="judge", values="likelihood"
    )
    compas = fl.load_dataset("compas")
    X, y = compas.X.drop(columns="race"), compas.y
    rated, others, outcomes = X.loc[grades.index], X.drop(grades.index), y.drop(grades.index)
    regression, table = PlainRegression(others, outcomes), pd.concat([rated] * COPIES, ignore_index=True)
    everybody, rows = pd.concat([rated, others]), []
    ranks = everybody.rank(pct=True)
    on_ranks = PlainRegression(ranks.loc[others.index], outcomes).probabilities(ranks)
    tuned = 0.43 * expit(5 * logit(on_ranks))  # picked with hindsight, to match the interview's error
    for seed, judge in enumerate(grades):
        grade = grades[judge].to_numpy()
        distances = np.abs(grade[:, None] - grade) / 4

        def auditor(batch, p, distances=distances):
            return (0, 1) if p[0] - p[1] > distances[*batch.rows % len(rated)] + 0.2 + 1e-12 else None

        labels = 1 * (np.random.default_rng(seed).random(len(table)) < regression.probabilities(table))
        interview = fl.Interview.teach(table, labels, folder=None, seed=seed)
        models = {
            "before any question": interview.model,
            "40 questions": interview.simulate(auditor, 40).model,
        }
        known = interview.training
        models |= free_policies(interview.model.policy.hypotheses, table.iloc[known], labels[known])
        with trusting():  # 200 people span less than all
            chances = {name: probabilities_of(model, everybody) for name, model in models.items()}
        chances["tuned regression"] = tuned
        for name, p in chances.items():
            seen, unseen = np.split(p, [len(rated)])
            beta = np.mean(np.abs(seen[:, None] - seen) > distances + 0.2 + 1e-12)
            rows.append((name, expected_error(unseen, outcomes), beta))
    return pd.DataFrame(rows, columns=["policy", "error", "β"]).groupby("policy", sort=False).mean()
