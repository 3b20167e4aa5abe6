"""The models that an interview can teach. A new kind of model is a file here, with a `Family`."""

from .family import Family
from .mixtures import AccurateMixture, FaithfulMixture
from .scorecards import Scorecards

__all__ = ["AccurateMixture", "FaithfulMixture", "Family", "Scorecards"]
