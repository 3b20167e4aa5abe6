"""Four earlier methods as classifiers with one interface, so that a sweep can race them.

They are our simplifications, and `baselines` holds their algorithms. Each class says what we added in order
to get chances for new people. They are for simulations: a fitted one holds its auditor, and may hold people.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import comb
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from sklearn.utils.validation import check_is_fitted

from .._utils.arrays import Floats, Frame, Label, Table, Values, blocks
from .._utils.checks import as_table, number_in, whole_number, within_limit
from ..auditors import between_rows, distance_matrix
from ..auditors.distances import Distance
from ..baselines.dwork import lipschitz_programme
from ..baselines.gillen import BATCH_SIZE, FairBandit
from ..baselines.ilvento import SimulatedArbiter, learn_submetric
from ..baselines.rothblum_yona import fit_with_hinge
from ..evaluation import best_policy_within
from ..game import Settings
from ..hypotheses import scores
from ..models import FairModel
from ..tables.encoding import Column, learn_columns, read_columns, regressors_of
from .base import LotteryClassifier, TrainingTable

Chances = Callable[[Any], Floats]  # of the people in a table


@dataclass
class OwnChances:
    probabilities: Chances


@dataclass(eq=False, repr=False)
class EarlierMethod(LotteryClassifier):
    """What the earlier methods share. Each aims at α + ε, at which an `AuditedClassifier`'s auditor objects.

    To add one, write `learn(X, y)`. It gets the training rows in random order and their 0/1 labels, adds its
    questions to `asked_`, and returns a function that gives a table's chances.

    Parameters
    ----------
    auditor
        A `SimulatedAuditor`, whose distance answers the method's questions.
    alpha, epsilon, positive, random_state
        As for `AuditedClassifier`.
    n_people
        How many people a method takes where it must constrain every pair of them.

    Attributes
    ----------
    asked_
        How many "numbers", "comparisons" and "pairs" the auditor gave or looked at, and its "complaints".
    ranks_
        A function that gives each person of a table a row of percentile ranks, with 0 or 1 for a category.
    tolerance_, rng_
        α + ε, and the random generator, for `learn` to use.
    hypotheses_
        The class "scores", as an `AuditedClassifier` with this seed has it.

    Examples
    --------
    >>> import fairlib as fl
    >>> data = fl.load_dataset("german")
    >>> auditor = fl.SimulatedAuditor(fl.RankDistance(data.X, data.relevant))
    >>> fl.estimators.Dwork(auditor, n_people=50).fit(data.X, data.y).asked_
    Counter({'numbers': 1225})
    """

    auditor: Any = None
    alpha: float = 0.1
    epsilon: float = 0.1
    n_people: int = 200
    positive: Label | None = None
    random_state: int | None = 0

    def fit(self, X: Table, y: Values) -> Self:
        """Ask the method's questions about these people, and learn from the answers and the labels."""
        if not hasattr(self.auditor, "distance"):
            raise TypeError(f"auditor must have a distance, as a SimulatedAuditor has; got {self.auditor!r}.")
        whole_number("n_people", self.n_people, 2)
        within_limit("people whose pairs are all constrained (n_people)", self.n_people)
        self.tolerance_ = Settings(self.alpha, self.epsilon).tolerance
        seed = self._chosen_seed()
        training = TrainingTable(X, y, self.positive)
        self._remember(training.remembered(scores(training.people, training.labels, seed), False), seed)
        self.asked_: Counter[str] = Counter()
        self.rng_ = np.random.default_rng(seed)
        self.ranks_ = partial(_ranks, learn_columns(training.table))
        order = self.rng_.permutation(len(training.labels))
        chances = self.learn(training.people.take(order, axis=0), 1.0 * training.labels[order])
        self.model_ = self._as_model(OwnChances(chances), "No game was played, so there is no certificate.")
        return self

    def learn(self, X: Frame, y: Floats) -> Chances:
        raise NotImplementedError

    def _true_distances(self, X: Frame) -> Floats:
        distances = distance_matrix(self.auditor.distance, X[: self.n_people])
        self.asked_["numbers"] += comb(len(distances), 2)
        return distances

    def _fair_for(self, distances: Floats, X: Frame, y: Floats) -> Chances:
        """Find the class's most accurate mixture that is fair for these distances among the first people."""
        limits = distances + self.tolerance_
        higher, lower = np.nonzero(limits < 1)  # no gap can exceed 1
        features = self.hypotheses_.encode(X)
        losses = self.hypotheses_.losses(features, y)
        policy = best_policy_within(self.hypotheses_, losses, features, higher, lower, limits[higher, lower])
        return policy.probabilities

    def _deciding(self) -> FairModel:
        check_is_fitted(self, "model_")
        return self.model_


