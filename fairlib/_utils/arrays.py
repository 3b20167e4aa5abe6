"""Names for the arrays and tables that pass between modules."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from narwhals.typing import IntoDataFrame
from numpy.typing import NDArray

from ..paper.oracle import Ints as Ints
from ..paper.policy import Features as Features
from ..paper.policy import Floats as Floats

Bools = NDArray[np.bool_]
# A row for each person, as a user may pass it: a pandas, polars or Arrow table, or an array.
Table: TypeAlias = pd.DataFrame | IntoDataFrame | NDArray[Any]
# The same, once a polars or Arrow table has been turned into pandas.
Frame: TypeAlias = pd.DataFrame | NDArray[Any]
# One value for each person, such as a label or an id.
Values: TypeAlias = pd.Series | NDArray[Any] | Sequence[Any]
# The name of one of the two outcomes.
Label = str | float

BLOCK = 2**22  # the most numbers that are worked on at one time


def blocks(n_rows: int, width: int) -> list[slice]:
    """Cut rows of this width into blocks, so that memory does not grow with a table's length."""
    step = BLOCK // width
    if n_rows <= step:
        return [slice(None)]
    return [slice(start, start + step) for start in range(0, n_rows, step)]


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    """Protect an array from being changed, and return it."""
    array.setflags(write=False)
    return array
