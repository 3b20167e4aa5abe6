"""A model from outside the library, or its scores, as something that a game can deploy."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from .._utils.arrays import Features, Floats, Label, Table
from .._utils.checks import aligned, as_probabilities, as_table, listing
from ..tables.frames import in_its_order


def probabilities_of(model: Any, X: Table, positive: Label | None = None) -> Floats:
    """Return what a policy, a model with `predict_proba`, or a ready column of scores gives each row of X.

    For a model, `positive` names the class; the default is the model's own `positive`, or the last of two.
    """
    if hasattr(model, "predict_proba"):
        table = np.column_stack([model.predict_proba(in_its_order(model, X))])
        if table.shape[1] == 1:  # the chance of the second class alone
            table = np.hstack([1 - table, table])
        classes = list(getattr(model, "classes_", range(table.shape[1])))
        if len(classes) < 2:
            raise ValueError(f"This model knows only the class {listing(classes)}. Fit it to both labels.")
        values = table[:, classes.index(positive_class(model, classes, positive))]
    elif hasattr(model, "probabilities"):
        values = model.probabilities(X)
    elif not hasattr(model, "predict") and np.ndim(model) == 1:
        values = aligned("the scores", model, X)
    else:
        raise TypeError(
            "Expected a policy, a model with predict_proba, or one probability for each row. "
            f"This {type(model).__name__} is none of those."
        )
    return as_probabilities("The model's scores", values)


def positive_class(model: Any, classes: list[Any], positive: Label | None) -> Any:
    positive = getattr(model, "positive", None) if positive is None else positive
    if positive is None and len(classes) > 2:
        raise ValueError(f"This model has the classes {listing(classes)}. Pass positive= to name one.")
    positive = classes[-1] if positive is None else positive
    if positive not in classes:
        raise ValueError(f"positive={positive!r} is not among the classes {listing(classes)}.")
    return classes[classes.index(positive)]


@dataclass(eq=False)
class RowScores:
    """A probability for each row of one table, and for nobody else. It is a policy, and its own class."""

    table: Any
    scores: Floats

    def encode(self, X: Table) -> Features:
        if X is not self.table and not as_table(X).equals(as_table(self.table)):
            raise ValueError("These scores belong to the audited table as a whole. Ask the model for others.")
        return np.arange(len(X))

    def on(self, features: Features) -> Floats:
        return self.scores[features]

    def blend(self, other: Self, share: float) -> Self:
        return self

    def probabilities(self, X: Table) -> Floats:
        return self.on(self.encode(X))
