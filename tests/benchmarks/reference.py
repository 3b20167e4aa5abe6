"""The reference audits: which rows and columns each data set brings."""

import pandas as pd

import fairlib as fl

SEEDS = range(5)
NAMES = ["compas", "adult", "german"]


def reference(name: str) -> tuple[pd.DataFrame, pd.Series, fl.RankDistance]:
    """Features, labels and the simulated auditor's hidden distance."""
    data = fl.load_dataset(name)
    X, others = data.X, {}
    if name == "compas":
        others = {"sex": X.sex}
    if name == "adult":
        X = X[data.table.file == "train"]
        others = {
            "married": X.marital_status.str.startswith("married"),
            "sex": X.sex,
            "white": X.race == "White",
            "professional": X.occupation.isin(["prof specialty", "exec managerial"]),
        }
    if name == "german":
        others = dict(X[["amount", "employed", "instalment", "property", "age", "housing", "foreign_worker"]])
    X = X[data.relevant].assign(**others)
    return X, data.y.loc[X.index], fl.RankDistance(X, data.relevant)
