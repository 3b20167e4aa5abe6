"""How differently a model treats people who differ in one column. It asks nobody."""

from typing import Any

import numpy as np
import pandas as pd

from .._utils.arrays import Floats
from .._utils.checks import as_pandas, as_table, number_in, whole_number, within_limit
from .._utils.classifiers import decided, decisions_of
from .._utils.trust import trusting
from .._utils.wording import plain_value
from ..hypotheses.outside_models import positive_class, probabilities_of
from ..tables.encoding import learn_columns
from ..tables.frames import Served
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
    model: Any,
    X: Any,
    *,
    cutoff: float | None = None,
    positive: Any = None,
    n_twins: int = 2000,
    seed: int = 0,
    trust: bool = False,
) -> pd.DataFrame:
    """A row for each column of X: how far a `model`'s chances move if that column alone is somebody else's.

    Up to `n_twins` twins are drawn for each column, among those that differ and are possible. The table has
    their number, the mean and the largest gap, and the share of decisions that flip. The model decides by its
    own rule, unless you give a `cutoff`. The worst example is a `row` of X (a position), the `change`, and
    the two chances. A column that cannot change alone, such as one of several dummies, takes others with it,
    and `also changes` names them. `positive` names the model's class, and `trust` is as for the model's
    `predict`.
    """
    if cutoff is not None:
        number_in("cutoff", cutoff, 0, 1)
    whole_number("n_twins", n_twins, 1)
    within_limit("twins for a column", n_twins)
    if not hasattr(model, "predict_proba") and not hasattr(model, "probabilities"):
        raise TypeError(
            "twin_report needs a model with predict_proba, since no column holds a twin's score. For a "
            "Booster, pass the classifier that holds it, such as an LGBMClassifier."
        )
    if getattr(model, "repair", None) and not model.repair.fitted:
        raise ValueError("A repair can score twins only while it holds your fitted model.")
    table, rng = as_table(X), np.random.default_rng(seed)
    rows = rng.permutation(len(table))[:MOST_KNOWN]
    people = table.iloc[rows].reset_index(drop=True)
    maker = TwinMaker(learn_columns(people), people, people)

    served, given = Served.of(model, X), as_pandas(X)
    classes = getattr(model, "classes_", None)
    label = 1 if classes is None else positive_class(model, list(classes), positive)

    def judged(some: pd.DataFrame) -> tuple[Floats, Floats]:
        """These people's chances, and how often each gets a yes."""
        rows = some.set_axis(given.columns, axis=1) if isinstance(given, pd.DataFrame) else some.to_numpy()
        chances = probabilities_of(served, rows, positive)
        return chances, decided(chances, cutoff) if cutoff else decisions_of(served, rows, chances, label)

    with trusting(trust):
        own, own_decisions = judged(people)
    report: dict[str, dict[str, Any]] = {}
    for j, name in enumerate(people.columns):
        persons, donors = rng.integers(len(people), size=(2, 4 * n_twins))
        changed = maker.least_changes(persons, donors, j)
        if not len(kept := np.flatnonzero(changed.any(axis=1))[:n_twins]):
            report[name] = {"twins": 0}
            continue
        persons, donors, changed = persons[kept], donors[kept], changed[kept]
        twins = people.take(persons).reset_index(drop=True)
        taken = np.flatnonzero(changed.any(axis=0))
        for column, from_donor in zip(people.columns[taken], changed[:, taken].T, strict=True):
            twins[column] = people[column].array[np.where(from_donor, donors, persons)]
        with trusting():  # twins are unusual on purpose
            theirs, their_decisions = judged(twins)
        gaps = np.abs(theirs - own[persons])
        worst = gaps.argmax()
        report[name] = {
            "twins": len(kept),
            "mean gap": gaps.mean(),
            "largest gap": gaps[worst],
            "flips": np.abs(their_decisions - own_decisions[persons]).mean(),
            "row": rows[persons[worst]],
            "change": f"{plain_value(people[name][persons[worst]])} → {plain_value(twins[name][worst])}",
            "chance": own[persons[worst]],
            "twin's chance": theirs[worst],
            "also changes": ", ".join(people.columns[taken[taken != j]]),
        }
    found = pd.DataFrame(report.values(), pd.Index(report, name="column")).reindex(columns=COLUMNS)
    return found.astype({"row": "Int64"}).sort_values("mean gap", ascending=False, kind="stable")
