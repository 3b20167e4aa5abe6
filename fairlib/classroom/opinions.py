"""What a class's answers amount to: where it splits, what each student weighs, and what a vote would cost."""

from collections import Counter
from collections.abc import Hashable, Mapping
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from .._utils.arrays import Bools
from ..interview import Interview, Outcome
from ..interview.choosers.guess import Guess
from ..interview.plan import Own
from ..interview.record import NEVER_MATTERS, Limits, Pair, shown_gap
from .ballots import Ballot, ballots_of, passes_of
from .folder import said
from .lesson import Run, kind_of

QUESTION = ["higher", "lower", "high", "low"]
OF_TWINS = ["base", "changed"]


class Opinions:
    """What a class has said. Interviews and sittings count alike, and scorecards apart.

    Parameters
    ----------
    records
        The students' records, as `read_class` gives them.

    Examples
    --------
    >>> import fairlib as fl
    >>> lesson = fl.classroom.Lesson()
    >>> lesson.sitting("a student", "class").judge(None)
    >>> records = fl.classroom.read_class("class", lesson.X, lesson.y).records
    >>> fl.classroom.Opinions(records).progress().answers.to_dict()
    {'a student': 1}
    """

    def __init__(self, records: dict[str, Run]) -> None:
        if not records:
            raise ValueError("There is no record from this class yet.")
        if len({kind_of(run) == "scorecard" for run in records.values()}) > 1:
            raise ValueError("Some of these judged twins and some did not. read_kinds keeps them apart.")
        self.records = records
        first = next(iter(records.values()))
        self.about_twins = kind_of(first) == "scorecard"
        # An interview on the class's people that has had no answer. It turns any complaints into a model.
        if isinstance(first, Interview) and self.about_twins:
            self.blank = Interview(first.record.blank(), None, first.people, Own())
        else:
            self.blank = Interview.teach(first.X, np.asarray(first.labels), folder=None, seed=first.seed)
        self._outcome = Outcome(self.blank)
        self._ballots = {student: ballots_of(run) for student, run in records.items()}
        self._passes = passes_of(records, self._ballots)
        self._limits = {student: _limits(ballots) for student, ballots in self._ballots.items()}
        self._complaints = [
            ballot for ballots in self._ballots.values() for ballot in ballots if ballot.limit
        ]

    @cached_property
    def answers(self) -> pd.DataFrame:
        """A row for each answer. A batch with no complaint counts as "fair" for its widest pair.

        For scorecards, `base` is the row that twins are made from (-1 for two real people), `changed` the
        columns in which they differ, and `remark` any follow-up.
        """
        return _table_of(self._ballots, self.about_twins)

    def progress(self) -> pd.DataFrame:
        """Say how far each student has come.

        Returns
        -------
        DataFrame
            A row for each student, with the number of `answers`, and whether they are `finished` or
            `simulated`.
        """
        rows = [(len(said(run)), run.finished, run.simulated) for run in self.records.values()]
        return pd.DataFrame(rows, list(self.records), ["answers", "finished", "simulated"])

    def splits(self) -> pd.DataFrame:
        """List the pairs that some students called fair and others unfair, the most evenly disputed first.

        In an interview, they must have been shown the same chances. In a sitting, "No unfair pair" counts as
        fair for each pair that others named in that batch, and the chances are those of one who named it.

        Returns
        -------
        DataFrame
            A row for each pair, with its votes for `fair` and `unfair`.
        """
        answers = self.answers
        of_batches = answers.student.isin(list(self._passes))
        named = answers[of_batches & (answers.answer == "unfair")]
        passed = _table_of(self._passes, self.about_twins)
        batches = pd.concat([named, passed], ignore_index=True)
        batches[["high", "low"]] = batches.groupby(["higher", "lower"])[["high", "low"]].transform("first")
        everybody = pd.concat([answers[~of_batches], batches]).astype(answers.dtypes)

        question = QUESTION + OF_TWINS if self.about_twins else QUESTION
        asked = everybody.round({"high": 2, "low": 2}).groupby(question).answer
        votes = asked.value_counts().unstack(fill_value=0).reindex(columns=["fair", "unfair"], fill_value=0)
        votes = votes[votes.min(axis=1) > 0].rename_axis(columns=None)
        order = np.lexsort([-votes.sum(axis=1), -votes.min(axis=1)])
        return votes.iloc[order].reset_index()

    def stances(self) -> pd.DataFrame:
        """Count the students who would forbid each of a scorecard's columns, limit it, or leave it alone.

        A student forbids a column by saying that it never matters, or by complaining about twins in it until
        it cannot open a gap above the tolerance. Any other standing complaint about such twins limits it.

        Returns
        -------
        DataFrame
            A row for each column, with the counts `forbid`, `limit` and `leave`.
        """
        if not self.about_twins:
            raise ValueError("Only answers about twins say what a student thinks of one column.")
        stances = pd.DataFrame(0, self.blank.X.columns, ["forbid", "limit", "leave"])
        for limits in self._limits.values():
            silenced = self._outcome.reach(limits) <= self.blank.settings.tolerance
            disputed = {column for limit in limits for column in limit.pair.changed}
            for column in stances.index:
                stance = "leave" if column not in disputed else "forbid" if silenced[column] else "limit"
                stances.loc[column, stance] += 1
        return stances.sort_values(["forbid", "limit"], ascending=False)

    def cares_about(self) -> pd.DataFrame:
        """Guess how much each column counts in each student's distance.

        Returns
        -------
        DataFrame
            A row of shares for each student. It is NaN where the answers allow no guess.
        """
        people = self.blank.people
        pairs = people.real(np.random.RandomState(0).choice(people.pool, (500, 2)))
        differences = self.blank.guesser.differences.of(pairs)
        shares = {name: guess.shares(differences) for name, guess in self._guesses.items() if guess.informed}
        return pd.DataFrame(shares, self.blank.X.columns, list(self.records), dtype=float).T

    def costs(self) -> pd.Series:
        """Measure the held-out error if no complaint is met, those that a majority backs, or all of them.

        A scorecard's error is taken at its cut-off, and any other model's by lottery.

        Returns
        -------
        Series
            The errors with "no complaints", a "majority" and a "veto", and those of two rivals.
        """
        chosen = {"no complaints": (), "majority": self._majority(), "veto": _limits(self._complaints)}
        rivals = self._outcome.chances[["cautious policy", "constant"]]
        return self._outcome.errors(self._chances_under(chosen).join(rivals))

    def own_errors(self) -> pd.Series:
        """Measure the held-out error of the model that meets one student's complaints."""
        return self._outcome.errors(self._chances_under(self._limits))

    def _chances_under(self, chosen: Mapping[str, Limits]) -> pd.DataFrame:
        chances = {name: self._outcome.chances_under(limits) for name, limits in chosen.items()}
        return pd.DataFrame(chances, self._outcome.rows)

    def _majority(self) -> Limits:
        """Choose the complaints that over half of the class backs, and the follow-ups that over half made."""
        half = len(self.records) / 2
        backers = np.sum([self._backed_by(student) for student in self.records], axis=0)
        remarks = Counter(remark for limits in self._limits.values() for remark in _remarks(limits))
        chosen = []
        for limit, n_backers in zip(_limits(self._complaints), backers, strict=True):
            if remarks[limit.pair.changed, limit.remark] > half:
                chosen.append(limit)
            elif n_backers > half:
                chosen.append(limit._replace(remark=None))
        return tuple(chosen)

    def _backed_by(self, student: str) -> Bools:
        """Say which complaints a student backs. Few saw any one pair, so for the rest the guess answers."""
        pairs = [Pair.of(complaint.said) for complaint in self._complaints]
        gaps = np.array([shown_gap(complaint.said) for complaint in self._complaints])
        guess = self._guesses[student]
        distances = guess.distances(self.blank.guesser.differences.of(self.blank.people.pairs(pairs)))
        backs: Bools = guess.objects(distances, gaps - self.blank.settings.tolerance).mean(axis=0) > 0.5

        decided = [ballot for ballot in self._ballots[student] if ballot.said["answer"] != "can't say"]
        objected = {ballot.question: ballot.said["answer"] == "unfair" for ballot in reversed(decided)}
        passed = {Pair.of(ballot.said) for ballot in self._passes.get(student, [])}
        remarks = _remarks(self._limits[student])
        for i, complaint in enumerate(self._complaints):
            forbidden = (pairs[i].changed, NEVER_MATTERS) in remarks
            backs[i] = forbidden or objected.get(complaint.question, backs[i] and pairs[i] not in passed)
        return backs

    @cached_property
    def _guesses(self) -> dict[str, Guess]:
        guess = self.blank.guesser.guess
        return {
            student: guess([ballot.said for ballot in ballots]) for student, ballots in self._ballots.items()
        }


def pair_of(row: Mapping[Hashable, Any]) -> Pair:
    """Return the pair that a row of `answers` or of `splits` is about."""
    if row.get("changed"):
        return Pair(row["higher"], row["lower"], row["base"], row["changed"])
    return Pair(row["higher"], row["lower"])


def _table_of(by_student: Mapping[str, list[Ballot]], about_twins: bool) -> pd.DataFrame:
    rows = []
    for student, ballots in by_student.items():
        for answer, limit in ballots:
            row = [student, *answer["rows"], *answer["probabilities"], answer["answer"]]
            row.append(limit.gap if limit else np.nan)
            if about_twins:
                row += [answer.get("base", -1), Pair.of(answer).changed, answer.get("remark", "")]
            rows.append(row)
    of_twins = [*OF_TWINS, "remark"] if about_twins else []
    return pd.DataFrame(rows, columns=["student", *QUESTION, "answer", "limit", *of_twins])


def _limits(ballots: list[Ballot]) -> Limits:
    return tuple(ballot.limit for ballot in ballots if ballot.limit)


def _remarks(limits: Limits) -> set[tuple[tuple[str, ...], str | None]]:
    return {(limit.pair.changed, limit.remark) for limit in limits if limit.remark}
