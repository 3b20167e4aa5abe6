"""An interview: chosen yes-or-no questions, then a check. The screen is only a view of it."""

from collections.abc import Callable, Collection, Hashable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from .._utils.arrays import Floats, Label, Table, Values
from .._utils.checks import aligned, as_table, binary_labels, number_in, one_of, whole_number
from .._utils.classifiers import CUTOFF, cutoff_of
from .._utils.trust import trusting
from ..evaluation.certificate import AnyCertificate, certify
from ..game import Auditor, Batch
from ..game.referee import checked_verdict
from ..hypotheses.listed import ListedClass
from ..models import FairModel
from ..models.repair import Repair, Scores
from ..sitting import Sitting
from ..sitting.file import SittingFile, fingerprint, require_same_data, saved_kind
from ..sitting.recorded import Folder, Recorded, continued_or_begun
from ..tables.outcomes import TwoClasses
from ..tables.suspects import check_columns, check_direction, warn_of_giveaways
from .check import Check
from .choosers import Guesser
from .families import AccurateMixture, FaithfulMixture, Scorecards
from .parts import Parts
from .people import People
from .plan import Options, Own, Questions, first_record
from .questions import Question
from .record import NEVER_MATTERS, WRONG_WAY, Answer, Checked, InterviewRecord, Pair, StoredRepair
from .resuming import in_its_series
from .series import series_of
from .teaching import Teaching

ANSWERS = ["fair", "unfair", "can't say"]


