"""What an interview achieved. The screen, the report, the class's view and chapter 11 all read it here."""

from functools import cached_property

import numpy as np
import pandas as pd

from .._utils.arrays import Floats, Ints
from .._utils.classifiers import cutoff_of
from .._utils.trust import trusting
from ..evaluation.free_baselines import CAUTIOUS
from ..models.comparison import AFTER, BEFORE, OWN, Comparison
from ..paper.auditor import ROUNDING
from .choosers.guess import Guess
from .interview import Interview
from .record import Limits


class Outcome(Comparison):
    """What an interview has achieved so far, measured on people whom it held out.

    Parameters
    ----------
    rows
        Other positions in X to measure on. By default they are up to 6,000 held-out people.
    scores
        With those rows, the user's own scores for them, if the interview was made from scores.

    Examples
    --------
    >>> import fairlib as fl
    >>> data = fl.load_dataset("german")
    >>> X = data.X[["months", "amount", "age"]]
    >>> interview = fl.Interview.scorecard(X, data.y, folder=None, n_questions=3)
    >>> _ = interview.simulate(fl.SimulatedAuditor(fl.RankDistance(X, ["months"])))
    >>> fl.interview.Outcome(interview).chances.columns[:3].tolist()
    ['before', 'after', 'constant']
    """

    def __init__(self, interview: Interview, rows: Ints | None = None, scores: Floats | None = None) -> None:
        self.interview = interview
        self._family = interview.family
        self._people = interview.people
        self._limits = interview.record.limits
        if rows is None:
            rows = self._people.rows[self._people.unseen]
            scores = None if self._family.scores is None else self._family.scores[self._people.unseen]
        tolerance = interview.settings.tolerance
        super().__init__(
            interview.model, interview.X, interview.labels, interview.training, rows, tolerance, scores
        )

    @cached_property
    def cutoff(self) -> float:
        """The cut-off at which policies are compared. It is a scorecard's, or the user's model's."""
        own = self.interview.own_model
        if self.model.cutoff or own is None:
            return self.interview.record.cutoff
        with trusting():
            return cutoff_of(
                own, self.model.schema.labelled(self._table), np.asarray(self.scores), self.model.positive
            )

    @property
    def start(self) -> str:
        """The column of `chances` that the user started from, which is their own scores if they had any."""
        return OWN if OWN in self.chances else BEFORE

    def _own_chances(self) -> dict[str, Floats]:
        chances = {
            BEFORE: self.chances_under(()),
            AFTER: self._family.chances_of(self.interview.weights, self._table, self.scores),
            **self._family.rivals(tuple(self._limits.values()), self.scores),
        }
        known = self._family.scores
        if known is not None and self.scores is not None:
            # With scores, the cautious policy pulls them toward their mean until no gap is wide.
            ranked = chances[BEFORE] if self.memorised else self.scores
            mean = known[self._people.pool].mean()
            widest = np.ptp(np.append(known, ranked))
            chances[CAUTIOUS] = mean + (ranked - mean) * self._tolerance / max(widest, self._tolerance)
        return chances

    def chances_under(self, limits: Limits) -> Floats:
        """Work out the held-out people's chances, had these been the complaints.

        Parameters
        ----------
        limits
            Some of the complaints. `()` gives the model before any answer.
        """
        return self._family.chances_of(self._family.weights(limits), self._table, self.scores)

    @cached_property
    def comparison(self) -> pd.DataFrame:
        """The `measures` of every policy, with the β that the guess at the auditor's distance expects."""
        table = self.measures(self.chances)
        table.insert(len(table.columns) - 2, "guessed β", self.chances.apply(self._guessed_beta))
        return table

    def accuracy(self, chances: pd.DataFrame) -> pd.DataFrame:
        """Measure several policies, and add the share of their decisions that are right at the `cutoff`.

        Parameters
        ----------
        chances
            A column for each policy, such as this outcome's `chances`.

        Returns
        -------
        DataFrame
            A row for each policy. What needs labels is measured on the people who have one.
        """
        table = self.measures(chances)
        if self.labels is None:
            return table.drop(columns="AUC")
        right = (chances >= self.cutoff).eq(self.labels == 1, axis=0)
        table["right at a cut-off"] = self._unless_memorised(right[~np.isnan(self.labels)].mean())
        return table

    def gain(self) -> tuple[float, float]:
        """Measure what the model saves over the cautious policy, in error or in change of the scores.

        Returns
        -------
        tuple
            The saving, and its standard error.
        """
        aim = np.asarray(self.labels if self.scores is None else self.scores)
        gains = (self.chances[CAUTIOUS] - aim).abs() - (self.chances[AFTER] - aim).abs()
        return float(gains.mean()), float(gains.std() / len(gains) ** 0.5)

    def mistakes_without(self, position: int) -> float:
        """Measure the share of mistakes if one complaint were withdrawn.

        Parameters
        ----------
        position
            The complaint's position in the interview's `answers`.
        """
        return float(self.mistakes(self.chances_under(self._without(position))).mean())

    def reach(self, limits: Limits | None = None) -> pd.Series:
        """Work out the most that each of a scorecard's columns can move a chance.

        Parameters
        ----------
        limits
            Complaints to use in place of the standing ones. `()` gives the reach before any answer.
        """
        weights = self.interview.weights if limits is None else self._family.weights(limits)
        return self._family.reach(weights)

    def cares_about(self) -> pd.Series:
        """Guess each column's share in the auditor's distance.

        Returns
        -------
        Series
            A share for each column. It is 0 where the answers do not show that the column counts, and NaN
            while they are all alike.
        """
        shares = self._guess.shares(self._pairs[1]) if self._guess.informed else np.nan
        return pd.Series(shares, self._family.schema.names, name="guessed share").sort_values(ascending=False)

    def costs(self) -> pd.Series:
        """Work out what withdrawing each complaint would save, on the training rows.

        Returns
        -------
        Series
            The savings, by position in `answers`, the largest first.
        """
        costs = {position: self.effect(position)[2] for position in self._limits}
        return pd.Series(costs, dtype=float, name="cost").sort_values(ascending=False, kind="stable")

    def costliest(self) -> list[int]:
        """Find the complaints without which the model would make fewer mistakes on the held-out people.

        Returns
        -------
        list
            Their positions in `answers`, the costliest first.
        """
        costs = self.costs()
        without = costs.index[costs > 0].to_series().map(self.mistakes_without)
        now = self.mistakes(self.chances[AFTER]).mean()
        saving = without[without < now - 1e-6]  # less than that is the solver's rounding
        return list(saving.sort_values(kind="stable").index)

    def effect(self, position: int) -> tuple[Floats, Floats, float]:
        """Show what one complaint does.

        Parameters
        ----------
        position
            The complaint's position in the interview's `answers`.

        Returns
        -------
        tuple
            Its pair's chances without it and with it, and what it costs.
        """
        family = self._family
        pair = self._people.pairs([self._limits[position].pair])
        without = family.weights(self._without(position))
        weights = family.weights(tuple(self._limits.values()))
        cost = family.cost(weights) - family.cost(without)
        return family.chances(without, pair)[0], family.chances(weights, pair)[0], cost

    def _without(self, position: int) -> Limits:
        return tuple(limit for i, limit in self._limits.items() if i != position)

    @cached_property
    def _guess(self) -> Guess:
        return self.interview.guesser.guess(self.interview.answers)

    @cached_property
    def _pairs(self) -> tuple[Ints, Floats]:
        """Random pairs, by position in `rows`, and how they differ."""
        known = np.flatnonzero(np.isin(self.rows, self._people.rows))
        pairs = known[np.random.RandomState(0).randint(len(known), size=(2000, 2))]
        real = self._people.real(self._people.places(self.rows[pairs]))
        return pairs, self.interview.guesser.differences.of(real)

    def _guessed_beta(self, chances: pd.Series) -> float:
        pairs, differences = self._pairs
        guess = self._guess.few(100, np.random.RandomState(0))
        excess = np.ptp(chances.to_numpy()[pairs], axis=1) - self._tolerance
        wide = excess > ROUNDING
        objects = guess.objects(guess.distances(differences[wide]), excess[wide])
        return float(objects.mean(axis=0).sum() / len(wide))
