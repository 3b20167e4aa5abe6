"""What an interview achieved. The screen, the report, the class's view and chapter 11 all read it here."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from .._utils.arrays import Floats
from .._utils.classifiers import cutoff_of, decided
from .._utils.trust import trusting
from ..auditors.simulated import ROUNDING
from ..evaluation.comparison import compare, free_rivals
from ..evaluation.free_baselines import CAUTIOUS
from .choosers.guess import Guess
from .interview import Interview
from .memorised import seem_memorised
from .record import Limits

OWN, BEFORE, AFTER = "your scores", "before", "after"
NEED_LABELS = ["error", "AUC", "right at a cut-off"]


class Outcome:
    """The present state of an `interview`, measured on its held-out `rows` (6,000 at most).

    To measure it on other rows of X, pass them, with the user's own `scores` for them if it has any.
    """

    def __init__(self, interview: Interview, rows: Any = None, scores: Any = None) -> None:
        self.interview, self._family, self._people = interview, interview.parts.family, interview.parts.people
        self._limits, self._tolerance = interview.record.limits, interview.settings.tolerance
        if rows is None:
            rows, known = self._people.rows[self._people.unseen], self._family.scores
            scores = None if known is None else known[self._people.unseen]
        self.rows, self.scores, self._table = rows, scores, interview.X.iloc[rows]
        self._rule = interview.record.cutoff if interview.record.scorecard else None

    @cached_property
    def memorised(self) -> bool:
        """Whether the user's scores seem to have been fitted to these people, which flatters them."""
        interview = self.interview
        if self.scores is None or interview.labels is None:
            return False
        return seem_memorised(self.scores, interview.X, interview.labels, interview.training, self.rows)

    @cached_property
    def labels(self) -> Floats | None:
        """Those by which accuracy is measured. A repair keeps part of the scores, memorised or not."""
        if self.interview.labels is None or (self.interview.repairing and self.memorised):
            return None
        return np.asarray(self.interview.labels[self.rows])

    @cached_property
    def cutoff(self) -> float:
        """The one at which policies are compared: a scorecard's, or else that of the user's own model."""
        record, fitted = self.interview.record, self.interview.parts.own.fitted
        if record.scorecard or fitted is None:
            return record.cutoff
        with trusting():
            return cutoff_of(
                fitted, self._family.schema.labelled(self._table), self.scores, record.classes.positive
            )

    @property
    def start(self) -> str:
        """The column of `chances` that the user started from: their own scores, if they had any."""
        return OWN if OWN in self.chances else BEFORE

    @cached_property
    def chances(self) -> pd.DataFrame:
        """A row a held-out person, and a column a policy."""
        interview, X = self.interview, self.interview.X
        after = self._family.chances_of(interview.weights, self._table, self.scores)
        chances = {BEFORE: self.chances_under(()), AFTER: after}
        chances |= self._family.rivals(tuple(self._limits.values()), self.scores)
        if (known := self._family.scores) is not None:  # pulled toward their mean, until no gap is wide
            ranked = chances[BEFORE] if self.memorised else self.scores
            mean, widest = known[self._people.pool].mean(), np.ptp(np.r_[known, ranked])
            chances[CAUTIOUS] = mean + (ranked - mean) * self._tolerance / max(widest, self._tolerance)
        free = free_rivals(
            interview.model, X, interview.labels, interview.training, self.rows, self._tolerance
        )
        return pd.DataFrame(chances | {name: p for name, p in free.items() if name not in chances}, self.rows)

    def chances_under(self, limits: Limits) -> Floats:
        """If these had been the complaints."""
        return self._family.chances_of(self._family.weights(limits), self._table, self.scores)

    @cached_property
    def comparison(self) -> pd.DataFrame:
        """A row a policy. Its β is what the guess expects, except where no gap is wide: there it is 0."""
        table = self._without_memorised(compare(self.chances, self.labels, self.scores))
        table.insert(len(table.columns) - 2, "guessed β", self.chances.apply(self._guessed_beta))
        return table

    def accuracy(self, chances: pd.DataFrame) -> pd.DataFrame:
        """A row for each column of `chances`. What needs labels is measured on the people who have one."""
        table = compare(chances, self.labels, self.scores)
        if self.labels is None:
            return table.drop(columns="AUC")
        right = (chances >= self.cutoff).eq(self.labels == 1, axis=0)[~np.isnan(self.labels)]
        return self._without_memorised(table.assign(**{"right at a cut-off": right.mean()}))

    def _without_memorised(self, table: pd.DataFrame) -> pd.DataFrame:
        if self.memorised and OWN in table.index:
            table.loc[OWN, table.columns.intersection(NEED_LABELS)] = np.nan
        return table

    def gain(self) -> tuple[float, float]:
        """The error, or change of scores, saved over the cautious policy; and its standard error."""
        aim = self.labels if self.scores is None else self.scores
        gains = np.abs(self.chances[CAUTIOUS] - aim) - np.abs(self.chances[AFTER] - aim)
        return float(gains.mean()), float(gains.std() / len(gains) ** 0.5)

    def mistakes(self, chances: Any) -> Floats:
        """How likely each labelled person's decision is to be wrong; without labels, to differ from before.

        A scorecard decides at its cut-off, and a mixture of rules by lottery.
        """
        aim = self.scores if self.labels is None else self.labels
        chances, aim = np.asarray(chances)[~np.isnan(aim)], aim[~np.isnan(aim)]
        return np.asarray(np.abs(decided(chances, self._rule) - decided(aim, self._rule)))

    def mistakes_without(self, position: int) -> float:
        """Their share, if that one complaint were withdrawn."""
        others = tuple(limit for i, limit in self._limits.items() if i != position)
        return float(self.mistakes(self.chances_under(others)).mean())

    def reach(self, limits: Limits | None = None) -> "pd.Series[float]":
        """The most that each of a scorecard's columns can move a chance: now, or under these complaints."""
        weights = self.interview.weights if limits is None else self._family.weights(limits)
        return self._family.model(weights, "").reach()

    def cares_about(self) -> "pd.Series[float]":
        """A guess at each column's share in the auditor's distance.

        It is 0 where the answers do not show that a column counts, and NaN while they are all alike.
        """
        shares = self._guess.shares(self._pairs[1]) if self._guess.informed else np.nan
        return pd.Series(shares, self._family.schema.names, name="guessed share").sort_values(ascending=False)

    def costs(self) -> "pd.Series[float]":
        """By position in `answers`: what withdrawing each would save, in training error or in change."""
        costs = {position: self.effect(position)[2] for position in self._limits}
        return pd.Series(costs, dtype=float, name="cost").sort_values(ascending=False, kind="stable")

    def effect(self, position: int) -> tuple[Floats, Floats, float]:
        """A complaint's pair's chances without it and with it, and what it costs."""
        family, pair = self._family, self._people.pairs([self._limits[position].pair])
        without = family.weights(tuple(limit for i, limit in self._limits.items() if i != position))
        weights = family.weights(tuple(self._limits.values()))
        cost = family.cost(weights) - family.cost(without)
        return family.chances(without, pair)[0], family.chances(weights, pair)[0], cost

    @cached_property
    def _guess(self) -> Guess:
        return self.interview.parts.guesser.guess(self.interview.answers)

    @cached_property
    def _pairs(self) -> tuple[Any, Floats]:
        """Random pairs, by position in `rows`, and how they differ."""
        known = np.flatnonzero(np.isin(self.rows, self._people.rows))
        pairs = known[np.random.RandomState(0).randint(len(known), size=(2000, 2))]
        real = self._people.real(self._people.places(self.rows[pairs]))
        return pairs, self.interview.parts.guesser.differences.of(real)

    def _guessed_beta(self, chances: "pd.Series[float]") -> float:
        (pairs, differences), guess = self._pairs, self._guess.few(100, np.random.RandomState(0))
        excess = np.ptp(chances.to_numpy()[pairs], axis=1) - self._tolerance
        wide = excess > ROUNDING
        objects = guess.objects(guess.distances(differences[wide]), excess[wide])
        return float(objects.mean(axis=0).sum() / len(wide))
