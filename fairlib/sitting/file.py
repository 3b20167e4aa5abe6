"""The file of a sitting or an interview. docs/formats.md describes its fields."""

import glob
import hashlib
import json
import os
import re
import secrets
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypedDict

import numpy as np
import pandas as pd
from filelock import Timeout

from .._utils.arrays import Floats
from .._utils.migrations import saved_record
from .._utils.sharing import replaceable, saving_lock
from .._utils.storage import digest, dump_record, parse_record, write_atomically
from ..tables.encoding import Column, as_numbers, as_words

FORMATS = {"sitting": 2, "interview": 3}
OUR_NAME = re.compile(r"[^.]+\.\d{8}-\d{6}-(\d+)-[0-9a-f]{4}\.json")


class Fingerprint(TypedDict):
    rows: int
    labels: str
    columns: dict[str, str]


class Unreadable(ValueError):
    def __init__(self, message: str, path: Path) -> None:
        super().__init__(message)
        self.path = path


class Stale(ValueError):
    def __init__(self, remedy: str = "Open it again") -> None:
        super().__init__(f"This record has changed in another tab, so this was not saved. {remedy} to go on.")


class SittingFile:
    """One file of a series.

    Only somebody who has seen its present content, and the series' end, may write.
    """

    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().absolute()
        self._series = glob.escape(self.path.name.partition(".")[0])
        self._seen: bytes | None = None
        self._latest = latest(self.path.parent, self._series)

    @classmethod
    def new(cls, folder: Path, series: str) -> "SittingFile":
        """Name the next file of a series. Nothing is written yet."""
        number = max(_numbered(folder, series), default=(0,))[0] + 1
        now = datetime.now(UTC).strftime("%Y%m%d-%H%M%S")
        return cls(folder / f"{series}.{now}-{number:03}-{secrets.token_hex(2)}.json")

    def read(self, kind: str = "sitting") -> dict[str, Any]:
        self._seen = self.path.read_bytes()
        try:
            record = parse_record(kind, FORMATS[kind], self.path.name, self._seen)
        except ValueError as error:
            raise Unreadable(str(error), self.path) from None
        return saved_record(record) | {"format": FORMATS[kind]}

    def write(self, record: dict[str, Any]) -> None:
        content = dump_record(record["kind"], record["format"], record)
        folder = self.path.parent
        try:
            with saving_lock(folder):
                self._require_current()
                for draft in replaceable(folder, f".{self._series}.*.part"):
                    draft.unlink()  # left by a process that was killed
                write_atomically(self.path, content)
                self._seen = content
                self._latest = latest(folder, self._series)
        except OSError as error:
            cause = "another program holds its lock" if isinstance(error, Timeout) else error.strerror
            raise OSError(f"Your answer was not saved in the folder {folder}: {cause}.") from error

    def _require_current(self) -> None:
        changed = self.path.exists() and self.path.read_bytes() != self._seen
        if changed or latest(self.path.parent, self._series) not in (self._latest, None):
            raise Stale


def saved_records(folder: str | Path, auditor: str) -> pd.DataFrame:
    """List one auditor's readable sittings and interviews.

    Parameters
    ----------
    auditor
        Whose they are.

    Returns
    -------
    DataFrame
        A row for each, the most recently saved first.

    Examples
    --------
    >>> import fairlib as fl
    >>> data = fl.load_dataset("german")
    >>> X = data.X[["months", "amount", "age"]]
    >>> interview = fl.Interview.scorecard(X, data.y, folder="sittings")
    >>> interview.answer("fair")
    >>> fl.sitting.saved_records("sittings", "me").verdicts.tolist()
    [1]
    """
    rows = []
    for path in sorted(Path(folder).expanduser().glob(f"{_slug(auditor)}-*.json"), key=os.path.getmtime):
        with suppress(Unreadable):
            record = SittingFile(path).read(saved_kind(path))
            if record["auditor"] == auditor:
                saved = datetime.fromtimestamp(path.stat().st_mtime).replace(microsecond=0)
                rows.append((path.name, record["kind"], saved, sum("rows" in v for v in record["verdicts"])))
    return pd.DataFrame(rows[::-1], columns=["file", "kind", "saved", "verdicts"])


def saved_kind(path: Path) -> str:
    """Say whether a file is an "interview" or a "sitting". Anything else is left for the reader to refuse."""
    with suppress(ValueError, LookupError, TypeError):
        if json.loads(path.expanduser().read_bytes())["kind"] == "interview":
            return "interview"
    return "sitting"


def series_name(auditor: str, request: Any) -> str:
    """Name the series of one auditor's files that have the same data and the same options."""
    return f"{_slug(auditor)}-{digest([auditor, request])[:8]}"


def _slug(auditor: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", auditor.lower())[:30].strip("-") or "auditor"


def latest(folder: Path, series: str) -> Path | None:
    return max(_numbered(folder, series), default=(0, None))[1]


def _numbered(folder: Path, series: str) -> list[tuple[int, Path]]:
    """List a series' files with their counts, since a clock can be set back. A renamed copy has no count."""
    paths = replaceable(folder, f"{series}.*.json")
    return [(int(named[1]), path) for path in paths if (named := OUR_NAME.fullmatch(path.name))]


def fingerprint(table: pd.DataFrame, labels: Floats) -> Fingerprint:
    """Hash each column's values, in a way that depends neither on dtypes nor on any library's version."""
    columns = {}
    for name, values in table.items():
        column = Column.learn(values)
        if column.levels:
            columns[str(name)] = digest(as_words(values).tolist())[:16]
        else:
            columns[str(name)] = _hash_numbers(np.nan_to_num(as_numbers(values), nan=np.inf))
    return {"rows": len(table), "labels": _hash_numbers(labels), "columns": columns}


def require_same_data(name: str, saved: Fingerprint, given: Fingerprint) -> None:
    old = saved["columns"]
    new = given["columns"]
    differing = [column for column in old | new if old.get(column) != new.get(column)]
    if saved["rows"] != given["rows"]:
        cause = f"it had {saved['rows']:,} rows, and this has {given['rows']:,}"
    elif differing:
        cause = f"these columns differ: {', '.join(differing)}"
    elif saved["labels"] != given["labels"]:
        cause = "the labels differ"
    else:
        return
    raise ValueError(f"{name} was made on different data: {cause}.")


def _hash_numbers(numbers: Floats) -> str:
    # Single precision, because CSV parsers disagree about the last bits of a double.
    return hashlib.sha256((numbers + 0.0).astype("<f4").tobytes()).hexdigest()[:16]
