"""Simulated auditors, alone or as a jury, and the distances that they keep hidden."""

from .distances import Distance, MatrixDistance, MeritDistance, RankDistance, between_rows, distance_matrix
from .grading import GradeDistance
from .simulated import SimulatedAuditor
from .voting import VotingPanel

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
