"""The default penalty C. This rule is ours, and rests on measurements alone.

The labels pull on a gap in proportion to the batch size k, and a complaint pushes back by C. Once C is below
that pull, nearly every round draws a complaint, and the policy stays unfair. No fixed C is enough everywhere,
since the pull is harder where the labels are easier to predict. So C starts at a floor, and rises when
complaints crowd out the quiet rounds:

    C = max(the floor, k/5 × the rounds with a complaint ÷ (1 + those without))

Two adjustments keep that right at either end. A batch of five has so few pairs that even an unfair policy
often passes, so below ten people the factor k/5 gives way to a larger one. And a batch of a hundred nearly
always holds some violation, so the rise stops at 2k, or at 50 if that is more. Beyond that, each complaint
would throw the policy to the other side.
"""

from .._utils.arrays import Floats
from ..game import Settings
from ..game.rounds import LateBatch
from ..paper import Batch, Complaint, OnlineLearner, Reduction


class RisingPenalty:
    """The rule above, with its two counts."""

    def __init__(self, floor: float, batch_size: float) -> None:
        self._k = batch_size
        self._floor = floor
        self._complaints = 0
        self._quiet = 1

    @property
    def value(self) -> float:
        rise = self._k / 5 * self._complaints / self._quiet
        if self._k < 10:
            factor = 2 * (10 / max(self._k, 5)) ** 3  # 16 for five people, and 2 for ten
            # It sets in slowly, or the first complaint of a game would throw the policy about.
            rise = max(rise, factor * self._complaints / (self._quiet + factor))
        return max(self._floor, min(rise, 2 * max(self._k, 25)))

    def retune(self, factor: float, batch_size: float) -> float:
        """Follow a learning rate that has been multiplied by `factor`, and return C."""
        self._floor /= factor
        self._k = batch_size
        return self.value

    def after(self, complained: bool) -> float:
        """Count one more round, and return C."""
        self._complaints += complained
        self._quiet += not complained
        return self.value


class RisingReduction(Reduction):
    """The reduction with that rule. A penalty that somebody has chosen stays fixed, as does the proofs'."""

    linear_in_labels = True
    _rising: RisingPenalty | None = None

    def __init__(self, online: OnlineLearner, penalty: float, settings: Settings) -> None:
        super().__init__(online, penalty)
        if settings.penalty is None and settings.learning_rate != "theory":
            self._rising = RisingPenalty(penalty, settings.batch_size)

    def update(self, batch: Batch, labels: Floats, complaint: Complaint | None) -> None:
        if (rising := self._rule_in_force()) and not isinstance(batch, LateBatch):
            self.penalty = rising.after(complaint is not None)
        super().update(batch, labels, complaint)

    def retune(self, factor: float, batch_size: float) -> None:
        """Multiply the learning rate by `factor`, and expect so many labels a round from now on."""
        if rising := self._rule_in_force():
            self.penalty = rising.retune(factor, batch_size)

    def _rule_in_force(self) -> RisingPenalty | None:
        """Return the rule, unless a subclass has set a penalty of its own."""
        return self._rising if self._rising and self.penalty == self._rising.value else None
