"""Which of the candidates is asked about, and at what gap. A choice never constrains a model."""

from typing import Protocol

import numpy as np

from ..questions import Offer
from ..record import Answer
from .by_column import ColumnGuesser
from .by_guess import Guesser
from .own import OwnChooser


class Chooser(Protocol):
    def __call__(self, offer: Offer, answers: list[Answer], rng: np.random.RandomState) -> tuple[int, float]:
        """Choose a position in the offer, and the gap to show, which is at most that pair's own."""


def at_random(offer: Offer, answers: list[Answer], rng: np.random.RandomState) -> tuple[int, float]:
    position = 0  # the candidates come in random order
    return position, offer.gaps[position]


__all__ = ["Chooser", "ColumnGuesser", "Guesser", "OwnChooser", "at_random"]
