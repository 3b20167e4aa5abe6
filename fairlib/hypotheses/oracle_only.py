"""Two classes that are never listed. Context-FTPL reaches them through their oracles alone."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.utils.validation import has_fit_parameter

from .._utils.arrays import Features, Floats, Table
from .._utils.checks import as_table, whole_number
from ..tables.encoding import learn_columns, read_columns, regressors_of


class Labellings:
    """The class of all ways to label some cells. It has 2^n_cells hypotheses, and an exact oracle.

    Parameters
    ----------
    cell
        A function from a table to each person's cell, a whole number from 0.
    n_cells
        The number of cells.

    Examples
    --------
    >>> import pandas as pd, fairlib as fl
    >>> X = pd.DataFrame({"savings": [0, 1]})
    >>> cells = fl.hypotheses.Labellings(lambda X: X.savings, n_cells=2)
    >>> game = fl.Game(cells, fl.learners.ContextFTPL, fl.IID(X, [0, 1]), fl.Settings(n_rounds=50))
    >>> game.play(None).policy.probabilities(X)
    array([0., 1.])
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

    def always(self) -> "CellPolicy":
        return CellPolicy(self, np.ones(len(self.separator)))

    def oracle(self) -> "CellOracle":
        return CellOracle(self)


@dataclass(frozen=True, eq=False)
class CellPolicy:
    """Any mixture of labellings comes down to a probability for each cell."""

    hypotheses: Labellings
    rates: Floats

    def on(self, features: Features) -> Floats:
        return self.rates[features]

    def blend(self, other: "CellPolicy", share: float) -> "CellPolicy":
        return CellPolicy(self.hypotheses, self.rates + share * (other.rates - self.rates))

    def probabilities(self, X: Table) -> Floats:
        return self.on(self.hypotheses.encode(X))


class CellOracle:
    """Exact: cells do not interact, so the best labelling says 1 wherever saying 1 costs less."""

    def __init__(self, hypotheses: Labellings) -> None:
        self.hypotheses = hypotheses
        self.cost_of_one = np.zeros(len(hypotheses.separator))

    def add(self, features: Features, labels: Floats, weights: Floats) -> None:
        np.add.at(self.cost_of_one, features, weights * (1 - 2 * labels))

    def leaders(self, noise: Floats) -> CellPolicy:
        return CellPolicy(self.hypotheses, (self.cost_of_one + noise < 0).mean(axis=0))


class ClassifierClass:
    """Whatever a scikit-learn classifier can fit. **This is a heuristic, and carries no guarantee.**

    The classifier's `fit` does not minimise weighted error exactly, and random people only stand in for a
    separator. Every draw refits on the whole stream, so use few draws and rounds.

    Parameters
    ----------
    classifier
        A classifier whose `fit` takes `sample_weight`.
    X
        The table, with a row for each person.
    separator_size
        How many random people stand in for the separator.
    seed
        Fixes everything that is drawn at random.

    Examples
    --------
    >>> import pandas as pd, fairlib as fl
    >>> X = pd.DataFrame({"savings": [0, 1]})
    >>> from sklearn.tree import DecisionTreeClassifier
    >>> trees = fl.hypotheses.ClassifierClass(DecisionTreeClassifier(max_depth=1), X)
    >>> trees.encode(X).shape
    (2, 1)
    """

    def __init__(self, classifier: Any, X: Table, separator_size: int = 30, seed: int = 0) -> None:
        if not has_fit_parameter(classifier, "sample_weight"):
            raise TypeError(
                f"{type(classifier).__name__} cannot be an oracle: its fit takes no sample_weight."
            )
        whole_number("separator_size", separator_size, 1)
        self.classifier = clone(classifier)
        self.columns = learn_columns(as_table(X))
        if self.classifier.get_params().get("random_state", 0) is None:
            self.classifier.set_params(random_state=seed)
        self.separator = np.random.default_rng(seed).choice(self.encode(X), separator_size)
        self.log_size = separator_size * math.log(2)  # the most that so many people can tell apart

    def encode(self, X: Table) -> Features:
        return regressors_of(self.columns, read_columns(self.columns, as_table(X))).T

    def oracle(self) -> "ClassifierOracle":
        return ClassifierOracle(self)


@dataclass(frozen=True, eq=False)
class Committee:
    """A mixture of fitted classifiers."""

    hypotheses: ClassifierClass
    members: list[Any]
    weights: Floats

    def on(self, features: Features) -> Floats:
        votes = (w * member.predict(features) for w, member in zip(self.weights, self.members, strict=True))
        return np.minimum(sum(votes, np.zeros(len(features))), 1.0)

    def blend(self, other: "Committee", share: float) -> "Committee":
        weights = np.r_[(1 - share) * self.weights, share * other.weights]
        return Committee(self.hypotheses, self.members + other.members, weights)

    def probabilities(self, X: Table) -> Floats:
        return self.on(self.hypotheses.encode(X))


class ClassifierOracle:
    def __init__(self, hypotheses: ClassifierClass) -> None:
        self.hypotheses = hypotheses
        self.examples: list[tuple[Features, Floats, Floats]] = []

    def add(self, features: Features, labels: Floats, weights: Floats) -> None:
        self.examples.append((features, labels, weights))

    def leaders(self, noise: Floats) -> Committee:
        members = [self._fit(draw) for draw in noise]
        return Committee(self.hypotheses, members, np.full(len(noise), 1 / len(noise)))

    def _fit(self, draw: Floats) -> Any:
        # ν·h(x) is, up to a constant, the error on an example x of label 1[ν < 0] and weight |ν|.
        examples = [*self.examples, (self.hypotheses.separator, draw < 0, np.abs(draw))]
        features, labels, weights = (np.concatenate(part) for part in zip(*examples, strict=True))
        # Many classifiers refuse a single class, which a constant fits perfectly.
        model = clone(self.hypotheses.classifier) if labels.min() < labels.max() else DummyClassifier()
        return model.fit(features, labels.astype(int), sample_weight=weights)
