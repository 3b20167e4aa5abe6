"""A user's own table from file to results, as chapter 11 runs it, by hand or in batch."""

from .audit import METHODS, Job
from .results import JobResults

__all__ = ["METHODS", "Job", "JobResults"]
