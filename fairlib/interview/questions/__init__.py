"""What may be asked about. A new kind of question is a file here, with a class that is `Candidates`."""

from .question import Candidates, Offer, Question, question_about
from .real_pairs import RealPairs
from .twins import Twins

__all__ = ["Candidates", "Offer", "Question", "RealPairs", "Twins", "question_about"]
