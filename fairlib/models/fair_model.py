"""The one model to take away, from an interview, a sitting or the estimator."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import ClassifierTags, Tags, TargetTags

from .._utils.arrays import Bools, Floats, Ints, Label, Table, Values
from .._utils.checks import aligned, as_pandas, as_table, listing, number_in
from .._utils.migrations import pickled_model
from .._utils.trust import trusting
from .._utils.wording import Words
from ..evaluation.certificate import AnyCertificate
from ..hypotheses import Policy
from ..tables.encoding import as_words
from ..tables.outcomes import TwoClasses
from ..tables.schema import Schema
from ..tables.spelling import find_columns
from .explanation import Explanation, leaning
from .file import read_model, write_model
from .kinds import Mixture, kind_of
from .lottery import needs_ids, tickets_by_id, tickets_by_values
from .repair import Repair, RepairedPolicy, Scores
from .scorecard import Scorecard


@dataclass(frozen=True, eq=False, repr=False)
class FairModel:
    """The model to take away. It scores new people, decides, explains itself, and is saved as plain data.

    Get one as `interview.model`, as `sitting.model`, as an AuditedClassifier's `model_`, or from
    `load_model`. It refuses new rows that cannot be what training saw, such as incomes in thousands.

    Parameters
    ----------
    policy
        What gives the chances.
    schema
        The training table's columns, and how they were read.
    typical
        A table of made-up people, with whom `explain` compares.
    evidence
        A certificate, or the reason why there is none.
    positive
        The one whose chance is given.
    repair
        For a repaired model, the part that is the user's own.
    outcome
        What completes "that person's chance of …" in an explanation.

    Examples
    --------
    >>> import fairlib as fl
    >>> data = fl.load_dataset("german")
    >>> X = data.X[["months", "amount", "age"]]
    >>> model = fl.Interview.scorecard(X, data.y, folder=None).model
    >>> model.predict(X[:5])
    array([1, 0, 1, 1, 1])
    >>> model.cutoff
    0.5
    """

    policy: Policy | RepairedPolicy | Scorecard
    schema: Schema
    typical: pd.DataFrame | None
    seed: int
    evidence: AnyCertificate | str  # a certificate, or the reason why there is none
    classes: tuple[Label, ...] = (0, 1)
    positive: Label = 1
    repair: Repair | None = None
    outcome: str | None = None  # completes "that person's chance of …"

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(pickled_model(state, RepairedPolicy))

    def __sklearn_tags__(self) -> Tags:
        """Tell scikit-learn's scorers that this is a classifier."""
        return Tags("classifier", TargetTags(required=True), classifier_tags=ClassifierTags())

    @property
    def classes_(self) -> Any:
        """The two outcomes, in sorted order."""
        return np.sort(self.classes)

    @property
    def cutoff(self) -> float | None:
        """The chance from which a scorecard says yes. It is None for a mixture, which decides by lottery."""
        return self._kind.cutoff

    @property
    def certificate(self) -> AnyCertificate | None:
        """The certificate that `certify` gives, or None if the model has none."""
        return None if isinstance(self.evidence, str) else self._certificate()

    def chances(self, X: Table, scores: Scores | None = None, *, trust: bool = False) -> Floats:
        """Give each person a chance of the positive label.

        Parameters
        ----------
        scores
            For a repair, your own scores: a column's name, a number for each row, or the fitted model. They
            are not needed if it still holds your model, or finds their column in X.
        trust
            True accepts input that would be refused as suspect, such as numbers on another scale.
        """
        with trusting(trust):
            return self._kind.chances(self._kind.inputs(X, scores))

    def predict_proba(self, X: Table, scores: Scores | None = None, *, trust: bool = False) -> Floats:
        """Give each person a chance of each label, as scikit-learn does.

        Parameters
        ----------
        scores, trust
            As for `chances`.

        Returns
        -------
        array
            A row for each person, and a column for each of `classes_`.
        """
        chance = self.chances(X, scores, trust=trust)
        return np.column_stack([chance if label == self.positive else 1 - chance for label in self.classes_])

    def predict(
        self,
        X: Table,
        ids: Values | str | None = None,
        scores: Scores | None = None,
        cutoff: float | None = None,
        *,
        draw: bool = False,
        trust: bool = False,
    ) -> Any:
        """Decide about each person. A scorecard says yes from its own `cutoff` up, and a mixture draws lots.

        Parameters
        ----------
        ids
            A column's name, or an id for each row. A person's draw then depends on the id alone. Without ids
            it depends on the row's values, so any change to them is a new lottery. Where many people share
            their values, it depends on all the rows of the call, and a call of under five needs ids.
        scores, trust
            As for `chances`.
        cutoff
            Another chance to decide at. A cut-off parts twins who straddle it, however near their chances,
            and no certificate covers that.
        draw
            True asks for a scorecard's lottery.
        """
        if cutoff is not None and draw:
            raise ValueError(
                "Decisions are either drawn or taken at a cut-off. Pass only one of draw and cutoff."
            )
        if cutoff is not None:
            number_in("cutoff", cutoff, 0, 1, closed=True)
        elif not draw:
            cutoff = self.cutoff
        with trusting(trust):
            people = self._kind.inputs(X, scores)
        names = None if ids is None or cutoff is not None else _ids(X, ids)
        return self._labels(self._accepted(people, names, cutoff))

    def points(self) -> pd.DataFrame:
        """List a scorecard's points. A chance is σ(the base + a person's points).

        Between two numbers that are listed, the points run straight.

        Returns
        -------
        DataFrame
            The `points` for each `column` and `value`, and what they were `before` any answer.
        """
        return self._kind.scorecard.table()

    def picture(self, words: Words | None = None) -> str:
        """Draw a scorecard's points as bars.

        Parameters
        ----------
        words
            Plainer names for columns, and for values under keys such as "housing=free".

        Returns
        -------
        str
            HTML, which a notebook displays.
        """
        return self._kind.scorecard.picture(words or {})

    def reach(self) -> pd.Series:
        """Work out the most that each of a scorecard's columns alone can move anybody's chance."""
        return self._kind.scorecard.reach()

    def explain(
        self,
        person: Any,
        scores: Scores | None = None,
        *,
        id: Any = None,
        ids: Values | str | None = None,
        outcome: str | None = None,
    ) -> Explanation:
        """Say what raised and lowered one person's chance, and what the decision is.

        Parameters
        ----------
        person
            A row, a dict, or a table. A table with several rows needs `id`.
        scores
            As for `chances`.
        ids
            As for `predict`. By default they are the table's index.
        outcome
            What completes "that person's chance of …".

        Returns
        -------
        Explanation
            The explanation, which reads as a few sentences.
        """
        if not isinstance(person := as_pandas(person), pd.DataFrame):
            person = pd.DataFrame([person]) if isinstance(person, dict | pd.Series) else np.atleast_2d(person)
        names = _ids(person, as_table(person).index if ids is None else ids)
        rows = _the_one_row(names, id)
        if isinstance(scores, int | float | list | tuple | np.ndarray | pd.Series):
            scores = np.asarray(aligned("the scores", scores if np.ndim(scores) else [scores], person))[rows]
        inputs = self._kind.inputs(person.take(rows, axis=0), scores)
        explanation = replace(
            self._kind.explain(as_table(inputs)),
            name=None if id is None and ids is None else names[rows[0]],
            outcome=outcome or self.outcome or TwoClasses(self.classes, self.positive).outcome,
            units=self.schema.units,
            cutoff=self.cutoff,
        )
        if ids is None and self.cutoff is None and needs_ids(self.schema, 1):
            return explanation
        (accepted,) = self._accepted(inputs, None if ids is None else names.take(rows), self.cutoff)
        return replace(explanation, decision=self._labels(accepted).item(), accepted=bool(accepted))

    def leans_on(self) -> pd.Series:
        """Measure how far a chance moves, on average, if one column alone is somebody else's."""
        return leaning(self._kind.chances_of_made_up, self._kind.typical)

    def save(self, path: str | Path) -> None:
        """Write the model and its certificate as JSON, which `load_model` opens without any table."""
        write_model(self, self._kind.stored(), path)

    def __repr__(self) -> str:
        certified = "certified" if self.certificate else "not certified"
        return f"FairModel({self._kind.name} on {len(self.schema.columns)} columns, {certified})"

    @property
    def _kind(self) -> Mixture:
        return kind_of(self.policy)(self.policy, self.schema, self.typical)

    def _certificate(self) -> AnyCertificate:
        if isinstance(self.evidence, str):
            raise ValueError(self.evidence)
        return replace(self.evidence, policy=self)

    def _accepted(self, people: Table, ids: pd.Series | None, cutoff: float | None) -> Bools:
        chances = self._kind.chances(people)
        if cutoff is not None:
            return chances >= cutoff
        if ids is None:
            return tickets_by_values(self.schema, people, self.seed) < chances
        return tickets_by_id(ids, self.seed) < chances

    def _labels(self, accepted: Bools) -> Any:
        yes = self.classes.index(self.positive)
        return np.array(self.classes)[np.where(accepted, yes, 1 - yes)]


