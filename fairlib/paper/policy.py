"""Hypotheses, and the policies that mix them.

A *hypothesis* h is a rule such as "lend if the income is above 30,000". It gives each person x a decision
h(x), which is 0 or 1. So it treats two people either alike or as differently as possible, even if they earn
29,999 and 30,001.

A *policy* π draws a hypothesis at random, with the weights w, and follows it. So it gives each person a
probability of the decision 1:

    π(x) = Σ over h of w_h·h(x)

Only such a mixture can treat similar people *nearly* alike, which is why the learner deploys policies.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Features = NDArray[Any]  # people, with a row for each, in whatever form the hypotheses read


class FiniteClass:
    """A class H of hypotheses that are few enough to list.

    Parameters
    ----------
    decide
        A function that takes people and returns h(x), with a row for each person x and a column for each
        hypothesis h.
    size
        The number of hypotheses.
    """

    def __init__(self, decide: Callable[[Features], NDArray[Any]], size: int) -> None:
        self.decide = decide
        self.size = size

    def __len__(self) -> int:
        return self.size

    def votes(self, features: Features) -> Floats:
        """Ask every hypothesis (a column) about every person (a row)."""
        return np.asarray(self.decide(features), dtype=float)

    def losses(self, features: Features, labels: Floats, weights: Floats | float = 1.0) -> Floats:
        """Add up each hypothesis's error on some examples. These `weights` say how much each example counts.

        To say 0 to a person with the label y costs y, and to say 1 costs 1 − y, which is 1 − 2y more.
        """
        cost_of_zero = weights * np.asarray(labels, dtype=float)
        extra_for_one = weights - 2 * cost_of_zero
        losses: Floats = cost_of_zero.sum() + extra_for_one.dot(self.votes(features))
        return losses

    def mix(self, weights: Floats) -> "Policy":
        """Make the policy that gives the hypotheses these weights."""
        return Policy(self, weights)


@dataclass(frozen=True, eq=False)
class Policy:
    """A mixture of a listed class's hypotheses, with a weight for each. None is negative, and they sum to 1.

    The rest of this folder uses only `on` and `blend`. So a class that is too large to list can keep its
    policies in any form that has those two methods, as the example in `oracle.py` does.
    """

    hypotheses: FiniteClass
    weights: Floats

    def on(self, features: Features) -> Floats:
        """Return π(x) for each of these people."""
        probabilities: Floats = self.hypotheses.votes(features).dot(self.weights)
        return np.minimum(probabilities, 1.0)  # rounding can make the weights sum to a hair over 1

    def blend(self, other: "Policy", share: float) -> "Policy":
        """Return the policy that follows `other` with probability `share`, and otherwise this one."""
        if other.hypotheses is not self.hypotheses:
            raise ValueError("Only policies over one and the same class can be blended by their weights.")
        weights = np.asarray(self.weights)
        return self.hypotheses.mix(weights + share * (other.weights - weights))
