"""Policies that need no auditor, to compare with."""

from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from .._utils.arrays import Features, Floats, Table, Values
from .._utils.checks import as_table, binary_labels, number_in
from ..hypotheses.listed import ListedClass
from ..hypotheses.policy import Policy
from ..tables.encoding import learn_columns, read_columns

CAUTIOUS = "cautious policy"


def most_accurate(hypotheses: ListedClass, features: Features, labels: Floats) -> Policy:
    """The unconstrained policy: all weight on the hypothesis that errs least on these encoded people."""
    best = int(hypotheses.losses(features, labels).argmin())
    return Policy(hypotheses, np.eye(1, len(hypotheses), best).ravel())


def best_constant(labels: Any) -> float:
    """The decision, 0 or 1, that errs least when everybody gets it."""
    return float(np.mean(labels) > 0.5)


def cautious_policy(hypotheses: ListedClass, X: Table, y: Values, tolerance: float = 0.2) -> Policy:
    """The most accurate hypothesis with weight `tolerance`, and the best constant with the rest.

    No gap can then pass the tolerance, so no auditor can complain, at any distance. An audit is
    worth only what it gains over this.
    """
    number_in("tolerance", tolerance, 0, 1, closed=True)
    losses = hypotheses.losses(hypotheses.encode(X), binary_labels(y, X))
    return Policy(hypotheses, cautious_weights(hypotheses, losses, tolerance))


def cautious_weights(hypotheses: ListedClass, losses: Floats, tolerance: float) -> Floats:
    weights = np.zeros(len(hypotheses))
    weights[np.where(hypotheses.constant, losses, np.inf).argmin()] = 1 - tolerance
    weights[losses.argmin()] += tolerance
    return weights


class PlainRegression:
    """A logistic regression on standardised columns. Its probabilities are smooth, and often nearly fair."""

    def __init__(self, X: Table, y: Values) -> None:
        self._columns = learn_columns(as_table(X))
        self._model = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))
        self._model.fit(self._numbers(X), binary_labels(y, X))

    def probabilities(self, X: Table) -> Floats:
        return np.asarray(self._model.predict_proba(self._numbers(X))[:, 1])

    def _numbers(self, X: Table) -> Floats:
        read = zip(self._columns, read_columns(self._columns, as_table(X)), strict=True)
        return np.vstack([row if column.ordered else column.regressors(row) for column, row in read]).T


def free_policies(hypotheses: ListedClass, X: Table, y: Values, tolerance: float = 0.2) -> dict[str, Any]:
    """The "constant", the "cautious policy" and a "logistic regression", each with `probabilities(X)`."""
    return {
        "constant": cautious_policy(hypotheses, X, y, 0),
        CAUTIOUS: cautious_policy(hypotheses, X, y, tolerance),
        "logistic regression": PlainRegression(X, y),
    }
