"""The numbers that define a game, and the constants that a learner takes from them."""

import math
from dataclasses import dataclass, field

import numpy as np

from .._utils.arrays import Floats
from .._utils.checks import number_in, one_of, whole_number, within_limit
from .._utils.migrations import moved_names
from ..hypotheses import HypothesisClass, Oracle
from ..hypotheses.listed import require_listed
from ..hypotheses.oracle import is_inexact

DRAWS = 400
DRAWS_OF_FITS = 10  # where each draw fits a classifier

__getattr__ = moved_names(__name__)


@dataclass(frozen=True)
class Settings:
    """The numbers that define a game, and the learner's options.

    Parameters
    ----------
    alpha
        α, the gap that a fair policy may add to a pair's distance.
    epsilon
        ε, the learner's slack. The auditor objects only beyond α + ε.
    batch_size
        k, the number of people in a round.
    n_rounds
        T, the number of rounds.
    penalty
        C, the weight of a complaint. By default it starts at a floor that grows with the square root of T,
        and rises above it if complaints crowd out the quiet rounds.
    learning_rate
        None for the practical default, "theory" for the proofs' value, or a number.
    n_draws
        How many hypotheses Context-FTPL draws and mixes in each round. None stands for 400, or for 10 if
        a classifier is the oracle.
    start
        Log-weights on a listed class, for a warm start. By default all are equal.
    feedback
        "full" or "one-sided", as in `Game`.
    exploration
        Under one-sided feedback, the weight with which our learners accept everybody.

    Examples
    --------
    >>> import fairlib as fl
    >>> fl.Settings(alpha=0.05, epsilon=0.2).tolerance
    0.25
    """

    alpha: float = 0.1
    epsilon: float = 0.1
    batch_size: int = 10
    n_rounds: int = 2000
    penalty: float | None = None
    learning_rate: float | str | None = None
    n_draws: int | None = None
    start: Floats | None = field(default=None, repr=False, compare=False)
    feedback: str = "full"
    exploration: float = 0.03

    def __post_init__(self) -> None:
        number_in("alpha", self.alpha, 0, 1, closed=True)
        number_in("epsilon", self.epsilon, 0, 1)
        number_in("alpha + epsilon", self.tolerance, 0, 1)
        one_of("feedback", self.feedback, ["full", "one-sided"])
        number_in("exploration", self.exploration, 0, 1, closed=True)
        whole_number("batch_size", self.batch_size, 2)
        whole_number("n_rounds", self.n_rounds, 1)
        within_limit("people in a batch", self.batch_size)
        if self.n_draws is not None:
            whole_number("n_draws", self.n_draws, 1)
            within_limit("draws in a round (n_draws)", self.n_draws)
        if self.penalty is not None:
            number_in("penalty", self.penalty, 0, closed=True)
        if isinstance(self.learning_rate, str):
            one_of("learning_rate, if not a number,", self.learning_rate, ["theory"])
        elif self.learning_rate is not None:
            number_in("learning_rate", self.learning_rate, 0)

    @property
    def tolerance(self) -> float:
        """α + ε, the level at which the auditor works."""
        return self.alpha + self.epsilon

    def constants(self, hypotheses: HypothesisClass, *, perturbed: bool = False) -> tuple[float, float]:
        """Work out the learning rate and the penalty C with which a game starts. Chapter 6 derives them.

        Parameters
        ----------
        perturbed
            True for Context-FTPL, which the proofs tune in its own way.
        """
        k = self.batch_size
        T = self.n_rounds
        if self.learning_rate == "theory" and perturbed:
            rate = math.sqrt(2 / T) / k
            penalty = self.epsilon / (4 * len(hypotheses.separator) * rate)
        elif self.learning_rate == "theory":
            rate = math.sqrt(8 * hypotheses.log_size / T) / k
            penalty = self.epsilon / rate
        else:
            rate = float(self.learning_rate or math.sqrt(8 * hypotheses.log_size / (k * T)))
            # 2ε/η shrinks as the class grows, and the size of a classifier's class is only a guess.
            for_a_classifier = max(self.epsilon * math.sqrt(k * T) / 4, k / 5)
            penalty = for_a_classifier if is_inexact(hypotheses) else 2 * self.epsilon / rate
        return rate, penalty if self.penalty is None else float(self.penalty)

    def draws(self, hypotheses: HypothesisClass) -> int:
        """Work out how many hypotheses Context-FTPL draws in each round."""
        return self.n_draws or (DRAWS_OF_FITS if is_inexact(hypotheses) else DRAWS)

    def starting_oracle(self, hypotheses: HypothesisClass, rate: float) -> Oracle:
        """Make a new oracle. A warm start gives it the losses that would have led to those weights.

        Parameters
        ----------
        rate
            The learning rate.
        """
        if self.start is None:
            return hypotheses.oracle()
        oracle = require_listed(hypotheses, "A warm start").oracle()
        oracle.losses -= self.starting_log_weights(hypotheses) / rate
        return oracle

    def starting_log_weights(self, hypotheses: HypothesisClass) -> Floats:
        """Give the logarithm of each hypothesis's first weight, which is 0 unless there is a warm start."""
        size = len(require_listed(hypotheses, "A learner that weighs every hypothesis"))
        start = np.zeros(size) if self.start is None else np.array(self.start, dtype=float)
        if start.shape != (size,) or not np.isfinite(start).all():
            raise ValueError(f"start must hold {size} finite log-weights, one for each hypothesis.")
        return start
