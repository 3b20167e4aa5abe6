"""Which stored cells a sweep may reuse: those of the same data, options and code, if a seed repeats."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from .._utils.arrays import Frame, Values
from .._utils.identity import hash_of, snapshot, unchanged
from .._utils.storage import digest
from ..version import VERSION
from .cell import Measures, Result
from .grid import Configuration
from .store import read_cell, write_cell


@dataclass
class Shelf:
    """The stored cells of one configuration. It holds none without a folder, or if the first seed failed.

    Make it before any cell runs, since it notes the code as it is then.
    """

    folder: str | Path | None
    plan: Configuration
    measures: Measures
    n_points: int
    data: str
    started: str
    first_seed: int
    about: dict[str, object] | None = None  # what all its cells share, which is known once the first has run

    def __post_init__(self) -> None:
        self.code_before = snapshot([self.plan.model, self.measures]) if self.folder else b""

    def keep(self, seed: int, result: Result) -> None:
        """Store a cell that has just been run, unless it failed."""
        if self.folder and seed == self.first_seed and result["trace"]:
            self.about = self._about(result)
        if self.about and result["trace"] and not self._path(seed).exists():
            cell = {
                "labels": self.plan.labels | {"seed": seed},
                "measures": result["measures"],
                "curves": result["curves"],
            }
            write_cell(self._path(seed), self.about | cell)

    def find(self, seed: int) -> Result | None:
        """Return a stored cell, if there is one that may be reused."""
        stored = read_cell(self._path(seed)) if self.about else None
        return Result(measures=stored["measures"], curves=stored["curves"], trace=None) if stored else None

    def _about(self, first: Result) -> dict[str, object]:
        # A value that changed while the first seed ran, such as a counter, is no part of the code.
        code = hash_of(unchanged(self.code_before, snapshot([self.plan.model, self.measures])))
        settings = {"data": self.data} | self.plan.settings | {"auditor": first["auditor"]}
        # Seed 0 is left out of the key, as in stored cells, so that `read_sweep` can number their revisions.
        later_start = [self.first_seed] if self.first_seed else []
        return {
            "version": VERSION,
            "started": self.started,
            "key": digest([settings, self.plan.labels, sorted(self.measures), self.n_points, *later_start]),
            "witness": digest([first["trace"], code, VERSION]),
            "settings": settings,
        }

    def _path(self, seed: int) -> Path:
        assert self.folder and self.about
        name = digest([self.about["key"], self.about["witness"], seed])[:32]
        return Path(self.folder, f"{name}.json").expanduser()


def data_hash(X: Frame, y: Values) -> str:
    table = pd.DataFrame(X).assign(**{"": y})
    rows = pd.util.hash_pandas_object(table).to_numpy()
    return digest([str(table.dtypes.to_dict()), rows.tobytes().hex()])[:8]
