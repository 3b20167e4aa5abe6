"""A sweep's finished cells, a file each. docs/formats.md describes them."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .._utils.storage import digest, dump_record, parse_record, write_atomically
from ..tables.encoding import as_text
from .cell import MEASURES
from .grid import with_values

KIND, FORMAT = "sweep cell", 2


def data_hash(X: Any, y: Any) -> str:
    table = pd.DataFrame(X).assign(**{"": y})
    return digest(
        [str(table.dtypes.to_dict()), pd.util.hash_pandas_object(table).to_numpy().tobytes().hex()]
    )[:8]


def read_cell(path: Path) -> dict[str, Any] | None:
    if not path.exists():
        return None
    try:
        return parse_record(KIND, FORMAT, path.name, path.read_bytes())
    except ValueError as error:
        raise ValueError(f"{error} Move it out of {path.parent}, and the cell will be run again.") from None


def write_cell(path: Path, record: dict[str, Any]) -> None:
    measures = {
        name: None if pd.isna(value) or np.isinf(value) else value
        for name, value in record["measures"].items()
    }
    write_atomically(path, dump_record(KIND, FORMAT, record | {"measures": measures}))


def read_sweep(store: str | Path) -> pd.DataFrame:
    """Every cell in the folder `store`, whatever sweep or version wrote it, without running anything.

    Each row has all its model's parameters. If a learner has behaved differently since it was first stored,
    its later rows name it "Mine (revision 2)" and so on.
    """
    paths = sorted(Path(store).expanduser().glob("*.json"))
    if not (records := [record for path in paths if (record := read_cell(path))]):
        raise ValueError(f"The folder {str(store)!r} holds no stored sweep.")
    rows = [
        {"version": r["version"]} | r["settings"] | with_values(r["labels"], r["settings"]) | results(r)
        for r in records
    ]
    for row, revision in zip(rows, _revisions(records, rows), strict=True):
        row["revision"] = revision
        if revision > 1 and "learner" in row:
            row["learner"] = f"{row['learner']} (revision {revision})"
    return tidy(rows)


def results(record: dict[str, Any]) -> dict[str, Any]:
    return dict(record["measures"]) | ({"curves": record["curves"]} if record.get("curves") else {})


def tidy(rows: list[dict[str, Any]]) -> pd.DataFrame:
    table = pd.DataFrame(rows)
    table = table.reindex(columns=list(dict.fromkeys([*table, *MEASURES, "failure", "traceback"])))
    words = {name: as_text(table[name]) for name in ("failure", "traceback")}
    return table.astype(dict.fromkeys(MEASURES, "float")).assign(**words)


def _revisions(records: list[dict[str, Any]], rows: list[dict[str, Any]]) -> list[int]:
    """A learner's next revision begins with a sweep in which a known configuration runs differently."""
    # Format 1 has no trace, but its settings hold a hash of the learner's code.
    cells = pd.DataFrame(
        [
            (
                str(row.get("learner")),
                r.get("started", ""),
                r.get("key", ""),
                r.get("witness", str(r["settings"].get("learner"))),
            )
            for r, row in zip(records, rows, strict=True)
        ],
        columns=["learner", "started", "key", "witness"],
    ).sort_values(["started", "witness"])
    cells["started"] = cells.started.where(cells.started != "", " " + cells.witness)
    changed = ~cells.duplicated(["learner", "key", "witness"]) & cells.duplicated(["learner", "key"])
    by_sweep = changed.groupby([cells.learner, cells.started]).any().groupby(level=0).cumsum() + 1
    return list(cells.join(by_sweep.rename("revision"), on=["learner", "started"]).revision.sort_index())
