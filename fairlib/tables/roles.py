"""A user's table, sorted into label, groups, features and what is set aside."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, Self, TypedDict

import numpy as np
import pandas as pd

from .._utils.arrays import Floats, Label
from .._utils.checks import as_pandas, listing
from .._utils.trust import refuse, trusting
from .encoding import as_words
from .outcomes import YES, TwoClasses, positive_among
from .spelling import find_columns, fold
from .suspects import check_direction, identifies, repeats_an_id, warn_of_giveaways


class Roles(TypedDict):
    """The columns that were named for each role, in the table's own spelling, and the positive label."""

    label: str | None
    groups: list[str]
    drop: list[str]
    id: str | None
    prediction: str | None
    similar_on: list[str]
    positive: str


@dataclass(frozen=True)
class Study:
    """The labelled rows of a table, by role. The index holds each row's position in the table."""

    X: pd.DataFrame
    y: pd.Series | None  # None if there are only scores, and then all rows count
    positive: str
    groups: pd.DataFrame
    similar: pd.DataFrame  # the columns on which a simulated auditor compares people
    ids: pd.Series
    scores: pd.Series | None
    set_aside: list[str]
    unlabelled: int
    rest: pd.DataFrame  # every column that is not in X
    roles: Roles
    outcomes: TwoClasses  # how the prediction column gives the scores
    table: pd.DataFrame  # the whole of it

    def with_unlabelled(self) -> Self:
        """Take every row of the table, for a method that learns from the scores. A missing label is NaN."""
        if self.y is None or len(self.table) <= len(self.X):
            return self
        table = self.table
        return replace(
            self,
            X=table[self.X.columns],
            y=self.y.reindex(table.index),
            groups=table[self.groups.columns],
            similar=table[self.similar.columns],
            ids=self.ids_in(table),
            scores=pd.Series(self.outcomes.chances(complete(self.column(table, "prediction"))), table.index),
            rest=table[self.rest.columns],
        )

    def column(self, table: pd.DataFrame, role: Literal["id", "prediction"]) -> pd.Series:
        """Find the column that has this role, in the study's table or in another."""
        return table[find_columns(table, [str(self.roles[role])], role)[0]]

    def ids_in(self, table: pd.DataFrame) -> pd.Series:
        """Name each row of a table by its id or, if it has none, by its number."""
        numbers = pd.Series(table.index + 1, table.index)
        if not self.roles["id"]:
            return numbers
        return self.column(table, "id").astype(object).fillna(numbers.map("row {}".format))

    def beside(self, columns: Any) -> pd.DataFrame:
        """Join X and more `columns`. A plain join could lose the note of how the file was read."""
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
    def predicted(self) -> pd.Series:
        """The prediction column as a repair takes it, which is as chances, or as decisions in words."""
        column = self.column(self.rest, "prediction")
        return as_words(column) if self.outcomes.decided else column

    @property
    def classes(self) -> TwoClasses:
        """The two outcomes as the table has them: the label's own values, or else the prediction's."""
        if not self.roles["label"]:
            return self.outcomes
        values = self.table[self.roles["label"]].dropna().drop_duplicates().convert_dtypes()
        own = dict(zip(as_words(values), values.tolist(), strict=True))
        return TwoClasses(tuple(sorted(own.values())), own[self.positive])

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
    positive: Label | None = None,
    groups: Sequence[str] = (),
    similar_on: Sequence[str] = (),
    drop: Sequence[str] = (),
    id: str | None = None,
    prediction: str | None = None,
    ask_about: Sequence[str] = (),
    trust: bool = False,
) -> Study:
    """Sort a table's columns by role. A feature is a column that has no other role, and is no identifier.

    Parameters
    ----------
    label
        The column to predict. It may be None if there is a prediction.
    positive
        The label's value for a yes. It is needed unless that is 1, true or yes.
    groups
        Columns to report on, which are hidden from the model.
    similar_on
        Columns on which a simulated auditor compares people.
    id
        The column that names each person.
    prediction
        A column of the user's own scores.
    ask_about
        Those of the groups that stay features, so that twins and questions cover them.
    trust
        True accepts input that would be refused as suspect, such as numbers on another scale.

    Returns
    -------
    Study
        A study, which a `Job` takes. Print it to see what was decided.

    Examples
    --------
    >>> import fairlib as fl
    >>> data = fl.load_dataset("german")
    >>> study = fl.tables.assign_roles(data.table, "Repaid", groups=["age"])
    >>> "age" in study.X, study.positive
    (False, '1')
    """
    table = as_pandas(table)
    label = _find_one(table, label, "label")
    id = _find_one(table, id, "id")
    prediction = _find_one(table, prediction, "prediction")
    groups = find_columns(table, groups, "groups")
    drop = find_columns(table, drop, "drop")
    similar_on = find_columns(table, similar_on, "similar_on")
    if not (label or prediction):
        raise ValueError(f"label must name the column to predict, one of {listing(table.columns)}.")
    _require_comparable(table, similar_on, label)
    rows = table[table[label].notna()] if label else table

    hidden = set(groups) - set(find_columns(table, ask_about, "ask_about")) | {label, id, prediction, *drop}
    others = [name for name in table.columns if name not in hidden]
    set_aside = [name for name in others if name not in similar_on and identifies(table[name])]
    features = [name for name in others if name not in set_aside]
    if not features:
        raise ValueError(f"No column is left to learn from. Set aside as identifiers: {listing(set_aside)}.")

    y = scores = None
    outcomes = TwoClasses()
    if label:
        y, positive = _binary(rows[label], positive)
    if prediction:
        outcomes = _outcomes(complete(rows[prediction]), rows[label] if label else None, positive)
        scores = pd.Series(outcomes.chances(rows[prediction]), rows.index)
    positive = str(positive if label else outcomes.positive)
    with trusting(trust):
        if not id:  # a row without a label takes part only if it has a score
            _refuse_repeated_people((table if prediction else rows)[set_aside])
        if y is not None:
            labels = y.to_numpy(float)
            warn_of_giveaways(rows[features], labels)
            if scores is not None:
                check_direction(np.asarray(scores), labels, f"The prediction {prediction!r}")
    return Study(
        X=rows[features],
        y=y,
        positive=positive,
        groups=rows[groups],
        similar=rows[similar_on],
        ids=complete(rows[id]) if id else pd.Series(rows.index + 1, rows.index),
        scores=scores,
        set_aside=set_aside,
        unlabelled=len(table) - len(rows),
        rest=rows.drop(columns=features),
        roles=Roles(
            label=label,
            groups=groups,
            drop=drop,
            id=id,
            prediction=prediction,
            similar_on=similar_on,
            positive=positive,
        ),
        outcomes=outcomes,
        table=table,
    )


