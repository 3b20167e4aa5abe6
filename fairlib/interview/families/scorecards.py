"""Scorecards whose parts are fixed. Only the base moves, and a *dial* that scales each part.

That is what lets one complaint reach everybody. Since σ(u) − σ(v) ≤ tanh((u − v)/4), a limit on a gap holds
if the two people's points differ by at most 4·artanh(limit), which is linear in the dials. Under those
limits the dials minimise the log-loss against the first scorecard's chances.
"""

from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from ..._utils.arrays import Features, Floats
from ..._utils.checks import listing, require_columns, within_limit
from ..._utils.logistic import fit_logistic, log_loss
from ...evaluation.certificate import AnyCertificate, TwinCertificate
from ...models import FairModel
from ...models.explanation import typical_people
from ...models.scorecard import Scorecard
from ...tables.anonymous import anonymous
from ...tables.encoding import Column, learn_columns
from ...tables.outcomes import TwoClasses
from ...tables.schema import Schema
from ...tables.ties import changing_together
from ..people import Pairs, People
from ..plan import Own, fitted_rows
from ..record import NEVER_MATTERS, WRONG_WAY, InterviewRecord, Limit, Limits, StoredScorecard
from .family import Family
from .scorecard_parts import fit_parts

WIDEST_DIAL = 1.5
PULL = 1e-4  # the pull toward 1 settles a dial that the data leave open
MOST_LEVELS = 1000  # of one column


