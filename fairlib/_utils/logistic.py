"""Ridge logistic regression under linear limits, by Newton's method. scikit-learn's takes no limits."""

import numpy as np
from scipy.linalg import cholesky, solve_triangular
from scipy.optimize import nnls
from scipy.special import expit

from .arrays import Floats


def log_loss(log_odds: Floats, targets: Floats) -> float:
    return float(np.mean(np.logaddexp(0, log_odds) - targets * log_odds))


def fit_logistic(
    features: Floats, targets: Floats, ridge: Floats, centre: Floats, rows: Floats, limits: Floats
) -> Floats:
    """Minimise log-loss + Σ ridge·(x − centre)²/2, subject to rows·x ≤ limits, which x = 0 must meet."""

    def objective(x: Floats) -> float:
        return log_loss(features @ x, targets) + float(ridge @ (x - centre) ** 2) / 2

    x = np.zeros(features.shape[1])
    for _ in range(100):
        chances = expit(features @ x)
        gradient = features.T @ (chances - targets) / len(targets) + ridge * (x - centre)
        scaled = features * np.sqrt(chances * (1 - chances) / len(targets))[:, None]
        step = _newton_step(scaled.T @ scaled + np.diag(ridge), gradient, rows, limits - rows @ x)
        now = objective(x)
        while objective(x + step) > now + 1e-12:
            step /= 2
        x = x + step
        if -gradient @ step < 1e-9:
            return x
    raise RuntimeError("The logistic regression's solver did not converge.")


def _newton_step(hessian: Floats, gradient: Floats, rows: Floats, room: Floats) -> Floats:
    """Minimise s·H·s/2 + g·s subject to rows·s ≤ room.

    With H = L·Lᵀ and z = Lᵀs + L⁻¹g, that is the shortest z within some half-spaces, which comes down to
    non-negative least squares.
    """
    root = cholesky(hessian, lower=True)
    pull = solve_triangular(root, gradient, lower=True)
    z = np.zeros(len(gradient))
    if len(rows):
        normals = solve_triangular(root, rows.T, lower=True)
        system = -np.vstack([normals, room + 1e-10 + pull @ normals])
        target = np.r_[z, 1]
        residual = system @ nnls(system, target, maxiter=50 * len(rows))[0] - target
        z = -residual[:-1] / residual[-1]
    return np.asarray(solve_triangular(root.T, z - pull))
