"""A user's table, sorted into label, groups, features and what is set aside."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from .._utils.arrays import Floats
from .._utils.checks import as_pandas, listing
from .._utils.trust import refuse, trusting
from .encoding import as_words
from .outcomes import YES, TwoClasses, positive_among
from .spelling import find_columns, fold
from .suspects import check_direction, identifies, repeats_an_id, warn_of_giveaways


@dataclass(frozen=True)
class Study:
    """The labelled rows of a table, by role. The index holds each row's position in the table."""

    X: pd.DataFrame
    y: "pd.Series[Any] | None"  # None if there are only scores, and then all rows count
    positive: str
    groups: pd.DataFrame
    similar: pd.DataFrame  # the columns on which a simulated auditor compares people
    ids: "pd.Series[Any]"
    scores: "pd.Series[float] | None"
    set_aside: list[str]
    unlabelled: int
    rest: pd.DataFrame = field(default_factory=pd.DataFrame)  # every column that is not in X
    roles: dict[str, Any] = field(default_factory=dict)
    outcomes: TwoClasses = field(default_factory=TwoClasses)  # how the prediction column gives the scores
    table: pd.DataFrame = field(default_factory=pd.DataFrame)  # the whole of it

    def with_unlabelled(self) -> Self:
        """Every row of the table, for a method that learns from the scores. A missing label is NaN."""
        if self.y is None or len(self.table) <= len(self.X):
            return self
        table, roles, numbers = self.table, self.roles, pd.Series(self.table.index + 1, self.table.index)
        parts: Any = {part: table[getattr(self, part).columns] for part in ("X", "groups", "similar", "rest")}
        ids = (
            table[roles["id"]].astype(object).fillna(numbers.map("row {}".format)) if roles["id"] else numbers
        )
        scores = pd.Series(self.outcomes.chances(complete(table[roles["prediction"]])), table.index)
        return replace(self, **parts, y=self.y.reindex(table.index), ids=ids, scores=scores)

    def beside(self, columns: Any) -> pd.DataFrame:
        """X and more `columns`, with the note of how the file was read, which a plain join can lose."""
        table = self.X.join(columns)
        table.attrs = self.X.attrs
        return table

    @property
    def simulated(self) -> bool:
        return bool(self.similar.shape[1])

    @property
    def labels(self) -> Floats | None:
        return None if self.y is None else np.asarray(self.y, float)

    @property
    def predicted(self) -> "pd.Series[Any]":
        """The prediction column as a repair takes it: chances, or decisions in words."""
        column = self.rest[self.roles["prediction"]]
        return as_words(column) if self.outcomes.decided else column

    @property
    def outcome(self) -> str:
        """What completes "that person's chance of …"."""
        column = self.roles["label"] or (self.outcomes.decided and self.roles["prediction"])
        return f"{column} = {self.positive}" if column else self.outcomes.outcome

    def __str__(self) -> str:
        kinds = self.X.attrs.get("read", {}).get("columns", {})
        features = [f"{name} ({kinds[name]})" if name in kinds else name for name in self.X.columns]
        rows = f"{len(self.X):,} rows."
        if self.y is not None:
            rows += (
                f" {self.y.mean():.1%} are {self.positive!r}, and {self.unlabelled:,} others lack a label."
            )
        return (
            f"{rows}\nFeatures: {', '.join(features)}.\nSet aside: {', '.join(self.set_aside) or 'nothing'}."
        )


