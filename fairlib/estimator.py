"""The whole method behind scikit-learn's interface."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted, column_or_1d

from ._utils.arrays import Floats, Label, Table, Values
from ._utils.checks import aligned, as_pandas, as_table, listing, whole_number
from ._utils.migrations import pickled_estimator
from ._utils.recoding import positive_code
from ._utils.trust import trusting
from .evaluation.certificate import Certificate, certify_game
from .game import IID, Arrivals, Auditor, Game, LearnerClass, Settings
from .hypotheses import HypothesisClass
from .learners import learner_class, prepare
from .models import FairModel
from .models.explanation import typical_people
from .tables.schema import Schema, are_names
from .tables.suspects import check_columns, warn_of_giveaways


@dataclass(eq=False, repr=False)
class AuditedClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A randomised binary classifier that learns from labels and from an auditor's complaints.

    `fit` draws `n_rounds` batches from the rows, with replacement, and calls the auditor once a round.
    X may hold text columns and gaps; `fairlib.tables.encoding` states how they are read.

    Parameters
    ----------
    auditor : callable or None
        `(batch, probabilities) -> None or (i, j)`. With None, nobody complains.
    learner : "remembering", "hedge", "ftpl", a learner class, or a ready learner
    hypotheses : "scores", "stumps" or a class
        One that is never listed, such as a ClassifierClass, needs `learner="ftpl"`, and few `n_draws`.
    alpha, epsilon, batch_size, n_rounds, penalty, learning_rate, n_draws
        As in `Settings`.
    start : "uniform" or "accurate"
        "accurate" starts from the hypotheses that fit the labels best.
    positive : label or None
        The label that the auditor's probabilities refer to. None is the last of `classes_`.
    random_state : int or None
    feedback : "full" or "one-sided"
        As in `Game`. "one-sided" needs `hypotheses="stumps"`, or another class made without the labels.
    exploration : float
        As in `Settings`.
    arrivals : callable or None
        `arrivals(X, y, rng)` makes the game's arrivals, from the 0/1 labels. None draws them i.i.d.
    trust : bool
        True accepts input that would be refused as suspect, such as new rows on another scale.

    Attributes
    ----------
    policy_ : Policy
        The average policy, which is what the guarantees are about.
    model_ : FairModel
        That policy as a model to take away, with `save` and `explain`.
    hypotheses_ : the class
    history_ : DataFrame
        A row a round, with the batch's total "error" and whether there was a "complaint".
    game_ : Game
        The finished game, for `best_fair_policy`. It holds the training table, and so is left out when the
        model is copied or pickled. `certify` does without it.
    """

    auditor: Auditor | None = None
    learner: str | LearnerClass = "remembering"
    hypotheses: str | HypothesisClass = "scores"
    alpha: float = 0.1
    epsilon: float = 0.1
    batch_size: int = 10
    n_rounds: int = 2000
    penalty: float | None = None
    learning_rate: float | str | None = None
    start: str = "uniform"
    positive: Label | None = None
    random_state: int | None = 0
    feedback: str = "full"
    exploration: float = Settings.exploration
    arrivals: Callable[..., Arrivals] | None = None
    n_draws: int | None = None
    trust: bool = False

    def fit(self, X: Table, y: Values) -> Self:
        """Play the game on these people. If it fails, the model stays as it was."""
        settings = self._settings()
        learner = learner_class(self.learner)
        if self.auditor is not None and not callable(self.auditor):
            raise TypeError(f"auditor must be None or a function; got {self.auditor!r}.")
        seed = secrets.randbits(128) if self.random_state is None else self.random_state
        whole_number("random_state", seed, 0)
        X = as_pandas(X)
        table = as_table(X)
        people = X if isinstance(X, pd.DataFrame | np.ndarray) else table.to_numpy()
        schema = Schema.of(people, table)
        outcomes = _outcomes(y, people)
        classes, positive = _two_classes(outcomes, self.positive)
        labels = outcomes == classes[positive]

        hypotheses, settings = prepare(people, labels, self.hypotheses, self.start, settings, seed)
        rng = np.random.default_rng([seed, 1])
        arrivals = self.arrivals(people, labels.astype(int), rng) if self.arrivals else IID(people, labels)
        with trusting(self.trust):
            check_columns(table, labels)
            warn_of_giveaways(table, labels)
            game = Game(hypotheses, learner, arrivals, settings, seed).play(self.auditor, progress=True)

        self.game_ = game
        self.history_ = game.history
        self.hypotheses_ = hypotheses
        self.policy_ = game.average_policy
        self.classes_ = classes
        self.n_features_in_ = len(schema.columns)
        self.__dict__.pop("feature_names_in_", None)
        if are_names(schema.headings):
            self.feature_names_in_ = np.array(schema.headings, dtype=object)
        self._positive = positive
        self._seed = seed
        self._schema = schema
        self._typical = typical_people(schema.columns, table)
        self._evidence = _evidence_of(game)
        return self

    def _settings(self) -> Settings:
        return Settings(
            self.alpha,
            self.epsilon,
            self.batch_size,
            self.n_rounds,
            self.penalty,
            self.learning_rate,
            Settings.n_draws if self.n_draws is None else self.n_draws,
            feedback=self.feedback,
            exploration=self.exploration,
        )

    def predict_proba(self, X: Table) -> Floats:
        """The average policy's probabilities, a column for each of `classes_`."""
        return self.model_.predict_proba(X, trust=self.trust)

    def predict(self, X: Table, cutoff: float | None = None) -> Any:
        """Decisions drawn from the probabilities. A `cutoff` replaces the draw, and undoes the fairness.

        A row's draw comes from the seed and its own values, so it is the same alone as in a batch.
        """
        return self.model_.predict(X, cutoff=cutoff, trust=self.trust).astype(self.classes_.dtype)

    def score(self, X: Table, y: Values, sample_weight: Any = None) -> float:
        """One minus the expected error."""
        probabilities = self.predict_proba(X)
        y = _outcomes(y, X if isinstance(X, pd.DataFrame) else probabilities)
        if unknown := set(y.tolist()) - set(self.classes_.tolist()):
            raise ValueError(f"y holds {listing(unknown)}, but the classes are {listing(self.classes_)}.")
        right = np.where(y == self.classes_[1], probabilities[:, 1], probabilities[:, 0])
        return float(np.average(right, weights=sample_weight))

    @property
    def model_(self) -> FairModel:
        check_is_fitted(self)
        no, yes = self.classes_.tolist()
        positive = (no, yes)[self._positive]
        return FairModel(
            self.policy_, self._schema, self._typical, int(self._seed), self._evidence, (no, yes), positive
        )

    def _certificate(self) -> Any:
        return self.model_._certificate()

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(pickled_estimator(state, Schema))

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in super().__getstate__().items() if name != "game_"}

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags


