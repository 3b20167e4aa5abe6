"""A policy is a mixture of hypotheses: it gives each person a probability of the positive decision."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Protocol, Self

import numpy as np
import pandas as pd

from .._utils.arrays import Features, Floats

BLOCK = 2**22  # votes unpacked at one time


class Deployable(Protocol):
    """What the game needs of a policy, whether or not its class can be listed."""

    def on(self, features: Features) -> Floats:
        """The probabilities of people who are already encoded."""

    def blend(self, other: Self, share: float) -> Self:
        """The mixture that follows `other` with probability `share`, and this policy otherwise."""

    def probabilities(self, X: Any) -> Floats:
        """The probabilities of the people in a table."""


class Listed(Protocol):
    """What a mixture needs of its class."""

    names: list[str]

    def encode(self, X: Any) -> Features: ...

    def votes(self, features: Features) -> Floats: ...


@dataclass(frozen=True, eq=False)
class Policy:
    """Weights, which sum to 1, on the hypotheses of a listed class: π(x) = Σ w_h·h(x)."""

    hypotheses: Listed
    weights: Floats

    def probabilities(self, X: Any) -> Floats:
        """The probability of the positive decision for each row of X."""
        return self.on(self.hypotheses.encode(X))

    def heaviest(self, n: int = 5) -> pd.Series[float]:
        """The n rules that carry most weight, in words."""
        return pd.Series(self.weights, index=self.hypotheses.names, name="weight").nlargest(n)

    def on(self, features: Features) -> Floats:
        step = BLOCK // len(self.weights)
        if len(features) > step:
            return np.concatenate([self.on(features[i : i + step]) for i in range(0, len(features), step)])
        # Weights can sum to a hair over 1.
        probabilities: Floats = np.minimum(self.hypotheses.votes(features).dot(self.weights), 1.0)
        return probabilities

    def blend(self, other: Policy, share: float) -> Policy:
        return Policy(self.hypotheses, self.weights + share * (other.weights - self.weights))


def softmax(log_weights: Floats) -> Floats:
    """Weights from their logarithms, however small.

    >>> softmax(np.array([-1000.0, -1001.0])).round(4)
    array([0.7311, 0.2689])
    """
    weights: Floats = np.exp(log_weights - log_weights.max())
    weights /= weights.sum()
    return weights


def expected_error(probabilities: Any, labels: Any) -> float:
    """The chance of a wrong decision, averaged over people. Labels are 0 or 1."""
    return float(np.abs(np.asarray(probabilities) - np.asarray(labels)).mean())
