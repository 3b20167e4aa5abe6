"""A sweep's finished cells, a file each. docs/formats.md describes them."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .._utils.migrations import saved_cell
from .._utils.storage import dump_record, parse_record, write_atomically
from ..tables.encoding import as_text
from .cell import MEASURES
from .grid import with_values

KIND = "sweep cell"
FORMAT = 3


def read_cell(path: Path) -> dict[str, Any] | None:
    if not path.exists():
        return None
    try:
        record = saved_cell(parse_record(KIND, FORMAT, path.name, path.read_bytes()))
    except ValueError as error:
        raise ValueError(f"{error} Move it out of {path.parent}, and the cell will be run again.") from None
    record["measures"] |= {name: float(word) for name, word in record["not_finite"].items()}
    return record


def write_cell(path: Path, record: dict[str, Any]) -> None:
    """Write a cell. JSON has no infinity or NaN, so such measures are kept apart, as words."""
    measures = record["measures"]
    words = {name: str(x) for name, x in measures.items() if isinstance(x, float) and not np.isfinite(x)}
    stored = record | {"measures": measures | dict.fromkeys(words), "not_finite": words}
    write_atomically(path, dump_record(KIND, FORMAT, stored))


def read_sweep(store: str | Path) -> pd.DataFrame:
    """Read every cell in a store, whatever sweep or version wrote it, without running anything.

    Returns
    -------
    DataFrame
        A row for each cell, with all its model's parameters. If a learner has behaved differently since it
        was first stored, its later rows name it "Mine (revision 2)" and so on.

    Examples
    --------
    >>> import fairlib as fl
    >>> data = fl.load_dataset("german")
    >>> auditor = fl.SimulatedAuditor(fl.RankDistance(data.X, data.relevant))
    >>> model = fl.AuditedClassifier(auditor, hypotheses="stumps", n_rounds=20)
    >>> _ = fl.run_sweep(model, data.X, data.y, {"learner": ["hedge"]}, seeds=2, store="sweeps")
    Reused 0 of 2 cells from the store.
    >>> len(fl.read_sweep("sweeps"))
    2
    """
    paths = sorted(Path(store).expanduser().glob("*.json"))
    if not (records := [record for path in paths if (record := read_cell(path))]):
        raise ValueError(f"The folder {str(store)!r} holds no stored sweep.")
    rows = []
    for record in records:
        options = record["settings"] | with_values(record["labels"], record["settings"])
        rows.append({"version": record["version"]} | options | results(record))
    learners = [str(row.get("learner")) for row in rows]
    for row, revision in zip(rows, _revisions(records, learners), strict=True):
        row["revision"] = revision
        if revision > 1 and "learner" in row:
            row["learner"] = f"{row['learner']} (revision {revision})"
    return tidy(rows)


def results(record: Mapping[str, Any]) -> dict[str, Any]:
    return dict(record["measures"]) | ({"curves": record["curves"]} if record.get("curves") else {})


def tidy(rows: list[dict[str, Any]]) -> pd.DataFrame:
    table = pd.DataFrame(rows)
    table = table.reindex(columns=list(dict.fromkeys([*table, *MEASURES, "failure", "traceback"])))
    words = {name: as_text(table[name]) for name in ("failure", "traceback")}
    return table.astype(dict.fromkeys(MEASURES, "float")).assign(**words)


def _revisions(records: list[dict[str, Any]], learners: list[str]) -> list[int]:
    """Number each cell's revision. One begins when a known configuration runs otherwise, or on an upgrade."""
    sweeps = defaultdict(list)  # the positions of each learner's cells, by the time that their sweep started
    for position, record in enumerate(records):
        sweeps[learners[position], record["started"]].append(position)

    revisions = [1] * len(records)
    latest = dict.fromkeys(learners, 1)
    versions: dict[str, str] = {}  # of the library, in each learner's last sweep
    witnesses: dict[tuple[str, str], set[str]] = defaultdict(set)  # how each configuration has run
    for (learner, _), positions in sorted(sweeps.items()):
        runs = [(witnesses[learner, records[i]["key"]], records[i]["witness"]) for i in positions]
        version = records[positions[0]]["version"]
        upgraded = versions.get(learner, version) != version
        versions[learner] = version
        latest[learner] += upgraded or any(known and witness not in known for known, witness in runs)
        for position, (known, witness) in zip(positions, runs, strict=True):
            known.add(witness)
            revisions[position] = latest[learner]
    return revisions
