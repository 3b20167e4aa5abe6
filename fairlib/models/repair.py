"""The user's part of a repaired model: where the scores come from, and what they mean."""

from dataclasses import dataclass
from typing import Any, Protocol, Self, TypeAlias

import numpy as np
import pandas as pd

from .._utils.arrays import Features, Floats, Label, Table, Values
from .._utils.checks import aligned, as_pandas, as_table, listing, one_column
from .._utils.trust import refuse
from ..hypotheses import ListedClass, Policy, probabilities_of
from ..hypotheses.outside_models import positive_class
from ..hypotheses.rules import TableSignals, cuts_of
from ..tables.encoding import as_words, sample_of
from ..tables.frames import Served
from ..tables.outcomes import PlainClasses, TwoClasses
from ..tables.plausible import Usual, check_scale
from ..tables.schema import Schema
from ..tables.spelling import find_columns

UNNAMED = "your model's score"


class Classifier(Protocol):
    def predict_proba(self, X: Table, /) -> Any: ...


# The user's own scores: a fitted model, a value for each row, or the name of a column.
Scores: TypeAlias = Classifier | Values | str


class PlainRepair(PlainClasses):
    """A `Repair`, as a file holds it."""

    column: str
    kept: float
    named: bool


@dataclass(frozen=True)
class Repair:
    """A chance is `kept`·the user's score + (1 − `kept`)·a policy's."""

    column: str  # where new tables hold the scores, and the name under which the policy's rules see them
    outcomes: TwoClasses
    kept: float = 1
    fitted: Any = None  # the user's own model, which is never saved
    named: bool = True  # whether the scores were given as that column, and did not merely bear its name

    @classmethod
    def of(cls, scores: Any, X: Table, y: Values | None, positive: Label | None) -> Self:
        if _is_model(scores):
            classes = np.asarray(getattr(scores, "classes_", [0, 1])).tolist()
            if len(classes) != 2:
                raise ValueError(
                    f"This model has the classes {listing(classes)}, and two are needed. Pass its chances of "
                    "the one that you mean as the scores, and name that one as positive."
                )
            outcomes = TwoClasses(tuple(classes), positive_class(scores, classes, positive))
            return cls(UNNAMED, outcomes, fitted=Served.of(X, scores))
        values = _column(scores, X)
        table = as_table(X)
        name = values.name if isinstance(values.name, str) else UNNAMED
        named = name in table and np.array_equal(as_words(table[name]), as_words(values))
        column = UNNAMED if name in table and not named else name
        return cls(column, TwoClasses.of(values, positive, y), named=named or column == UNNAMED)

    @classmethod
    def from_plain(cls, plain: PlainRepair, fitted: Any = None) -> Self:
        return cls(plain["column"], TwoClasses.from_plain(plain), plain["kept"], fitted, plain["named"])

    def plain(self) -> PlainRepair:
        return {"column": self.column, "kept": self.kept, "named": self.named, **self.outcomes.plain()}

    def beside(self, people: Any, scores: Floats) -> pd.DataFrame:
        """Make a table of `people` with their scores, as the policy's rules see it."""
        table = as_table(people)
        table[self.column] = scores
        return table

    def scores(self, source: Any, X: Table, features: Any) -> Floats:
        """Get the scores from `source`, or else from X, or else by showing the model its `features`."""
        if source is None:
            source = self.column if isinstance(X, pd.DataFrame) and self.column in X else self.fitted
        if source is None:
            raise ValueError(
                "This model repairs your own model's scores, so it needs them: pass scores=, as a column's "
                "name, a number for each row, or the fitted model."
            )
        if _is_model(source):
            return probabilities_of(source, features, self.outcomes.positive)
        return self.outcomes.chances(_column(source, X))


@dataclass(frozen=True, eq=False)
class RepairedPolicy(Policy):
    """The user's score, and the rules that share the rest. It finds the scores as its model does."""

    repair: Repair
    schema: Schema

    def probabilities(self, X: Table) -> Floats:
        return self.mixed(self.inputs(X, None))

    def inputs(self, X: Table, source: Any) -> pd.DataFrame:
        """Check new people and their scores, and return them side by side."""
        repair = self.repair
        people = self.schema.conform(X, cuts=cuts_of(self))
        X = self.schema.respelled(X, repair.column) if isinstance(X := as_pandas(X), pd.DataFrame) else X
        if source is None and not repair.named and repair.column in getattr(X, "columns", []):
            refuse(
                f"The repair was made from numbers that only bore the name {repair.column!r}, and need not "
                f"be those in that column. Pass them as scores=, or say scores={repair.column!r}."
            )
        source = Served(self.schema.empty, source) if _is_model(source) else source
        inputs = repair.beside(people, repair.scores(source, X, people))
        check_scale(self._signals.columns[0], inputs[repair.column], Usual())
        if self._seem_reversed(sample_of(inputs)):
            refuse(
                f"The scores ({repair.column}) are low for the kind of people who had high ones in training. "
                f"They must be chances of the class {repair.outcomes.positive!r}, and in the rows' order."
            )
        return inputs

    @property
    def _signals(self) -> TableSignals:
        """The score's column comes first."""
        assert isinstance(self.hypotheses, ListedClass) and isinstance(self.hypotheses.signals, TableSignals)
        return self.hypotheses.signals

    def _seem_reversed(self, inputs: pd.DataFrame) -> bool:
        """Say whether the scores run against what the other columns suggest.

        The rules' last signal is a regression that imitates the scores from all the other columns.
        """
        scores, imitation = self._signals(inputs)[[0, -1]]
        if not (np.ptp(scores) and np.ptp(imitation)):
            return False
        return bool(np.corrcoef(scores, imitation)[0, 1] < -max(0.3, 3 / len(scores) ** 0.5))

    def mixed(self, inputs: pd.DataFrame) -> Floats:
        own = inputs[self.repair.column].to_numpy(float)
        kept = self.repair.kept
        rules = Policy(self.hypotheses, self.weights).probabilities(inputs)
        return np.asarray(np.minimum(kept * own + (1 - kept) * rules, 1))

    def heaviest(self, n: int = 5) -> Any:
        own = pd.Series({self.repair.column: self.repair.kept}, name="weight")
        return pd.concat([own, (1 - self.repair.kept) * super().heaviest(n)]).nlargest(n)

    def on(self, features: Features) -> Floats:
        raise ValueError("A repair's chances depend on your own scores too. Call probabilities(X).")


def _is_model(source: Any) -> bool:
    return hasattr(source, "predict_proba") or hasattr(source, "probabilities")


def _column(source: Any, X: Table) -> pd.Series:
    if isinstance(source, str):
        return as_table(X)[find_columns(as_table(X), [source], "scores")[0]]
    if hasattr(source, "predict"):
        raise TypeError(
            f"This {type(source).__name__} has no predict_proba. If its predict gives chances, as a "
            "Booster's does, pass what that gives for X. Otherwise wrap it in scikit-learn's "
            "CalibratedClassifierCV."
        )
    source = one_column(source)
    if np.ndim(source) != 1:
        raise TypeError("scores must be a column's name, a model with predict_proba, or one for each row.")
    return pd.Series(aligned("the scores", source, X))
