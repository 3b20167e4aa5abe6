"""The reduction around the paper's `ExponentialWeights`, with constants from a game's settings."""

import numpy as np

from ..game import Settings
from ..hypotheses import ListedClass
from ..paper import ExponentialWeights
from .penalty import RisingReduction


class Hedge(RisingReduction):
    """The reduction around exponential weights, whose probabilities are exact.

    Parameters
    ----------
    settings
        They give the learning rate η, the penalty C and any warm start.

    Examples
    --------
    >>> import fairlib as fl
    >>> data = fl.load_dataset("compas")
    >>> auditor = fl.SimulatedAuditor(fl.RankDistance(data.X, data.relevant))
    >>> game = fl.Game(fl.stumps(data.X), fl.learners.Hedge, fl.IID(data.X, data.y), fl.Settings())
    >>> 300 < len(game.play(auditor).complaints) < 450  # in 2,000 rounds
    True
    """

    online: ExponentialWeights

    def __init__(self, hypotheses: ListedClass, settings: Settings, rng: np.random.Generator) -> None:
        start = settings.starting_log_weights(hypotheses)
        self.rate, penalty = settings.constants(hypotheses)
        super().__init__(ExponentialWeights(hypotheses, self.rate), penalty, settings)
        self.online.log_weights = start

    def retune(self, factor: float, batch_size: float) -> None:
        super().retune(factor, batch_size)
        self.online.rate *= factor
        self.online.log_weights *= factor  # old errors count at the new rate too
        self.rate = self.online.rate
