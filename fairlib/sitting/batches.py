"""A sitting: one auditor's series of verdicts, saved after each. The panel is only a view of it."""

import warnings
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from .._utils.arrays import Floats, Ints, Label, Table, Values
from .._utils.checks import aligned, as_table, binary_labels, one_of, require_both_labels, whole_number
from ..evaluation.certificate import Certificate, certify_game
from ..evaluation.free_baselines import CAUTIOUS
from ..game import IID, Auditor, Complaint, Game, Round, Settings, Verdict
from ..game.referee import Played, checked_verdict
from ..hypotheses import Policy, probabilities_of
from ..hypotheses.rules import from_plain, require_room, to_plain
from ..learners import LEARNERS, fixed_game, prepare
from ..learners.remembering import SLACK, gap_limit
from ..models import FairModel
from ..models.comparison import Comparison
from ..models.explanation import typical_people
from ..rehearsal import Rehearsal
from ..tables import split_rows
from ..tables.schema import Schema
from .file import SittingFile, fingerprint, require_same_data, series_name
from .mending import Mending, mending_of
from .record import Judged, SittingRecord, plain_settings
from .recorded import Folder, Recorded, continued_or_begun, first_answered


class Rounds(IID):
    """I.i.d. batches from some of the rows. Each depends on nothing but the seed and the round."""

    def __init__(self, X: Table, y: Values, pool: Ints, seed: int) -> None:
        super().__init__(X, y)
        self.pool = pool
        self.seed = seed

    def _random_rows(self, game: Played, rng: np.random.Generator) -> Ints:
        stable = np.random.RandomState([self.seed, game.round])  # the same in every version of NumPy
        return self.pool[stable.randint(len(self.pool), size=game.settings.batch_size, dtype=np.int64)]


