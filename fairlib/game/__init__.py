"""Fair-Batch: the protocol, its settings, who arrives, and the log of its rounds."""

from .arrivals import IID, Adversary, Arrivals, FixedSequence
from .game import Game
from .players import Auditor, Learner, LearnerClass
from .rounds import Batch, Complaint, Population, Round, Verdict
from .settings import Settings

__all__ = [
    "IID",
    "Adversary",
    "Arrivals",
    "Auditor",
    "Batch",
    "Complaint",
    "FixedSequence",
    "Game",
    "Learner",
    "LearnerClass",
    "Population",
    "Round",
    "Settings",
    "Verdict",
]