def _ids(X: Table, ids: Any) -> pd.Series:
    if isinstance(ids, str):
        ids = as_table(X)[find_columns(as_table(X), [ids], "ids")[0]].array
    names = pd.Series(np.asarray(aligned("ids", ids, X)))
    if names.isna().any():
        raise ValueError(f"ids is missing in row {names.isna().argmax() + 1}. Give everybody one.")
    return as_words(names)


def _the_one_row(names: pd.Series, id: object) -> Ints:
    """Find the row that has this id. Without an id, the table must have only one row."""
    rows = np.arange(len(names)) if id is None else np.flatnonzero(names == as_words(pd.Series([id]))[0])
    if len(rows) != 1 and id is None:
        raise ValueError(
            f"explain takes one person, and got {len(rows):,}. Pass X.iloc[[row]], or id= and ids=."
        )
    if len(rows) != 1:
        raise ValueError(f"{len(rows):,} rows have the id {id!r}. The ids are {listing(names, 5)}.")
    return rows


def load_model(path: str | Path) -> FairModel:
    """Open a saved model. Its file is plain data, so opening it runs no code.

    Examples
    --------
    >>> import fairlib as fl
    >>> data = fl.load_dataset("german")
    >>> X = data.X[["months", "amount", "age"]]
    >>> model = fl.Interview.scorecard(X, data.y, folder=None).model
    >>> model.save("model.json")
    >>> fl.load_model("model.json")
    FairModel(a scorecard on 3 columns, not certified)
    """
    return FairModel(*read_model(path))
