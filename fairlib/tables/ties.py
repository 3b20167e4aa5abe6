"""Columns that are one fact written several ways: dummies, a total and its parts, a number and its square."""

import numpy as np
import pandas as pd
from scipy.linalg import null_space
from scipy.sparse.csgraph import connected_components
from scipy.stats import rankdata

from .._utils.arrays import Bools, Floats, Ints
from .encoding import Column, read_columns

LEAST_EXPECTED = 10  # two flags exclude each other if chance would join them so often, and no row does


def tied(columns: list[Column], known: pd.DataFrame) -> Bools:
    """Say of every two columns whether they are tied, by an exact sum or by rising and falling as one."""
    numbers = read_columns(columns, known)
    _, fact = connected_components(in_exact_sums(numbers) | in_exact_sums(rankdata(numbers, axis=1)))
    return np.asarray(fact[:, None] == fact)


def changing_together(columns: list[Column], known: pd.DataFrame) -> tuple[list[list[int]], list[list[int]]]:
    """Find sets of columns, by position: dummies, of which at most one is 1, and other exact sums."""
    numbers = read_columns(columns, known)
    binary = np.isin(numbers, [0, 1]).all(axis=1) & np.array([not column.levels for column in columns])
    _, component = connected_components(in_exact_sums(numbers))
    sizes = np.bincount(component)
    dummies = []
    sums = []
    for shared in np.flatnonzero(sizes > 1):
        members = np.flatnonzero(component == shared).tolist()
        if binary[members].all() and numbers[members].sum(axis=0).max() <= 1:
            dummies.append(members)
        else:
            sums.append(members)
    alone = np.flatnonzero(binary & (sizes[component] == 1))
    return dummies + _never_together(numbers, alone), sums


def _never_together(numbers: Floats, candidates: Ints) -> list[list[int]]:
    """Find sets of dummies that are never 1 together.

    Dummies whose first was dropped have no exact sum. They show by never being 1 together.
    """
    sets: list[list[int]] = []
    for candidate in sorted(candidates.tolist(), key=lambda j: -numbers[j].sum()):
        for members in sets:
            taken = numbers[members].sum(axis=0)
            if not taken @ numbers[candidate] and taken.mean() * numbers[candidate].sum() >= LEAST_EXPECTED:
                members.append(candidate)
                break
        else:
            sets.append([candidate])
    return [sorted(members) for members in sets if len(members) > 1]


def in_exact_sums(numbers: Floats) -> Bools:
    """Say of every two columns whether they share an exact sum, as dummies do, or a total and its parts."""
    centred = numbers - numbers.mean(axis=1, keepdims=True)
    scaled = centred / np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-12)
    sums = null_space(scaled @ scaled.T, 1e-10)
    return np.asarray(np.abs(sums @ sums.T) > 1e-6)
