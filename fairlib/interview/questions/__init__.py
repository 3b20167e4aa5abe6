"""What may be asked about. A new kind of question is a file here, with a class like `RealPairs`."""

from .question import Offer, Question, question_about
from .real_pairs import RealPairs
from .twins import Twins

__all__ = ["Offer", "Question", "RealPairs", "Twins", "question_about"]
