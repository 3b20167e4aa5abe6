"""Our chooser of twins. A complaint turns down a whole column, so a question is worth what that column is."""

import numpy as np

from ..questions import Offer
from ..record import Answer, shown_gap
from .by_guess import N_FINALISTS, Guesser, doubted
from .guess import Prior

TRAITS: dict[str, list[float]] = {
    "form": [0, 2, 3, 3, 5],
    "power": [0.5, 1, 1],
    "blur": [0.005, 0.02],
    "whim": [0],
}
N_JUDGES, MOST_CANDIDATES = 100, 4000
BROAD_QUESTIONS = 30  # over these, the aim moves from the most people to the last few
FIRST_LOOK = 20  # questions in which the guess alone finds the columns that should not matter
WIDE = 0.08  # an untried gap is worth a question if it passes the widest fair one by so much
LEAST_EXCESS, HEADROOM = 0.005, 0.015  # a complaint cuts by ε, which may be more than fairness needs


class ColumnGuesser(Guesser):
    @staticmethod
    def prior(width: int) -> Prior:
        """Between twins, one column must justify the whole gap, and a few points count."""
        return Prior(TRAITS, used=0.6, median=0.4, slip=0.06)

    def __call__(self, offer: Offer, answers: list[Answer], rng: np.random.RandomState) -> tuple[int, float]:
        """The largest expected cut, as a share of the gap, times the violations that its column has."""
        settled = len(answers) >= FIRST_LOOK and doubted(answers)
        if settled and (untried := self._widest_untried(offer, answers)) is not None:
            return untried, float(offer.gaps[untried])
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

    def _widest_untried(self, offer: Offer, answers: list[Answer]) -> int | None:
        """Of the twins in a category, the one whose gap most exceeds any that the auditor has let pass.

        The guess expects levels that lie further apart to justify more, and this auditor may not. Where the
        auditor has called some gaps fair and some unfair, the line is near, and any untried gap counts.
        """
        passed, disputed = np.zeros((2, offer.pairs.changed.shape[1]))
        for answer in answers:
            columns = self._people.X.columns.isin(answer.get("changed", []))
            if answer["answer"] == "unfair":
                disputed[columns] = 1
            else:
                passed[columns] = np.maximum(passed[columns], shown_gap(answer))
        changed = offer.pairs.changed
        untried = offer.gaps - (changed * passed).max(axis=1)
        near_the_line = (changed * disputed * passed).any(axis=1)
        numbers = self._people.X.columns.isin(self._people.X.select_dtypes("number").columns)
        in_a_category = (offer.pairs.base >= 0) & ~changed[:, numbers].any(axis=1)
        worthwhile = in_a_category & (untried > np.where(near_the_line, LEAST_EXCESS, WIDE))
        return int(np.argmax(worthwhile * (untried + near_the_line))) if worthwhile.any() else None
