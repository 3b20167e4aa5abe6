"""The paper's learner: Context-FTPL on the fake stream.

"Follow the leader" deploys the hypothesis that has erred least so far. It is predictable, so an adversary can
make it change its mind, and err, in every round. Follow the *perturbed* leader first adds noise:

    argmin over h of  [ h's error on the fake stream so far  +  Σ over x in the separator of ν_x·h(x) ]

Each ν_x is fresh Laplace noise of rate ω. Any two hypotheses differ on the separator, so these few numbers
shake all of them apart, however many there are. And the whole bracket is a weighted error, which the class's
oracle can minimise.

One leader gives gaps of 0 or 1 only. So we draw M of them, and deploy their mixture.

By default ω = √(8·ln|H| / (kT)), and C starts at 2ε/ω. `Settings.constants` works those out, or the proofs'
own, and `penalty.py` says when the default C rises.
"""

import math

import numpy as np

from .._utils.arrays import Features, Floats
from .._utils.checks import within_limit
from ..game import Settings
from ..hypotheses import Deployable, HypothesisClass, Oracle
from ..hypotheses.oracle import is_inexact
from .penalty import RisingReduction

MOST_AVERAGED = 150  # rounds, where each adds fitted classifiers that every prediction must ask


class PerturbedLeader:
    """Follow the perturbed leader, as an ordinary online learner.

    `shape` is the number M of draws and the number s of people in the separator, and `rate` is ω.
    """

    def __init__(self, oracle: Oracle, shape: tuple[int, int], rate: float, rng: np.random.Generator) -> None:
        self.oracle = oracle
        self.shape = shape
        self.rate = rate
        self.rng = rng
        self.oracle_calls = 0

    def policy(self) -> Deployable:
        """Draw fresh noise, and mix the leaders that it gives."""
        # A Laplace variable of rate ω is the difference of two exponential ones of that rate.
        up = self.rng.exponential(1 / self.rate, self.shape)
        down = self.rng.exponential(1 / self.rate, self.shape)
        noise = up - down
        self.oracle_calls += len(noise)
        return self.oracle.leaders(noise)

    def learn(self, features: Features, labels: Floats, weights: Floats) -> None:
        self.oracle.add(features, labels, weights)


class ContextFTPL(RisingReduction):
    """The paper's learner, for any class that has an oracle and a separator.

    Parameters
    ----------
    hypotheses
        The hypothesis class.
    settings
        The game's `Settings`.
    rng
        The only source of chance.

    References
    ----------
    Syrgkanis, Krishnamurthy and Schapire (2016), for Context-FTPL. Bechavod, Jung and Wu (2020), for its use
    here.

    Examples
    --------
    >>> import pandas as pd, fairlib as fl
    >>> X = pd.DataFrame({"savings": [0, 1]})
    >>> settings = fl.Settings(n_rounds=50, n_draws=20)
    >>> game = fl.Game(fl.stumps(X), fl.learners.ContextFTPL, fl.IID(X, [0, 1]), settings).play(None)
    >>> game.policy.probabilities(X)
    array([0., 1.])
    >>> game.learner.oracle_calls  # for 50 rounds, and for the policy after them
    1020
    """

    online: PerturbedLeader

    def __init__(self, hypotheses: HypothesisClass, settings: Settings, rng: np.random.Generator) -> None:
        self.rate, penalty = settings.constants(hypotheses, perturbed=True)  # ω and C
        oracle = settings.starting_oracle(hypotheses, self.rate)  # empty, as in the paper, by default
        shape = (settings.draws(hypotheses), len(hypotheses.separator))
        within_limit("random numbers in a round (n_draws × the separator's size)", math.prod(shape))
        super().__init__(PerturbedLeader(oracle, shape, self.rate, rng), penalty, settings)
        self.averaged_every = math.ceil(settings.n_rounds / MOST_AVERAGED) if is_inexact(hypotheses) else 1

    @property
    def oracle_calls(self) -> int:
        """How many leaders have been drawn so far, at one call of the oracle each."""
        return self.online.oracle_calls
