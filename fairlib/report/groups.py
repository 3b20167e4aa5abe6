"""How groups fare under a model, since treating twins alike does not make groups fare alike."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import norm

from .._utils.arrays import Floats, Values
from .._utils.wording import plain_value
from ..tables.encoding import MISSING, Column, as_words

MOST_NUMBERS = 5  # so few are codes, and each is a group
LEAST_MEMBERS = 20
ALIKE = 0.05  # the widest difference between two shares that is called much alike


class Contrast(NamedTuple):
    """The shares who get a yes in the two groups of a column that fare best and worst."""

    column: str
    shares: dict[str, float]  # empty, if the column has no two groups that are large enough
    verdict: str  # they "differ" by more than luck explains, are "alike", or it is "unclear"


def members_by(column: Column, table: pd.DataFrame) -> Values:
    """Name each row's group. Numbers are split at the median that the model keeps, which is nobody's own."""
    values = table[column.name]
    if column.levels or values.nunique() <= MOST_NUMBERS:
        return as_words(values).to_numpy()
    middle = min([column.median, *column.knots[-2:-1]])  # below the top, or nobody would be over it
    numbers = column.numbers(table)
    names = [f"up to {plain_value(middle)}", f"over {plain_value(middle)}"]
    return np.select([numbers <= middle, numbers > middle], names, MISSING)


def contrast(column: str, members: Values, decisions: Floats) -> Contrast:
    """Compare the extremes among a column's groups, as far as those are large enough."""
    groups = pd.Series(decisions).groupby(np.asarray(members)).agg(["mean", "size"])
    large = groups[groups["size"] >= LEAST_MEMBERS].sort_values("mean", ascending=False)
    if len(large) < 2:
        return Contrast(column, {}, "unclear")
    shares = large["mean"].to_numpy()
    sizes = large["size"].to_numpy()
    overall = np.average(shares, weights=sizes)
    standard_errors = np.sqrt(overall * (1 - overall) * (1 / sizes[:, None] + 1 / sizes))
    # Among many groups, some two are far apart by luck alone, so each comparison must pass a higher bar.
    luck = norm.isf(0.025 / math.comb(len(large), 2)) * standard_errors
    verdict = "alike" if np.ptp(shares) <= ALIKE else "unclear"
    if (shares[:, None] - shares > luck).any():
        verdict = "differ"
    return Contrast(column, dict(large["mean"].iloc[[0, -1]]), verdict)
