"""Which labels the learner gets. In the paper it gets them all, and one-sided feedback is our addition."""

from functools import singledispatch

import numpy as np

from .._utils.arrays import Bools, Floats
from ..hypotheses import HypothesisClass
from .players import Learner
from .settings import Settings


class Feedback:
    """Under one-sided feedback, decisions are drawn, and only those who are accepted reveal their labels."""

    def __init__(self, hypotheses: HypothesisClass, settings: Settings, rng: np.random.Generator) -> None:
        self._hypotheses = hypotheses
        self._settings = settings
        self._rng = rng

    def admit(self, learner: Learner) -> Learner:
        """Return the learner in the form in which it can play under this feedback, or refuse it."""
        if self._settings.feedback == "full":
            return learner
        if getattr(self._hypotheses, "saw_labels", False):
            raise ValueError(
                'The class "scores" was fitted to all the labels, which one-sided feedback hides. Use '
                '"stumps", or rules that were made without these labels.'
            )
        return for_one_sided_feedback(learner, self._hypotheses, self._settings)

    def decide(self, probabilities: Floats) -> Bools | None:
        """Draw who is accepted. With full feedback no decision needs to be drawn."""
        if self._settings.feedback == "full":
            return None
        return self._rng.random(len(probabilities)) < probabilities


@singledispatch
def for_one_sided_feedback(learner: Learner, hypotheses: HypothesisClass, settings: Settings) -> Learner:
    """Accept a learner that says it can cope. `learners/exploring.py` registers a wrapper for our own."""
    if not getattr(learner, "one_sided", False):
        raise ValueError(
            f"{type(learner).__name__} needs every label, and one-sided feedback hides some. A learner that "
            "can do without says one_sided = True, and then gets NaN as the label of whoever was refused."
        )
    return learner
