"""Fair-Batch on a table: its settings, who arrives, the referee, and the log of its rounds."""

from ..paper import Complaint, Learner, Verdict
from .arrivals import IID, Adversary, Arrivals, FixedSequence
from .game import Game
from .players import Auditor, LearnerClass
from .rounds import Batch, Population, Round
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
