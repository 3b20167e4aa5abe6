"""Each person's lottery ticket: a uniform number that is the same whenever the same call is made again.

A ticket must be a person's own. If a thousand people with a chance of a third shared one, all of them would
get a yes, or none. An id says who is who. Without ids, a row's values usually do.
"""

import numpy as np
import pandas as pd

from .._utils.arrays import Floats, Table
from .._utils.checks import as_table
from ..tables.encoding import MISSING, Column, draws_from, row_hashes
from ..tables.schema import Schema

LEAST_WITHOUT_IDS = 5  # rows in a call, where people share their values


def tickets_by_id(ids: pd.Series, seed: int) -> Floats:
    unpadded = ids.str.replace(r"^0+(\d+)$", r"\1", regex=True)  # a spreadsheet adds and drops such zeros
    return draws_from(row_hashes([Column("id", levels=[MISSING])], unpadded.to_frame("id")), seed)


def needs_ids(schema: Schema, n_rows: int) -> bool:
    """Say whether calls of this size would keep handing different people the same few tickets."""
    return bool(schema.reading.get("alike")) and n_rows < LEAST_WITHOUT_IDS


def tickets_by_values(schema: Schema, X: Table, seed: int) -> Floats:
    """Draw from each row's values, whatever their dtypes, and from how many equal rows came before it."""
    table = as_table(X)
    if needs_ids(schema, len(table)):
        raise ValueError(
            "In this model's table, many people have the same values, so a row does not say whose lottery "
            'ticket it is. Pass ids=, such as ids="ref" or ids=X.index, or decide on everybody at once.'
        )
    hashes = row_hashes(schema.columns, table)
    if "alike" not in schema.reading and len(table) < 100:  # a model from before 0.5 repeats a short list
        return draws_from(hashes, seed)
    earlier = pd.Series(hashes).groupby(hashes).cumcount().to_numpy(np.uint64)
    if schema.reading.get("alike"):  # or the first of each kind would have the same ticket in every call
        earlier = earlier + pd.util.hash_array(hashes + np.arange(len(table), dtype=np.uint64)).sum()
    return draws_from(hashes + earlier, seed)
