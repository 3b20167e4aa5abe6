"""An adversary on real people, against whom the theorems can be measured."""

import numpy as np

from .._utils.arrays import Floats, Frame, Ints, Values
from ..auditors import distance_matrix
from ..auditors.distances import Distance
from ..game import Adversary
from ..game.referee import Played

N_KNOWN = 300  # people, all of whose pairs the adversary searches in every round


def worst_pair_adversary(
    X: Frame, y: Values, rng: np.random.Generator, *, distance: Distance, batch_size: int | None = None
) -> Adversary:
    """Make arrivals that always hold the pair whom the policy treats worst, and else random people.

    The adversary knows the auditor's distance, and keeps to 300 random rows and their true labels. It sees
    an independent copy of the policy, so it knows Context-FTPL's odds, but not its draws.

    Parameters
    ----------
    batch_size
        k, the number of people in a round. By default it is the game's.
    """
    known = np.sort(rng.permutation(len(X))[:N_KNOWN])
    people = X.take(known, axis=0)
    labels = np.asarray(y)[known]
    distances = distance_matrix(distance, people) + np.diag(np.full(len(known), np.inf))

    def worst_pair(probabilities: Floats) -> tuple[Ints, Floats]:
        excess = np.subtract.outer(probabilities, probabilities) - distances
        pair = np.array(np.unravel_index(excess.argmax(), excess.shape))
        return pair, labels[pair]

    class AmongOthers(Adversary):
        def draw(self, game: Played, games_rng: np.random.Generator) -> tuple[Ints, Floats]:
            pair, _ = super().draw(game, games_rng)
            others = rng.integers(len(known), size=(batch_size or game.settings.batch_size) - 2)
            rows = np.append(pair, others)
            return rows, labels[rows]

    return AmongOthers(people, worst_pair, sees_draws=False)