class Interview(Recorded[InterviewRecord]):
    """An interview: chosen yes-or-no questions that teach a model, and then a check of that model.

    Begin one with `Interview.scorecard`, `Interview.teach` or `Interview.repair`, or open one with
    `Interview.load`. A person answers at `panel(interview)`. `undo()` takes back the last thing that was
    said.

    Parameters
    ----------
    record, file, people, own
        What those four methods put together.

    Attributes
    ----------
    path
        The file to which it is saved after every answer, or None.
    training, held_out
        Positions in X.
    groups
        Columns of X whose groups the ending and the report compare, whatever the answers. A lesson sets them.

    Examples
    --------
    >>> import fairlib as fl
    >>> data = fl.load_dataset("german")
    >>> X = data.X[["months", "amount", "age"]]
    >>> interview = fl.Interview.scorecard(X, data.y, folder=None)
    >>> interview.question.people.shape
    (2, 3)
    >>> interview.answer("unfair")
    >>> interview.progress
    (1, 40)
    """

    def __init__(self, record: InterviewRecord, file: SittingFile | None, people: People, own: Own) -> None:
        super().__init__(record, file)
        self._parts = Parts(record, people, own)
        self.people = people
        self.family = self._parts.family
        self.own_model = own.fitted
        self.settings = record.settings
        self.n_questions = record.n_questions
        self.n_checks = record.n_checks
        self.X = people.X
        self.labels = people.labels
        self.training = people.training
        self.held_out = people.held_out
        self.groups: list[str] = []

    @classmethod
    def teach(
        cls,
        X: Table,
        y: Values,
        *,
        auditor: str = "me",
        folder: Folder = "sittings",
        n_questions: int = 40,
        n_checks: int = 30,
        alpha: float = 0.1,
        epsilon: float = 0.1,
        seed: int = 0,
        ids: Values | None = None,
        n_common: int = 0,
        questions: Questions = "chosen",
        hypotheses: ListedClass | str = "scores",
        trust: bool = False,
    ) -> Self:
        """Begin an interview that learns the most accurate mixture of rules that the answers allow.

        It learns from 70% of the rows. If the folder holds an interview of this auditor, on these data and
        with these options, the latest is continued.

        Parameters
        ----------
        auditor
            Whose answers these are.
        folder
            Where the answers are saved. With None, nothing is.
        n_questions
            The most questions that teach the model.
        n_checks
            The most questions that then check it, on people who were held out.
        alpha
            α, the gap that a fair policy may add to a pair's distance.
        epsilon
            ε, the learner's slack. The auditor objects only beyond α + ε.
        ids
            A name for each row. Rows with the same name stay on one side of the split.
        n_common
            How many opening questions are the same for everybody with this seed.
        questions
            "chosen", "random" (a control), or your own `function(pairs, answers, rng)`, which returns a label
            of the table `pairs` and the gap to show.
        hypotheses
            "scores", "stumps" or a listed class.
        trust
            True accepts input that would be refused as suspect, such as numbers on another scale.
        """
        options = Options(auditor, n_questions, n_checks, alpha, epsilon, seed, ids, n_common, questions)
        table = as_table(X)
        labels = binary_labels(y, X)
        _check(table, labels, None, trust)
        record = first_record(table, labels, options)
        people = People(record, X, table, labels)
        record = replace(record, rules=AccurateMixture.name_of(hypotheses, people))
        own = Own(questions, hypotheses)
        plan = partial(AccurateMixture.plan, listed=hypotheses)
        return cls(*_found(record, folder, people, own, plan), people, own)

    @classmethod
    def repair(
        cls,
        scores: Scores,
        X: Table,
        *,
        y: Values | None = None,
        positive: Label | None = None,
        auditor: str = "me",
        folder: Folder = "sittings",
        n_questions: int = 40,
        n_checks: int = 30,
        alpha: float = 0.1,
        epsilon: float = 0.1,
        seed: int = 0,
        ids: Values | None = None,
        n_common: int = 0,
        questions: Questions = "chosen",
        trust: bool = False,
    ) -> Self:
        """Begin an interview that changes your scores as little as the answers allow, and keeps their mean.

        Parameters
        ----------
        scores
            A model with `predict_proba`, a chance or a decision for each row, or the name of such a column of
            X.
        y
            Labels, which serve only to report errors, and may have gaps.
        positive
            The label whose chance is judged. By default it is the second of two.
        auditor, folder, n_questions, n_checks, alpha, epsilon, seed, ids, n_common, questions, trust
            As for `teach`.

        Returns
        -------
        Interview
            The interview. Its model keeps your names for the two classes.
        """
        options = Options(auditor, n_questions, n_checks, alpha, epsilon, seed, ids, n_common, questions)
        repair, table, chances, labels = _with_scores(scores, X, y, positive, trust)
        _check(table, labels, chances, trust)
        record = first_record(table, np.zeros(len(table)), options)
        record = replace(record, repair=StoredRepair(**repair.plain(), scores=chances[record.rows].tolist()))
        people = People(record, X, table, labels)
        own = Own(questions, fitted=repair.fitted)
        return cls(*_found(record, folder, people, own, FaithfulMixture.plan), people, own)

    @classmethod
    def scorecard(
        cls,
        X: Table,
        y: Values | None = None,
        *,
        scores: Scores | None = None,
        cutoff: float | None = None,
        ignore: Collection[Hashable] | str = (),
        monotone: Mapping[Any, int] | None = None,
        positive: Label | None = None,
        auditor: str = "me",
        folder: Folder = "sittings",
        n_questions: int = 40,
        n_checks: int = 30,
        alpha: float = 0.02,
        epsilon: float = 0.03,
        seed: int = 0,
        ids: Values | None = None,
        n_common: int = 0,
        questions: Questions = "chosen",
        trust: bool = False,
    ) -> Self:
        """Begin an interview that learns a table of points, from questions about twins and real pairs.

        Parameters
        ----------
        y
            The labels. Beside `scores`, they serve only to report errors.
        scores
            Your own model or scores, as for `repair`. The scorecard then imitates these.
        cutoff
            The chance from which it says yes. By default that is your fitted model's own threshold, or else
            one half. Changing it keeps the answers.
        ignore
            Columns that get no points.
        monotone
            For a column, 1 if more of it must never lower a chance, and -1 if it must never raise one.
        positive
            The label whose chance is judged. By default it is the second of two.
        auditor, folder, n_questions, n_checks, alpha, epsilon, seed, ids, n_common, questions, trust
            As for `teach`.
        """
        options = Options(auditor, n_questions, n_checks, alpha, epsilon, seed, ids, n_common, questions)
        if scores is not None:
            repair, table, targets, labels = _with_scores(scores, X, y, positive, trust)
            classes = repair.outcomes
            learned = np.zeros(len(table))
            fitted = repair.fitted
        elif y is not None:
            classes = TwoClasses.of_labels(y, positive)
            table = as_table(X)
            labels = classes.labels(y, X)
            targets = labels
            learned = labels
            fitted = None
        else:
            raise ValueError("A scorecard needs the labels y, or your own scores=.")
        card = Scorecards.request(table, ignore, monotone, classes)
        _check(table.drop(columns=card["ignore"]), labels, None if scores is None else targets, trust)
        if cutoff is None:
            with trusting():  # these rows have just been scored
                cutoff = CUTOFF if fitted is None else cutoff_of(fitted, X, targets, classes.positive)
        number_in("cutoff", cutoff, 0, 1)
        record = first_record(table, learned, options)
        if scores is not None:
            card["scores"] = targets[record.rows].round(9).tolist()
        people = People(record, X, table, labels)
        own = Own(questions, fitted=fitted)
        ids = None if ids is None else aligned("ids", ids, table)
        plan = partial(Scorecards.plan, targets=targets, ids=ids)
        record, file = _found(replace(record, scorecard=card), folder, people, own, plan)
        assert record.scorecard
        record.scorecard["cutoff"] = float(cutoff)  # a new cut-off keeps the answers, which are about chances
        return cls(record, file, people, own)

    @classmethod
    def load(
        cls,
        path: str | Path,
        X: Table,
        y: Values | None = None,
        *,
        questions: Questions | None = None,
        hypotheses: ListedClass | None = None,
    ) -> Self:
        """Open a saved interview, to read it or to go on. Nothing is fitted or written.

        Parameters
        ----------
        X
            The table that it was made on. Further columns are ignored.
        y
            Its labels. One that was made from scores needs none.
        questions, hypotheses
            Your own chooser or class, if it had one, since no file holds code.
        """
        file = SittingFile(Path(path))
        record = InterviewRecord(**file.read("interview"))
        if y is None and not record.from_scores:
            raise ValueError(f"{file.path.name} taught a model from labels. Pass the same y.")
        table = record.columns_of(X)
        labels = None if y is None else record.classes.labels(y, X, gaps=record.from_scores)
        learned = np.zeros(len(table)) if record.from_scores or labels is None else labels
        require_same_data(file.path.name, record.data, fingerprint(table, learned))
        return cls(record, file, People(record, X, table, labels), Own(questions, hypotheses))

    @property
    def answers(self) -> list[Answer]:
        """The answers so far.

        Each has the `rows` and `probabilities` shown, the `answer`, its `check` (None while teaching), and
        whether it was `simulated` or has been `withdrawn`.
        """
        return self.record.answers

    @property
    def complaints(self) -> dict[int, tuple[int, int, float]]:
        """The standing complaints, by position in `answers`.

        Each is the favoured person's row, the other's row, and the widest gap that they may now have.
        """
        return {i: (pair.higher, pair.lower, gap) for i, (pair, gap, _) in self.record.limits.items()}

    @property
    def question(self) -> Question | None:
        """The pair to judge now, or None at the end."""
        return None if self.finished else self._stage.question

    @property
    def progress(self) -> tuple[int, int]:
        """How many of the present part's questions are answered, and how many it has."""
        return self._stage.progress

    @property
    def finished(self) -> bool:
        """Whether both the questions and the check are over."""
        return self._stage.over

    @property
    def weights(self) -> Floats:
        """The numbers that pick the present model out of its family."""
        return self._stage.weights

    @property
    def model(self) -> FairModel:
        """The present policy as a model to take away, with the certificate once the check is finished."""
        evidence: AnyCertificate | str = "No certificate: the interview's check is not finished."
        if isinstance(self._stage, Check) and self.finished:
            evidence = self._stage.certificate("a simulated auditor" if self.simulated else self.auditor)
        return self.family.model(self.weights, evidence)

    @property
    def guesser(self) -> Guesser:
        """What guesses at the auditor's distance. It chooses questions, and never constrains the model."""
        return self._parts.guesser

    @property
    def pairs_to_check(self) -> tuple[int, int]:
        """How many pairs are left for a new check, and how many there were at first."""
        total = len(self._parts.candidates.to_check())
        used = max((check["end"] for check in self.record.checks), default=0)
        return total - used, total

    def name(self, row: int) -> str:
        """Say what the screen calls a person who takes part.

        Parameters
        ----------
        row
            The person's position in X.

        Returns
        -------
        str
            A name made of the id, or else of the row's number from 1.
        """
        return self.people.name(row)

    def answer(self, answer: str, *, simulated: bool = False) -> None:
        """Answer the present question. If this fails, neither the interview nor its file has changed.

        Parameters
        ----------
        answer
            "fair", "unfair" or "can't say".
        simulated
            Whether a program gave this answer.
        """
        one_of("answer", answer, ANSWERS)
        if (question := self.question) is None:
            raise ValueError("The interview is over: there is no question to answer.")
        shown = question.pair.plain() | {"probabilities": question.probabilities.tolist()}
        self._add(shown | {"answer": answer, "simulated": simulated} | self._stage.notes(answer))

    @property
    def follow_ups(self) -> list[str]:
        """The remarks that may be added now. There are some only after "unfair" on a twin, while teaching."""
        last = self.record.verdicts[-1] if self.record.verdicts else {}
        if last.get("answer") != "unfair" or last["check"] is not None or "changed" not in last:
            return []
        # Of a twin who differs in several columns, we could not tell which one is meant never to matter.
        return [NEVER_MATTERS, WRONG_WAY] if len(last["changed"]) == 1 else [WRONG_WAY]

    def follow_up(self, remark: str) -> None:
        """Say more about the twin who was just called unfair. That binds at once, for everybody.

        `undo` takes back the remark, and leaves the complaint.

        Parameters
        ----------
        remark
            "never matters" or "wrong way round".
        """
        if not self.follow_ups:
            raise ValueError('A follow-up comes straight after "unfair" on a twin, and not in the check.')
        one_of("remark", remark, self.follow_ups)
        last = self.answers[-1]
        position = last.get("repeats", len(self.answers) - 1)
        self._add({"remarks_on": position, "says": remark, "simulated": last["simulated"]})

    def simulate(self, auditor: Auditor, n_answers: int | None = None) -> Self:
        """Let a program answer.

        Parameters
        ----------
        auditor
            A function `(batch, probabilities)` that gives a verdict. It is shown batches of two.
        n_answers
            How many answers it gives. By default it goes on to the end.
        """
        return self._simulate(auditor, n_answers)

    def withdraw(self, position: int) -> None:
        """Take back a complaint. That changes the model, which then needs a new check.

        Parameters
        ----------
        position
            The complaint's position in the interview's `answers`.
        """
        whole_number("position", position, 0)
        if position not in self.complaints:
            raise ValueError(
                f"Answer {position} is no standing complaint. Those are {list(self.complaints)}."
            )
        self._add({"withdraws": int(position), "simulated": self.simulated})

    def start_again(self) -> None:
        """Go back to the first question, in a new file. The pairs and the δ of earlier checks stay spent."""
        spent = [check | {"limits": None} for check in self._checks]
        self._begin_again(replace(self.record.blank(), checks=spent))

    def _certificate(self) -> object:
        return certify(self.model)

    def _add(self, entry: dict[str, Any]) -> None:
        self._save(verdicts=[*self.record.verdicts, entry])
        self._replay()

    def _save(self, **changes: Any) -> None:
        super()._save(checks=self._checks, **changes)

    @property
    def _checks(self) -> list[Checked]:
        with suppress(RuntimeError):  # a solver's failure must not stand in the way of an undo
            if isinstance(self._stage, Check):
                return self._stage.checks
        return self.record.checks

    @cached_property
    def _stage(self) -> Teaching | Check:
        teaching = Teaching(self._parts, self.record)
        return Check(self._parts, self.record) if teaching.over else teaching

    def _replay(self) -> None:
        vars(self).pop("_stage", None)

    def _ask(self, auditor: Auditor) -> None:
        question = self._stage.question
        answer, remark = self._reply(auditor, question.pair, question.probabilities, len(self.answers))
        self.answer(answer, simulated=True)
        if remark and self.follow_ups:
            self.follow_up(remark)

    def _would_repeat(self, auditor: Auditor) -> bool:
        for turn, answer in enumerate(self.answers):
            said, remark = self._reply(auditor, Pair.of(answer), answer["probabilities"], turn)
            could_remark = "changed" in answer and answer["check"] is None and "repeats" not in answer
            if said != answer["answer"] or (could_remark and remark != answer.get("remark")):
                return False
        return True

    def _reply(self, auditor: Auditor, pair: Pair, shown: Values, turn: int) -> tuple[str, str | None]:
        features = self.family.features(self.people.pairs([pair]))
        rng = np.random.default_rng([self.seed, turn])
        batch = Batch(*self.people.population_of(pair), features, self.settings.tolerance, rng)
        if not checked_verdict(auditor(batch, np.array(shown)), 2):
            return "fair", None
        remark = auditor.follow_up(batch) if hasattr(auditor, "follow_up") else None
        return "unfair", None if remark == NEVER_MATTERS and len(pair.changed) > 1 else remark


