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
from ..hypotheses import Deployable
from ..tables.encoding import MISSING, Column, as_words, row_draws
from ..tables.outcomes import TwoClasses
from ..tables.schema import Schema
from ..tables.spelling import find_columns
from .explanation import Explanation, leaning
from .file import read_model, write_model
from .kinds import Mixture, kind_of
from .repair import Repair, RepairedPolicy, Scores
from .scorecard import Scorecard


@dataclass(frozen=True, eq=False, repr=False)
class FairModel:
    """Gives new people their chances, decides, explains its decisions, and is saved as plain data.

    Get one as `interview.model`, `sitting.model`, an AuditedClassifier's `model_`, or from `load_model`.
    A repaired model also needs your own `scores`, unless it still holds your fitted model or finds
    them in X: a column's name, a number for each row, or the fitted model.

    New rows that cannot be what training saw, such as incomes in thousands, are refused. `trust=True` scores
    them all the same.
    """

    policy: Deployable | RepairedPolicy | Scorecard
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
        """So that scikit-learn's scorers take it for a classifier."""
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
        """Each person's chance of the class `positive`."""
        with trusting(trust):
            return self._kind.chances(self._kind.inputs(X, scores))

    def predict_proba(self, X: Table, scores: Scores | None = None, *, trust: bool = False) -> Floats:
        """A row a person, and a column for each of `classes_`, which are sorted as in scikit-learn."""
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
        """Each person's decision. A scorecard says yes from its own `cutoff` up, and a mixture draws lots.

        Pass a `cutoff` to decide at that chance instead, or `draw=True` for a scorecard's lottery. A cut-off
        parts twins who straddle it, however near their chances, and no certificate covers that.

        In a lottery, a person's draw depends on the row's values, so any change to them is a new lottery.
        With `ids` (a column's name, or one for each row), it depends on the seed and the id alone.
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
        """A scorecard's `points` for each `column` and `value`, and what they were `before` any answer.

        A chance is σ(the base + a person's points). Between two numbers that are listed, points run straight.
        """
        return self._kind.scorecard.table()

    def picture(self, words: Words | None = None) -> str:
        """Those points as HTML, which a notebook displays. `words` gives columns plainer names."""
        return self._kind.scorecard.picture(words or {})

    def reach(self) -> pd.Series:
        """For each column of a scorecard, the most that it alone can move anybody's chance."""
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
        """What raised and lowered the chance of one `person`, and what the decision is.

        A person is a row, a dict, or a table with one row. Or pass a whole table, and the `id` to look up
        among its `ids`, which are as for `predict` and by default its index. `outcome` completes "that
        person's chance of …".
        """
        if not isinstance(person := as_pandas(person), pd.DataFrame):
            person = pd.DataFrame([person]) if isinstance(person, dict | pd.Series) else np.atleast_2d(person)
        names = _ids(person, as_table(person).index if ids is None else ids)
        rows = _the_one_row(names, id)
        if isinstance(scores, int | float | list | tuple | np.ndarray | pd.Series):
            scores = np.asarray(aligned("the scores", scores if np.ndim(scores) else [scores], person))[rows]
        inputs = self._kind.inputs(person.take(rows, axis=0), scores)
        (accepted,) = self._accepted(inputs, None if ids is None else names.take(rows), self.cutoff)
        return replace(
            self._kind.explain(as_table(inputs)),
            name=None if id is None and ids is None else names[rows[0]],
            outcome=outcome or self.outcome or TwoClasses(self.classes, self.positive).outcome,
            units=self.schema.units,
            cutoff=self.cutoff,
            decision=self._labels(accepted).item(),
            accepted=bool(accepted),
        )

    def leans_on(self) -> pd.Series:
        """For each column, how far a chance moves on average if that column alone is somebody else's."""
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
        return self._draws(people, ids) < chances if cutoff is None else chances >= cutoff

    def _labels(self, accepted: Bools) -> Any:
        yes = self.classes.index(self.positive)
        return np.array(self.classes)[np.where(accepted, yes, 1 - yes)]

    def _draws(self, people: Any, ids: pd.Series | None) -> Floats:
        if ids is None:
            return row_draws(self.schema.columns, people, self.seed)
        unpadded = ids.str.replace(r"^0+(\d+)$", r"\1", regex=True)  # a spreadsheet adds and drops such zeros
        return row_draws([Column("id", levels=[MISSING])], unpadded.to_frame("id"), self.seed)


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
    """Open what `model.save` wrote. The file is plain data, and opening it runs no code."""
    return FairModel(*read_model(path))
