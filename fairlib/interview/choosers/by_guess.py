"""Our chooser of real pairs: it asks where a guess at the distance expects the largest cut in a gap."""

from itertools import takewhile
from typing import Any

import numpy as np

from ..._utils.arrays import Features, Floats, Ints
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
N_FINALISTS = 300
N_ORDINARY = 3
PATIENCE = 3  # answers without a complaint, before the guess is doubted
LEAST_EXCESS = 0.02  # a gap nearer than this to the tolerance is hard to judge


class Guesser:
    """Chooses from the answers and the seed alone, so that undoing and reloading ask the same again."""

    def __init__(self, people: People, differences: Differences, settings: Settings, seed: int) -> None:
        self.differences = differences
        self._people = people
        self._settings = settings
        self._seed = seed
        width = people.X.shape[1]
        first = Guess.before_any(self.prior(width), width, np.random.RandomState([seed, 1]))
        self._guesses: dict[Any, Guess] = {(): first}

    @staticmethod
    def prior(width: int) -> Prior:
        """Say what is expected of an auditor before any answer.

        Two real people differ in most columns, and are seldom further apart than 1.
        """
        used = min(0.5, COLUMNS_THAT_MATTER / width)
        return Prior(TRAITS, used, median=1.3 / (used * width), slip=0.02)

    def guess(self, answers: list[Answer]) -> Guess:
        heard: Any = ()
        for answer in answers:
            if answer["answer"] == "can't say" or answer.get("withdrawn"):
                continue
            excess = shown_gap(answer) - self._settings.tolerance
            objected = answer["answer"] == "unfair"
            earlier = self._guesses[heard]
            heard = (*heard, (Pair.of(answer), excess, objected))
            if heard not in self._guesses:
                (differences,) = self.differences.of(self._people.pairs([Pair.of(answer)]))
                rng = np.random.RandomState([self._seed, 2, len(heard)])
                self._guesses[heard] = earlier.hearing(differences, excess, objected, rng)
        return self._guesses[heard]

    def __call__(self, offer: Offer, answers: list[Answer], rng: np.random.RandomState) -> tuple[int, float]:
        """Choose the pair and the gap from which the guess expects the largest cut."""
        guess = self.guess(answers)
        if doubted(answers):
            offer = offer.only(slice(N_ORDINARY))
        differences = self.differences.of(offer.pairs)
        excess: Features = (offer.gaps - self._settings.tolerance).astype(np.float32)  # halves the time

        scouts = guess.few(40, rng)  # a few guesses at the auditor, which are enough to make a shortlist
        distances = scouts.distances(differences)
        finalists = self._finalists(scouts.objects(distances, excess), distances, excess)

        judges = guess.few(200, rng)
        best, shown = self._best_gap(
            judges, judges.distances(differences[finalists]), excess[finalists], LEAST_EXCESS
        )
        return int(finalists[best]), float(self._settings.tolerance + shown)

    def _finalists(self, objects: Floats, distances: Floats, excess: Floats) -> Ints:
        """Shortlist the pairs whose gaps the guesses expect to be cut most."""
        cuts = np.maximum(excess - distances, 0) + self._settings.epsilon
        return np.asarray((objects * cuts).mean(axis=0).argsort(kind="stable")[-N_FINALISTS:])

    def _best_gap(
        self, judges: Guess, distances: Floats, excess: Floats, least: float, worth: Floats | int = 1
    ) -> tuple[int, float]:
        """Find the best finalist, and the excess over the tolerance at which to show it.

        A complaint cuts a gap to ε below what was shown. So a narrower gap wins more if the auditor objects,
        but is less likely to draw an objection.
        """
        shown = np.linspace(np.minimum(excess, least), excess, 12)
        objection = np.array([(worth * judges.objects(distances, each)).mean(axis=0) for each in shown])
        gain = objection * (excess - shown + self._settings.epsilon)
        step, best = np.unravel_index(gain.argmax(), gain.shape)
        return int(best), shown[int(step), int(best)]


def doubted(answers: list[Answer]) -> bool:
    """Say whether the next question is chosen without the guess.

    A guess that cannot express the auditor's distance may go on asking about one kind of pair, which is fair,
    while others are not. So when complaints have dried up, every second question looks elsewhere.
    """
    quiet = len(list(takewhile(lambda answer: answer["answer"] != "unfair", reversed(answers))))
    return quiet >= PATIENCE and (quiet - PATIENCE) % 2 == 0
