"""How groups fare under a scorecard that no longer reads the column in which they differ."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from .._utils.arrays import Values
from .._utils.wording import plain_value
from ..interview import Outcome
from ..models.comparison import AFTER
from ..tables.encoding import MISSING, Column, as_words
from .findings import Findings

MOST_NUMBERS = 5  # so few are codes, and each is a group
LEAST_MEMBERS = 20


class Contrast(NamedTuple):
    """The shares who get a yes in a column's two largest groups, the higher first."""

    column: str
    shares: dict[str, float]
    beyond_luck: bool  # whether they are over two standard errors apart


def members_by(column: Column, table: pd.DataFrame) -> Values:
    """Name each row's group. Numbers are split at the median that the model keeps, which is nobody's own."""
    values = table[column.name]
    if column.levels or values.nunique() <= MOST_NUMBERS:
        return as_words(values).to_numpy()
    middle = min([column.median, *column.knots[-2:-1]])  # below the top, or nobody would be over it
    numbers = column.numbers(table)
    names = [f"up to {plain_value(middle)}", f"over {plain_value(middle)}"]
    return np.select([numbers <= middle, numbers > middle], names, MISSING)


def contrasts(outcome: Outcome, groups: Mapping[str, Values]) -> list[Contrast]:
    """Compare each column's two largest groups. The best and the worst of many would differ by luck alone."""
    findings = Findings(outcome)
    found = []
    for column, members in groups.items():
        rates = findings.rates(outcome.chances[[AFTER]], np.asarray(members)[outcome.rows])
        largest = rates[rates["count"] >= LEAST_MEMBERS][:2]
        if len(largest) == 2:
            shares = largest[f"{AFTER} at a cut-off"].sort_values(ascending=False)
            standard_error = np.sqrt((shares * (1 - shares) / largest["count"]).sum())
            found.append(Contrast(column, dict(shares), bool(np.ptp(shares) > 2 * standard_error)))
    return found
