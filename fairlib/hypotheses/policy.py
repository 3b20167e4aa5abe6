"""Hypotheses and policies.

A *hypothesis* h gives each person x a decision h(x), which is 0 or 1. A *policy* π is a mixture of hypotheses
with weights w, so it gives each person a probability of the decision 1:

    π(x) = Σ over h of w_h·h(x)

A single hypothesis treats two people either alike or as differently as possible. Only a mixture can treat
similar people *nearly* alike, which is why the learner deploys policies.

The set H of all the hypotheses is the *class*. For speed, it first *encodes* a table into *features*, which
only it can read. A listed class encodes a person as the decisions h(x) themselves, packed into bits.
"""

from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np
import pandas as pd

from .._utils.arrays import Features, Floats, Table, Values, blocks
from .._utils.checks import aligned


class Deployable(Protocol):
    """What the game needs of a policy, even if its class is too large to keep a weight for each member."""

    def probabilities(self, X: Table) -> Floats:
        """Return π(x) for each row of a table."""

    def on(self, features: Features) -> Floats:
        """Return π(x) for people whom the class has already encoded."""

    def blend(self, other: Self, share: float) -> Self:
        """Return the mixture that follows `other` with probability `share`, and otherwise this policy."""


class Listed(Protocol):
    """What a policy needs of a class whose hypotheses can be listed. `ListedClass` is one."""

    names: list[str]

    def encode(self, X: Table) -> Features:
        """Turn a table into the form that the hypotheses read. A game does this once, for everybody."""

    def votes(self, features: Features) -> Floats:
        """Return h(x), with a row for each person x and a column for each hypothesis h."""

    def losses(self, features: Features, labels: Floats, weights: Floats | float = 1.0) -> Floats:
        """Return each hypothesis's weighted error on these people."""


@dataclass(frozen=True, eq=False)
class Policy:
    """A mixture of the hypotheses of a listed class.

    Parameters
    ----------
    hypotheses
        The class.
    weights
        A weight for each hypothesis. None is negative, and they sum to 1.

    Examples
    --------
    >>> import pandas as pd, fairlib as fl
    >>> X = pd.DataFrame({"savings": [0, 1]})
    >>> rules = fl.ListedClass.from_rules({"has savings": lambda X: X.savings > 0}, X)
    >>> fl.Policy(rules, [0.5, 0.2, 0.3]).probabilities(X)  # never, always, has savings
    array([0.2, 0.5])
    """

    hypotheses: Listed
    weights: Floats

    def probabilities(self, X: Table) -> Floats:
        """Give each person in a table a probability of the positive decision.

        Parameters
        ----------
        X
            The table, with a row for each person.

        Returns
        -------
        array
            π(x) for each row.
        """
        return self.on(self.hypotheses.encode(X))

    def on(self, features: Features) -> Floats:
        """Do the same for people who are already encoded.

        Parameters
        ----------
        features
            People as the class has encoded them, a row each.

        Returns
        -------
        array
            π(x) for each row.
        """
        probabilities = np.empty(len(features))
        for block in blocks(len(features), len(self.weights)):
            probabilities[block] = self.hypotheses.votes(features[block]).dot(self.weights)  # Σ w_h·h(x)
        return np.minimum(probabilities, 1.0)  # rounding can make the weights sum to a hair over 1

    def blend(self, other: "Policy", share: float) -> "Policy":
        """Mix this policy with another over the same class.

        Parameters
        ----------
        other
            The other policy.
        share
            Its weight in the mixture.

        Returns
        -------
        Policy
            The mixture.
        """
        weights = np.asarray(self.weights)
        return Policy(self.hypotheses, weights + share * (other.weights - weights))

    def heaviest(self, n: int = 5) -> pd.Series:
        """List the rules that carry the most weight.

        Parameters
        ----------
        n
            How many.

        Returns
        -------
        Series
            Their weights, by the rules' names.
        """
        return pd.Series(self.weights, index=self.hypotheses.names, name="weight").nlargest(n)


def softmax(log_weights: Floats) -> Floats:
    """Turn logarithms of weights, however small, into weights that sum to 1.

    Parameters
    ----------
    log_weights
        The logarithms, up to a constant.

    Returns
    -------
    array
        The weights.

    Examples
    --------
    >>> import numpy as np
    >>> from fairlib.hypotheses import softmax
    >>> softmax(np.array([-1000.0, -1001.0])).round(4)
    array([0.7311, 0.2689])
    """
    weights: Floats = np.exp(log_weights - log_weights.max())
    weights /= weights.sum()
    return weights


def expected_error(probabilities: Values, labels: Values) -> float:
    """Compute the chance of a wrong decision, `|π(x) − y|`, and average it over people.

    Parameters
    ----------
    probabilities
        Each person's chance of the positive decision.
    labels
        Each person's label, 0 or 1.

    Returns
    -------
    float
        The mean error.

    Examples
    --------
    >>> from fairlib.hypotheses import expected_error
    >>> expected_error([0.75, 0.5], [1, 0])
    0.375
    """
    labels = (
        aligned("labels", labels, probabilities) if np.ndim(labels) and np.ndim(probabilities) else labels
    )
    return float(np.abs(np.asarray(probabilities) - np.asarray(labels)).mean())
