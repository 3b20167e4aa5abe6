"""The points of a category or a gap, shrunk by how few people have it.

One ridge for the whole scorecard suits its many small effects, and would flatten a rare but decisive
category, such as a known fraud. So these points are fitted again under a prior with heavy tails, Student's t.
A small effect is shrunk as before, and a large one is believed.
"""

import numpy as np
from scipy.special import expit

from ..._utils.arrays import Floats, Ints

FREEDOM = 3  # the prior's degrees of freedom
LOOSE_RIDGE = 2  # for the first steps: from 0, a large effect would never escape the prior's peak
N_STEPS = 8


def own_points(slots: Ints, size: int, offsets: Floats, targets: Floats, ridge: float) -> Floats:
    """Fit the points of `size` slots, for people in these `slots` whose other log-odds are `offsets`."""
    points = np.zeros(size)
    for step in range(2 * N_STEPS):
        pull = LOOSE_RIDGE if step < N_STEPS else (FREEDOM + 1) / (FREEDOM / ridge + points**2)
        chances = expit(offsets + points[slots])
        slope = np.bincount(slots, targets - chances, size) - pull * points
        curvature = np.bincount(slots, chances * (1 - chances), size) + pull
        points += np.clip(slope / curvature, -1, 1)
    return points
