"""What a class's answers amount to: where it splits, what each student weighs, and what a vote would cost."""

from collections import Counter
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..interview import Interview, Outcome
from ..interview.parts import Own
from ..interview.record import NEVER_MATTERS, Limit, Limits, Pair
from ..learners import gap_limit
from .folder import said
from .lesson import Run, kind_of


class Opinions:
    """Of the `records` that `read_class` gives. Interviews and sittings count alike, and scorecards apart."""

    def __init__(self, records: dict[str, Run]) -> None:
        if not records:
            raise ValueError("There is no record from this class yet.")
        if len({kind_of(run) == "scorecard" for run in records.values()}) > 1:
            raise ValueError("Some of these judged twins and some did not. read_kinds keeps them apart.")
        self.records, first = records, next(iter(records.values()))
        self._shown = ["higher", "lower", "high", "low"]  # what makes two questions the same
        if isinstance(first, Interview) and first.record.scorecard:
            self.blank = Interview(first.record.blank(), None, first.parts.people, Own())
            self._shown += ["base", "changed"]
        else:
            self.blank = Interview.teach(first.X, first.labels, folder=None, seed=first.seed)
        self._people, self._guesser = self.blank.parts.people, self.blank.parts.guesser
        self._outcome = Outcome(self.blank)
        self._answers = {name: _as_answers(run) for name, run in records.items()}

    @cached_property
    def answers(self) -> pd.DataFrame:
        """A row an answer. A batch with no complaint counts as "fair" for its widest pair.

        For scorecards, `base` is the row that twins are made from (-1 for two real people), `changed` the
        columns in which they differ, and `remark` any follow-up.
        """
        columns = [
            "student",
            "higher",
            "lower",
            "high",
            "low",
            "answer",
            "limit",
            "base",
            "changed",
            "remark",
        ]
        rows = [
            (name, *a["rows"], *a["probabilities"], a["answer"], a["limit"], *of_twins)
            for name, answers in self._answers.items()
            for a in answers
            for of_twins in [(a.get("base", -1), Pair.of(a).changed, a.get("remark", ""))]
        ]
        return pd.DataFrame(rows, columns=columns)[columns if self.blank.record.scorecard else columns[:-3]]

    def progress(self) -> pd.DataFrame:
        rows = {name: (len(said(run)), run.finished, run.simulated) for name, run in self.records.items()}
        return pd.DataFrame(rows.values(), list(rows), ["answers", "finished", "simulated"])

    def splits(self) -> pd.DataFrame:
        """Pairs that several saw with the same chances, the most evenly disputed first."""
        asked = self.answers.round({"high": 2, "low": 2}).groupby(self._shown).answer
        votes = asked.value_counts().unstack(fill_value=0).reindex(columns=["fair", "unfair"], fill_value=0)
        votes = votes[votes.sum(axis=1) > 1].rename_axis(columns=None)
        return votes.iloc[np.lexsort([-votes.sum(axis=1), -votes.min(axis=1)])].reset_index()

    def stances(self) -> pd.DataFrame:
        """For each of a scorecard's columns, how many students would forbid it, limit it, or leave it alone.

        A student forbids a column by saying that it never matters, or by complaining about twins in it until
        it cannot open a gap above the tolerance. Any other standing complaint about such twins limits it.
        """
        if not self.blank.record.scorecard:
            raise ValueError("Only answers about twins say what a student thinks of one column.")
        stances = pd.DataFrame(0, self.blank.X.columns, ["forbid", "limit", "leave"])
        for name in self.records:
            limits = _limits(self._made[self._made.student == name])
            silenced = self._outcome.reach(limits) <= self.blank.settings.tolerance
            disputed = {column for limit in limits for column in limit.pair.changed}
            for column in stances.index:
                stance = "leave" if column not in disputed else "forbid" if silenced[column] else "limit"
                stances.loc[column, stance] += 1
        return stances.sort_values(["forbid", "limit"], ascending=False)

    def cares_about(self) -> pd.DataFrame:
        """Students × columns: a guess at each column's share in the distance, or NaN if there is none."""
        pool = self._people.real(np.random.RandomState(0).choice(self._people.pool, (500, 2)))
        pairs = self._guesser.differences.of(pool)
        shares = {name: guess.shares(pairs) for name, guess in self._guesses.items() if guess.informed}
        return pd.DataFrame(shares, self.blank.X.columns, list(self.records), dtype=float).T

    def costs(self) -> "pd.Series[float]":
        """Held-out error with no complaints, with those that a majority backs, and with all: a veto for each.

        A scorecard's error is taken at its cut-off, and any other model's by lottery.
        """
        chosen = {"no complaints": (), "majority": self._majority(), "veto": _limits(self._made)}
        chances = {name: self._outcome.chances_under(limits) for name, limits in chosen.items()}
        chances |= {name: self._outcome.chances[name].to_numpy() for name in ("cautious policy", "constant")}
        return pd.Series(
            {name: self._outcome.mistakes(p).mean() for name, p in chances.items()}, name="error"
        )

    def own_errors(self) -> "pd.Series[float]":
        """Held-out error of the most accurate policy that meets one student's complaints."""
        outcome, made = self._outcome, self._made
        chances = {name: outcome.chances_under(_limits(made[made.student == name])) for name in self.records}
        return pd.Series({name: outcome.mistakes(p).mean() for name, p in chances.items()}, name="error")

    def _majority(self) -> Limits:
        """Few students saw any one pair. So for the others, the guess says whether they would have objected.

        A follow-up binds only if a majority made it, about the same columns.
        """
        made, limits, half = self._made, _limits(self._made), len(self.records) / 2
        differences = self._guesser.differences.of(self._people.pairs(limit.pair for limit in limits))
        excess = (made.high - made.low - self.blank.settings.tolerance).to_numpy(float)
        backers, remarks = np.zeros(len(made)), Counter[tuple[Any, ...]]()
        for name, guess in self._guesses.items():
            own = self.answers[(self.answers.student == name) & (self.answers.answer != "can't say")]
            given = made[self._shown].merge(own.drop_duplicates(self._shown), how="left").answer
            guessed = guess.objects(guess.distances(differences), excess).mean(axis=0) > 0.5
            own_remarks = {
                (x.pair.changed, x.remark) for x in _limits(made[made.student == name]) if x.remark
            }
            forbidden = np.array([(x.pair.changed, NEVER_MATTERS) in own_remarks for x in limits], bool)
            backers += forbidden | np.where(given.isna(), guessed, given == "unfair")
            remarks.update(own_remarks)
        return tuple(
            limit if shared else limit._replace(remark=None)
            for limit, n in zip(limits, backers, strict=True)
            if (shared := remarks[limit.pair.changed, limit.remark] > half) or n > half
        )

    @cached_property
    def _made(self) -> pd.DataFrame:
        return self.answers.dropna(subset="limit")

    @cached_property
    def _guesses(self) -> dict[str, Any]:
        return {name: self._guesser.guess(answers) for name, answers in self._answers.items()}


