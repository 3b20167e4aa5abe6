"""The whole method behind scikit-learn's interface."""

import secrets
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from html import escape
from typing import Any, NoReturn, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted, column_or_1d

from ._utils.arrays import Floats, Label, Table, Values
from ._utils.checks import aligned, as_given, as_table, listing, whole_number, within_limit
from ._utils.migrations import pickled_estimator
from ._utils.trust import trusting
from .evaluation.account import account_of
from .evaluation.certificate import Certificate, certify_game
from .game import IID, Arrivals, Auditor, Game, LearnerClass, Settings
from .hypotheses import HypothesisClass
from .learners import learner_class, prepare
from .models import FairModel
from .models.explanation import in_own_values, typical_people
from .tables.inputs import AsGiven
from .tables.schema import Schema, are_names
from .tables.suspects import check_columns, warn_of_giveaways


@dataclass(eq=False, repr=False)
class AuditedClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A randomised binary classifier that learns from labels and from an auditor's complaints.

    This is the whole method behind scikit-learn's interface. `fit` draws batches from the rows, with
    replacement, and shows each to the auditor. X may hold text columns and gaps. A fitted model displays
    what ran, and how it went.

    Parameters
    ----------
    auditor
        A function `(batch, probabilities)` that returns None, or two positions in the batch. With None in its
        place, nobody complains. An auditor knows about people, so a fitted model is pickled without it.
    learner
        "remembering", "hedge", "ftpl" (the paper's learner), a learner's class, or a ready learner.
    hypotheses
        A scikit-learn classifier or pipeline that takes `sample_weight`, which then serves as the oracle. Or
        "scores", "stumps" or another hypothesis class. Only "hedge" needs a class that is listed.
    alpha
        α, the gap that a fair policy may add to a pair's distance.
    epsilon
        ε, the learner's slack. The auditor objects only beyond α + ε.
    batch_size
        k, the number of people in a round.
    n_rounds
        T, the number of rounds.
    penalty, learning_rate, n_draws, exploration
        As in `Settings`.
    start
        "uniform", or "accurate" to start from the hypotheses that fit the labels best.
    positive
        The label whose chance is judged, as `fit` receives it. By default it is the second of two. Under
        full feedback the game treats both alike, so it can be left out.
    random_state
        The seed. None draws a new one.
    feedback
        "full", or "one-sided", which needs "stumps" or another class that was made without the labels.
    arrivals
        A function `(X, y, rng)` that makes the game's arrivals from the 0/1 labels. None draws them i.i.d.
    trust
        True accepts a training table that would be refused as suspect. Trust in new rows is given with them.

    Attributes
    ----------
    policy_
        The average policy, which is what the guarantees are about.
    hypotheses_
        The class that it mixes.
    history_
        The game's `history`.
    game_
        The finished game, for `best_fair_policy`. It holds the training table, and so is left out when the
        model is copied or pickled.

    References
    ----------
    Bechavod, Jung and Wu (2020), "Metric-Free Individual Fairness in Online Learning".

    Examples
    --------
    >>> import fairlib as fl
    >>> data = fl.load_dataset("german")
    >>> auditor = fl.SimulatedAuditor(fl.RankDistance(data.X, data.relevant))
    >>> model = fl.AuditedClassifier(auditor, "ftpl", "stumps", n_rounds=200).fit(data.X, data.y)
    >>> model.predict_proba(data.X).shape
    (1000, 2)
    """

    auditor: Auditor | None = None
    learner: str | LearnerClass = "remembering"
    hypotheses: str | BaseEstimator | HypothesisClass = "scores"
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
    _account = ""  # until it is fitted

    def fit(self, X: Table, y: Values) -> Self:
        """Play the game on these people. If it fails, the model stays as it was.

        Parameters
        ----------
        X
            The table, with a row for each person.
        y
            Each row's label. There must be two different ones.

        Returns
        -------
        AuditedClassifier
            The fitted model.
        """
        settings = self._settings()
        learner = learner_class(self.learner)
        if self.auditor is not None and not callable(self.auditor):
            raise TypeError(f"auditor must be None or a function; got {self.auditor!r}.")
        seed = secrets.randbits(128) if self.random_state is None else self.random_state
        whole_number("random_state", seed, 0)
        within_limit("arrivals (n_rounds × batch_size)", self.n_rounds * self.batch_size)
        people = as_given(X)
        table = as_table(people)
        outcomes = _outcomes(y, _rows_of(X, len(table)))
        classes, positive = _two_classes(outcomes, self.positive)
        labels = outcomes == classes[positive]

        hypotheses, settings = prepare(people, labels, self.hypotheses, self.start, settings, seed)
        schema = Schema.of(people, table)
        rng = np.random.default_rng([seed, 1])
        arrivals = self.arrivals(people, labels.astype(int), rng) if self.arrivals else IID(people, labels)
        is_pipeline = isinstance(getattr(hypotheses, "read", None), AsGiven)
        # A pipeline may read a column of texts, or drop it.
        checked = table.select_dtypes("number") if is_pipeline else table
        with trusting(self.trust):
            check_columns(checked, labels)
            warn_of_giveaways(checked, labels)
            game = Game(hypotheses, learner, arrivals, settings, seed).play(self.auditor, progress=True)
        account = account_of(game)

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
        if is_pipeline:
            self._typical = in_own_values(self._typical, table)
        self._evidence = _evidence_of(game)
        self._account = account
        return self

    def _settings(self) -> Settings:
        return Settings(
            self.alpha,
            self.epsilon,
            self.batch_size,
            self.n_rounds,
            self.penalty,
            self.learning_rate,
            self.n_draws,
            feedback=self.feedback,
            exploration=self.exploration,
        )

    def predict_proba(self, X: Table, *, trust: bool = False) -> Floats:
        """Give each person the average policy's chances.

        Parameters
        ----------
        X
            The table, with a row for each person.
        trust
            True accepts rows that would be refused as suspect, such as numbers on another scale.

        Returns
        -------
        array
            A row for each person, and a column for each of `classes_`.
        """
        return self.model_.predict_proba(X, trust=trust)

    def predict(
        self, X: Table, cutoff: float | None = None, *, ids: Values | str | None = None, trust: bool = False
    ) -> Any:
        """Draw each person's decision from the chances.

        Parameters
        ----------
        X
            The table, with a row for each person.
        cutoff
            Say yes from this chance up, in place of drawing. That undoes the fairness.
        ids
            A column's name, or an id for each row, as for `FairModel.predict`. A person's draw is then the
            same in every call.
        trust
            As for `predict_proba`.

        Returns
        -------
        array
            One of `classes_` for each person.
        """
        return self.model_.predict(X, ids, cutoff=cutoff, trust=trust).astype(self.classes_.dtype)

    def score(self, X: Table, y: Values, sample_weight: Any = None, *, trust: bool = False) -> float:
        """Measure the expected accuracy of the drawn decisions.

        Parameters
        ----------
        X
            The table, with a row for each person.
        y
            Each row's true label.
        sample_weight
            A weight for each row.
        trust
            As for `predict_proba`.

        Returns
        -------
        float
            One minus the expected error.
        """
        probabilities = self.predict_proba(X, trust=trust)
        rows = _rows_of(X, len(probabilities))
        y = _outcomes(y, rows)
        weights = None if sample_weight is None else aligned("sample_weight", sample_weight, rows)
        if unknown := set(y.tolist()) - set(self.classes_.tolist()):
            raise ValueError(f"y holds {listing(unknown)}, but the classes are {listing(self.classes_)}.")
        right = np.where(y == self.classes_[1], probabilities[:, 1], probabilities[:, 0])
        return float(np.average(right, weights=weights))

    @property
    def model_(self) -> FairModel:
        """The average policy as a `FairModel`, with `save` and `explain`."""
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
        state = {name: value for name, value in super().__getstate__().items() if name != "game_"}
        if "policy_" in state:  # an unfitted one is pickled on its way to a worker, which needs all of it
            state |= {name: left_behind for name in ("auditor", "arrivals") if state.get(name) is not None}
        return state

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """Copy all but the game. A copy is not passed around as a pickle is, so it keeps its auditor."""
        copy = type(self).__new__(type(self))
        copy.__dict__.update(deepcopy({k: v for k, v in vars(self).items() if k != "game_"}, memo))
        return copy

    def __repr__(self, **options: Any) -> str:
        return f"{super().__repr__(**options)}\n{self._account}".strip()

    def _repr_mimebundle_(self, **options: Any) -> dict[str, str]:
        """Put the account of the game below scikit-learn's diagram."""
        bundle: dict[str, str] = super()._repr_mimebundle_(**options)
        if "text/html" in bundle:
            bundle["text/html"] += f"<p>{escape(self._account)}</p>"
        return bundle

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags


def left_behind(*_: Any) -> NoReturn:
    """Stand in a pickle for an auditor or for arrivals, either of which may hold the whole table."""
    raise ValueError(
        "A fitted model is pickled without its auditor and its arrivals, since they may hold people's "
        "values. To fit it again, give them back, as in set_params(auditor=auditor)."
    )


def _evidence_of(game: Game) -> Certificate | str:
    """Return the game's certificate, or the reason why it has none."""
    try:
        return certify_game(game)
    except ValueError as refusal:
        return str(refusal)


def _rows_of(X: Table, n_rows: int) -> Any:
    """Return what labels and weights are paired with. Only a pandas X has an index of the user's own."""
    return X if isinstance(X, pd.DataFrame | pd.Series) else range(n_rows)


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
    """Return the two labels in order, and the position of the positive one."""
    values = pd.unique(y)
    if len(values) != 2:
        kind = "continuous values or classes" if len(values) > 2 and y.dtype.kind == "f" else "class(es)"
        raise ValueError(
            f"Only binary classification is supported. y holds {len(values)} {kind}: {listing(values)}."
        )
    if isinstance(values[0], str) != isinstance(values[1], str):
        raise ValueError(f"y mixes a word with a number: {listing(values)}. Use two of one kind.")
    classes = np.sort(values)
    if positive is not None and positive not in classes.tolist():
        raise ValueError(
            f"positive={positive!r} is not among the labels {listing(classes)}. It must name a value of the "
            "y that fit receives, and scikit-learn's ensembles and cross_val_predict recode y as 0 and 1. "
            "Under full feedback you can leave positive out. Otherwise pass y == your positive label."
        )
    return classes, 1 if positive is None else classes.tolist().index(positive)