@dataclass(eq=False, repr=False)
class KnownDistance(EarlierMethod):
    """The class's most accurate mixture that is fair for the true distance, on 1,000 people.

    It is Dwork and others' constraint on our class, and shows what knowing the distance is worth.
    """

    n_people: int = 1000

    def learn(self, X: Frame, y: Floats) -> Chances:
        return self._fair_for(self._true_distances(X), X, y)


class Dwork(EarlierMethod):
    """Dwork and others (2012), on `n_people` people. We add that a new person copies the nearest of them."""

    def learn(self, X: Frame, y: Floats) -> Chances:
        chances = lipschitz_programme(self._true_distances(X), y[: self.n_people], self.tolerance_)
        return partial(_of_the_nearest, self.auditor.distance, as_table(X[: self.n_people]), chances)


@dataclass(eq=False, repr=False)
class RothblumYona(EarlierMethod):
    """Rothblum and Yona (2018): a linear predictor on ranks, told the distances of up to 1,000 pairs.

    Parameters
    ----------
    beta
        The share of those pairs that may violate at α + ε.
    """

    beta: float = 0.02

    def learn(self, X: Frame, y: Floats) -> Chances:
        number_in("beta", self.beta, 0, 1, closed=True)
        pairs = np.arange(2 * min(len(y) // 2, 1000)).reshape(-1, 2)
        distances = between_rows(self.auditor.distance, X)(*pairs.T)
        self.asked_["numbers"] += len(pairs)
        budget = self.beta * self.tolerance_
        predictor = fit_with_hinge(2 * self.ranks_(X) - 1, y, pairs, distances, budget)
        return partial(_on_ranks, predictor, self.ranks_)


class Ilvento(EarlierMethod):
    """Ilvento (2020), with ten representatives. We add the best mixture that is fair for the submetric."""

    def learn(self, X: Frame, y: Floats) -> Chances:
        arbiter = SimulatedArbiter(distance_matrix(self.auditor.distance, X[: self.n_people]))
        submetric = learn_submetric(arbiter, range(len(arbiter.distances))[:10], precision=0.1)
        self.asked_.update(numbers=arbiter.numbers, comparisons=arbiter.comparisons)
        return self._fair_for(submetric, X, y)


class Gillen(EarlierMethod):
    """Gillen and others (2018), for 60 rounds. We add the best mixture that is fair for its estimate.

    If its cuts contradict each other, it stops there and keeps the earlier ones.
    """

    def learn(self, X: Frame, y: Floats) -> Chances:
        features = self.ranks_(X)
        bandit = FairBandit(features.shape[1], largest=2, tolerance=self.tolerance_)
        violations = bandit.play(features, y, between_rows(self.auditor.distance, X), self.rng_)
        self.asked_.update(pairs=comb(BATCH_SIZE, 2) * len(violations), complaints=sum(violations))
        bandit.cuts.forget_contradictions()
        # A step of 1 along a column has the length √a, so these places are apart by the estimated distance.
        places = features[: self.n_people] * bandit.cuts.estimate(np.eye(features.shape[1]))
        return self._fair_for(cdist(places, places), X, y)


def _ranks(columns: list[Column], X: Table) -> Floats:
    return regressors_of(columns, read_columns(columns, as_table(X))).T


def _on_ranks(predictor: Chances, ranks: Chances, X: Table) -> Floats:
    return predictor(2 * ranks(X) - 1)


def _of_the_nearest(distance: Distance, known: pd.DataFrame, chances: Floats, X: Table) -> Floats:
    between = between_rows(distance, pd.concat([known, as_table(X)]))
    old = np.arange(len(known))
    new = len(known) + np.arange(len(X))
    nearest = [between(new[block, None], old).argmin(axis=1) for block in blocks(len(new), len(old))]
    return np.asarray(chances[np.concatenate(nearest)])
