"""The two players that a game is given besides its arrivals: the learner and the auditor."""

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np

from .._utils.arrays import Floats
from ..hypotheses import Deployable
from .rounds import Batch, Complaint, Verdict
from .settings import Settings


class Learner(Protocol):
    """Whatever deploys policies and learns from rounds. It never sees the auditor's distance."""

    def policy(self) -> Deployable:
        """Return the policy to deploy in the next round."""

    def update(self, batch: Batch, labels: Floats, complaint: Complaint | None) -> None:
        """Learn from one round."""


# A game builds its learner as `learner(hypotheses, settings, rng)`.
LearnerClass = Callable[[Any, Settings, np.random.Generator], Learner]
# An auditor looks at a batch and at its probabilities, and gives a verdict.
Auditor = Callable[[Batch, Floats], Verdict]