class Sitting(Recorded[SittingRecord]):
    """A sitting is one person's verdicts on a series of batches, which are saved as they are given.

    Begin one with `Sitting.teach` or `Sitting.check`, or open one with `Sitting.load`. A person judges at
    `panel(sitting)`. `undo()` takes back the last verdict.

    Parameters
    ----------
    record, file, X, labels
        What those three methods put together.

    Attributes
    ----------
    game
        The game. Its `show()` gives the batch to judge.
    path
        The file to which it is saved, or None.

    Examples
    --------
    >>> import fairlib as fl
    >>> data = fl.load_dataset("german")
    >>> X = data.X[["months", "amount", "age"]]
    >>> sitting = fl.Sitting.teach(X, data.y, folder=None)
    >>> sitting.judge(None)  # no unfair pair in the first batch
    >>> len(sitting.verdicts)
    1
    """

    def __init__(self, record: SittingRecord, file: SittingFile | None, X: Table, labels: Floats) -> None:
        super().__init__(record, file)
        self.X = as_table(X)
        self.labels = labels
        self.n_batches = record.n_batches
        self.held_out: Ints = np.array(record.held_out, dtype=np.intp)
        self.training: Ints = np.setdiff1d(np.arange(len(self.X)), self.held_out)
        self._reminders = record.verdicts[-1]["reminders"] if record.verdicts else True
        self._replay()

    @classmethod
    def teach(
        cls,
        X: Table,
        y: Values,
        *,
        auditor: str = "me",
        folder: Folder = "sittings",
        learner: str = "remembering",
        hypotheses: str = "scores",
        n_batches: int = 20,
        alpha: float = 0.1,
        epsilon: float = 0.1,
        batch_size: int = 10,
        seed: int = 0,
        ids: Values | None = None,
        any_learner: bool = False,
    ) -> Self:
        """Begin a sitting that teaches a learner, from a warm start, on 70% of the rows.

        If the folder holds a sitting of this auditor, on these data and with these options, the latest is
        continued.

        Parameters
        ----------
        auditor
            Whose verdicts these are.
        folder
            Where the answers are saved. With None, nothing is.
        learner
            "remembering", "rehearsing", "hedge" or "ftpl".
        hypotheses
            "scores" or "stumps".
        n_batches
            The number of batches to judge.
        alpha
            α, the gap that a fair policy may add to a pair's distance.
        epsilon
            ε, the learner's slack. The auditor objects only beyond α + ε.
        batch_size
            k, the number of people in a round.
        ids
            A name for each row. Rows with the same name stay on one side of the split.
        any_learner
            True also continues a sitting that this auditor began with another learner. It keeps that one.
        """
        one_of("learner, which a sitting stores by name,", learner, LEARNERS)
        one_of(
            "hypotheses, which a sitting builds on its own training rows,", hypotheses, ["scores", "stumps"]
        )
        settings = _settings(alpha, epsilon, batch_size, n_batches)
        table = as_table(X)
        require_room(table)
        labels = binary_labels(y, X)
        whole_number("seed", seed, 0)
        ids = None if ids is None else aligned("ids", ids, X)
        _, held_out = split_rows(len(X), seed, ids=ids)
        asked = hypotheses if ids is None or pd.Index(ids).is_unique else [hypotheses, held_out]
        request = partial(_request, X, labels, auditor, settings=settings, seed=seed, model=asked)
        record = request(learner)
        if any_learner:
            others = [request(name) for name in LEARNERS if name != learner]
            record = first_answered([record, *others], folder)
        plan = partial(_warm_started, record, table, labels, held_out, hypotheses)
        return cls(*continued_or_begun(record, folder, plan), X, labels)

    @classmethod
    def check(
        cls,
        model: Any,
        X: Table,
        *,
        auditor: str = "me",
        folder: Folder = "sittings",
        n_batches: int = 20,
        alpha: float = 0.1,
        epsilon: float = 0.1,
        batch_size: int = 10,
        positive: Label | None = None,
        seed: int = 0,
    ) -> Self:
        """Begin an acceptance audit of a model that does not change, on all rows. `certify` it at the end.

        Parameters
        ----------
        model
            A policy, a model with `predict_proba`, or a chance for each row.
        auditor, folder, n_batches, alpha, epsilon, batch_size, seed
            As for `teach`.
        positive
            The label whose chance is judged. By default it is the second of two.
        """
        settings = _settings(alpha, epsilon, batch_size, n_batches)
        frozen = probabilities_of(model, X, positive)
        labels = np.zeros(len(X))
        record = _request(X, labels, auditor, None, settings, seed, frozen.round(9))
        found = continued_or_begun(record, folder, lambda: replace(record, frozen=frozen.tolist()))
        return cls(*found, X, labels)

    @classmethod
    def load(cls, path: str | Path, X: Table, y: Values | None = None) -> Self:
        """Open a saved sitting, to read it or to go on. Nothing is fitted or written.

        Parameters
        ----------
        X, y
            The table and the labels that it was made on. Further columns are ignored.
        """
        file = SittingFile(Path(path))
        record = SittingRecord(**file.read("sitting"))
        X = record.columns_of(X)
        labels = binary_labels(y, X) if record.learner and y is not None else np.zeros(len(X))
        require_same_data(file.path.name, record.data, fingerprint(X, labels))
        return cls(record, file, X, labels)

    @property
    def learner(self) -> str | None:
        """Its name; None if the sitting only checks."""
        return self.record.learner

    @property
    def reminders(self) -> bool:
        """Whether the learner rehearses old complaints. Set it to switch that, from the next verdict on."""
        return self.learner == "rehearsing" and self._reminders

    @reminders.setter
    def reminders(self, on: bool) -> None:
        if self.learner != "rehearsing":
            raise ValueError('Only a sitting with learner="rehearsing" has reminders to switch.')
        self._reminders = bool(on)

    @property
    def finished(self) -> bool:
        """Whether every batch has been judged."""
        return self.game.round == self.n_batches

    @property
    def verdicts(self) -> list[Judged]:
        """Each round's rows, their probabilities as shown, and the pair objected to, if any."""
        return list(self.record.verdicts)

    @property
    def policy(self) -> Policy:
        """The current policy. In a sitting this short, the average policy lags far behind it."""
        if not self.learner:
            raise ValueError("This sitting only checks a frozen model, so it has learned no policy.")
        policy: Policy = self.game.policy
        return policy

    @property
    def model(self) -> FairModel:
        """The current policy, as a model to take away."""
        people = self.X.iloc[self.training]
        schema = Schema.of(people, people)
        why = "No certificate: no audit has covered this policy. Check it on other people with Sitting.check."
        return FairModel(self.policy, schema, typical_people(schema.columns, people), self.seed, why)

    def judge(self, verdict: Verdict, *, simulated: bool = False) -> Complaint | None:
        """Judge the present batch. If this fails, neither the sitting nor its file has changed.

        Parameters
        ----------
        verdict
            None, or the positions in the batch of two people who were treated unfairly.
        simulated
            Whether a program gave this answer.

        Returns
        -------
        Complaint or None
            The complaint, or None.
        """
        _, shown = self.game.show()
        if verdict is not None and self.game.complaint(verdict, shown) is None:
            gap = 100 * abs(shown[verdict[0]] - shown[verdict[1]])
            allowed = 100 * self.game.settings.alpha
            raise ValueError(
                f"Nothing to mend: these two are {gap:.0f} points apart, and a gap of up to {allowed:g} "
                "points is allowed even between identical people."
            )
        return self._take(verdict, simulated)

    def simulate(self, auditor: Auditor, n_batches: int | None = None) -> Self:
        """Let a program give the next verdicts. That is refused once a person has given any.

        Parameters
        ----------
        auditor
            A function `(batch, probabilities)` that gives a verdict.
        n_batches
            How many batches it judges. By default it goes on to the end.
        """
        return self._simulate(auditor, n_batches)

    def start_again(self, learner: str | None = None) -> None:
        """Go back to the first batch, in a new file.

        Parameters
        ----------
        learner
            The name of another learner to teach.
        """
        if learner and self.learner:
            one_of("learner", learner, LEARNERS)
        self._begin_again(replace(self.record.blank(), learner=self.learner and (learner or self.learner)))

    def errors(self) -> pd.Series:
        """Measure the expected error on the held-out people.

        Returns
        -------
        Series
            The errors of the policy "now" and "at the start", and of the "unconstrained", "constant" and
            "cautious policy".
        """
        return self._comparison.errors(self.held_out_chances()).rename(None)

    def unmet(self) -> pd.Series:
        """Count the complaints whose pair still has a wider gap than the complaint allows.

        Returns
        -------
        Series
            That count, for the same policies as in `errors`.
        """
        complaints = self.game.complaints
        settings = self.game.settings
        rows = np.array([self.game.rows[t, [c.higher, c.lower]] for t, c in complaints.items()], np.intp)
        leeway = max(2 * SLACK, getattr(self.game.learner, "margin", 0))
        limits = np.array([gap_limit(c.gap, settings) + leeway for c in complaints.values()])
        chances = self._chances_of(rows.ravel())
        gaps = chances[::2] - chances[1::2].to_numpy()
        return gaps.gt(limits, axis=0).sum()

    def mean_move(self) -> float:
        """Measure how far the verdicts have moved a held-out person's chance, on average."""
        chances = self.held_out_chances()
        return float((chances["now"] - chances["at the start"]).abs().mean())

    def held_out_chances(self) -> pd.DataFrame:
        return self._chances_of(self.held_out)

    @cached_property
    def _comparison(self) -> Comparison:
        return Comparison(
            self.model, self.X, self.labels, self.training, self.held_out, self.game.settings.tolerance
        )

    def _chances_of(self, rows: Ints) -> pd.DataFrame:
        """Score some rows by the present policy, the first one, and the rivals."""
        rivals = {name: self._comparison.mixtures[name] for name in ("unconstrained", "constant", CAUTIOUS)}
        policies = {"now": self.policy, "at the start": self.first_policy, **rivals}
        return pd.DataFrame({name: policy.on(self.game.features[rows]) for name, policy in policies.items()})

    def _certificate(self) -> Certificate:
        certificate = certify_game(self.game)
        if not certificate.frozen:
            warnings.warn(
                "This certificate covers the average policy, certificate.policy, which lags far behind "
                "sitting.policy. To certify that one, audit it with Sitting.check.",
                stacklevel=3,
            )
        return certificate

    def _take(self, verdict: Verdict, simulated: bool) -> Complaint | None:
        batch, shown = self.game.show()
        named = self.game.complaint(verdict, shown) or verdict  # a complaint puts the favoured first
        pair = None if named is None else [int(position) for position in list(named)[:2]]
        entry: Judged = {
            "rows": batch.rows.tolist(),
            "probabilities": shown.tolist(),
            "pair": pair,
            "simulated": simulated,
            "reminders": self._reminders,
        }
        self._save(verdicts=[*self.verdicts, entry])
        return self._play(entry)

    def _ask(self, auditor: Auditor) -> None:
        self._take(auditor(*self.game.show()), simulated=True)

    def _would_repeat(self, auditor: Auditor) -> bool:
        if any(entry["reminders"] != self._reminders for entry in self.verdicts):
            return False
        self._rewind()
        try:
            for entry in self.verdicts:
                verdict = auditor(self.game.show()[0], np.array(entry["probabilities"]))
                if set(checked_verdict(verdict, len(entry["rows"])) or ()) != set(entry["pair"] or ()):
                    return False
                self._play(entry)
            return True
        finally:
            for entry in self.verdicts[self.game.round :]:
                self._play(entry)

    def _replay(self) -> None:
        self._rewind()
        for entry in self.verdicts:
            self._play(entry)

    def _rewind(self) -> None:
        arrivals = Rounds(self.X, self.labels, self.training, self.seed)
        settings = Settings(**self.record.settings)
        if self.learner:
            assert self.record.hypotheses
            listed = from_plain(self.record.hypotheses)
            self.game = Game(listed, LEARNERS[self.learner], arrivals, settings, self.seed)
        else:
            self.game = fixed_game(np.array(self.record.frozen), arrivals, settings, self.seed)
        self.first_policy = self.game.policy
        self.mending: Mending | None = None

    def _play(self, entry: Judged) -> Complaint | None:
        rows = np.array(entry["rows"])
        shown = np.array(entry["probabilities"])
        earlier = self.game.policy
        if isinstance(self.game.learner, Rehearsal):
            self.game.learner.reminding = entry["reminders"]
        pair = checked_verdict(entry["pair"], len(rows))
        complaint = self.game.replay(
            Round(rows, shown, pair, audited=True, random=True, labels=self.labels[rows])
        )
        self.mending = mending_of(complaint, self.game, earlier) if complaint and self.learner else None
        return complaint


