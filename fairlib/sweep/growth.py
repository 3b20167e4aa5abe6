"""The exponents with which a game's scores grow, as measured and as the talk states them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.stats import t as student

NEARLY_EVERY = 0.9  # of the rounds
# The talk bounds Context-FTPL's regret, and its complaints, by O((sk/ε)^(3/4) · √(T·ln|H|)).
BOUNDED = ["regret", "complaints"]
TALKS_EXPONENTS = {"horizon": 0.5, "batch_size": 0.75, "epsilon": -0.75}


def saturated(runs: pd.DataFrame) -> pd.Series:
    """Mark the games in which nearly every round drew a complaint. Their count shows only its ceiling, T."""
    return pd.Series(runs.get("complaints", 0) >= NEARLY_EVERY * runs.horizon)


def exponents(
    runs: pd.DataFrame, measures: Sequence[str], against: str = "horizon", by: Sequence[str] = ("learner",)
) -> pd.DataFrame:
    """Fit the exponent with which each measure grows in the horizon T, or in another column. √T has 1/2.

    Each seed gives the least-squares slope of one logarithm on the other. A logarithm needs a positive
    number, so a measure that is 0 or less in any of the games that are fitted gets no exponent.

    A game is *saturated* if at least 90% of its rounds drew a complaint. Its point is left out for all seeds,
    since keeping only the lucky ones would bias the slope.

    Parameters
    ----------
    runs
        A row for each game, with its `learner`, `horizon`, `seed` and `complaints`.
    measures
        The columns to fit.
    against
        The column that varies.
    by
        The columns whose values each get a fit of their own.

    Returns
    -------
    DataFrame
        For each fit and `measure`, the mean slope as `exponent`, and the `low` and `high` ends of Student's
        95% interval over the seeds. One seed gives no interval, and one point no exponent. `talk` is the
        exponent in the talk's upper bound for Context-FTPL, where it states one. `points` counts the values
        of `against` on which the fit rests.

    Examples
    --------
    >>> import pandas as pd, fairlib as fl
    >>> runs = pd.DataFrame({"learner": "mine", "seed": 0, "horizon": [100, 400], "complaints": [30, 60]})
    >>> fl.sweep.exponents(runs, ["complaints"]).exponent.round(2).tolist()
    [0.5]
    """
    rows = []
    for line, games in runs.groupby(list(by), sort=False, dropna=False):
        left_out = [0, *games[against][saturated(games)]]
        usable = games[~games[against].isin(left_out)]
        for measure in measures:
            values = usable.pivot(index=against, columns="seed", values=measure)
            if len(values) > 1 and (values > 0).all(axis=None):
                slopes = pd.Series(np.polyfit(np.log(values.index), np.log(values), 1)[0])
                exponent = slopes.mean()
                margin = student.ppf(0.975, len(slopes) - 1) * slopes.sem()
                interval = exponent - margin, exponent + margin
                talk = TALKS_EXPONENTS.get(against, np.nan) if measure in BOUNDED else np.nan
                rows.append([*line, measure, exponent, *interval, talk, against, len(values)])
    return pd.DataFrame(
        rows, columns=[*by, "measure", "exponent", "low", "high", "talk", "against", "points"]
    )
