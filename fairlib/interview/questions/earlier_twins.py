"""The twins of versions 0.2 and 0.3, for the checks of the interviews that they stored.

A record holds the answers to its check, but not the pairs that were passed over, and the certificate counts
those too. So they must be drawn again by the rule of that time, which never left a twin out.
"""

import numpy as np
import pandas as pd

from ..._utils.arrays import Bools, Ints
from ...tables.believable import rows_with_both
from ...tables.encoding import MOST_CATEGORIES, Column, read_columns
from ...tables.ties import in_exact_sums


def earlier_changes(
    columns: list[Column], known: pd.DataFrame, pairs: pd.DataFrame, differs: Bools, chosen: Ints
) -> Bools:
    """Say in which columns each twin differed. The rows of `pairs` are a person and a donor in turn."""
    bands = np.column_stack([_bands(column, pd.concat([known, pairs])) for column in columns])
    sizes = bands.max(axis=0) + 1
    known_bands, bands = np.split(bands + sizes.cumsum() - sizes, [len(known)])
    both = rows_with_both(known_bands, sizes.sum())
    expected = np.outer(both.diagonal(), both.diagonal() / len(known))
    impossible = (expected >= 10) & (both < 0.03 * expected)
    in_sums = in_exact_sums(read_columns(columns, known))

    changed = np.eye(len(columns), dtype=bool)[chosen] & differs
    for twin, person, donor, can_change in zip(changed, bands[::2], bands[1::2], differs, strict=True):
        brings_along = (impossible[donor[:, None], person] | in_sums) & can_change
        while (more := brings_along[twin].any(axis=0) & ~twin).any():
            twin |= more
    return np.asarray(changed)


def _bands(column: Column, table: pd.DataFrame) -> Ints:
    values = column.read(table)
    if column.ordered:
        few = len(column.knots) <= MOST_CATEGORIES
        values = np.floor(np.searchsorted(column.knots, values) if few else 10 * column.rank(values))
    else:
        values = np.where(values < MOST_CATEGORIES, values, -1)
    return pd.factorize(np.where(table[column.name].isna(), -2, values))[0]
