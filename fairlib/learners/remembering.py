"""The remembering learner: this project's addition, not the paper's. Chapter 8 has the proof.

A complaint about a gap g shows that every α-fair policy has π(higher) − π(lower) ≤ max(g − ε, α). The
learner takes Hedge's step on the real labels, and projects its weights onto the constraints it has heard.
"""

import math

import numpy as np

from .._utils.arrays import Floats
from ..game import Settings
from ..hypotheses import ListedClass
from ..paper import Batch, Complaint, ExponentialWeights, Policy, softmax
from ..rehearsal import limit_after

SLACK = 0.01  # an old constraint may be broken by this much
MOST_PROJECTIONS = 50  # in one round; stopping early costs nothing in the proof


def gap_limit(gap: float, settings: Settings) -> float:
    """Work out the widest gap that a fair policy can give a pair who drew a complaint.

    Returns
    -------
    float
        max(gap − ε, α).

    Examples
    --------
    >>> import fairlib as fl
    >>> fl.learners.gap_limit(0.5, fl.Settings(alpha=0.1, epsilon=0.1))
    0.4
    """
    return limit_after(gap, settings.alpha, settings.epsilon)


def project(log_weights: Floats, direction: Floats, limit: float) -> Floats:
    """Move weights as little as possible, in KL divergence, until they meet one constraint Σ w_h·a_h ≤ b.

    With weights p, q and r on a = 1, −1 and 0, the answer multiplies w_h by u^(a_h), where u = (b·r + √(b²r²
    + 4pq(1 − b²))) / (2p(1 − b)).

    Parameters
    ----------
    direction
        a, each hypothesis's vote for the favoured person minus its vote for the other.
    limit
        b, the widest gap allowed.

    Examples
    --------
    >>> import numpy as np, fairlib as fl
    >>> moved = fl.learners.project(np.log([0.8, 0.1, 0.1]), np.array([1, 0, -1]), limit=0.2)
    >>> fl.hypotheses.softmax(moved).round(2)
    array([0.53, 0.15, 0.33])
    """
    b = max(limit, 1e-12)
    weights = softmax(log_weights)
    if weights.dot(direction) <= b:
        return log_weights
    q, r, p = np.bincount((direction + 1).astype(np.intp), weights, 3).tolist()
    if min(q, r) > 1e-200:
        log_p = math.log(p)
        log_q = math.log(q)
        log_r = math.log(r)
    else:  # the weights have underflowed, and only their logarithms are left
        log_p, log_q, log_r = (np.logaddexp.reduce(log_weights[direction == a]) for a in (1, -1, 0))
    log_br = math.log(b) + log_r
    log_root = np.logaddexp(2 * log_br, math.log(4 * (1 - b * b)) + log_p + log_q) / 2
    log_u = float(np.logaddexp(log_br, log_root)) - math.log(2 * (1 - b)) - log_p
    return log_weights + log_u * direction


class Remembering(ExponentialWeights):
    """Our own learner, which keeps every complaint as a constraint.

    It needs few complaints and no penalty. But it lists its class, and never forgets a false complaint.

    Examples
    --------
    >>> import fairlib as fl
    >>> data = fl.load_dataset("compas")
    >>> auditor = fl.SimulatedAuditor(fl.RankDistance(data.X, data.relevant))
    >>> game = fl.Game(fl.stumps(data.X), fl.learners.Remembering, fl.IID(data.X, data.y), fl.Settings())
    >>> len(game.play(auditor).complaints)  # in 2,000 rounds
    15
    """

    linear_in_labels = True

    def __init__(self, hypotheses: ListedClass, settings: Settings, rng: np.random.Generator) -> None:
        start = settings.starting_log_weights(hypotheses)
        super().__init__(hypotheses, rate=settings.constants(hypotheses)[0])
        self.settings = settings
        self._move_to(start)
        self.directions = np.empty((0, len(hypotheses)))  # a row a pair: h(higher) − h(lower)
        self.limits = np.empty(0)

    def policy(self) -> Policy:
        return self.hypotheses.mix(self.weights)

    def update(self, batch: Batch, labels: Floats, complaint: Complaint | None) -> None:
        self.learn(batch.features, labels, 1.0)
        self._move_to(self.log_weights)
        if complaint:
            higher, lower = self.hypotheses.votes(batch.features[[complaint.higher, complaint.lower]])
            constraint = self._remember(higher - lower, gap_limit(complaint.gap, self.settings))
            self._project(constraint)
        if len(self.limits):
            self._restore_old_constraints()

    def retune(self, factor: float, batch_size: float) -> None:
        self.rate *= factor

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"directions": self.directions.astype(np.int8)}  # they are all −1, 0 or 1

    def _restore_old_constraints(self) -> None:
        for _ in range(MOST_PROJECTIONS):
            excess = self.directions.dot(self.weights) - self.limits
            worst = int(excess.argmax())
            if excess[worst] <= SLACK:
                break
            self._project(worst)

    def _remember(self, direction: Floats, limit: float) -> int:
        """Store a constraint, or tighten the one that this pair already has. Returns its position."""
        for known in np.flatnonzero((self.directions == direction).all(axis=1)):
            self.limits[known] = min(self.limits[known], limit)
            return int(known)
        self.directions = np.vstack([self.directions, direction])
        self.limits = np.append(self.limits, limit)
        return len(self.limits) - 1

    def _project(self, constraint: int) -> None:
        self._move_to(project(self.log_weights, self.directions[constraint], self.limits[constraint]))

    def _move_to(self, log_weights: Floats) -> None:
        self.log_weights = log_weights
        self.weights = softmax(log_weights)
