"""The auditor, who knows what is unfair and need not say why.

Say that two applicants are at a distance of 0.3, and that the auditor tolerates 0.2 more. Chances of 0.9 and
0.5 then pass, and chances of 0.9 and 0.2 do not. In general, a pair of people is a *violation* if

    π(x) − π(x')  >  d(x, x') + α + ε.

The left side is the pair's *gap*, and d is the auditor's own distance. A policy is *fair* if no gap exceeds
d + α. The auditor lets a further ε pass, which is slack for the learner. We call α + ε the *tolerance*.

Shown a batch of people, the auditor names one violation if there is any. A person can do that without being
able to write d down. The first two functions below are for a simulated auditor, who has a formula for d.
Nothing else in this folder ever sees a distance, and d need not be a metric.
"""

import math
from typing import NamedTuple

from .policy import Floats

ROUNDING = 1e-12  # an excess this small is floating-point noise

# What the auditor says of a batch: None, or the positions in it of two people who were treated unfairly.
Verdict = tuple[int, int] | None


def excess(probabilities: Floats, distances: Floats, tolerance: float) -> Floats:
    """Measure by how much each pair's gap passes what the auditor allows.

    For k people, `distances` and the result are k × k arrays. A violation has a positive excess.
    """
    gaps = probabilities[:, None] - probabilities  # gaps[i, j] is π(x_i) − π(x_j)
    return gaps - distances - tolerance


def largest_violation(excesses: Floats) -> Verdict:
    """Name the pair with the largest excess, if it is a violation. Any other violation would do as well."""
    row, column = divmod(int(excesses.argmax()), len(excesses))
    largest = excesses[row, column]
    if math.isnan(largest):  # argmax stops at a NaN, which would hide every violation
        raise ValueError(f"The people at {row} and {column} have a distance or a probability that is NaN.")
    return (row, column) if largest > ROUNDING else None


class Complaint(NamedTuple):
    """A pair that the auditor has named, as the learner gets it.

    Parameters
    ----------
    higher
        The position in the batch of the person who was favoured.
    lower
        The position of the other.
    gap
        The difference between their probabilities.
    """

    higher: int
    lower: int
    gap: float


def complaint_about(verdict: Verdict, probabilities: Floats) -> Complaint | None:
    """Put the favoured person first, since an auditor may name the two in either order."""
    if verdict is None:
        return None
    lower, higher = sorted(verdict, key=lambda position: probabilities[position])
    return Complaint(higher, lower, gap=float(probabilities[higher] - probabilities[lower]))