def _find_one(table: pd.DataFrame, name: str | None, role: str) -> str | None:
    return find_columns(table, [name], role)[0] if name else None


def _require_comparable(table: pd.DataFrame, similar_on: list[str], label: str | None) -> None:
    if label in similar_on:
        raise ValueError(f"similar_on names the label {label!r}, and an auditor never sees outcomes.")
    unique = [name for name in similar_on if table[name].dtype.kind not in "iuf" and identifies(table[name])]
    if unique:
        raise ValueError(
            f"similar_on names {listing(unique)}, which was read as text that seldom repeats, such as "
            f"{table[unique[0]].dropna().iloc[0]!r}. Nobody would be alike. Write it as plain numbers."
        )


def _refuse_repeated_people(set_aside: pd.DataFrame) -> None:
    """Refuse an id that repeats.

    With one person's rows on both sides of the split, every held-out figure would flatter the model.
    """
    for name, values in set_aside.items():
        if repeats_an_id(values):
            refuse(
                f"Column {name!r} looks like an id, and some of its values repeat. If it names people, pass "
                "it as id, so that one person's rows stay together. Otherwise name it in drop."
            )


def _binary(labels: pd.Series, positive: Label | None) -> tuple[pd.Series, str]:
    words = as_words(labels)
    values = sorted(words.unique())
    if len(values) != 2:
        raise ValueError(f"The label {labels.name!r} must hold two values; it holds {listing(values)}.")
    chosen: str = positive_among(values, positive)
    return (words == chosen).astype(int), chosen


def _outcomes(predicted: pd.Series, labels: pd.Series | None, positive: Label | None) -> TwoClasses:
    if labels is None:
        return TwoClasses.of(predicted, positive)
    classes = tuple(sorted(as_words(labels).unique()))
    words = set(map(fold, as_words(predicted).unique()))
    if words <= set(map(fold, classes)):
        return TwoClasses(classes, str(positive), decided=True)
    if predicted.dtype.kind not in "iufb" and not YES & words:
        raise ValueError(
            f"The prediction {predicted.name!r} holds {listing(predicted.unique(), 5)}. It must hold "
            f"chances, yes and no, or the same words as the label {labels.name!r}: {listing(classes)}. "
            "Recode it."
        )
    return TwoClasses.of(predicted)  # chances of the positive label, or yes and no


def complete(values: pd.Series) -> pd.Series:
    if len(empty := values.index[values.isna()]):
        raise ValueError(
            f"Column {values.name!r} is empty in row {listing(empty + 1, 5)} of the data. Fill it in."
        )
    return values
