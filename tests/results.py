"""The numbers behind the README's table and chapter 17's figures. Run this file to store them again."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from places import ROOT
from sklearn.tree import DecisionTreeClassifier

import fairlib as fl
from fairlib.course.runner import execute, find_notebook
from fairlib.evaluation import free_policies, measure_beta
from fairlib.hypotheses import expected_error
from fairlib.tables import split_rows

STORED = ROOT / "docs/numbers"
DEFAULT_FIGURES = ["regret", "complaints", "generalization"]
DEPENDENCE = {"learners": "ftpl", "horizons": "3200", "vary": "epsilon", "values": "0.05,0.1,0.2,0.4"}
# By how much a mean over the seeds may differ from the stored one: an amount, plus a share of its size.
COUNT = 2, 0.05
TOLERANCES = {"complaints": COUNT, "regret": COUNT, "lagrangian_regret": COUNT, "beta": (0.0005, 0.05)}
TOLERANCES |= dict.fromkeys(["error", "constant_error", "cautious_error", "error_bound"], (0.002, 0))
TOLERANCES |= {"beta_bound": (0.01, 0), "saturated": (0, 0)}


def readme_table():
    """A row for each of the README's methods, in its order, and for each of five seeds."""
    data = fl.load_dataset("compas")
    X, y = data.X.drop(columns="race"), data.y.to_numpy()
    distance = fl.RankDistance(X, data.relevant)
    audited = {
        "Context-FTPL": {"learner": "ftpl"},
        "rehearsing": {"learner": "rehearsing"},
        "trees": {"hypotheses": DecisionTreeClassifier(max_depth=3)},
    }

    def methods(past, people, seed):
        free = free_policies(fl.scores(*past, seed), *past)
        regression = free["logistic regression"].probabilities(people)
        yield "logistic regression, with a cut-off", 0, 1.0 * (regression > 0.5)
        yield "logistic regression, by lottery", 0, regression
        yield "cautious policy", 0, free["cautious policy"].probabilities(people)
        for name, options in audited.items():
            model = fl.AuditedClassifier(fl.SimulatedAuditor(distance), random_state=seed, **options)
            yield name, model.fit(*past).history_.complaint.sum(), model.predict_proba(people)[:, 1]

    rows = []
    for seed in range(5):
        train, test = split_rows(len(X), seed)
        for name, complaints, chances in methods((X.iloc[train], y[train]), X.iloc[test], seed):
            beta = measure_beta(chances, X.iloc[test], distance, 0.2).value
            rows.append([name, seed, complaints, expected_error(chances, y[test]), beta])
    return pd.DataFrame(rows, columns=["method", "seed", "complaints", "error", "beta"])


def chapter_17(out_dir, **parameters):
    """Run the chapter from an empty store, and return its folder of results."""
    with tempfile.TemporaryDirectory() as scratch:
        parameters |= {"out_dir": str(out_dir)}
        assert not (failures := execute([find_notebook("17")], Path(scratch), parameters)), failures
    return out_dir


def means(table):
    keys = [name for name in table if name not in ["seed", *TOLERANCES]]
    return table.drop(columns="seed").groupby(keys, sort=False).mean()


def assert_as_stored(name, table):
    stored, found = means(pd.read_csv(STORED / f"{name}.csv")), means(table)
    assert list(found) == list(stored) and found.index.equals(stored.index)
    for column in stored:
        amount, share = TOLERANCES[column]
        advice = f"{column} in {name}.csv has moved. If that is meant, run `make results`."
        np.testing.assert_allclose(found[column], stored[column], share, amount, err_msg=advice)


if __name__ == "__main__":
    (ROOT / "build").mkdir(exist_ok=True)
    figures = Path(tempfile.mkdtemp(prefix="results-", dir=ROOT / "build"))
    default, varied = chapter_17(figures / "default"), chapter_17(figures / "varied", **DEPENDENCE)
    tables = {name: pd.read_csv(default / f"{name}.csv") for name in DEFAULT_FIGURES}
    tables |= {"dependence": pd.read_csv(varied / "dependence.csv"), "readme": readme_table()}
    for name, table in tables.items():
        table.to_csv(STORED / f"{name}.csv", index=False, float_format="%.6g")
    print(f"{means(tables['readme'])}\nThe numbers are in {STORED}, and the figures in {figures}.")
