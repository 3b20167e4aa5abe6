"""An audit of a user's own table: who judges, by which method, and the model that comes of it."""

from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .._utils.arrays import Floats, Ints
from .._utils.checks import listing, one_of
from ..auditors import RankDistance, SimulatedAuditor
from ..estimator import AuditedClassifier
from ..game import Auditor, Batch, Population, Settings, Verdict
from ..hypotheses import scores
from ..interview import Interview, load_record
from ..interview.plan import MIN_SHARE
from ..models import FairModel
from ..sitting import Sitting
from ..sitting.file import saved_records
from ..tables import split_rows
from ..tables.roles import Study

FOLDER = Path("sittings")
METHODS = ["repair", "interview", "batches"]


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
    """Audit a `study`, from `assign_roles`. Its auditor is simulated if it has columns to compare people on.

    `method` is "repair" (her scores), "interview" or "batches" (a new model, from the labels). By default,
    scores are repaired, unless a simulated auditor and labels are both there to teach a new model by batches.
    `sitting` is a saved sitting or interview to use instead, with its own settings. `n_rounds` batches are
    shown to a simulated auditor and `n_batches` to a person, who gives her verdicts at `panel(job.run)`.
    `learner` is a name, and `n_questions` and `options` (`alpha`, `epsilon` and `seed`) are as for
    `Interview.teach`.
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
        **options: Any,
    ) -> None:
        self.study, self.y = study, None if study.y is None else np.asarray(study.y, float)
        self.distance = RankDistance(study.similar, list(study.similar)) if study.similar.shape[1] else None
        repairs = study.scores is not None and (self.y is None or not self.distance)
        method = method or ("repair" if repairs else "batches")
        one_of("method", method, METHODS)
        if not sitting and (study.scores if method == "repair" else self.y) is None:
            role = "prediction" if method == "repair" else "label"
            raise ValueError(f"method={method!r} needs a column named by {role}.")

        self.run: Interview | Sitting | AuditedClassifier
        if sitting:
            self.run = self._replayed(FOLDER / sitting if (FOLDER / sitting).is_file() else Path(sitting))
        elif method != "batches":
            options |= {
                "n_questions": n_questions,
                "ids": study.ids,
                "folder": None if self.distance else FOLDER,
            }
            if method == "repair":
                positive = study.outcomes.positive if study.outcomes.decided else None
                self.run = Interview.repair(study.predicted, study.X, y=self.y, positive=positive, **options)
            else:
                self.run = Interview.teach(study.X, self.y, **options)
            if self.distance:
                self.run.simulate(self._simulated(slice(None)))
        elif self.distance:
            seed = options.pop("seed", 0)
            train, _ = split_rows(len(study.X), seed, ids=study.ids)
            people, labels = study.X.iloc[train], np.asarray(self.y)[train]
            rules = scores(people, labels, seed, min_share=MIN_SHARE)
            self.run = AuditedClassifier(
                self._simulated(train),
                learner,
                rules,
                batch_size=batch_size,
                n_rounds=n_rounds,
                random_state=seed,
                **options,
            ).fit(people, labels)
        else:
            self.run = Sitting.teach(
                study.X,
                self.y,
                learner=learner,
                n_batches=n_batches,
                batch_size=batch_size,
                ids=study.ids,
                **options,
            )
        self.needs_person = not (sitting or self.distance)

    def account(self) -> Account:
        """What has come of it so far, in the same terms for every method."""
        run, study = self.run, self.study
        if not isinstance(run, Interview | Sitting):
            split = split_rows(len(study.X), run.model_.seed, ids=study.ids)
            return Account(
                run.model_, *split, run.history_, run.game_.settings, str(run.learner), "batches", "simulated"
            )
        return self._account_of(run)

    @staticmethod
    def _account_of(run: Interview | Sitting) -> Account:
        if not (run.finished or (run.verdicts if isinstance(run, Sitting) else run.answers)):
            earlier = saved_records(FOLDER, run.auditor).query("verdicts > 0").file
            other = f" Those in {listing(earlier, 3)} were given with other data or settings; see sitting=."
            raise ValueError(
                "There are no verdicts yet. Give some at the panel above, then run on from here."
                + (other if len(earlier) else "")
            )
        source = "simulated" if run.path is None else "simulated sitting" if run.simulated else "person"
        common = run.model, run.training, run.held_out
        if isinstance(run, Sitting):
            return Account(*common, run.game.history, run.game.settings, run.learner, "batches", source)
        return Account(
            *common, _as_history(run), run.settings, None, "repair" if run.repairing else "interview", source
        )

    def _simulated(self, rows: Any) -> Auditor:
        """She compares people on her own columns, which need not be the model's."""
        assert self.distance
        auditor, population = SimulatedAuditor(self.distance), Population(self.study.similar.iloc[rows])

        def judge(batch: Batch, probabilities: Floats) -> Verdict:
            return auditor(replace(batch, population=population), probabilities)

        return judge

    def _replayed(self, path: Path) -> Interview | Sitting:
        study = self.study
        run = load_record(path, study.X.join(study.rest), self.y)
        if isinstance(run, Interview) and run.record.from_scores and study.scores is None:
            raise ValueError(f"{path.name} was made from a model's scores. Name their column as prediction.")
        if barred := [name for name in run.X if name in study.rest and name not in study.set_aside]:
            raise ValueError(
                f"{path.name} learned from {listing(barred)}, so that cannot be dropped or kept only for "
                "reporting. Leave it a feature, or audit again without it."
            )
        return run


def _as_history(interview: Interview) -> pd.DataFrame:
    """A row an answer, as a game has one a round."""
    rows = np.reshape([answer["rows"] for answer in interview.answers], (-1, 2))
    shown = np.reshape([answer["probabilities"] for answer in interview.answers], (-1, 2))
    labels = np.full(rows.shape, np.nan) if interview.labels is None else interview.labels[rows.astype(int)]
    labels[["changed" in answer for answer in interview.answers]] = np.nan  # a twin has none
    made = np.isin(np.arange(len(rows)), list(interview.complaints))
    columns = {
        "error": np.abs(shown - labels).sum(axis=1),
        "complaint": made,
        "gap": np.where(made, shown @ [1, -1], np.nan),
    }
    return pd.DataFrame(columns, pd.RangeIndex(1, len(rows) + 1, name="round"))
