"""Context-FTPL, or "follow the perturbed leader". Inside the reduction, it is the paper's learner.

To follow the leader is to deploy the hypothesis that has erred least so far. That is predictable, so an
adversary can make it change its mind, and err, in every round. The cure is to add fresh noise each time:

    argmin over h of  [ h's error so far  +  Σ over x in the separator of ν_x·h(x) ]

Each ν_x is Laplace noise of rate ω: its sign is random, and its size is 1/ω on average. The oracle does the
minimising, so the learner never lists its class.

One leader gives every pair a gap of 0 or 1, so an auditor may object to it even if the leaders are fair on
average. Chapter 6 bounds the regret of that average, which an oracle can only sample. So we draw M leaders,
and deploy their mixture.

References
----------
Syrgkanis, Krishnamurthy and Schapire (2016), "Efficient Algorithms for Adversarial Contextual Learning".
"""

import numpy as np

from .oracle import Oracle
from .policy import Features, Floats, Policy


class PerturbedLeader:
    """Context-FTPL, as an ordinary online learner.

    Parameters
    ----------
    oracle
        The training routine.
    separator_size
        s, the number of people in the oracle's separator.
    rate
        ω. A small one means much noise and slow learning, so it plays the part of Hedge's η. Start from the
        same value.
    n_draws
        M, the number of leaders that are mixed in each round. The course uses 400.
    rng
        The source of the noise.
    """

    def __init__(
        self, oracle: Oracle, separator_size: int, rate: float, n_draws: int, rng: np.random.Generator
    ) -> None:
        self.oracle = oracle
        self.shape = (n_draws, separator_size)  # of the noise: a row for each draw, a column for each person
        self.rate = rate
        self.rng = rng
        self.oracle_calls = 0

    def policy(self) -> Policy:
        # A Laplace variable is the difference of two exponential ones, which NumPy draws faster.
        up = self.rng.exponential(1 / self.rate, self.shape)
        down = self.rng.exponential(1 / self.rate, self.shape)
        noise = up - down
        self.oracle_calls += len(noise)
        return self.oracle.leaders(noise)

    def learn(self, features: Features, labels: Floats, weights: Floats) -> None:
        self.oracle.add(features, labels, weights)
