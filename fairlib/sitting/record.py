"""What one auditor was shown and said, as typed, plain data. docs/formats.md describes the fields."""

from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self, TypedDict

import pandas as pd

from .._utils.checks import as_table
from .file import Fingerprint


@dataclass(frozen=True, kw_only=True)
class Record:
    """What a sitting and an interview both keep."""

    ANSWERED: ClassVar[list[str]] = ["verdicts"]  # the fields that answering fills

    kind: str
    format: int = 1  # the oldest that can hold this record
    auditor: str
    series: str
    seed: int
    data: Fingerprint
    order: list[str] | None = None  # of the columns, since JSON's keys have none
    hypotheses: dict[str, Any] | None = None
    verdicts: list[Any] = field(default_factory=list)

    def columns_of(self, X: Any) -> pd.DataFrame:
        """Those that were used, in their order. Older records have it only in their class."""
        known = self.order or [column["name"] for column in (self.hypotheses or {}).get("columns", [])]
        used = self.data["columns"]
        return as_table(X).filter(items=[name for name in known or used if name in used])

    @property
    def simulated(self) -> bool:
        """Whether any verdict came from a program."""
        return any(entry["simulated"] for entry in self.verdicts)

    def blank(self) -> Self:
        """The record as it was before anything was shown."""
        emptied: dict[str, Any] = {name: [] for name in self.ANSWERED}
        return replace(self, **emptied)


class Judged(TypedDict):
    rows: list[int]
    probabilities: list[float]
    pair: list[int] | None
    simulated: bool


@dataclass(frozen=True, kw_only=True)
class SittingRecord(Record):
    kind: str = "sitting"
    verdicts: list[Judged] = field(default_factory=list)
    learner: str | None
    n_batches: int
    settings: dict[str, Any]
    held_out: list[int] = field(default_factory=list)
    frozen: list[float] | None = None
