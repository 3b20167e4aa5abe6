"""What a game on a table asks of a hypothesis class, and the oracle of a class that is listed."""

from typing import Protocol, cast

import numpy as np

from .._utils.arrays import Features, Floats, Ints, Table, blocks
from ..paper import ExhaustiveOracle, Oracle
from .policy import Policy


class HypothesisClass(Protocol):
    """A class H of hypotheses. Besides the paper's oracle and separator, it can read a table."""

    log_size: float  # ln |H|
    separator: Features

    def encode(self, X: Table) -> Features:
        """Turn a table into the form that the hypotheses read."""

    def oracle(self) -> Oracle:
        """Return a new oracle, which has seen no example."""


def leader(hypotheses: HypothesisClass, features: Features, labels: Floats, weights: Floats) -> Policy:
    """Call the oracle once, without noise: find the hypothesis with the least weighted error."""
    oracle = hypotheses.oracle()
    oracle.add(features, labels, weights)
    return cast(Policy, oracle.leaders(np.zeros((1, len(hypotheses.separator)))))


def is_inexact(hypotheses: HypothesisClass) -> bool:
    """Say whether a class admits that its oracle may miss the leader, as a classifier's `fit` does."""
    return getattr(hypotheses, "inexact", False)


class ListedOracle(ExhaustiveOracle):
    """It takes the draws a block at a time, so that memory stays small however many there are."""

    def wins(self, noise: Floats) -> Ints:
        wins = np.zeros(len(self.losses), np.intp)
        for block in blocks(len(noise), len(wins)):
            wins += super().wins(noise[block])
        return wins
