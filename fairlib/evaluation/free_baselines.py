"""Policies that need no auditor, to compare with."""

from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from .._utils.arrays import Features, Floats, Table, Values
from .._utils.checks import as_table, binary_labels, number_in
from ..hypotheses.listed import ListedClass
from ..hypotheses.oracle import HypothesisClass, leader
from ..hypotheses.policy import Policy
from ..tables.encoding import learn_columns, read_columns

CAUTIOUS = "cautious policy"


def most_accurate(hypotheses: HypothesisClass, features: Features, labels: Floats) -> Policy:
    """Build the unconstrained policy, which puts all its weight on the hypothesis that errs least."""
    return leader(hypotheses, features, labels, np.ones(len(labels)))


def best_constant(labels: Any) -> float:
    """Find the decision that errs least when everybody gets it.

    Examples
    --------
    >>> from fairlib.evaluation import best_constant
    >>> best_constant([1, 1, 0])
    1.0
    """
    return float(np.mean(labels) > 0.5)


def cautious_policy(hypotheses: ListedClass, X: Table, y: Values, tolerance: float = 0.2) -> Policy:
    """Build the cautious policy, to which no auditor can object, whatever the distance.

    It gives the weight `tolerance` to the most accurate hypothesis, and the rest to the best constant. An
    audit is worth only what it gains over this.

    Parameters
    ----------
    tolerance
        The gap that is allowed beyond a pair's distance, usually α + ε.

    Examples
    --------
    >>> import fairlib as fl
    >>> data = fl.load_dataset("compas")
    >>> fl.cautious_policy(fl.stumps(data.X), data.X, data.y).heaviest(2).to_dict()
    {'never': 0.8, 'priors > 2': 0.2}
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
    """Build the rivals that need no auditor.

    Parameters
    ----------
    tolerance
        The gap that is allowed beyond a pair's distance, usually α + ε.

    Returns
    -------
    dict
        The "constant", the "cautious policy" and a "logistic regression", each with `probabilities(X)`.
    """
    return {
        "constant": cautious_policy(hypotheses, X, y, 0),
        CAUTIOUS: cautious_policy(hypotheses, X, y, tolerance),
        "logistic regression": PlainRegression(X, y),
    }
