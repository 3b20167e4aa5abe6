"""How a game on a table is given its learner and its auditor."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from .._utils.arrays import Floats
from ..hypotheses import HypothesisClass
from ..paper import Learner, Verdict
from .rounds import Batch
from .settings import Settings

# A game builds its learner as `learner(hypotheses, settings, rng)`.
LearnerClass = Callable[[Any, Settings, np.random.Generator], Learner]
# An auditor looks at a batch and at its probabilities, and gives a verdict.
Auditor = Callable[[Batch, Floats], Verdict]


def made(
    learner: LearnerClass | Learner, hypotheses: HypothesisClass, settings: Settings, rng: np.random.Generator
) -> Learner:
    """Build a learner from its class. A ready one stays as it is."""
    if not callable(learner):
        return learner
    return learner(hypotheses, replace(settings, n_draws=settings.draws(hypotheses)), rng)
