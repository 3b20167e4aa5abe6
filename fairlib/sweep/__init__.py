"""Many runs on equal terms, stored a cell at a time."""

from .adversary import worst_pair_adversary
from .growth import exponents
from .plans import InterviewPlan, RepairPlan, ScorecardPlan
from .run import curves_of, run_sweep, workers
from .store import read_sweep

__all__ = [
    "InterviewPlan",
    "RepairPlan",
    "ScorecardPlan",
    "curves_of",
    "exponents",
    "read_sweep",
    "run_sweep",
    "workers",
    "worst_pair_adversary",
]
