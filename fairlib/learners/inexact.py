"""Context-FTPL's penalty when a classifier is its oracle. This is ours, and rests on measurements alone.

The usual C = 2ε/ω falls as the class grows, until a complaint weighs less than one label. Nor does any fixed
C suit every table: the better the labels can be predicted, the harder they pull against the complaints. So
here C has a floor that ignores the class, and rises above it as complaints crowd out the quiet rounds.
"""

import math

from ..game import Settings


class RisingPenalty:
    """C = max(ε·√(kT)/4, k/5, k/5 × the rounds with a complaint ÷ those without)."""

    def __init__(self, settings: Settings) -> None:
        self._k = settings.batch_size
        self._floor = max(settings.epsilon * math.sqrt(self._k * settings.n_rounds) / 4, self._k / 5)
        self._complaints = 0
        self._quiet = 1

    def after(self, complained: bool) -> float:
        """Count one more round, and return C."""
        self._complaints += complained
        self._quiet += not complained
        return max(self._floor, self._k / 5 * self._complaints / self._quiet)
