"""Mixtures of rules, as in the talk: the most accurate, or the nearest to the user's own scores."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..._utils.arrays import Features, Floats
from ..._utils.checks import one_of, require_both_labels
from ..._utils.storage import digest
from ...evaluation.certificate import AnyCertificate
from ...hypotheses import ListedClass, Policy, scores, stumps
from ...hypotheses.listed import require_listed
from ...hypotheses.rules import TableSignals, from_plain, to_plain, with_steps
from ...models import FairModel
from ...models.explanation import typical_people
from ...models.repair import Repair, RepairedPolicy
from ...tables.anonymous import anonymous_columns
from ...tables.encoding import Column
from ...tables.schema import Schema
from ..people import Pairs, People
from ..plan import Own, fitted_rows
from ..record import InterviewRecord, Limits
from .family import Family
from .goals import Accurate, Faithful

MOST_REPAIR_RULES = 600
N_STEPS = 50


class MixtureFamily(Family):
    """For real people only."""

    goal: Accurate | Faithful

    def __init__(self, record: InterviewRecord, people: People, hypotheses: ListedClass) -> None:
        super().__init__(record, people)
        pool = people.table.iloc[people.pool]
        self.hypotheses = hypotheses
        known = {column.name: column for column in getattr(hypotheses.signals, "columns", [])}
        self.schema = Schema.of(
            people.given, people.X, [known.get(c.name, c) for c in anonymous_columns(pool)]
        )
        self._inputs = self._as_inputs(people.table, self.scores)
        self._encoded = hypotheses.encode(self._inputs)
        self._votes = hypotheses.votes(self._encoded[people.pool]).astype(np.float32)

    def _solve(self, limits: Limits) -> Floats:
        higher, lower = self.people.pairs(limit.pair for limit in limits).ends.T
        directions = self._votes[higher].astype(float) - self._votes[lower]
        return self.goal.weights(directions, np.array([limit.gap for limit in limits]))

    def chances(self, weights: Floats, pairs: Pairs) -> Floats:
        if (pairs.ends < len(self._votes)).all():  # the pool: quick, and exact enough to choose a question by
            return np.asarray((self._votes @ weights.astype(np.float32)).astype(float).clip(0, 1)[pairs.ends])
        return self._exactly(weights, self._encoded, self.scores)[pairs.ends]

    def chances_of(self, weights: Floats, table: pd.DataFrame, scores: Floats | None) -> Floats:
        return self._exactly(weights, self.hypotheses.encode(self._as_inputs(table, scores)), scores)

    def cost(self, weights: Floats) -> float:
        return self.goal.cost(weights)

    def features(self, pairs: Pairs) -> Features:
        return np.asarray(self._encoded[pairs.ends[0]])

    def _as_inputs(self, table: pd.DataFrame, scores: Any) -> Any:
        return self.schema.labelled(table)

    def _exactly(self, weights: Floats, encoded: Features, scores: Any) -> Floats:
        return Policy(self.hypotheses, weights).on(encoded)


class AccurateMixture(MixtureFamily):
    """The most accurate mixture of rules."""

    def __init__(self, record: InterviewRecord, people: People, own: Own) -> None:
        hypotheses = from_plain(record.hypotheses) if record.hypotheses else own.hypotheses
        if not isinstance(hypotheses, ListedClass) or not (
            record.hypotheses or _hash(hypotheses, people) == record.rules
        ):
            raise ValueError("No file holds the code of your own rules. Pass the same as hypotheses=.")
        super().__init__(record, people, hypotheses)
        self.goal = Accurate(np.array(record.error_rates), hypotheses.constant)
        self._typical = typical_people(self.schema.columns, people.table.iloc[people.pool])

    @staticmethod
    def name_of(hypotheses: ListedClass | str, people: People) -> str | None:
        """Identify a class by its name or its hash. The usual one, "scores", goes without."""
        if not isinstance(hypotheses, str):
            return _hash(require_listed(hypotheses, "An interview"), people)
        one_of("hypotheses, if not a listed class,", hypotheses, ["scores", "stumps"])
        return None if hypotheses == "scores" else hypotheses

    @staticmethod
    def plan(record: InterviewRecord, people: People, listed: ListedClass | str) -> InterviewRecord:
        assert people.labels is not None
        rows = fitted_rows(people.training, record.seed)
        X = people.given.take(rows, axis=0)
        labels = people.labels[rows]
        require_both_labels(labels)
        if isinstance(listed, str):
            listed = scores(X, labels, record.seed) if listed == "scores" else stumps(X)
        if not listed.constant.any():
            raise ValueError('hypotheses needs a constant rule, such as "never", to meet any complaint.')
        record = replace(record, error_rates=(listed.losses(listed.encode(X), labels) / len(rows)).tolist())
        plain = to_plain(listed) if isinstance(listed.signals, TableSignals) else None
        return replace(record, hypotheses=plain)

    def model(self, weights: Floats, evidence: AnyCertificate | str) -> FairModel:
        return FairModel(Policy(self.hypotheses, weights), self.schema, self._typical, self.seed, evidence)


class FaithfulMixture(MixtureFamily):
    """The user's score is one more hypothesis, the last, whose votes are not just 0 or 1."""

    scores: Floats

    def __init__(self, record: InterviewRecord, people: People, own: Own) -> None:
        assert record.repair and record.hypotheses
        self._repair = Repair.from_plain(record.repair, own.fitted)
        self.scores = np.array(record.repair["scores"])
        super().__init__(record, people, from_plain(record.hypotheses))
        self._votes = np.column_stack([self._votes, self.scores[people.pool].astype(np.float32)])
        self.goal = Faithful(self._votes)
        columns = [Column(**column) for column in record.hypotheses["columns"]]
        self._typical = typical_people(columns, self._inputs.iloc[people.pool])

    @staticmethod
    def plan(record: InterviewRecord, people: People) -> InterviewRecord:
        """Build rules that imitate the model's own decisions, and steps of its score."""
        assert record.repair
        pool = people.table.iloc[people.pool]
        own = pd.Series(record.repair["scores"][: len(pool)], name=record.repair["column"])
        approved = own.rank(method="first", pct=True) > 1 - np.clip(own.mean(), 0.1, 0.9)
        listed = scores(pool, approved.to_numpy(), record.seed)
        relevance = np.abs((own - own.mean()).to_numpy() @ listed.predict(pool))
        kept = np.union1d([0, 1], relevance.argsort()[-MOST_REPAIR_RULES:])  # 0 and 1 are the constants
        listed = ListedClass(listed.signals, [listed.rules[i] for i in kept], listed.separator)
        return replace(record, hypotheses=to_plain(with_steps(listed, own, N_STEPS)))

    def model(self, weights: Floats, evidence: AnyCertificate | str) -> FairModel:
        repair = replace(self._repair, kept=float(weights[-1]))
        outcomes = self._repair.outcomes
        on_rules = weights[:-1] / (weights[:-1].sum() or 1)
        policy = RepairedPolicy(self.hypotheses, on_rules, repair, self.schema)
        return FairModel(
            policy,
            self.schema,
            self._typical,
            self.seed,
            evidence,
            outcomes.classes,
            outcomes.positive,
            repair,
        )

    def rivals(self, limits: Limits, scores: Any) -> dict[str, Floats]:
        """Pull the scores toward their mean until the complaints are met."""
        gaps = self.scores[self.people.pairs(limit.pair for limit in limits).ends] @ [1, -1]
        shares = [limit.gap / gap for gap, limit in zip(gaps, limits, strict=True) if gap > limit.gap]
        mean = self.scores[self.people.pool].mean()
        return {"shrinkage": mean + min(shares, default=1) * (scores - mean)}

    def _as_inputs(self, table: pd.DataFrame, scores: Any) -> Any:
        return self._repair.beside(table, scores)

    def _exactly(self, weights: Floats, encoded: Features, scores: Any) -> Floats:
        return np.asarray(np.minimum(super()._exactly(weights[:-1], encoded, None) + weights[-1] * scores, 1))


def _hash(listed: ListedClass, people: People) -> str:
    return digest([listed.names, listed.encode(people.given.take(people.rows, axis=0)).tobytes().hex()])
