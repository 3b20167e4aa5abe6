"""The model to take away: it scores new people, explains itself, and is saved as plain data."""

from .explanation import Explanation
from .fair_model import FairModel, load_model

__all__ = ["Explanation", "FairModel", "load_model"]
