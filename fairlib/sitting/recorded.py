"""What sittings and interviews share: saving, undoing, starting again, and letting a program answer."""

import math
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, Generic, Self, TypeVar

from ..game import Auditor
from .file import SittingFile, latest
from .record import Record

Folder = str | Path | None
R = TypeVar("R", bound=Record)


def continued_or_begun(asked: R, folder: Folder, plan: Callable[[], R]) -> tuple[R, SittingFile | None]:
    """Return the folder's latest record of this series, or else a newly planned one. Nothing is written.

    A person may be about to answer, so a program's answers are left out. `simulate` takes those up again.
    """
    if folder is None:
        return plan(), None
    folder = Path(folder).expanduser()
    if not (path := latest(folder, asked.series)):
        return plan(), SittingFile.new(folder, asked.series)
    file = SittingFile(path)
    saved = type(asked)(**file.read(asked.kind))
    if saved.simulated:
        return saved.blank(), SittingFile.new(folder, asked.series)
    return saved, file


def first_answered(requests: list[R], folder: Folder) -> R:
    """Choose the first request for which the folder holds a person's answers, or else the very first."""
    for asked in requests:
        saved, _ = continued_or_begun(asked, folder, asked.blank)
        if saved.verdicts:
            return asked
    return requests[0]


class Recorded(ABC, Generic[R]):
    """All its state follows from its `record`. If a save fails, nothing changes."""

    def __init__(self, record: R, file: SittingFile | None) -> None:
        self.record = record
        self._file = file
        self.auditor = record.auditor
        self.seed = record.seed
        self._inherited = bool(record.verdicts)  # nobody knows which program gave those
        self._program: Auditor | None = None

    @property
    def path(self) -> Path | None:
        return self._file.path if self._file else None

    @property
    def simulated(self) -> bool:
        """Whether any answer came from a program."""
        return self.record.simulated

    def undo(self) -> None:
        """Take back the last thing that the auditor said."""
        if not self.record.verdicts:
            raise ValueError("There is no verdict to undo.")
        self._save(verdicts=self.record.verdicts[:-1])
        self._replay()

    @property
    @abstractmethod
    def finished(self) -> bool: ...

    @abstractmethod
    def _replay(self) -> None:
        """Bring the state into line with the record."""

    @abstractmethod
    def _ask(self, auditor: Auditor) -> None:
        """Record this program's next answer."""

    @abstractmethod
    def _would_repeat(self, auditor: Auditor) -> bool:
        """Say whether this program gives the recorded answers, when it is shown the same people."""

    def _take_up_trial(self) -> None:
        """Go on from the series' latest file, if a program gave all its answers."""
        if not self._file or not (path := latest(self._file.path.parent, self.record.series)):
            return
        file = SittingFile(path)
        saved = file.read(self.record.kind)
        if saved["verdicts"] and all(entry["simulated"] for entry in saved["verdicts"]):
            self.record = replace(self.record, **{name: saved[name] for name in self.record.ANSWERED})
            self._file = file
            self._inherited = True
            self._replay()

    def _simulate(self, auditor: Auditor, n_answers: int | None) -> Self:
        if not self.record.verdicts:
            self._take_up_trial()
        if not all(entry["simulated"] for entry in self.record.verdicts):
            raise ValueError("This record holds a person's verdicts, and is not padded with simulated ones.")
        in_doubt = self._inherited or (self.finished and auditor != self._program)
        if in_doubt and not self._would_repeat(auditor):
            kept = f" The earlier answers stay in {self.path.name}." if self.path else ""
            warnings.warn(f"This auditor answers otherwise, so the record starts afresh.{kept}", stacklevel=3)
            self._begin_again(self.record.blank())
        self._inherited = False
        self._program = auditor
        left = math.inf if n_answers is None else n_answers
        while left > 0 and not self.finished:
            self._ask(auditor)
            left -= 1
        return self

    def _save(self, **changes: Any) -> None:
        record = replace(self.record, **changes)
        if self._file:
            self._file.write(vars(record))
        self.record = record

    def _begin_again(self, record: R) -> None:
        """Start in the series' next file, which is saved at once, so that a reload finds it."""
        file = self._file and SittingFile.new(self._file.path.parent, record.series)
        if file:
            file.write(vars(record))
        self.record = record
        self._file = file
        self._replay()
