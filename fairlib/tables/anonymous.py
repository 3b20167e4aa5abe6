"""What a model may remember of a column: no value that only a few people have.

A model is passed around more freely than its table. So a rare category is left out, and where a model would
keep somebody's own number, such as an income at a quantile, it keeps a round number near it.
"""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from .._utils.arrays import Floats, Ints
from .encoding import MISSING, Column, as_numbers, as_words, known_numbers, learn_columns, ranks_among

LEAST_SHARING = 5  # a value that so many people have is nobody's own
LEAST_ROWS = 10  # a shorter table is an example for a blackboard, and is left as it is


def anonymous_columns(table: pd.DataFrame) -> list[Column]:
    """Learn the encoding of each column of a table, without anybody's own values."""
    return [anonymous(column, table) for column in learn_columns(table)]


def anonymous(column: Column, table: pd.DataFrame, owners: Any = None) -> Column:
    """Remove the rare values from a column that was learned from `table`. Each of `owners` counts once."""
    declared = column.ordered and column.levels  # an ordered category's levels are nobody's values
    if declared or len(table) < LEAST_ROWS:
        return column
    values = as_words(table[column.name]) if column.levels else pd.Series(column.numbers(table))
    held = values if owners is None else values[~pd.MultiIndex.from_arrays([owners, values]).duplicated()]
    if column.levels:
        counts = held.value_counts().reindex(column.levels)
        return replace(column, levels=list(counts.index[counts >= LEAST_SHARING]) or [MISSING])
    median, *knots = stand_ins([column.median, *column.knots], known_numbers(np.asarray(held, float)))
    distinct = np.unique(knots)
    ranks = ranks_among(known_numbers(np.asarray(values, float)), distinct)
    return replace(column, knots=distinct.tolist(), ranks=ranks, median=median)


def blurred(people: pd.DataFrame, table: pd.DataFrame) -> pd.DataFrame:
    """Replace these people's values by stand-ins, where they are rare in the `table`."""
    shown = people.astype(object)
    for name, values in people.items():
        if values.dtype.kind in "iuf":
            shown[name] = stand_ins(as_numbers(values), known_numbers(as_numbers(table[name])))
        else:
            counts = as_words(values).map(as_words(table[name]).value_counts())
            shown[name] = values.astype(object).where(counts >= LEAST_SHARING, "(a rare value)")
    return shown


def stand_ins(numbers: Any, held: Floats) -> list[float]:
    """Replace each number that only a few of those `held` equal by a round number near it."""
    held = np.sort(held)
    numbers = np.asarray(numbers, float)
    rare = _are_rare(numbers, held)
    return [
        _round_near(number, held) if is_rare else float(number)
        for number, is_rare in zip(numbers, rare, strict=True)
    ]


def _are_rare(numbers: Floats, held: Floats) -> Any:
    counts: Ints = held.searchsorted(numbers, "right") - held.searchsorted(numbers, "left")
    return (counts > 0) & (counts < LEAST_SHARING)


def _round_near(number: float, held: Floats) -> float:
    """Find the roundest number in the span of the next five people or, in a long table, the next 0.5%."""
    place = int(held.searchsorted(number))
    size = max(min(len(held) // 200, place, len(held) - place), LEAST_SHARING)
    low, high = held[: place + size][-size:][[0, -1]]
    if low == high:  # fewer than five people have any number
        return 0.0
    middle = (low + high) / 2
    widest = 10 ** np.ceil(np.log10(high - low))
    for step in widest / np.cumprod([1, *[2, 5] * 4]):
        multiples = (np.round(middle / step) + np.array([0, 1, -1])) * step
        multiples = np.array([float(f"{multiple:.15g}") for multiple in multiples])
        free = multiples[(low <= multiples) & (multiples <= high) & ~_are_rare(multiples, held)]
        if len(free):
            return float(free[0])
    return float(middle)