def _settings(alpha: float, epsilon: float, batch_size: int, n_batches: int) -> Settings:
    whole_number("n_batches", n_batches, 1)
    return Settings(alpha, epsilon, batch_size, n_batches)


def _request(
    X: Table, labels: Floats, auditor: str, learner: str | None, settings: Settings, seed: int, model: Any
) -> SittingRecord:
    """Make the record of the sitting that was asked for, before anything is fitted."""
    whole_number("seed", seed, 0)
    data = fingerprint(as_table(X), labels)
    game = [float(settings.alpha), float(settings.epsilon), settings.batch_size, settings.n_rounds]
    return SittingRecord(
        auditor=str(auditor),
        series=series_name(str(auditor), [data, learner, game, seed, model]),
        seed=seed,
        data=data,
        order=list(data["columns"]),
        learner=learner,
        n_batches=settings.n_rounds,
        settings=plain_settings(settings),
    )


def _warm_started(
    record: SittingRecord, X: pd.DataFrame, labels: Floats, held_out: Ints, hypotheses: str
) -> SittingRecord:
    """Add to that record the learner's class and constants, which are fitted to the training rows."""
    training = np.setdiff1d(np.arange(len(X)), held_out)
    settings = Settings(**record.settings)
    require_both_labels(labels[training])
    listed, settings = prepare(
        X.iloc[training], labels[training], hypotheses, "accurate", settings, record.seed
    )
    # Constants as for 2,000 rounds, so that twenty batches of labels do not wash out the warm start.
    rate, _ = replace(settings, n_rounds=2000).constants(listed)
    plain = plain_settings(replace(settings, learning_rate=rate, n_draws=settings.draws(listed)))
    return replace(record, settings=plain, held_out=held_out.tolist(), hypotheses=to_plain(listed))
