"""A researcher's own function as the chooser. It gets a table, and what it returns is checked."""

from collections.abc import Callable, Hashable
from copy import deepcopy
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from ..people import People
from ..questions import Offer
from ..record import Answer
from .guess import RANKS, Differences


@dataclass
class OwnChooser:
    function: Callable[..., Any] | None  # None if an interview was opened without it
    name: str
    people: People
    differences: Differences
    tolerance: float

    def __call__(self, offer: Offer, answers: list[Answer], rng: np.random.RandomState) -> tuple[int, float]:
        if self.function is None:
            raise ValueError(f"{self.name} chose these questions. To go on, pass it as questions=.")
        generator = np.random.default_rng(rng.randint(2**31))
        chosen = self.function(self._table(offer), deepcopy(answers), generator)
        said = f"questions={self.name} must return"
        if not (isinstance(chosen, tuple | list) and len(chosen) == 2):
            raise ValueError(f"{said} a label of pairs.index and a gap; got {chosen!r}.")
        label, gap = chosen
        if isinstance(label, bool) or not isinstance(label, Hashable) or label not in range(len(offer.pairs)):
            raise ValueError(
                f"{said} a label of pairs.index, from 0 to {len(offer.pairs) - 1}; got {label!r}."
            )
        own = offer.gaps[position := int(chosen[0])]
        if not (isinstance(gap, Real) and self.tolerance < float(gap) <= own + 1e-6):
            raise ValueError(
                f"{said} a gap above the tolerance, {self.tolerance:g}, and no wider than that pair's real "
                f"one, {own:.4f}; got {gap}."
            )
        return position, float(gap)

    def _table(self, offer: Offer) -> pd.DataFrame:
        pairs = offer.pairs
        names = self.people.X.columns.to_numpy()
        apart = pd.DataFrame(self.differences.of(pairs)[:, RANKS], columns=names)
        changed = [", ".join(names[mask]) for mask in pairs.changed & (pairs.base >= 0)[:, None]]
        table = pd.DataFrame(self.people.rows[pairs.ends], columns=["higher", "lower"])
        table = table.assign(gap=offer.gaps, changed=changed, difference=apart.mean(axis=1))
        return table.join(apart.add_suffix("_difference"))
