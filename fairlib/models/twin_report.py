"""How differently a model treats people who differ in one column. It asks nobody."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from .._utils.arrays import Floats, Ints, Label, Table
from .._utils.checks import as_pandas, as_table, number_in, whole_number, within_limit
from .._utils.classifiers import decided, decisions_of
from .._utils.trust import trusting
from .._utils.wording import plain_value
from ..hypotheses.outside_models import positive_class, probabilities_of
from ..tables.encoding import learn_columns
from ..tables.frames import Served
from ..tables.twins import LEAST_ALONE, MOST_KNOWN, TwinMaker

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
    X: Table,
    *,
    cutoff: float | None = None,
    positive: Label | None = None,
    n_twins: int = 2000,
    seed: int = 0,
    trust: bool = False,
) -> pd.DataFrame:
    """Measure how far a model's chances move if one column alone is somebody else's. It asks nobody.

    A column that cannot change alone, such as one of several dummies, takes others with it.

    Parameters
    ----------
    model
        A model with `predict_proba`, or a policy.
    cutoff
        The chance from which the decision is a yes. By default the model decides by its own rule.
    positive
        The label whose chance is judged. By default it is the second of two.
    n_twins
        The most twins for each column. Only those who differ, and are believable, count.
    trust
        True accepts input that would be refused as suspect, such as numbers on another scale.

    Returns
    -------
    DataFrame
        A row for each column, with the number of `twins`, their `mean gap` and `largest gap`, and the share
        whose decision `flips`. The worst example is a `row` of X (a position), the `change`, and the two
        chances. `also changes` names any columns that go with this one.

    Examples
    --------
    >>> import fairlib as fl
    >>> data = fl.load_dataset("german")
    >>> X = data.X[["months", "amount", "age"]]
    >>> from sklearn.linear_model import LogisticRegression
    >>> fl.twin_report(LogisticRegression().fit(X, data.y), X).index.tolist()
    ['months', 'age', 'amount']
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
    table = as_table(X)
    rng = np.random.default_rng(seed)
    rows = rng.permutation(len(table))[:MOST_KNOWN]
    people = table.iloc[rows].reset_index(drop=True)
    maker = TwinMaker(learn_columns(people), people, people)

    judge = partial(_judged, Served.of(X, model), as_pandas(X), positive, cutoff)
    with trusting(trust):
        own, own_decisions = judge(people)

    report: dict[str, dict[str, object]] = {}
    for j, name in enumerate(people.columns):
        persons, twins, changed = _draw_twins(maker, people, j, n_twins, rng)
        report[name] = {"twins": len(persons)}
        if not len(persons):
            continue
        with trusting():  # twins are unusual on purpose
            theirs, their_decisions = judge(twins)
        gaps = np.abs(theirs - own[persons])
        worst = gaps.argmax()
        report[name] |= {
            "mean gap": gaps.mean(),
            "largest gap": gaps[worst],
            "flips": np.abs(their_decisions - own_decisions[persons]).mean(),
            "row": rows[persons[worst]],
            "change": f"{plain_value(people[name][persons[worst]])} → {plain_value(twins[name][worst])}",
            "chance": own[persons[worst]],
            "twin's chance": theirs[worst],
            "also changes": ", ".join(changed.drop(name)),
        }
    found = pd.DataFrame(report.values(), pd.Index(report, name="column")).reindex(columns=COLUMNS)
    return found.astype({"row": "Int64"}).sort_values("mean gap", ascending=False, kind="stable")


def _draw_twins(
    maker: TwinMaker, people: pd.DataFrame, column: int, most: int, rng: np.random.Generator
) -> tuple[Ints, pd.DataFrame, pd.Index]:
    """Draw twins in one column. Returns their persons' positions, the twins, and the columns that change."""
    persons, donors = rng.integers(len(people), size=(2, 4 * most))
    changed = maker.changes(persons, donors, np.full(len(persons), column))
    sizes = changed.sum(axis=1)
    # A gap can be blamed on this column only if no other has changed, so we keep to such twins if we can.
    alone = (sizes == 1).sum() > LEAST_ALONE * (sizes > 0).sum()
    kept = np.flatnonzero(sizes == 1 if alone else sizes)[:most]
    twins = people.take(persons[kept]).reset_index(drop=True)
    taken = np.flatnonzero(changed[kept].any(axis=0))
    for j in map(int, taken):
        sources = np.where(changed[kept, j], donors[kept], persons[kept])
        twins[people.columns[j]] = people.iloc[:, j].array[sources]
    return persons[kept], twins, people.columns[taken]


def _judged(
    model: Served, given: Table, positive: Label | None, cutoff: float | None, people: pd.DataFrame
) -> tuple[Floats, Floats]:
    """Return people's chances, and how often each gets a yes. They are shown in the form of `given`."""
    rows = people.set_axis(given.columns, axis=1) if isinstance(given, pd.DataFrame) else people.to_numpy()
    chances = probabilities_of(model, rows, positive)
    if cutoff:
        return chances, decided(chances, cutoff)
    label = positive_class(model, list(model.classes_), positive) if hasattr(model, "classes_") else 1
    return chances, decisions_of(model, rows, chances, label)
