"""What a class's answers amount to: where it splits, what each student weighs, and what a vote would cost."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from .._utils.arrays import Floats, Ints
from ..hypotheses import expected_error
from ..interview import Interview, Outcome
from ..interview.record import Limit, Pair
from ..learners import gap_limit
from .folder import Run, said


class Opinions:
    """Of the `records` that `read_class` gives. Interviews and sittings count alike."""

    def __init__(self, records: dict[str, Run]) -> None:
        if not records:
            raise ValueError("There is no record from this class yet.")
        self.records, first = records, next(iter(records.values()))
        self.blank = Interview.teach(first.X, first.labels, folder=None, seed=first.seed)
        self._people, self._guesser = self.blank.parts.people, self.blank.parts.guesser
        self._outcome = Outcome(self.blank)
        self._answers = {name: _as_answers(run) for name, run in records.items()}

    @cached_property
    def answers(self) -> pd.DataFrame:
        """A row an answer. A batch with no complaint counts as "fair" for its widest pair."""
        rows = [
            (name, *a["rows"], *a["probabilities"], a["answer"], a["limit"])
            for name, answers in self._answers.items()
            for a in answers
        ]
        return pd.DataFrame(rows, columns=["student", "higher", "lower", "high", "low", "answer", "limit"])

    def progress(self) -> pd.DataFrame:
        rows = {name: (len(said(run)), run.finished, run.simulated) for name, run in self.records.items()}
        return pd.DataFrame(rows.values(), list(rows), ["answers", "finished", "simulated"])

    def splits(self) -> pd.DataFrame:
        """Pairs that several saw with the same chances, the most evenly disputed first."""
        asked = self.answers.round({"high": 2, "low": 2}).groupby(["higher", "lower", "high", "low"]).answer
        votes = asked.value_counts().unstack(fill_value=0).reindex(columns=["fair", "unfair"], fill_value=0)
        votes = votes[votes.sum(axis=1) > 1].rename_axis(columns=None)
        return votes.iloc[np.lexsort([-votes.sum(axis=1), -votes.min(axis=1)])].reset_index()

    def cares_about(self) -> pd.DataFrame:
        """Students × columns: a guess at each column's share in the distance, or NaN if there is none."""
        pool = self._people.rows[self._people.pool]
        pairs = self._differences(np.random.RandomState(0).choice(pool, (500, 2)))
        shares = {name: guess.shares(pairs) for name, guess in self._guesses.items() if guess.informed}
        return pd.DataFrame(shares, self.blank.X.columns, list(self.records), dtype=float).T

    def costs(self) -> "pd.Series[float]":
        """Held-out error with no complaints, with those that a majority backs, and with all: a veto for each.

        Few students saw any one pair. So for the others, the guess says whether they would have objected.
        """
        made = self.answers.dropna(subset="limit")
        differences = self._differences(made[["higher", "lower"]].to_numpy(int))
        excess = (made.high - made.low - self.blank.settings.tolerance).to_numpy(float)
        keys = ["higher", "lower", "high", "low"]
        backers = np.zeros(len(made))
        for name, guess in self._guesses.items():
            own = self.answers[(self.answers.student == name) & (self.answers.answer != "can't say")]
            given = made[keys].merge(own.drop_duplicates(keys), how="left").answer
            guessed = guess.objects(guess.distances(differences), excess).mean(axis=0) > 0.5
            backers += np.where(given.isna(), guessed, given == "unfair")
        chosen = {"no complaints": made[:0], "majority": made[backers > len(self.records) / 2], "veto": made}
        errors = {name: self._error(complaints) for name, complaints in chosen.items()}
        free = self._outcome.comparison.error[["cautious policy", "constant"]].to_dict()
        return pd.Series(errors | free, name="error")

    def own_errors(self) -> "pd.Series[float]":
        """Held-out error of the most accurate policy that meets one student's complaints."""
        made = self.answers.dropna(subset="limit")
        return pd.Series(
            {name: self._error(made[made.student == name]) for name in self.records}, name="error"
        )

    def _error(self, complaints: pd.DataFrame) -> float:
        made = zip(complaints.higher, complaints.lower, complaints.limit, strict=True)
        limits = tuple(Limit(Pair(higher, lower), gap) for higher, lower, gap in made)
        return expected_error(self._outcome.chances_under(limits), self._outcome.labels)

    def _differences(self, rows: Ints) -> Floats:
        return self._guesser.differences.of(self._people.real(self._people.places(rows)))

    @cached_property
    def _guesses(self) -> dict[str, Any]:
        return {name: self._guesser.guess(answers) for name, answers in self._answers.items()}


def _as_answers(run: Run) -> list[Any]:
    if isinstance(run, Interview):
        if run.record.scorecard:
            raise ValueError(f"{run.auditor} judged twins, and only answers about real pairs can be pooled.")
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
