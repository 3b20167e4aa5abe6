"""`Rehearsal` around Context-FTPL, with constants from a game's settings.

The default penalty is C = max(2ε/ω, min(k/5, 1/ω)). It does not rise with the complaints as Context-FTPL's
does, since rehearsal already pushes as often as is needed. Where ε is small or the batch is large, a hundred
pushes of 2ε/ω may not undo the labels of one round, so C is at least k/5. But a push of more than 1/ω would
throw the gap to the other side.

A warm start halves the margin, since it is meant for a person, whose few verdicts should each go further.
These constants rest on measurements alone.
"""

from dataclasses import replace

import numpy as np

from ..game import Settings
from ..hypotheses import HypothesisClass
from ..hypotheses.oracle import is_inexact
from ..rehearsal import Rehearsal
from .ftpl import ContextFTPL


class Rehearsing(Rehearsal):
    """The paper's learner, which we remind of old complaints. It needs an exact oracle and a separator.

    It draws a few dozen complaints where Context-FTPL draws hundreds, and errs about a point more. It never
    forgets a false complaint. With `learning_rate="theory"`, it has the rate and the penalty of chapter 8's
    theorem.

    Examples
    --------
    >>> import fairlib as fl
    >>> data = fl.load_dataset("compas")
    >>> auditor = fl.SimulatedAuditor(fl.RankDistance(data.X, data.relevant))
    >>> game = fl.Game(fl.stumps(data.X), fl.learners.Rehearsing, fl.IID(data.X, data.y), fl.Settings())
    >>> len(game.play(auditor).complaints) < 30 < game.learner.rehearsals  # in 2,000 rounds
    True
    """

    reduction: ContextFTPL

    def __init__(self, hypotheses: HypothesisClass, settings: Settings, rng: np.random.Generator) -> None:
        if is_inexact(hypotheses):
            raise ValueError(
                "The rehearsing learner needs an exact oracle. A classifier's fit is not one, and its noise "
                'would set off needless rehearsals. With a classifier, use learner="remembering", which is '
                "OracleRemembering."
            )
        _, penalty = settings.constants(hypotheses, perturbed=True)
        reduction = ContextFTPL(hypotheses, replace(settings, penalty=penalty), rng)
        super().__init__(reduction, settings.alpha, settings.epsilon)
        if settings.start is not None:
            self.margin /= 2
        self._floor: float | None = None  # the part of the default penalty that follows ω
        if settings.penalty is None and settings.learning_rate == "theory":
            reduction.penalty *= self.margin / self.epsilon  # the margin takes the place of ε
        elif settings.penalty is None:
            self._floor = penalty
            self.retune(1, settings.batch_size)

    def retune(self, factor: float, batch_size: float) -> None:
        """Multiply the learning rate by `factor`, and expect so many labels a round from now on."""
        self.reduction.retune(factor, batch_size)
        if self._floor is not None:
            self._floor /= factor
            self.reduction.penalty = max(self._floor, min(batch_size / 5, 1 / self.rate))

    @property
    def rate(self) -> float:
        """ω, the rate of the noise."""
        return self.reduction.rate

    @property
    def oracle_calls(self) -> int:
        """How many leaders have been drawn so far, for rounds and for rehearsals."""
        return self.reduction.oracle_calls
