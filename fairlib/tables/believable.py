"""The one test of a made-up person: do real people go that far, in every two columns at once?

An 18-year-old with a degree lies in the *corner* "at most 18, and at least a degree". If age and education
were unrelated, many of the table's rows would lie there too. Next to none do, so that corner is *deserted*,
and nobody in it is believable. For a category, a corner holds just that category.

The real rows set the standard: it is the strictest of a few that nearly all of their own values meet.
"""

from itertools import product

import numpy as np
import pandas as pd
from scipy.sparse import block_diag, csr_array

from .._utils.arrays import Bools, Floats, Ints
from .encoding import MOST_CATEGORIES, Column

# A deserted corner holds at most such a share of the rows that chance would put there.
STANDARDS = [0.3, 0.15, 0.03, 0]
MOST_ODD = 0.02  # the share of real values that may fail the standard
N_TESTED = 200  # real rows
ALL_STEPS = 2000  # along all the columns together, so that a wide table is cut more coarsely
BLANK = 0


def steps_of(column: Column, table: pd.DataFrame, n_columns: int) -> Ints:
    """Number each person's value from 1, in the column's order. Values that are very close share a step."""
    values = column.read(table)
    most = np.clip(ALL_STEPS // n_columns, 10, 100)
    if not column.ordered:
        values = np.where(values < MOST_CATEGORIES, values, -1)
    elif len(np.unique(values)) > most:
        values = np.floor(most * column.rank(values))
    steps = 1 + np.unique(values, return_inverse=True)[1]
    return np.where(table[column.name].isna(), BLANK, steps)


def rows_with_both(steps: Ints, size: int) -> Floats:
    """Count the rows that have each two steps. The steps are numbered on from one column to the next."""
    rows = np.arange(len(steps)).repeat(steps.shape[1])
    has = csr_array((np.ones(steps.size, np.float32), (rows, steps.ravel())), (len(steps), size))
    return np.asarray((has.T @ has).toarray())


def unbelievable(columns: list[Column], sizes: Ints, both: Floats, real: Ints) -> Bools:
    """Say of every two steps whether a person who has both is less believable than the `real` rows."""
    tested = real[:: max(len(real) // N_TESTED, 1)]
    other_columns = ~np.eye(len(columns), dtype=bool)
    for standard in STANDARDS:
        found = _in_deserted_corners(columns, sizes, both, standard)
        odd = found[tested[:, :, None], tested[:, None, :]] & other_columns
        if odd.any(axis=2).mean() <= MOST_ODD:
            break
    return found


def _in_deserted_corners(columns: list[Column], sizes: Ints, both: Floats, standard: float) -> Bools:
    counts = both.diagonal()
    n_rows = counts[: sizes[0]].sum()
    upward = block_diag(
        [_at_or_above(size, c.ordered) for c, size in zip(columns, sizes, strict=True)], "csr"
    )
    # Chance leaves a corner empty with probability exp(−expected), so among many corners we ask for more.
    log_steps = np.log(np.maximum(sizes - 1, 2) / 2, dtype=np.float32).repeat(sizes)
    least_expected = np.add.outer(log_steps, log_steps)

    found = np.zeros(both.shape, bool)
    for first, second in product([upward, upward.T], repeat=2):
        seen = first @ both @ second.T
        expected = np.outer(first @ counts, second @ counts / n_rows)
        deserted = (expected > least_expected) & (seen <= standard * expected)
        found |= first.T @ deserted @ second > 0
    return found


def _at_or_above(size: int, ordered: bool) -> csr_array:
    """Mark, for each step, the steps that go at least as far. Only a blank goes as far as a blank."""
    reaches = np.eye(size, dtype=np.float32)
    if ordered:
        reaches[1:, 1:] = np.tri(size - 1).T
    return csr_array(reaches)
