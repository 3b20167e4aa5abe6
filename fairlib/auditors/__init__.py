"""Simulated auditors, alone or as a jury, and the distances that they keep hidden."""

from .._utils.migrations import moved_names
from .distances import Distance, MatrixDistance, MeritDistance, RankDistance, between_rows, distance_matrix
from .grading import GradeDistance
from .simulated import SimulatedAuditor
from .voting import VotingPanel

__getattr__ = moved_names(__name__)
__all__ = [
    "Distance",
    "GradeDistance",
    "MatrixDistance",
    "MeritDistance",
    "RankDistance",
    "SimulatedAuditor",
    "VotingPanel",
    "between_rows",
    "distance_matrix",
]
