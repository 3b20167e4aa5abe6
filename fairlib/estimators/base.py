"""What the two estimators share: how they take in a training table, and how they decide."""

import secrets
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

from .._utils.arrays import Floats, Label, Table, Values
from .._utils.checks import aligned, as_given, as_table, whole_number
from .._utils.trust import trusting
from ..evaluation import Certificate
from ..hypotheses import HypothesisClass
from ..models import FairModel
from ..models.explanation import in_own_values, typical_people
from ..tables.inputs import AsGiven
from ..tables.schema import Schema, are_names
from ..tables.suspects import check_columns, warn_of_giveaways
from .labels import outcomes_of, require_known, rows_of, two_classes


class TrainingTable:
    """The people and the labels from which an estimator builds its class."""

    def __init__(
        self, X: Table, y: Values | None, positive: Label | None, classes: Values | None = None
    ) -> None:
        self.people = as_given(X)
        self.table = as_table(self.people)
        outcomes = outcomes_of(y, rows_of(X, len(self.table)))
        self.classes, self.positive = two_classes(
            outcomes if classes is None else np.asarray(classes), positive
        )
        require_known(outcomes, self.classes)
        self.labels = outcomes == self.classes[self.positive]

    def remembered(self, hypotheses: HypothesisClass, trust: bool) -> dict[str, Any]:
        """Refuse a table that is suspect. Otherwise return the attributes by which an estimator knows it."""
        schema = Schema.of(self.people, self.table)
        typical = typical_people(schema.columns, self.table)
        checked = self.table
        if isinstance(getattr(hypotheses, "read", None), AsGiven):
            typical = in_own_values(typical, self.table)
            checked = self.table.select_dtypes("number")  # a pipeline may read a column of texts, or drop it
        with trusting(trust):
            check_columns(checked, self.labels)
            warn_of_giveaways(checked, self.labels)
        names = {"feature_names_in_": np.array(schema.headings, object)} if are_names(schema.headings) else {}
        return names | {
            "hypotheses_": hypotheses,
            "classes_": self.classes,
            "n_features_in_": len(schema.columns),
            "_positive": self.positive,
            "_schema": schema,
            "_typical": typical,
        }


class LotteryClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A classifier that gives each person a chance, and draws the decision."""

    def predict_proba(self, X: Table, *, trust: bool = False) -> Floats:
        """Give each person (a row) a chance of each of `classes_` (a column).

        With `trust=True`, it accepts rows that would be refused as suspect, such as numbers on another scale.
        """
        return self._deciding().predict_proba(X, trust=trust)

    def predict(
        self, X: Table, cutoff: float | None = None, *, ids: Values | str | None = None, trust: bool = False
    ) -> Any:
        """Draw one of `classes_` for each person, from the chances.

        Parameters
        ----------
        cutoff
            Say yes from this chance up, in place of drawing. That undoes the fairness.
        ids
            A column's name, or an id for each row, as for `FairModel.predict`. A person's draw is then the
            same in every call.
        """
        return self._deciding().predict(X, ids, cutoff=cutoff, trust=trust).astype(self.classes_.dtype)

    def score(self, X: Table, y: Values, sample_weight: Any = None, *, trust: bool = False) -> float:
        """Measure the expected accuracy of the drawn decisions, which is one minus the expected error."""
        probabilities = self.predict_proba(X, trust=trust)
        rows = rows_of(X, len(probabilities))
        y = outcomes_of(y, rows)
        weights = None if sample_weight is None else aligned("sample_weight", sample_weight, rows)
        require_known(y, self.classes_)
        right = np.where(y == self.classes_[1], probabilities[:, 1], probabilities[:, 0])
        return float(np.average(right, weights=weights))

    def _deciding(self) -> FairModel:
        """Return the model that gives the chances."""
        raise NotImplementedError

    def _chosen_seed(self) -> int:
        seed = secrets.randbits(128) if self.random_state is None else self.random_state
        whole_number("random_state", seed, 0)
        return seed

    def _remember(self, attributes: dict[str, Any], seed: int) -> None:
        self.__dict__.pop("feature_names_in_", None)
        self.__dict__.update(attributes, _seed=seed)

    def _as_model(self, policy: Any, evidence: Certificate | str) -> FairModel:
        classes = tuple(self.classes_.tolist())
        positive = classes[self._positive]
        return FairModel(policy, self._schema, self._typical, int(self._seed), evidence, classes, positive)

    def _certificate(self) -> Any:
        return self.model_._certificate()

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags
