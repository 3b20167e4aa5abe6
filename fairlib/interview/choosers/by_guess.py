"""Our chooser of real pairs: it asks where a guess at the distance expects the largest cut in a gap."""

from itertools import takewhile
from typing import Any

import numpy as np

from ...game import Settings
from ..people import People
from ..questions import Offer
from ..record import Answer, Pair, shown_gap
from .guess import COLUMNS_THAT_MATTER, Differences, Guess, Prior

TRAITS: dict[str, list[float]] = {
    "form": [0, 0, 1, 1, 2, 2, 3, 4, 5, 6, 6, 6],
    "power": [0.5, 1, 2],
    "blur": [0.02, 0.05, 0.12],
    "whim": [0.02, 0.15, 0.6],
}
N_FINALISTS, N_ORDINARY = 300, 3
PATIENCE = 3  # answers without a complaint, before the guess is doubted
LEAST_EXCESS = 0.02  # a gap nearer than this to the tolerance is hard to judge


class Guesser:
    """Chooses from the answers and the seed alone, so that undoing and reloading ask the same again."""

    def __init__(self, people: People, differences: Differences, settings: Settings, seed: int) -> None:
        self.differences, self._people, self._settings, self._seed = differences, people, settings, seed
        width = people.X.shape[1]
        first = Guess.before_any(self.prior(width), width, np.random.RandomState([seed, 1]))
        self._guesses: dict[Any, Guess] = {(): first}

    @staticmethod
    def prior(width: int) -> Prior:
        """Two real people differ in most columns, and are seldom further apart than 1."""
        used = min(0.5, COLUMNS_THAT_MATTER / width)
        return Prior(TRAITS, used, median=1.3 / (used * width), slip=0.02)

    def guess(self, answers: list[Answer]) -> Guess:
        heard: Any = ()
        for answer in answers:
            if answer["answer"] == "can't say" or answer.get("withdrawn"):
                continue
            excess = shown_gap(answer) - self._settings.tolerance
            objected, earlier = answer["answer"] == "unfair", self._guesses[heard]
            heard = (*heard, (Pair.of(answer), excess, objected))
            if heard not in self._guesses:
                (differences,) = self.differences.of(self._people.pairs([Pair.of(answer)]))
                rng = np.random.RandomState([self._seed, 2, len(heard)])
                self._guesses[heard] = earlier.hearing(differences, excess, objected, rng)
        return self._guesses[heard]

    def __call__(self, offer: Offer, answers: list[Answer], rng: np.random.RandomState) -> tuple[int, float]:
        """A complaint cuts only ε below the gap that was shown.

        So a narrower gap wins more if the auditor objects, but is less likely to draw an objection.
        """
        tolerance, epsilon, guess = self._settings.tolerance, self._settings.epsilon, self.guess(answers)
        if doubted(answers):
            offer = offer.only(slice(N_ORDINARY))
        differences, excess = self.differences.of(offer.pairs), (offer.gaps - tolerance).astype(np.float32)

        scouts = guess.few(40, rng)
        distances = scouts.distances(differences)
        promise = scouts.objects(distances, excess) * (np.maximum(excess - distances, 0) + epsilon)
        finalists = promise.mean(axis=0).argsort(kind="stable")[-N_FINALISTS:]

        judges, excess = guess.few(200, rng), excess[finalists]
        distances = judges.distances(differences[finalists])
        shown = np.linspace(np.minimum(excess, LEAST_EXCESS), excess, 12)
        objection = np.array([judges.objects(distances, each).mean(axis=0) for each in shown])
        gain = objection * (excess - shown + epsilon)
        step, best = np.unravel_index(gain.argmax(), gain.shape)
        return int(finalists[best]), float(tolerance + shown[step, best])


def doubted(answers: list[Answer]) -> bool:
    """Whether the next question is chosen without the guess.

    A guess that cannot express the auditor's distance may go on asking about one kind of pair, which is fair,
    while others are not. So when complaints have dried up, every second question looks elsewhere.
    """
    quiet = len(list(takewhile(lambda answer: answer["answer"] != "unfair", reversed(answers))))
    return quiet >= PATIENCE and (quiet - PATIENCE) % 2 == 0
