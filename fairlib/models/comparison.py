"""The one comparison of a model with its rivals. Screens, reports, jobs and the class's view present it."""

from functools import cached_property

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from .._utils.arrays import Floats, Ints, Table, Values
from .._utils.classifiers import decided
from ..evaluation.free_baselines import CAUTIOUS, PlainRegression, cautious_weights
from ..hypotheses import ListedClass, Policy, scores
from .fair_model import FairModel
from .memorised import seem_memorised

OWN = "your scores"
BEFORE = "before"
AFTER = "after"
MOST_FITTED = 20_000  # rows from which a rival learns


class Comparison:
    """A `model` on the held-out `rows` of X, beside policies that learn from `training` and ask nobody.

    `labels` are those of all of X, if there are any, and `scores` are the user's own for the `rows`.
    """

    def __init__(
        self,
        model: FairModel,
        X: pd.DataFrame,
        labels: Floats | None,
        training: Ints,
        rows: Ints,
        tolerance: float,
        scores: Floats | None = None,
    ) -> None:
        self.model = model
        self.rows = rows
        self.scores = scores
        self._X = X
        self._table = X.iloc[rows]
        self._all_labels = labels
        self._training = _to_learn_from(labels, training)
        self._tolerance = tolerance

    @cached_property
    def chances(self) -> pd.DataFrame:
        """The chances, with a row for each held-out person and a column for each policy."""
        chances = self._own_chances()
        people = self.model.schema.labelled(self._table)
        for name, rival in self.mixtures.items():
            if name not in chances:
                chances[name] = rival.probabilities(people)
        if self.mixtures:
            chances["logistic regression"] = self.regression(list(self._X.columns))
            chances["unconstrained"] = chances.pop("unconstrained")  # the least fair comes last
        return pd.DataFrame(chances, self.rows)

    def _own_chances(self) -> dict[str, Floats]:
        return {AFTER: self.model.chances(self.model.schema.labelled(self._table), trust=True)}

    @cached_property
    def mixtures(self) -> dict[str, Policy]:
        """The rivals that mix the best constant with the most accurate rule. They need labels."""
        if self._all_labels is None or not len(self._training):
            return {}
        known = self.model.schema.labelled(self._X.iloc[self._training])
        labels = self._all_labels[self._training]
        rules = rules_for(self.model, known, labels)
        losses = rules.losses(rules.encode(known), labels)
        shares = {"constant": 0, CAUTIOUS: self._tolerance, "unconstrained": 1}
        return {name: Policy(rules, cautious_weights(rules, losses, share)) for name, share in shares.items()}

    def regression(self, columns: list[str]) -> Floats:
        """Score the held-out people by a plain logistic regression on some of the columns."""
        assert self._all_labels is not None
        fitted = PlainRegression(self._X[columns].iloc[self._training], self._all_labels[self._training])
        return fitted.probabilities(self._table[columns])

    @cached_property
    def memorised(self) -> bool:
        """Whether the user's scores seem to have been fitted to these people, which flatters them."""
        if self.scores is None or self._all_labels is None:
            return False
        return seem_memorised(self.scores, self._X, self._all_labels, self._training, self.rows)

    @cached_property
    def labels(self) -> Floats | None:
        """The labels by which accuracy is measured. A repair of memorised scores cannot be measured."""
        if self._all_labels is None or (self.model.repair and self.memorised):
            return None
        return self._all_labels[self.rows]

    def share_of_yes(self, chances: Values) -> float:
        """Work out the share of people who get a yes, by the model's own rule of decision."""
        return float(np.mean(decided(np.asarray(chances), self.model.cutoff)))

    def mistakes(self, chances: Values) -> Floats:
        """Work out how likely each labelled person's decision is to be wrong.

        A scorecard decides at its cut-off, and a mixture of rules by lottery. If there are no labels, a
        decision counts as wrong where it differs from the one that the user's own scores give.
        """
        aim = np.asarray(self.scores if self.labels is None else self.labels)
        known = ~np.isnan(aim)
        decisions = decided(np.asarray(chances)[known], self.model.cutoff)
        return np.asarray(np.abs(decisions - decided(aim[known], self.model.cutoff)))

    def errors(self, chances: pd.DataFrame) -> pd.Series:
        """Average the `mistakes` of several policies."""
        errors = pd.Series({name: self.mistakes(each).mean() for name, each in chances.items()}, name="error")
        return self._unless_memorised(errors)

    def measures(self, chances: pd.DataFrame) -> pd.DataFrame:
        """Measure several policies: their change from the user's scores, error by lottery, mean and AUC."""
        table = pd.DataFrame(index=chances.columns)
        if self.scores is not None:
            table["mean change"] = chances.sub(self.scores, axis=0).abs().mean()
        if self.labels is not None:
            table["error"] = self._unless_memorised(chances.sub(self.labels, axis=0).abs().mean())
        table["approval rate"] = chances.mean()
        table["AUC"] = self._unless_memorised(chances.apply(self._auc))
        return table

    def _auc(self, chances: pd.Series) -> float:
        """Judge a ranking by the labels or, without any, by whether it keeps the user's approvals on top."""
        truth = self.labels
        if truth is None:
            truth = np.asarray(self.scores > np.mean(np.asarray(self.scores)), float)
        known = ~np.isnan(truth)
        return float(roc_auc_score(truth[known], chances[known])) if len(set(truth[known])) == 2 else np.nan

    def _unless_memorised(self, figures: pd.Series) -> pd.Series:
        return figures.mask(self.memorised & (figures.index == OWN))


def rules_for(model: FairModel, X: Table, labels: Floats) -> ListedClass:
    """Choose the class from which a model's rivals are made: its own, if it mixes rules about X."""
    own = getattr(model.policy, "hypotheses", None)
    return own if isinstance(own, ListedClass) and not model.repair else scores(X, labels, model.seed)


def _to_learn_from(labels: Floats | None, training: Ints) -> Ints:
    """Take enough of the training rows that have a label, or none if they show only one outcome."""
    if labels is None:
        return training[:0]
    rows = training[~np.isnan(labels[training])]
    rows = rows[:: len(rows) // MOST_FITTED + 1]
    return rows if len(set(labels[rows])) == 2 else rows[:0]
