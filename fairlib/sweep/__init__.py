"""Many runs on equal terms, stored a cell at a time."""

from .plans import InterviewPlan, RepairPlan, ScorecardPlan
from .run import curves_of, run_sweep
from .store import read_sweep

__all__ = ["InterviewPlan", "RepairPlan", "ScorecardPlan", "curves_of", "read_sweep", "run_sweep"]
