"""Chapter 17's machinery: from its parameters to the parts of a game, and from its runs to its files."""

from .figures import Figures
from .parameters import DELTA, PARAMETERS
from .parts import Experiment

__all__ = ["DELTA", "PARAMETERS", "Experiment", "Figures"]
