"""Policies that read tables.

For speed, a class first *encodes* a table into *features*, which only it can read. A listed class encodes a
person as the decisions h(x) themselves, packed into bits.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from .. import paper
from .._utils.arrays import Features, Floats, Table, Values, blocks
from .._utils.checks import aligned


@dataclass(frozen=True, eq=False)
class Policy(paper.Policy):
    """A mixture of hypotheses, which gives each person a probability of the positive decision.

    A class that is too large to list has a subclass for its policies, which keeps them in a shorter form.

    Parameters
    ----------
    weights
        A weight for each hypothesis. None is negative, and they sum to 1.

    Examples
    --------
    >>> import fairlib as fl
    >>> X = fl.load_dataset("german").X
    >>> rules = fl.ListedClass.from_rules({"a short loan": lambda X: X.months <= 12}, X)
    >>> policy = fl.Policy(rules, [0.5, 0.2, 0.3])  # never, always, a short loan
    >>> X.months[:3].tolist(), policy.probabilities(X[:3])
    ([6, 48, 12], array([0.5, 0.2, 0.5]))
    """

    hypotheses: Any

    def probabilities(self, X: Table) -> Floats:
        """Return π(x) for each row of a table."""
        return self.on(self.hypotheses.encode(X))

    def on(self, features: Features) -> Floats:
        """Return π(x) for people whom the class has already encoded."""
        on_block = super().on
        return np.concatenate([on_block(features[b]) for b in blocks(len(features), len(self.weights))])

    def blend(self, other: paper.Policy, share: float) -> Any:
        """Return the policy that follows `other` with probability `share`, and otherwise this one."""
        if other.hypotheses is not self.hypotheses:  # a ready learner brings its own copy of the class
            other = self.hypotheses.mix(other.weights)
        return super().blend(other, share)

    def heaviest(self, n: int = 5) -> pd.Series:
        """List the weights of the `n` heaviest rules of a listed class, by their names."""
        return pd.Series(self.weights, index=self.hypotheses.names, name="weight").nlargest(n)


def expected_error(probabilities: Values, labels: Values) -> float:
    """Compute the chance of a wrong decision, `|π(x) − y|`, and average it over people."""
    if np.ndim(labels) and np.ndim(probabilities):
        labels = aligned("labels", labels, probabilities)
    return float(np.abs(np.asarray(probabilities) - np.asarray(labels)).mean())
