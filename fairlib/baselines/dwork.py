"""Dwork, Hardt, Pitassi, Reingold and Zemel (2012): the distance is given.

Simplified to two outcomes and the error as the loss. The result says nothing about anybody new.
"""

import numpy as np
from scipy import sparse

from .._utils.arrays import Floats
from .._utils.solver import minimise


def lipschitz_programme(distances: Floats, labels: Floats, alpha: float = 0) -> Floats:
    """Minimise Σ|p_i − y_i| subject to p_i − p_j ≤ d_ij + α, when the distance is given.

    Parameters
    ----------
    distances
        The distance between every two people.
    alpha
        α, the gap that a fair policy may add to a pair's distance.

    References
    ----------
    Dwork, Hardt, Pitassi, Reingold and Zemel (2012).

    Examples
    --------
    >>> import numpy as np
    >>> from fairlib.baselines.dwork import lipschitz_programme
    >>> chances = lipschitz_programme(np.array([[0, 0.3], [0.3, 0]]), labels=[0, 1])
    >>> round(float(chances[1] - chances[0]), 2)
    0.3
    """
    i, j = np.nonzero(distances + alpha < 1)  # no gap can exceed 1
    person = sparse.eye(len(labels), format="csr")
    costs = 1 - 2 * np.asarray(labels, dtype=float)
    solution = minimise(costs, person[i] - person[j], distances[i, j] + alpha, bounds=(0, 1))
    return solution.clip(0, 1)
