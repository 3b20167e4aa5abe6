"""What it takes to measure the theorems: an adversary on real people, and rates of growth in T."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.stats import t as student

from .._utils.arrays import Floats, Frame, Ints, Values
from ..auditors import distance_matrix
from ..auditors.distances import Distance
from ..game import Adversary

N_KNOWN = 300  # people, all of whose pairs the adversary searches in every round


def worst_pair_adversary(
    X: Frame, y: Values, rng: np.random.Generator, *, distance: Distance, batch_size: int = 10
) -> Adversary:
    """Make arrivals that always hold the pair whom the policy treats worst, and else random people.

    The adversary knows the auditor's distance, and keeps to 300 random rows and their true labels. It sees
    an independent copy of the policy, so it knows Context-FTPL's odds, but not its draws.

    Parameters
    ----------
    batch_size
        k, the number of people in a round.
    """
    known = np.sort(rng.permutation(len(X))[:N_KNOWN])
    people = X.take(known, axis=0)
    labels = np.asarray(y)[known]
    distances = distance_matrix(distance, people) + np.diag(np.full(len(known), np.inf))

    def choose(probabilities: Floats) -> tuple[Ints, Floats]:
        excess = np.subtract.outer(probabilities, probabilities) - distances
        worst = np.unravel_index(excess.argmax(), excess.shape)
        rows = np.append(worst, rng.integers(len(known), size=batch_size - 2))
        return rows, labels[rows]

    return Adversary(people, choose, sees_draws=False)


def exponents(runs: pd.DataFrame, measures: Sequence[str]) -> pd.DataFrame:
    """Fit the exponent with which each measure grows in the horizon T. It is 1/2 for √T.

    Each seed gives the least-squares slope of the measure's logarithm on that of T. A logarithm needs a
    positive number, so a measure that is 0 or less in any of a learner's runs gets no exponent.

    Parameters
    ----------
    runs
        A row for each game, with its `learner`, `horizon` and `seed`.
    measures
        The columns to fit.

    Returns
    -------
    DataFrame
        For each `learner` and `measure`, the mean slope as `exponent`, and the `low` and `high` ends of
        Student's 95% interval over the seeds. One seed gives no interval, and one horizon no exponent.

    Examples
    --------
    >>> import pandas as pd, fairlib as fl
    >>> runs = pd.DataFrame({"learner": "mine", "seed": 0, "horizon": [100, 400], "complaints": [30, 60]})
    >>> fl.sweep.exponents(runs, ["complaints"]).exponent.round(2).tolist()
    [0.5]
    """
    rows = []
    for learner, games in runs.groupby("learner", sort=False):
        for measure in measures:
            values = games.pivot(index="horizon", columns="seed", values=measure)
            if len(values) > 1 and (values > 0).all(axis=None):
                slopes = pd.Series(np.polyfit(np.log(values.index), np.log(values), 1)[0])
                exponent = slopes.mean()
                margin = student.ppf(0.975, len(slopes) - 1) * slopes.sem()
                rows.append([learner, measure, exponent, exponent - margin, exponent + margin])
    return pd.DataFrame(rows, columns=["learner", "measure", "exponent", "low", "high"])
