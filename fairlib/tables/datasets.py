"""The three shipped data sets. Their origins and faults are in the data sheet, `data/README.md`."""

import json
from dataclasses import dataclass, field
from importlib.resources import files

import pandas as pd

from .._utils.checks import one_of


@dataclass(frozen=True)
class Dataset:
    """Features, 0/1 labels, groups, the columns that our simulated auditors weigh, and the whole file.

    `words` gives plain names, for a screen, to the columns and the values that need them.
    """

    X: pd.DataFrame
    y: pd.Series
    groups: pd.DataFrame
    relevant: list[str]
    table: pd.DataFrame
    words: dict[str, str] = field(default_factory=dict)


def load_dataset(name: str) -> Dataset:
    """Load one of the three tables that come with the course.

    Parameters
    ----------
    name
        "german", "compas" or "adult".

    Returns
    -------
    Dataset
        Its features `X`, its labels `y`, its `groups`, and the columns that are `relevant` to our simulated
        auditors.

    Examples
    --------
    >>> import fairlib as fl
    >>> fl.load_dataset("compas").X.shape
    (7214, 6)
    """
    one_of("name", name, DATASETS)
    with files("fairlib.data").joinpath(f"{name}.csv").open("rb") as file:
        return DATASETS[name](pd.read_csv(file))


def _german(table: pd.DataFrame) -> Dataset:
    levels = json.loads(files("fairlib.data").joinpath("german_levels.json").read_bytes())
    table = table.astype({name: pd.CategoricalDtype(order, ordered=True) for name, order in levels.items()})
    groups = (table.age <= 25).map({True: "25 or under", False: "over 25"}).to_frame("age_group")
    relevant = ["checking", "months", "history", "savings"]
    words = {
        "checking": "bank account",
        "checking=200+ DM or salary": "200+ marks or wages",
        "months": "months to repay",
        "amount": "loan, in marks",
        "history": "earlier loans",
        "history=past delay": "repaid late",
        "history=critical": "trouble, or other debts",
        "employed": "in this job",
        "housing": "home",
        "housing=free": "lives rent-free",
    }
    sums = [(name, level) for name in levels for level in levels[name] if "DM" in level]
    words = {f"{name}={level}": level.replace("DM", "marks") for name, level in sums} | words
    return Dataset(table.drop(columns="repaid"), table.repaid, groups, relevant, table, words)


def _compas(table: pd.DataFrame) -> Dataset:
    relevant = ["age", "priors", "juvenile_offences", "charge"]
    X = table.assign(juvenile_offences=table.filter(like="juvenile").sum(axis=1))[[*relevant, "sex", "race"]]
    return Dataset(
        X, table.rearrested, table[["race", "sex"]], relevant, table, {"priors": "earlier offences"}
    )


def _adult(table: pd.DataFrame) -> Dataset:
    relevant = ["age", "education_years", "capital_gain", "hours"]
    X = table.drop(columns=["high_income", "file"])
    return Dataset(X, table.high_income, table[["sex", "race"]], relevant, table)


DATASETS = {"german": _german, "compas": _compas, "adult": _adult}
