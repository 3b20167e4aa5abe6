"""Rothblum and Yona (2018): the distance is given, and fairness is to generalise to new people.

Simplified: the paper keeps weights and features in Euclidean balls. Here features lie in the box [−1, 1]
and Σ|w| ≤ 1, which makes the problem a linear programme.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from .._utils.arrays import Floats, Ints
from .._utils.solver import minimise


@dataclass(frozen=True)
class LinearPredictor:
    weights: Floats  # the intercept first

    def __call__(self, features: Floats) -> Floats:
        return np.asarray((1 + self.weights[0] + features @ self.weights[1:]) / 2).clip(0, 1)


def fit_with_hinge(
    features: Floats, labels: Floats, pairs: Ints, distances: Floats, budget: float
) -> LinearPredictor:
    """Fit the most accurate linear predictor whose mean violation, on matched pairs, is within a budget.

    By Markov's inequality, at most a share budget/α of those pairs then violate by more than α.

    Parameters
    ----------
    features
        A row of numbers between −1 and 1 for each person.
    pairs
        Two positions for each pair.
    distances
        Each pair's distance.
    budget
        The most that the mean of `max(0, |gap| − distance)` may be.

    Returns
    -------
    LinearPredictor
        A function from features to probabilities.

    References
    ----------
    Rothblum and Yona (2018).

    Examples
    --------
    >>> import numpy as np
    >>> from fairlib.baselines.rothblum_yona import fit_with_hinge
    >>> features = np.array([[-1.0], [1.0]])
    >>> predictor = fit_with_hinge(features, np.array([0, 1]), np.array([[0, 1]]), [0.3], budget=0.1)
    >>> round(float(predictor(features) @ [-1, 1]), 2)  # the gap
    0.4
    """
    if np.abs(features).max() > 1:
        raise ValueError("features must lie between −1 and 1.")
    # The variables are w⁺ and w⁻, with w = w⁺ − w⁻, and then each pair's hinge.
    x = np.column_stack([np.ones(len(features)), features])
    x = np.hstack([x, -x]) / 2
    gaps = x[pairs[:, 0]] - x[pairs[:, 1]]
    hinges = -sparse.eye(len(pairs))
    n = x.shape[1]
    rows = sparse.bmat(
        [
            [gaps, hinges],
            [-gaps, hinges],
            [None, np.full((1, len(pairs)), 1 / len(pairs))],
            [np.ones((1, n)), None],
        ]
    )
    costs = np.r_[(1 - 2 * labels) @ x, np.zeros(len(pairs))]
    solution = minimise(costs, rows, np.r_[distances, distances, budget, 1])
    return LinearPredictor(solution[: n // 2] - solution[n // 2 : n])
