"""The estimator that learns from a stream, with whoever is at hand as the auditor."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from .._utils.arrays import Floats, Label, Table, Values
from .._utils.checks import aligned, as_probabilities, listing, number_in, one_column, within_limit
from .._utils.trust import trusting
from ..game import LearnerClass, Settings, Verdict
from ..game.referee import checked_verdict
from ..hypotheses import HypothesisClass
from ..learners import learner_class, prepare
from ..models import FairModel
from .base import LotteryClassifier, TrainingTable
from .labels import outcomes_of, require_known, rows_of
from .stream import Stream

NO_CERTIFICATE = (
    "No certificate: a stream's arrivals are not known to be i.i.d. To get one, run acceptance_audit on "
    "model_, with people whom it has not seen."
)


@dataclass(eq=False, repr=False)
class OnlineClassifier(LotteryClassifier):
    """A randomised binary classifier that learns while it is in use, from labels and from complaints.

    `predict_proba` gives the chances of the policy that is deployed now. Show those to an auditor, and hand
    the verdict to `partial_fit`. Batches have any size, labels may come before or after the verdict, and
    there is no last round. `model_` is the average policy, which is the one to take away.

    A pickle goes on exactly where it stopped. If a classifier is the oracle, it therefore holds the people
    who have been seen, so keep it as you keep your data. `model_` holds nobody.

    Parameters
    ----------
    learner, hypotheses, alpha, epsilon, random_state
        As for `AuditedClassifier`. The first call fixes these, and all the other parameters too.
    penalty, learning_rate, n_draws
        As in `Settings`. By default the first two follow the number of people who have come.
    positive
        The label whose chance the auditor is shown. By default it is the second of `classes_`.

    References
    ----------
    Bechavod, Jung and Wu (2020), "Metric-Free Individual Fairness in Online Learning".

    Examples
    --------
    >>> import fairlib as fl
    >>> data = fl.load_dataset("german")
    >>> online = fl.OnlineClassifier(learner="hedge").partial_fit(data.X[:500], data.y[:500])
    >>> people, labels = data.X[500:507], data.y[500:507]
    >>> shown = online.predict_proba(people)[:, 1]
    >>> unfair = shown.argmax(), shown.argmin()  # say that the auditor names these two
    >>> online = online.partial_fit(people, verdict=unfair, shown=shown)
    >>> after = online.predict_proba(people)[:, 1]
    >>> bool(after.max() - after.min() < shown.max() - shown.min())
    True
    >>> online.partial_fit(people, labels).n_rounds_  # the labels come later, and are no round
    1
    """

    learner: str | LearnerClass = "remembering"
    hypotheses: str | BaseEstimator | HypothesisClass = "scores"
    alpha: float = 0.1
    epsilon: float = 0.1
    penalty: float | None = None
    learning_rate: float | None = None
    n_draws: int | None = None
    positive: Label | None = None
    random_state: int | None = 0

    def fit(self, X: Table, y: Values | None, classes: Values | None = None, *, trust: bool = False) -> Self:
        """Forget everything, and begin as the first call of `partial_fit` does."""
        if self.learning_rate is not None:
            number_in("learning_rate", self.learning_rate, 0)  # "theory" would need a horizon
        settings = Settings(
            self.alpha,
            self.epsilon,
            penalty=self.penalty,
            learning_rate=self.learning_rate,
            n_draws=self.n_draws,
        )
        learner = learner_class(self.learner)
        seed = self._chosen_seed()
        past = TrainingTable(X, y, self.positive, classes)
        hypotheses, _ = prepare(past.people, past.labels, self.hypotheses, "uniform", settings, seed)
        attributes = past.remembered(hypotheses, trust)
        self._stream = Stream(hypotheses, learner, settings, seed, past.people, past.labels.astype(float))
        self._remember(attributes, seed)
        return self

    def partial_fit(
        self,
        X: Table,
        y: Values | None = None,
        classes: Values | None = None,
        *,
        verdict: Verdict = None,
        shown: Values | None = None,
        trust: bool = False,
    ) -> Self:
        """Learn from some people's labels, from a verdict on them, or from both.

        The first call takes past people and their labels. They fix the columns and build the class, and the
        learner starts from the labels of up to 500 of them. After that, each call with `shown` is a round. A
        call that fails changes nothing.

        Parameters
        ----------
        y
            These people's labels, or None if they are still to come. Give each label once.
        classes
            The two labels, if the first call does not have both.
        verdict
            The positions in X, counted from 0, of two people who were treated unfairly. None says that the
            auditor looked, and found no such pair.
        shown
            The chances of the positive label that the auditor saw. The policy may have moved on since.
        trust
            True accepts rows that would be refused as suspect, such as numbers on another scale.
        """
        if shown is None and verdict is not None:
            raise ValueError("A verdict is about the chances that the auditor saw. Pass those as shown=.")
        if not hasattr(self, "_stream"):
            if shown is not None:
                raise ValueError("Nothing can have been shown yet. Call partial_fit(past, labels) first.")
            return self.fit(X, y, classes, trust=trust)
        if classes is not None and set(classes) != set(self.classes_):
            raise ValueError(
                f"The first call fixed the classes as {listing(self.classes_)}; got {listing(classes)}."
            )
        with trusting(trust):
            people = self._deciding()._kind.inputs(X, None)
        rows = rows_of(X, len(people))
        labels = None if y is None else self._labels(y, rows)

        stream = self._stream.copy()
        if shown is not None:
            within_limit("people in a batch", len(people))
            stream.play(people, labels, checked_verdict(verdict, len(people)), self._chances(shown, rows))
        elif labels is not None:
            stream.learn(people, labels)
        else:
            raise ValueError(
                "There is nothing to learn from. Pass the labels y, or a verdict with shown=, or both."
            )
        self._stream = stream
        return self

    @property
    def model_(self) -> FairModel:
        """The average policy of the rounds so far, to take away. Before any round, it is the deployed one."""
        check_is_fitted(self)
        game = self._stream.game
        return self._as_model(game.average_policy if self.n_rounds_ else game.policy, NO_CERTIFICATE)

    @property
    def n_rounds_(self) -> int:
        """How many rounds there have been."""
        check_is_fitted(self)
        return self._stream.n_rounds

    @property
    def n_complaints_(self) -> int:
        """How many of them drew a complaint."""
        check_is_fitted(self)
        return self._stream.n_complaints

    def _deciding(self) -> FairModel:
        check_is_fitted(self)
        return self._as_model(self._stream.game.policy, NO_CERTIFICATE)

    def _labels(self, y: Values, rows: Any) -> Floats:
        outcomes = outcomes_of(y, rows)
        require_known(outcomes, self.classes_)
        return np.asarray(outcomes == self.classes_[self._positive], float)

    def _chances(self, shown: Values, rows: Any) -> Floats:
        if np.ndim(chances := one_column(shown)) != 1:
            column = f"predict_proba(X)[:, {self._positive}]"
            raise ValueError(f"shown must hold one chance for each person, such as {column}.")
        return as_probabilities("shown", aligned("shown", chances, rows)).copy()
