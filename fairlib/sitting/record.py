"""What one auditor was shown and said, as typed, plain data. docs/formats.md describes the fields."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any, ClassVar, Self, TypedDict

import pandas as pd

from .._utils.arrays import Table
from .._utils.checks import as_table
from ..game import Settings
from ..hypotheses.rules import PlainClass
from .file import FORMATS, Fingerprint


@dataclass(frozen=True, kw_only=True)
class Record:
    """What a sitting and an interview both keep."""

    ANSWERED: ClassVar[list[str]] = ["verdicts"]  # the fields that answering fills

    kind: str
    format: int
    auditor: str
    series: str
    seed: int
    data: Fingerprint
    order: list[str]  # of the columns, since JSON's keys have none
    hypotheses: PlainClass | None = None
    verdicts: list[Any] = field(default_factory=list)

    def columns_of(self, X: Table) -> pd.DataFrame:
        """Take from a table the columns that were used, in their order."""
        return as_table(X).filter(items=[name for name in self.order if name in self.data["columns"]])

    @property
    def simulated(self) -> bool:
        """Whether any verdict came from a program."""
        return any(entry["simulated"] for entry in self.verdicts)

    def blank(self) -> Self:
        """Return the record as it was before anything was shown."""
        emptied: dict[str, Any] = {name: [] for name in self.ANSWERED}
        return replace(self, **emptied)


class Judged(TypedDict):
    """One round of a sitting."""

    rows: list[int]
    probabilities: list[float]
    pair: list[int] | None
    simulated: bool
    reminders: bool  # only the rehearsing learner reads it


@dataclass(frozen=True, kw_only=True)
class SittingRecord(Record):
    kind: str = "sitting"
    format: int = FORMATS["sitting"]
    verdicts: list[Judged] = field(default_factory=list)
    learner: str | None
    n_batches: int
    settings: dict[str, Any]
    held_out: list[int] = field(default_factory=list)
    frozen: list[float] | None = None

    @property
    def method(self) -> str:
        """How the auditor is asked, by the name that a job gives it."""
        return "batches"


def plain_settings(settings: Settings) -> dict[str, Any]:
    """Return the settings that a sitting stores. Its feedback is always full."""
    return {
        name: value for name, value in asdict(settings).items() if name not in ("feedback", "exploration")
    }
