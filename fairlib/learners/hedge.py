"""Hedge, or exponential weights, on the fake stream: w_h is proportional to exp(−η × h's error so far).

It is the simplest learner to put inside the reduction, but it needs a class that can be listed.
"""

import numpy as np

from .._utils.arrays import Features, Floats
from ..game.settings import Settings
from ..hypotheses.listed import ListedClass
from ..hypotheses.policy import Policy, softmax
from .penalty import RisingReduction


class ExponentialWeights:
    def __init__(self, hypotheses: ListedClass, rate: float, log_weights: Floats) -> None:
        self.hypotheses = hypotheses
        self.rate = rate
        self.log_weights = log_weights

    def policy(self) -> Policy:
        return Policy(self.hypotheses, softmax(self.log_weights))

    def learn(self, features: Features, labels: Floats, weights: Floats | float) -> None:
        self.log_weights -= self.rate * self.hypotheses.losses(features, labels, weights)


class Hedge(RisingReduction):
    """The reduction around exponential weights, whose probabilities are exact.

    Parameters
    ----------
    hypotheses
        A listed class.
    settings
        The game's `Settings`.
    rng
        The only source of chance.

    Examples
    --------
    >>> import pandas as pd, fairlib as fl
    >>> X = pd.DataFrame({"savings": [0, 1]})
    >>> game = fl.Game(fl.stumps(X), fl.learners.Hedge, fl.IID(X, [0, 1]), fl.Settings())
    >>> game.play(None, 200).policy.heaviest(1).round(2).to_dict()
    {'savings > 0': 1.0}
    """

    def __init__(self, hypotheses: ListedClass, settings: Settings, rng: np.random.Generator) -> None:
        self.rate, penalty = settings.constants(hypotheses)
        start = settings.starting_log_weights(hypotheses)
        super().__init__(ExponentialWeights(hypotheses, self.rate, start), penalty, settings)
