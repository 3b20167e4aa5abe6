"""How differently a model treats people who differ in one column. It asks nobody."""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from .._utils.checks import as_table, number_in, whole_number
from .._utils.markup import plain_value
from ..hypotheses import probabilities_of
from ..tables.encoding import learn_columns
from ..tables.new_values import UnknownValues
from ..tables.twins import MOST_KNOWN, TwinMaker

COLUMNS = [
    "twins",
    "mean gap",
    "largest gap",
    "flips",
    "row",
    "change",
    "chance",
    "twin's chance",
    "also changes",
]


def twin_report(
    model: Any, X: Any, *, cutoff: float = 0.5, positive: Any = None, n_twins: int = 2000, seed: int = 0
) -> pd.DataFrame:
    """A row for each column of X: how far a `model`'s chances move if that column alone is somebody else's.

    Up to `n_twins` twins are drawn for each column, among those that differ and are possible. The table has
    their number, the mean and the largest gap, and the share of decisions that flip at the `cutoff`. The
    worst example is a `row` of X (a position), the `change`, and the two chances. A column that cannot change
    alone, such as one of several dummies, takes others with it, and `also changes` names them. `positive`
    names the model's class.
    """
    number_in("cutoff", cutoff, 0, 1)
    whole_number("n_twins", n_twins, 1)
    if not hasattr(model, "predict_proba") and not hasattr(model, "probabilities"):
        raise TypeError("twin_report needs a model with predict_proba, since no column holds a twin's score.")
    if getattr(model, "repair", None) and not model.repair.fitted:
        raise ValueError("A repair can score twins only while it holds your fitted model.")
    table, rng = as_table(X), np.random.default_rng(seed)
    rows = rng.permutation(len(table))[:MOST_KNOWN]
    people = table.iloc[rows].reset_index(drop=True)
    maker = TwinMaker(learn_columns(people), people, people)

    def chances(some: pd.DataFrame) -> Any:
        given = some.set_axis(X.columns, axis=1) if isinstance(X, pd.DataFrame) else some.to_numpy()
        return probabilities_of(model, given, positive)

    own = chances(people)
    report: dict[str, dict[str, Any]] = {}
    for j, name in enumerate(people.columns):
        persons, donors = rng.integers(len(people), size=(2, 4 * n_twins))
        changed = maker.changes(persons, donors, np.full(len(persons), j))
        if not (sizes := changed.sum(axis=1)).any():
            report[name] = {"twins": 0}
            continue
        kept = np.flatnonzero(sizes == sizes[sizes > 0].min())[:n_twins]
        persons, sources = persons[kept], np.where(changed[kept], donors[kept, None], persons[kept, None])
        twins = pd.DataFrame({c: people[c].array[at] for c, at in zip(people, sources.T, strict=True)})
        with warnings.catch_warnings(action="ignore", category=UnknownValues):  # said once, of the real rows
            theirs = chances(twins)
        gaps = np.abs(theirs - own[persons])
        worst = gaps.argmax()
        report[name] = {
            "twins": len(kept),
            "mean gap": gaps.mean(),
            "largest gap": gaps[worst],
            "flips": np.mean((theirs >= cutoff) != (own[persons] >= cutoff)),
            "row": rows[persons[worst]],
            "change": f"{plain_value(people[name][persons[worst]])} → {plain_value(twins[name][worst])}",
            "chance": own[persons[worst]],
            "twin's chance": theirs[worst],
            "also changes": ", ".join(people.columns[np.setdiff1d(changed[kept].nonzero()[1], j)]),
        }
    found = pd.DataFrame(report.values(), pd.Index(report, name="column")).reindex(columns=COLUMNS)
    return found.astype({"row": "Int64"}).sort_values("mean gap", ascending=False, kind="stable")
