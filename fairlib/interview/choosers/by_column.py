"""Our chooser of twins. A complaint turns down a whole column, so a question is worth what that column is."""

import numpy as np

from ..questions import Offer
from ..record import Answer
from .by_guess import N_FINALISTS, Guesser
from .guess import Prior

TRAITS: dict[str, list[float]] = {
    "form": [0, 2, 3, 3, 5],
    "power": [0.5, 1, 1],
    "blur": [0.005, 0.02],
    "whim": [0],
}
N_JUDGES, MOST_CANDIDATES = 100, 4000
BROAD_QUESTIONS = 30  # over these, the aim moves from the most people to the last few
LEAST_EXCESS, HEADROOM = 0.005, 0.015  # a complaint cuts by ε, which may be more than fairness needs


class ColumnGuesser(Guesser):
    @staticmethod
    def prior(width: int) -> Prior:
        """Between twins, one column must justify the whole gap, and a few points count."""
        return Prior(TRAITS, used=0.6, median=0.4, slip=0.06)

    def __call__(self, offer: Offer, answers: list[Answer], rng: np.random.RandomState) -> tuple[int, float]:
        """The largest expected cut, as a share of the gap, times the violations that its column has."""
        tolerance, epsilon = self._settings.tolerance, self._settings.epsilon
        offer, judges = offer.only(slice(MOST_CANDIDATES)), self.guess(answers).few(N_JUDGES, rng)
        distances, excess = judges.distances(self.differences.of(offer.pairs)), offer.gaps - tolerance
        objects, width = judges.objects(distances, excess), offer.pairs.changed.shape[1]

        subjects = np.where(offer.pairs.base < 0, width, self.differences.subjects(offer.pairs))
        violations = objects @ np.eye(width + 1)[subjects]  # judges × columns, and real pairs last
        worth = (violations ** max(1 - len(answers) / BROAD_QUESTIONS, 0))[:, subjects] / offer.gaps
        promise = worth * objects * (np.maximum(excess - distances, 0) + epsilon)
        finalists = promise.mean(axis=0).argsort(kind="stable")[-N_FINALISTS:]

        worth, distances, excess = worth[:, finalists], distances[:, finalists], excess[finalists]
        shown = np.linspace(np.minimum(excess, LEAST_EXCESS), excess, 12)
        objection = np.array([(worth * judges.objects(distances, each)).mean(axis=0) for each in shown])
        step, best = np.unravel_index((objection * (excess - shown + epsilon)).argmax(), shown.shape)
        return int(finalists[best]), float(tolerance + np.minimum(shown[step] + HEADROOM, excess)[best])