def as_shown(row: Any) -> Any:
    """A row of `answers` or of `splits`, in the form in which an interview records its question."""
    twins = {"base": row["base"], "changed": row["changed"]} if row.get("changed") else {}
    return {"rows": [row["higher"], row["lower"]], "probabilities": [row["high"], row["low"]]} | twins


def _limits(complaints: pd.DataFrame) -> Limits:
    rows = complaints.to_dict("records")
    return tuple(Limit(Pair.of(as_shown(row)), row["limit"], row.get("remark") or None) for row in rows)


def _as_answers(run: Run) -> list[Any]:
    if isinstance(run, Interview):
        limits = {i: limit for i, (*_, limit) in run.complaints.items()}
        return [dict(a, limit=limits.get(i, np.nan)) for i, a in enumerate(run.answers) if not a["withdrawn"]]
    answers = []
    for t, played in enumerate(run.game.log):
        complaint, shown = run.game.complaints.get(t), played.probabilities
        pair = list(complaint[:2]) if complaint else [shown.argmax(), shown.argmin()]
        answer = {"rows": played.rows[pair].tolist(), "probabilities": shown[pair].tolist()}
        limit = gap_limit(complaint.gap, run.game.settings) if complaint else np.nan
        answers.append(answer | {"answer": "unfair" if complaint else "fair", "limit": limit})
    return answers
