"""All that the method needs of a hypothesis class: an oracle and a separator.

An *oracle* is a training routine. Given weighted examples, it returns the hypothesis with the least weighted
error. A *separator* is a small set of people on at least one of whom any two hypotheses disagree.

Noise on the separator can be written as more weighted examples, as chapter 5 shows. So each draw of the
noise is one call of the oracle. Our oracles take all the draws at once, which is faster.

Context-FTPL reaches its class through these two alone, so the class may be far too large to list.
"""

from typing import Protocol

import numpy as np

from .._utils.arrays import Features, Floats, Table, blocks
from .policy import Deployable, Listed, Policy


class Oracle(Protocol):
    """A training routine. The examples accumulate, so it may store only their totals."""

    def add(self, features: Features, labels: Floats, weights: Floats) -> None:
        """Take more weighted examples."""

    def leaders(self, noise: Floats) -> Deployable:
        """Find a leader for each row ν of `noise`, and return the even mixture of those leaders.

        The leader minimises  error(h) + Σ over x in the separator of ν_x·h(x).
        """


class HypothesisClass(Protocol):
    """A class H of hypotheses, as the game and Context-FTPL see it."""

    log_size: float  # ln |H|
    separator: Features

    def encode(self, X: Table) -> Features:
        """Turn a table into the form that the hypotheses read."""

    def oracle(self) -> Oracle:
        """Return a new oracle, which has seen no example."""


def leader(hypotheses: HypothesisClass, features: Features, labels: Floats, weights: Floats) -> Deployable:
    """Call the oracle once, without noise: find the hypothesis with the least weighted error."""
    oracle = hypotheses.oracle()
    oracle.add(features, labels, weights)
    return oracle.leaders(np.zeros((1, len(hypotheses.separator))))


def is_inexact(hypotheses: HypothesisClass) -> bool:
    """Say whether a class admits that its oracle may miss the leader, as a classifier's `fit` does."""
    return getattr(hypotheses, "inexact", False)


class ListedOracle:
    """The simplest exact oracle: it keeps every hypothesis's error, and picks the least.

    `oracle_only.py` and `classifiers.py` have oracles for classes that cannot be listed.
    """

    def __init__(self, hypotheses: Listed, separator: Features) -> None:
        self.hypotheses = hypotheses
        self.losses: Floats = np.zeros(len(hypotheses.names))
        self._separator_votes = hypotheses.votes(separator)

    def add(self, features: Features, labels: Floats, weights: Floats) -> None:
        self.losses += self.hypotheses.losses(features, labels, weights)

    def leaders(self, noise: Floats) -> Policy:
        wins = np.zeros(len(self.losses))
        for block in blocks(len(noise), len(wins)):
            perturbed = self.losses + noise[block] @ self._separator_votes  # a row for each draw of the noise
            wins += np.bincount(perturbed.argmin(axis=1), minlength=len(wins))
        return Policy(self.hypotheses, wins / len(noise))