def assign_roles(
    table: pd.DataFrame,
    label: str | None,
    *,
    positive: object = None,
    groups: Sequence[str] = (),
    similar_on: Sequence[str] = (),
    drop: Sequence[str] = (),
    id: str | None = None,
    prediction: str | None = None,
    ask_about: Sequence[str] = (),
    trust: bool = False,
) -> Study:
    """Sort a table's columns by role. A feature has no other role, and does not look like an identifier.

    The `groups` are reported on, and hidden from the model. Those that `ask_about` also names stay features,
    so that twins and questions cover them. `trust=True` accepts input that is refused as suspect.
    """
    table = as_pandas(table)
    asked = {"label": [label], "groups": groups, "drop": drop, "id": [id], "prediction": [prediction]}
    roles = {role: find_columns(table, [n for n in names if n], role) for role, names in asked.items()}
    similar = find_columns(table, similar_on, "similar_on")
    if not (roles["label"] or roles["prediction"]):
        raise ValueError(f"label must name the column to predict, one of {listing(table.columns)}.")
    label = next(iter(roles["label"]), None)
    if label in similar:
        raise ValueError(f"similar_on names the label {label!r}, and an auditor never sees outcomes.")
    if unique := [
        name for name in similar if table[name].dtype.kind not in "iuf" and identifies(table[name])
    ]:
        raise ValueError(
            f"similar_on names {listing(unique)}, which was read as text that seldom repeats, such as "
            f"{table[unique[0]].dropna().iloc[0]!r}. Nobody would be alike. Write it as plain numbers."
        )
    rows = table[table[label].notna()] if label else table
    y, positive = _binary(rows[label], positive) if label else (None, positive)

    kept = set(find_columns(table, ask_about, "ask_about"))
    hidden = roles | {"groups": [name for name in roles["groups"] if name not in kept]}
    others = rows.drop(columns=[name for names in hidden.values() for name in names])
    set_aside = [name for name in others.columns if name not in similar and identifies(table[name])]
    if len(set_aside) == others.shape[1]:
        raise ValueError(f"No column is left to learn from. Set aside as identifiers: {listing(set_aside)}.")
    ids = complete(rows[roles["id"][0]]) if id else pd.Series(rows.index + 1, rows.index)
    outcomes, scores = TwoClasses(), None
    if prediction:
        predicted = complete(rows[roles["prediction"][0]])
        outcomes = _outcomes(predicted, rows[label] if label else None, positive)
        scores = pd.Series(outcomes.chances(predicted), rows.index)
    positive = str(positive if label else outcomes.positive)
    X, unlabelled = others.drop(columns=set_aside), len(table) - len(rows)
    with trusting(trust):
        if not id:
            _refuse_repeated_people(table[set_aside])
        if y is not None:
            warn_of_giveaways(X, np.asarray(y, float))
        if y is not None and scores is not None:
            check_direction(np.asarray(scores, float), np.asarray(y, float), f"The prediction {prediction!r}")
    named = {
        role: names if role in ("groups", "drop") else next(iter(names), None)
        for role, names in roles.items()
    }
    named |= {"similar_on": similar, "positive": positive}
    return Study(
        X,
        y,
        positive,
        rows[roles["groups"]],
        rows[similar],
        ids,
        scores,
        set_aside,
        unlabelled,
        rows.drop(columns=X.columns),
        named,
        outcomes,
        table,
    )


def _refuse_repeated_people(set_aside: pd.DataFrame) -> None:
    """With one person's rows on both sides of the split, every held-out figure would flatter the model."""
    for name, values in set_aside.items():
        if repeats_an_id(values):
            refuse(
                f"Column {name!r} looks like an id, and some of its values repeat. If it names people, pass "
                "it as id, so that one person's rows stay together. Otherwise name it in drop."
            )


def _binary(labels: "pd.Series[Any]", positive: object) -> tuple["pd.Series[int]", str]:
    words = as_words(labels)
    values = sorted(words.unique())
    if len(values) != 2:
        raise ValueError(f"The label {labels.name!r} must hold two values; it holds {listing(values)}.")
    chosen: str = positive_among(values, positive)
    return (words == chosen).astype(int), chosen


def _outcomes(predicted: "pd.Series[Any]", labels: "pd.Series[Any] | None", positive: object) -> TwoClasses:
    if labels is None:
        return TwoClasses.of(predicted, positive)
    classes = tuple(sorted(as_words(labels).unique()))
    if set(map(fold, as_words(predicted).unique())) <= set(map(fold, classes)):
        return TwoClasses(classes, positive, decided=True)
    if predicted.dtype.kind not in "iufb" and not YES & set(map(fold, as_words(predicted).unique())):
        raise ValueError(
            f"The prediction {predicted.name!r} holds {listing(predicted.unique(), 5)}. It must hold "
            f"chances, yes and no, or the same words as the label {labels.name!r}: {listing(classes)}. "
            "Recode it."
        )
    return TwoClasses.of(predicted)  # chances of the positive label, or yes and no


def complete(values: "pd.Series[Any]") -> "pd.Series[Any]":
    if len(empty := values.index[values.isna()]):
        raise ValueError(
            f"Column {values.name!r} is empty in row {listing(empty + 1, 5)} of the data. Fill it in."
        )
    return values
