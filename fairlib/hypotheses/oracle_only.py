"""A class that is far too large to list, and still has an exact oracle."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from .._utils.arrays import Features, Floats, Table
from .._utils.checks import whole_number
from .._utils.migrations import moved_names, pickled_cell_policy
from .policy import Policy

__getattr__ = moved_names(__name__)


class Labellings:
    """The class of all ways to label some cells. It has 2^n_cells hypotheses, and an exact oracle.

    Parameters
    ----------
    cell
        A function from a table to each person's cell, a whole number from 0.

    Examples
    --------
    >>> import fairlib as fl
    >>> data = fl.load_dataset("compas")
    >>> decades = fl.hypotheses.Labellings(lambda X: X.age // 10, n_cells=10)
    >>> game = fl.Game(decades, fl.learners.ContextFTPL, fl.IID(data.X, data.y), fl.Settings())
    >>> game.play(None).policy.probabilities(data.X.query("age in (25, 45)").sort_values("age"))[[0, -1]]
    array([1., 0.])
    """

    def __init__(self, cell: Callable[[Any], Any], n_cells: int) -> None:
        whole_number("n_cells", n_cells, 1)
        self.cell = cell
        self.log_size = n_cells * math.log(2)
        self.separator: Features = np.arange(n_cells)  # one person from each cell

    def encode(self, X: Table) -> Features:
        cells = np.asarray(self.cell(X))
        if cells.shape != (len(X),) or not np.isin(cells, self.separator).all():
            raise ValueError(f"cell must give each row a whole number from 0 to {len(self.separator) - 1}.")
        return cells.astype(np.intp)

    def mix(self, weights: Floats) -> "CellPolicy":
        return CellPolicy(self, weights)

    def always(self) -> "CellPolicy":
        return self.mix(np.ones(len(self.separator)))

    def oracle(self) -> "CellOracle":
        return CellOracle(self)


class CellPolicy(Policy):
    """Any mixture of labellings comes down to one weight for each cell: that of those which say 1 there."""

    def on(self, features: Features) -> Floats:
        return self.weights[features]

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(pickled_cell_policy(state))


class CellOracle:
    """Exact: cells do not interact, so the best labelling says 1 wherever saying 1 costs less."""

    def __init__(self, hypotheses: Labellings) -> None:
        self.hypotheses = hypotheses
        self.cost_of_one = np.zeros(len(hypotheses.separator))

    def add(self, features: Features, labels: Floats, weights: Floats) -> None:
        np.add.at(self.cost_of_one, features, weights * (1 - 2 * labels))

    def leaders(self, noise: Floats) -> CellPolicy:
        return CellPolicy(self.hypotheses, (self.cost_of_one + noise < 0).mean(axis=0))
