"""An audit of a user's own table: who judges, by which method, and the model that comes of it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .._utils.arrays import Ints
from .._utils.checks import listing, one_of
from ..estimators import AuditedClassifier
from ..game import Settings
from ..interview import Interview
from ..interview.record import shown_gap
from ..models import FairModel
from ..sitting import Sitting
from ..sitting.file import saved_records
from ..tables import split_rows
from ..tables.outcomes import TwoClasses
from ..tables.roles import Study
from .runs import FOLDER, distance, on_batches, on_pairs, replayed, rows_for

METHODS = ["repair", "interview", "batches", "scorecard"]


class Account(NamedTuple):
    model: FairModel
    train: Ints
    test: Ints
    history: pd.DataFrame
    settings: Settings  # those in force, which a saved record overrides
    learner: str | None
    method: str
    source: str  # who the auditor was


class Job:
    """An audit of a user's own table, as chapter 11 runs it.

    The auditor is simulated if the study has columns to compare people on. Otherwise a person answers, at
    `panel(job.run)`.

    Parameters
    ----------
    study
        What `assign_roles` gives.
    method
        "scorecard", "repair" (of the scores), or "interview" or "batches" (a new model, from the labels). By
        default it is a scorecard, but a simulated auditor with nothing but labels uses batches.
    sitting
        A saved sitting or interview to use instead, with its own settings.
    learner
        The name of the learner that batches teach.
    batch_size
        k, the number of people in a round.
    n_rounds
        The number of batches for a simulated auditor.
    n_batches
        The number for a person.
    n_questions, ignore, monotone, cutoff
        As for `Interview.scorecard`.
    options
        `alpha`, `epsilon` and `seed`. One that is None has the method's own default.

    Examples
    --------
    >>> import fairlib as fl
    >>> data = fl.load_dataset("german")
    >>> study = fl.tables.assign_roles(data.table, "repaid", similar_on=["savings", "months"])
    >>> job = fl.job.Job(study, method="batches", n_rounds=50)
    >>> job.finished
    True
    """

    def __init__(
        self,
        study: Study,
        *,
        method: str | None = None,
        sitting: str | Path | None = None,
        learner: str = "remembering",
        batch_size: int = 10,
        n_rounds: int = 2000,
        n_batches: int = 20,
        n_questions: int = 40,
        ignore: Sequence[str] = (),
        monotone: Mapping[str, int] | None = None,
        cutoff: float | None = None,
        auditor: str = "me",
        **options: Any,
    ) -> None:
        if method:
            one_of("method", method, METHODS)
        if ignore or monotone or cutoff is not None:
            if sitting or method not in (None, "scorecard"):
                raise ValueError(
                    'ignore, monotone and cutoff are for a new method="scorecard". A sitting has its own.'
                )
            method = "scorecard"
        self.needs_person = not (sitting or study.simulated)
        options = {name: value for name, value in options.items() if value is not None}
        if sitting:
            self.study, self.run = replayed(Path(sitting), study)
        else:
            method = method or ("batches" if study.simulated and study.scores is None else "scorecard")
            self.study = rows_for(method, study)
            if method == "batches":
                options |= {"learner": learner, "batch_size": batch_size}
                self.run = on_batches(self.study, n_rounds, n_batches, auditor, **options)
            else:
                options |= {"n_questions": n_questions, "auditor": auditor}
                self.run = on_pairs(method, self.study, ignore, monotone or {}, cutoff, **options)
        self.y = self.study.labels
        self.distance = distance(self.study) if study.simulated else None

    @property
    def answered(self) -> bool:
        """Whether there is anything to report yet."""
        return isinstance(self.run, AuditedClassifier) or self.finished or bool(self.run.record.verdicts)

    @property
    def finished(self) -> bool:
        """Whether the auditor has answered everything."""
        return isinstance(self.run, AuditedClassifier) or self.run.finished

    def next_step(self) -> str:
        """Tell a person who has not answered yet what to do."""
        earlier = saved_records(FOLDER, str(self.run.auditor)).query("verdicts > 0").file
        other = f" Those in {listing(earlier, 3)} had other data or settings; see method= and sitting=."
        advice = "There are no verdicts yet. Give some at the panel above, then run on from here."
        return advice + (other if len(earlier) else "")

    def account(self) -> Account:
        """Sum up what has come of the audit so far, in the same terms for every method.

        Returns
        -------
        Account
            Its `model`, its `train` and `test` rows, its `history`, and how it was run.
        """
        account = self._account()
        named = self.study.classes
        if not self.study.roles["label"] and named == TwoClasses():  # a replayed model may know better
            return account
        return account._replace(model=replace(account.model, classes=named.classes, positive=named.positive))

    def _account(self) -> Account:
        run = self.run
        if not isinstance(run, Interview | Sitting):
            split = split_rows(len(self.study.X), run.model_.seed, ids=self.study.ids)
            return Account(
                run.model_, *split, run.history_, run.game_.settings, str(run.learner), "batches", "simulated"
            )
        if not self.answered:
            raise ValueError(self.next_step())
        return self._account_of(run)

    @staticmethod
    def _account_of(run: Interview | Sitting) -> Account:
        source = "simulated sitting" if run.simulated else "person"
        if run.path is None:
            source = "simulated"
        if isinstance(run, Sitting):
            history = run.game.history
            settings = run.game.settings
            learner = run.learner
        else:
            history = _as_history(run)
            settings = run.settings
            learner = None
        return Account(
            run.model, run.training, run.held_out, history, settings, learner, run.record.method, source
        )


def _as_history(interview: Interview) -> pd.DataFrame:
    """List an interview's answers as a game's `history` lists its rounds."""
    rounds = []
    for position, answer in enumerate(interview.answers):
        error = np.nan  # a twin has no label
        if interview.labels is not None and "changed" not in answer:
            error = np.abs(answer["probabilities"] - interview.labels[answer["rows"]]).sum()
        complaint = position in interview.complaints
        rounds.append((error, complaint, shown_gap(answer) if complaint else np.nan))
    index = pd.RangeIndex(1, len(rounds) + 1, name="round")
    return pd.DataFrame(rounds, index, ["error", "complaint", "gap"]).astype({"complaint": bool})