def _with_scores(
    scores: Scores, X: Table, y: Values | None, positive: Label | None, trust: bool
) -> tuple[Repair, pd.DataFrame, Floats, Floats | None]:
    """Return where the user's scores come from, X without them, the scores themselves, and any labels."""
    repair = Repair.of(scores, X, y, positive)
    with trusting(trust):
        chances = repair.scores(repair.fitted or scores, X, X)
    table = as_table(X).drop(columns=repair.column, errors="ignore")
    labels = None if y is None else repair.outcomes.labels(y, X, gaps=True)
    return repair, table, chances, labels


def _check(table: pd.DataFrame, labels: Floats | None, scores: Floats | None, trust: bool) -> None:
    """Refuse input from which a wrong model would be learned."""
    with trusting(trust):
        if scores is not None and labels is not None:
            check_direction(scores, labels, "The score")
        check_columns(table, np.asarray(labels if scores is None else scores))
        if labels is not None:
            warn_of_giveaways(table, labels)


def _found(
    asked: InterviewRecord,
    folder: Folder,
    people: People,
    own: Own,
    plan: Callable[[InterviewRecord, People], InterviewRecord],
) -> tuple[InterviewRecord, SittingFile | None]:
    """Find the saved interview that this request continues, or else `plan` a new one."""
    asked = replace(asked, series=series_of(asked))
    if folder is not None and callable(own.questions):
        asked = in_its_series(asked, Path(folder).expanduser(), people, own)
    return continued_or_begun(asked, folder, partial(plan, asked, people))


def load_record(path: str | Path, X: Table, y: Values | None = None) -> Interview | Sitting:
    """Open an interview or a sitting, whichever the file holds.

    Parameters
    ----------
    X, y
        The table and the labels that it was made on.

    Examples
    --------
    >>> import fairlib as fl
    >>> data = fl.load_dataset("german")
    >>> X = data.X[["months", "amount", "age"]]
    >>> interview = fl.Interview.scorecard(X, data.y, folder="sittings")
    >>> interview.answer("fair")
    >>> len(fl.interview.load_record(interview.path, X, data.y).answers)
    1
    """
    kind = Interview if saved_kind(Path(path)) == "interview" else Sitting
    return kind.load(path, X, y)
