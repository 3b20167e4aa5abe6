"""What a policy aims at, among those that meet every complaint: accuracy, or nearness to given scores.

A complaint is a row of `directions`, h(higher) − h(lower) for each h, with `directions·weights ≤ limits`.
"""

import numpy as np
from scipy.linalg import cholesky
from scipy.optimize import minimize, nnls

from ..._utils.arrays import Bools, Features, Floats
from ...hypotheses import softmax
from ...learners.warm_start import WARMTH

RETREAT = 9  # the complaints over which the prior moves toward the constants, by at most a nat each
MOST_STARTS = 5
FIRMNESS = 1000  # how much more a constraint counts than the scores do, in the least-squares form


class Accurate:
    """Minimise λ·(error rate) + KL(weights ‖ prior).

    The answer is w ∝ prior·exp(−λ·error − μ·directions), with one multiplier μ ≥ 0 a complaint. The prior
    starts uniform, and leans toward the constants as complaints come. Weight that moves to a constant
    narrows every gap, where weight that moves to another rule tends to wrong some other pair.
    """

    def __init__(self, error_rates: Floats, constant: Bools) -> None:
        self.error_rates = error_rates
        self._constant = constant
        # By half of the best rule's lead at most, or a few complaints would undo all that the labels say.
        lead = WARMTH * (error_rates[constant].min() - error_rates.min())
        self._step = min(1, lead / 2 / RETREAT)

    def weights(self, directions: Floats, limits: Floats) -> Floats:
        retreat = np.where(self._constant, self._step * min(len(limits), RETREAT), 0)
        start = retreat - WARMTH * self.error_rates

        def dual(multipliers: Floats) -> tuple[float, Floats]:
            log_weights = start - multipliers @ directions
            weights = softmax(log_weights)
            log_total = log_weights.max() - np.log(weights.max())
            return log_total + multipliers @ limits, limits - directions @ weights

        if not len(limits):
            return softmax(start)
        how = {"jac": True, "method": "L-BFGS-B", "options": {"ftol": 0, "gtol": 1e-7, "maxiter": 2000}}
        multipliers = np.zeros(len(limits))
        for _ in range(MOST_STARTS):  # L-BFGS-B can stall, and still report success
            multipliers = minimize(dual, multipliers, bounds=[(0, None)] * len(limits), **how).x
            # At the optimum every limit is met, and only one that binds has a multiplier.
            if np.abs(np.minimum(multipliers, dual(multipliers)[1])).max() < 1e-5:
                break
        return softmax(start - multipliers @ directions)

    def cost(self, weights: Floats) -> float:
        """Measure the error rate on the training rows."""
        return float(self.error_rates @ weights)


class Faithful:
    """Minimise the mean of (π − score)², and keep the mean of π, which is the approval rate.

    `votes` is people × hypotheses, and its last column is the score itself.
    """

    def __init__(self, votes: Features) -> None:
        self._changes = votes - votes[:, -1:]  # weights sum to 1, so π − score = changes·weights
        gram = self._changes.T.astype(float) @ self._changes / len(votes)
        self._root = cholesky(gram + 1e-9 * np.eye(len(gram)))
        self._equalities = np.array([np.ones(len(gram)), self._changes.mean(axis=0, dtype=float)])

    def weights(self, directions: Floats, limits: Floats) -> Floats:
        n = len(self._root)
        m = len(limits)
        if not m:
            return np.eye(1, n, n - 1).ravel()
        # With a slack for each complaint, all constraints are equalities in non-negative unknowns.
        constraints = np.block([[self._equalities, np.zeros((2, m))], [directions, np.eye(m)]])
        rows = np.vstack([FIRMNESS * constraints, np.pad(self._root, [(0, 0), (0, m)])])
        weights = nnls(rows, FIRMNESS * np.r_[1, 0, limits, np.zeros(n)], maxiter=50 * (n + m))[0][:n]
        return np.asarray(weights / weights.sum())

    def cost(self, weights: Floats) -> float:
        """Measure the mean change of a score on the training rows."""
        return float(np.abs(self._changes @ weights.astype(self._changes.dtype)).mean())