class Scorecards(Family):
    """The weights are the base, and then two dials for each column."""

    costly = 0.002  # of log-loss

    def __init__(self, record: InterviewRecord, people: People, own: Own) -> None:
        super().__init__(record, people)
        assert record.scorecard
        fitted = record.scorecard
        self._classes = record.classes
        self.scores = np.array(fitted["scores"]) if fitted["scores"] else None
        pool = people.table.iloc[people.pool]
        columns = [Column(**column) for column in fitted["columns"]]
        if not fitted["anonymous"]:
            known = people.X.iloc[fitted_rows(people.training, record.seed)]
            columns = [replace(anonymous(column, known), median=column.median) for column in columns]
        self.schema = Schema.of(people.given, people.X, columns, fitted["ignore"])
        self.ignored = fitted["ignore"]
        self._cutoff = record.cutoff
        self._together = [
            [[j for j in members if columns[j].name not in self.ignored] for members in sets]
            for sets in changing_together(columns, pool)
        ]
        self._knots = fitted["knots"]
        self._parts = [np.array(parts) for parts in fitted["parts"]]
        self._first: Floats = np.append(fitted["base"], np.ones(2 * len(self._parts)))
        # Places × columns × (trend, wiggle)
        alone = [self._card(np.append(0, np.tile(dials, len(self._parts)))) for dials in np.eye(2)]
        self._values = np.dstack([card.points_of(people.table) for card in alone])
        self._pool = np.c_[np.ones(len(people.pool)), self._values[people.pool].reshape(len(people.pool), -1)]
        self._targets = expit(self._pool @ self._first)
        self._typical = typical_people(self.schema.without(self.ignored).columns, pool)

    @staticmethod
    def request(
        table: pd.DataFrame, ignore: Any, monotone: Mapping[Any, int] | None, outcomes: TwoClasses
    ) -> StoredScorecard:
        """Check a scorecard's own options, and return them as the record holds them."""
        within_limit("columns for twins", table.shape[1])
        ignore = sorted(set(map(str, ignore if pd.api.types.is_list_like(ignore) else [ignore])))
        monotone = monotone or {}
        if not isinstance(monotone, Mapping) or any(sign not in (1, -1) for sign in monotone.values()):
            raise ValueError(f"monotone must give columns 1 (more is never worse) or -1; got {monotone!r}.")
        monotone = {str(name): int(sign) for name, sign in monotone.items()}
        require_columns(table, [*ignore, *monotone])
        if len(ignore) == table.shape[1]:
            raise ValueError("ignore names every column, so nothing is left to score people by.")
        if unordered := [name for name in monotone if not Column.learn(table[name]).ordered]:
            raise ValueError(
                f"monotone names {listing(unordered)}, which has no order. Make it an ordered category."
            )
        ordered = [name for name in table.columns if getattr(table[name].dtype, "ordered", False)]
        orders = {name: list(map(str, table[name].cat.categories)) for name in ordered}
        return StoredScorecard(
            ignore=ignore,
            monotone=monotone,
            orders=orders,
            scores=None,
            classes=outcomes.classes,
            positive=outcomes.positive,
            decided=outcomes.decided,
        )

    @staticmethod
    def plan(record: InterviewRecord, people: People, targets: Floats, ids: Any) -> InterviewRecord:
        assert record.scorecard
        rows = np.random.RandomState(record.seed).permutation(fitted_rows(people.training, record.seed))
        table = people.X.iloc[rows]
        if not 0 < targets[rows].mean() < 1:
            raise ValueError(f"The labels or scores are {targets[rows[0]]:g} in all the training rows.")
        owners = None if ids is None else np.asarray(ids)[rows]
        columns = [anonymous(column, table, owners) for column in learn_columns(table, MOST_LEVELS)]
        stored = record.scorecard.copy()
        stored["knots"], stored["parts"], stored["base"] = fit_parts(
            columns, table, targets[rows], stored["ignore"], stored["monotone"]
        )
        stored["columns"] = list(map(asdict, columns))
        stored["anonymous"] = True
        stored["believable"] = True
        return replace(record, scorecard=stored)

    def _solve(self, limits: Limits) -> Floats:
        if not limits:
            return self._first
        dials = np.eye(len(self._first))[1:]
        silenced = [name for limit in limits if limit.remark == NEVER_MATTERS for name in limit.pair.changed]
        widest = np.where(np.isin(self.schema.names, silenced), 0, WIDEST_DIAL).repeat(2)
        demands = [(-dials, np.zeros(len(dials))), (dials, widest), *map(self._demand, limits)]
        rows, bounds = map(np.concatenate, zip(*demands, strict=True))
        pull = np.r_[1e-9, np.full(len(dials), PULL)]
        base, *found = fit_logistic(self._pool, self._targets, pull, self._first, rows, bounds)
        return np.append(base, np.where(np.greater(found, 1e-6), np.minimum(found, widest), 0))

    def _demand(self, limit: Limit) -> tuple[Floats, Floats]:
        """Turn a complaint into linear constraints on the weights, as their rows and their bounds."""
        pairs = self.people.pairs([limit.pair])
        higher, lower = pairs.ends[0]
        rows = np.where(pairs.changed.T, self._values[higher] - self._values[lower], 0)[None]
        column, *others = np.flatnonzero(pairs.changed).tolist()
        if limit.remark == WRONG_WAY and not others and (direction := self._direction(column, higher, lower)):
            at_numbers = [knot is not None for knot in self._knots[column]]
            slopes = direction * np.diff(self._parts[column][:, at_numbers]).T
            rows = np.where(pairs.changed.T, slopes[:, None], 0)
        most = 0 if limit.remark else 4 * np.arctanh(limit.gap) * (1 - 1e-6)  # inside the solver's rounding
        return np.c_[np.zeros(len(rows)), rows.reshape(len(rows), -1)], np.full(len(rows), most)

    def _direction(self, j: int, higher: int, lower: int) -> float:
        """Return 1 if the favoured person has more in column j, −1 if less, and 0 if it has no order."""
        column = self.schema.columns[j]
        both = self.people.table.iloc[[higher, lower]]
        favoured, other = column.numbers(both) if self._knots[j][-1] is None else column.read(both)
        return float(np.nan_to_num(np.sign(favoured - other))) if column.ordered else 0

    def chances(self, weights: Floats, pairs: Pairs) -> Floats:
        points = np.einsum("pck,ck->pc", self._values, weights[1:].reshape(-1, 2))
        theirs = np.where(pairs.changed[:, None], points[pairs.ends], points[pairs.base, None])
        return np.asarray(expit(weights[0] + theirs.sum(axis=2)))

    def chances_of(self, weights: Floats, table: pd.DataFrame, scores: Floats | None) -> Floats:
        return self._card(weights).probabilities(table)

    def cost(self, weights: Floats) -> float:
        return log_loss(self._pool @ weights, self._targets)

    def features(self, pairs: Pairs) -> Features:
        (ends,) = self._values[pairs.ends]
        (base,) = self._values[pairs.base]
        return np.asarray(np.where(pairs.changed.T, ends, base))

    def model(self, weights: Floats, evidence: AnyCertificate | str) -> FairModel:
        card = self._card(weights).without(self.ignored)
        classes = self._classes
        if isinstance(evidence, TwinCertificate):
            evidence = replace(evidence, reach={str(name): most for name, most in card.reach().items()})
        schema = self.schema.without(self.ignored)
        return FairModel(card, schema, self._typical, self.seed, evidence, classes.classes, classes.positive)

    def reach(self, weights: Floats) -> pd.Series:
        return self._card(weights).without(self.ignored).reach()

    def rivals(self, limits: Limits, scores: Any) -> dict[str, Floats]:
        return {} if self.scores is None else {"your scores": scores}

    def _card(self, weights: Floats) -> Scorecard:
        now = self._points(weights)
        before = self._points(self._first)
        return Scorecard(
            self.schema.columns,
            self._knots,
            now,
            weights.item(0),
            before,
            self._first.item(0),
            self._cutoff,
            *self._together,
        )

    def _points(self, weights: Floats) -> list[list[float]]:
        dials = zip(weights[1::2], weights[2::2], self._parts, strict=True)
        return [(first * trend + second * wiggle).tolist() for first, second, (trend, wiggle) in dials]