def _evidence_of(game: Game) -> Certificate | str:
    """Return the game's certificate, or the reason why it has none."""
    try:
        return certify_game(game)
    except ValueError as refusal:
        return str(refusal)


def _outcomes(y: Values, X: Table) -> Any:
    """Return y as one column in the order of X, with the user's own names for the classes."""
    if y is None:
        raise ValueError("AuditedClassifier requires y to be passed, but the target y is None.")
    y = y if isinstance(y, pd.Series | pd.DataFrame) else np.asarray(y)
    y = aligned("y", y, X)
    if (missing := np.flatnonzero(pd.isna(np.asarray(y)))).size:
        raise ValueError(
            f"y is missing (NaN) in {missing.size} rows, first at {missing[0]}. Drop those rows."
        )
    return column_or_1d(y, warn=True)


def _two_classes(y: Any, positive: Label | None) -> tuple[Any, int]:
    """The two labels in order, and the position of the positive one."""
    values = pd.unique(y)
    if len(values) != 2:
        kind = "continuous values or classes" if len(values) > 2 and y.dtype.kind == "f" else "class(es)"
        raise ValueError(
            f"Only binary classification is supported. y holds {len(values)} {kind}: {listing(values)}."
        )
    if isinstance(values[0], str) != isinstance(values[1], str):
        raise ValueError(f"y mixes a word with a number: {listing(values)}. Use two of one kind.")
    classes = np.sort(values)
    if positive is not None and classes.tolist() == [0, 1]:
        positive = positive_code(positive)
    if positive is not None and positive not in classes.tolist():
        raise ValueError(f"positive={positive!r} is not among the labels {listing(classes)}.")
    return classes, 1 if positive is None else classes.tolist().index(positive)
