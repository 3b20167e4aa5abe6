"""Hedge, or exponential weights, which is the simplest online learner to put inside the reduction.

Every hypothesis starts with the same weight, and each unit of error multiplies that weight by exp(−η):

    w_h  is proportional to  exp(−η × h's error so far)

It keeps a number for every hypothesis, so the class must be small enough to list. The paper's own learner,
in the next two files, does without that.
"""

import numpy as np

from .policy import Features, FiniteClass, Floats, Policy


class ExponentialWeights:
    """Hedge, as an ordinary online learner.

    Parameters
    ----------
    hypotheses
        A class that can be listed.
    rate
        η. A larger one learns faster, and is thrown about more by each round. For T rounds of k people
        and N hypotheses, start from √(8·ln N / (kT)).
    """

    def __init__(self, hypotheses: FiniteClass, rate: float) -> None:
        self.hypotheses = hypotheses
        self.rate = rate
        self.log_weights: Floats = np.zeros(len(hypotheses))  # the weights themselves would soon underflow

    def policy(self) -> Policy:
        return self.hypotheses.mix(softmax(self.log_weights))

    def learn(self, features: Features, labels: Floats, weights: Floats | float) -> None:
        self.log_weights -= self.rate * self.hypotheses.losses(features, labels, weights)


def softmax(log_weights: Floats) -> Floats:
    """Turn logarithms of weights, however small, into weights that sum to 1."""
    weights: Floats = np.exp(log_weights - log_weights.max())  # the largest is now 1, so they cannot all be 0
    weights /= weights.sum()
    return weights
