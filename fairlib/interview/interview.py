"""An interview: chosen yes-or-no questions, then a check. The screen is only a view of it."""

from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from .._utils.arrays import Floats
from .._utils.checks import as_table, binary_labels, one_of, whole_number
from ..evaluation import certify
from ..game import Auditor, Batch, Population
from ..game.referee import checked_verdict
from ..hypotheses.listed import ListedClass
from ..models import FairModel
from ..models.repair import Repair
from ..sitting import Sitting
from ..sitting.file import SittingFile, fingerprint, require_same_data
from ..sitting.recorded import Folder, Recorded, continued_or_begun
from ..tables.suspects import warn_if_reversed, warn_of_suspects
from .check import Check
from .families import AccurateMixture, FaithfulMixture
from .parts import Own, Parts
from .people import People
from .plan import Options, Questions, first_record, request
from .questions import Question
from .record import Answer, Checked, InterviewRecord, Pair
from .teaching import Teaching

ANSWERS = ["fair", "unfair", "can't say"]


class Interview(Recorded[InterviewRecord]):
    """Build one with `Interview.teach`, `Interview.repair` or `Interview.load`.

    `question` is the pair to judge, `answers` the record so far, and `model` the result. With a folder, it
    is saved to `path` after every answer. `training` and `held_out` are positions in X. The `record`, its
    `file`, the `people` and the user's `own` code are put together by those methods.
    """

    def __init__(self, record: InterviewRecord, file: SittingFile | None, people: People, own: Own) -> None:
        super().__init__(record, file)
        self.parts, self._population = Parts(record, people, own), Population(people.given)
        self.settings, self.n_questions, self.n_checks = record.settings, record.n_questions, record.n_checks
        self.X, self.labels, self.repairing = people.X, people.labels, bool(record.repair)
        self.training, self.held_out = people.training, people.held_out

    @classmethod
    def teach(
        cls,
        X: Any,
        y: Any,
        *,
        auditor: str = "me",
        folder: Folder = "sittings",
        n_questions: int = 40,
        n_checks: int = 30,
        alpha: float = 0.1,
        epsilon: float = 0.1,
        seed: int = 0,
        ids: Any = None,
        n_common: int = 0,
        questions: Questions = "chosen",
        hypotheses: ListedClass | str = "scores",
    ) -> Self:
        """Learn the most accurate policy that the answers allow, from 70% of the rows. Labels are 0 or 1.

        If `folder` holds an interview of this `auditor`, on these data and with these options, the latest is
        continued. With `folder=None` nothing is saved. Up to `n_questions` teach the policy, and then up to
        `n_checks` check it on held-out people. `ids` name the people, and keep one person's rows on one side
        of the split. The first `n_common` questions are the same for everybody with this `seed`.
        `questions` is "chosen", "random" (a control), or your own `function(pairs, answers, rng)`, which
        returns a label of the table `pairs` and the gap to show. `hypotheses` is "scores", "stumps" or a
        listed class. `alpha` and `epsilon` are as in `Settings`.
        """
        options = Options(auditor, n_questions, n_checks, alpha, epsilon, seed, ids, n_common, questions)
        table, labels = as_table(X), binary_labels(y, X)
        record = first_record(request(table, labels, options))
        people = People(record, X, table, labels)
        record = AccurateMixture.request(record, people, hypotheses)
        found = continued_or_begun(record, folder, lambda: AccurateMixture.plan(record, people, hypotheses))
        warn_of_suspects(table, labels)
        return cls(*found, people, Own(questions, hypotheses))

    @classmethod
    def repair(
        cls,
        scores: Any,
        X: Any,
        *,
        y: Any = None,
        positive: Any = None,
        auditor: str = "me",
        folder: Folder = "sittings",
        n_questions: int = 40,
        n_checks: int = 30,
        alpha: float = 0.1,
        epsilon: float = 0.1,
        seed: int = 0,
        ids: Any = None,
        n_common: int = 0,
        questions: Questions = "chosen",
    ) -> Self:
        """Change a model's scores as little as the answers allow, and keep its approval rate.

        `scores` is a model with `predict_proba`, a chance or a decision for each row, or the name of such a
        column of X. `positive` is the class whose chance is judged, and the result keeps the classes' names.
        Labels `y` are used only to report errors. The rest is as for `teach`.
        """
        options = Options(auditor, n_questions, n_checks, alpha, epsilon, seed, ids, n_common, questions)
        repair, no_labels = Repair.of(scores, X, y, positive), np.zeros(len(X))
        own, table = repair.scores(scores, X, X), as_table(X).drop(columns=repair.column, errors="ignore")
        labels = None if y is None else repair.outcomes.labels(y, X)
        asked = request(table, no_labels, options)
        warn_if_reversed(own, no_labels if labels is None else labels, "The score")
        warn_of_suspects(table, no_labels if labels is None else labels)
        own = own[asked["rows"]]
        record = first_record(asked, repair=[repair.plain(), own.round(9)])
        record = replace(record, repair=repair.plain() | {"scores": own.tolist()})
        people = People(record, X, table, labels)
        found = continued_or_begun(record, folder, lambda: FaithfulMixture.plan(record, people))
        return cls(*found, people, Own(questions, fitted=repair.fitted))

    @classmethod
    def load(
        cls, path: str | Path, X: Any, y: Any = None, *, questions: Any = None, hypotheses: Any = None
    ) -> Self:
        """Continue the interview saved at `path`, on its own X and y. Nothing is fitted or written.

        Columns that it did not use are ignored. A repair needs no y, and holds its own scores. No file holds
        code, so pass your own `questions` or `hypotheses` again.
        """
        file = SittingFile(Path(path))
        record = InterviewRecord(**file.read("interview"))
        if record.repair:
            labels = None if y is None else Repair.from_plain(record.repair).outcomes.labels(y, X)
        elif y is None:
            raise ValueError(f"{file.path.name} taught a model from labels. Pass the same y.")
        else:
            labels = binary_labels(y, X)
        table = record.columns_of(X)
        learned = np.zeros(len(table)) if record.repair or labels is None else labels
        require_same_data(file.path.name, record.data, fingerprint(table, learned))
        return cls(record, file, People(record, X, table, labels), Own(questions, hypotheses))

    @property
    def answers(self) -> list[Answer]:
        """Each has the `rows` and `probabilities` shown, the `answer`, its `check` (None while teaching), and
        whether it was `simulated` or has been `withdrawn`."""
        return self.record.answers

    @property
    def complaints(self) -> dict[int, tuple[int, int, float]]:
        """Those that stand, by position in `answers`: the favoured row, the other, and the gap allowed."""
        return {
            i: (limit.pair.higher, limit.pair.lower, limit.gap) for i, limit in self.record.limits.items()
        }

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
        return self._stage.over

    @property
    def weights(self) -> Floats:
        """Which member of its family the present model is."""
        return self._stage.weights

    @property
    def model(self) -> FairModel:
        """The present policy as a model to take away, with the certificate once the check is finished."""
        evidence: Any = "No certificate: the interview's check is not finished."
        if isinstance(self._stage, Check) and self.finished:
            evidence = self._stage.certificate("a simulated auditor" if self.simulated else self.auditor)
        return self.parts.family.model(self.weights, evidence)

    def name(self, row: int) -> str:
        """What a row that took part is called: by its id, or by its position from 1."""
        return self.parts.people.name(row)

    def answer(self, answer: str, *, simulated: bool = False) -> None:
        """Take "fair", "unfair" or "can't say". If this fails, neither interview nor file has changed."""
        one_of("answer", answer, ANSWERS)
        if (question := self.question) is None:
            raise ValueError("The interview is over: there is no question to answer.")
        shown = question.pair.plain() | {"probabilities": question.probabilities.tolist()}
        self._add(shown | {"answer": answer, "simulated": simulated, "check": self._stage.number})

    def simulate(self, auditor: Auditor, n_answers: int | None = None) -> Self:
        """Let a program answer, `n_answers` times or to the end. It is shown batches of two."""
        return self._simulate(auditor, n_answers)

    def withdraw(self, position: int) -> None:
        """Take back one of `complaints`. That changes the policy, which then needs a new check."""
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

    def _certificate(self) -> Any:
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
        teaching = Teaching(self.parts, self.record)
        return Check(self.parts, self.record) if teaching.over else teaching

    def _replay(self) -> None:
        vars(self).pop("_stage", None)

    def _ask(self, auditor: Auditor) -> None:
        question = self._stage.question
        self.answer(
            self._reply(auditor, question.pair, question.probabilities, len(self.answers)), simulated=True
        )

    def _would_repeat(self, auditor: Auditor) -> bool:
        return all(
            self._reply(auditor, Pair.of(answer), answer["probabilities"], turn) == answer["answer"]
            for turn, answer in enumerate(self.answers)
        )

    def _reply(self, auditor: Auditor, pair: Pair, shown: Any, turn: int) -> str:
        features = self.parts.family.features(self.parts.people.pairs([pair]))
        rng = np.random.default_rng([self.seed, turn])
        batch = Batch(self._population, np.array(pair[:2]), features, self.settings.tolerance, rng)
        return "unfair" if checked_verdict(auditor(batch, np.array(shown)), 2) else "fair"

    def __setstate__(self, state: dict[str, Any]) -> None:
        if old := state.get("_record"):  # pickled by version 0.2
            record, repair = InterviewRecord(**old.fields), vars(state["_people"])["_repair"]
            people = People(record, state["_population"].X, state["X"], state["labels"])
            state = vars(Interview(record, vars(old)["_file"], people, Own(fitted=repair and repair.fitted)))
        vars(self).update(state)


def load_record(path: str | Path, X: Any, y: Any = None) -> Interview | Sitting:
    """Open an interview or a sitting, whichever the file holds."""
    kind = Interview if SittingFile(Path(path)).read()["kind"] == "interview" else Sitting
    return kind.load(path, X, y)
