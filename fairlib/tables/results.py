"""Tables and folders of results, which are safe to open and are written whole or not at all."""

import json
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import pandas as pd

from .._utils.checks import listing

SUMMARY = "summary.json"
MOVING = ".moving.json"


def write_csv(table: pd.DataFrame, path: Path) -> None:
    """Write a CSV file in which no text can become a spreadsheet's formula.

    Examples
    --------
    >>> import pandas as pd, fairlib as fl
    >>> fl.tables.write_csv(pd.DataFrame({"name": ["=1+1"]}), "names.csv")
    >>> pd.read_csv("names.csv").name.tolist()
    ["'=1+1"]
    """
    safe = table.copy()
    for position, dtype in enumerate(table.dtypes):
        if not pd.api.types.is_numeric_dtype(dtype):
            safe.isetitem(position, table.iloc[:, position].astype(object).map(_defused).array)
    safe.rename(columns=_defused).to_csv(path, index=False, float_format="%.15g")


def _defused(cell: Any) -> Any:
    risky = isinstance(cell, str) and (cell.lstrip()[:1] in tuple("=+-@") or cell[:1] in ("\t", "\r"))
    return f"'{cell}" if risky else cell


@contextmanager
def results_folder(out_dir: str | Path, summary: dict[str, Any]) -> Iterator[Path]:
    """Write a folder of results whole or not at all, as a context manager.

    Only files that an earlier summary lists are replaced.

    Parameters
    ----------
    out_dir
        Where the files go if nothing fails.
    summary
        What `summary.json` holds. It is written last, and lists the files.

    Yields
    ------
    Path
        A draft folder to fill.

    Examples
    --------
    >>> import os, fairlib as fl
    >>> with fl.tables.results_folder("results", {"seed": 0}) as draft:
    ...     _ = (draft / "notes.txt").write_text("done")
    >>> sorted(os.listdir("results"))
    ['notes.txt', 'summary.json']
    """
    target = Path(out_dir).expanduser().resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    with _scratch_folder(target if target.is_dir() else target.parent) as home:
        draft = Path(home, "results")
        draft.mkdir()
        yield draft
        names = [*sorted(path.name for path in draft.iterdir()), SUMMARY]
        text = json.dumps(summary | {"files": names}, indent=2, allow_nan=False)
        (draft / SUMMARY).write_text(text + "\n", encoding="utf-8")
        if not target.exists():
            draft.rename(target)
            return
        require_own_folder(target, names)
        earlier = _written_earlier(target)
        for name in set(names) & set(earlier):
            shutil.copymode(target / name, draft / name)
        killed = list(target.glob(f".draft-*/{MOVING}"))
        # If the process is killed among the moves, this list tells the next run which files are ours.
        (home / MOVING).write_text(json.dumps({"files": [*earlier, *names]}), encoding="utf-8")
        moves = [(target / name, home / name) for name in reversed(earlier)]
        _move_all([*moves, *((draft / name, target / name) for name in names)])
        for note in killed:
            shutil.rmtree(note.parent)


def require_own_folder(out_dir: str | Path, names: Iterable[str]) -> None:
    """Refuse a folder in which results would replace a file that no earlier run wrote.

    `results_folder` checks this too. Call it before a long run, so that no time is lost.

    Parameters
    ----------
    out_dir
        The folder, which need not exist.
    names
        The files that will be written there, besides `summary.json`.

    Examples
    --------
    >>> import fairlib as fl
    >>> fl.tables.require_own_folder("results", ["runs.csv"])
    """
    folder = Path(out_dir).expanduser()
    present = {name for name in [*names, SUMMARY] if (folder / name).exists()}
    if foreign := sorted(present.difference(_written_earlier(folder))):
        raise FileExistsError(f"out_dir holds {listing(foreign)}, which no earlier run wrote. Use another.")


def _written_earlier(folder: Path) -> list[str]:
    """List the folder's files that a finished or a killed run wrote, with the summary last."""
    names = set()
    for record in [folder / SUMMARY, *folder.glob(f".draft-*/{MOVING}")]:
        with suppress(OSError, ValueError, TypeError, KeyError):  # there is none, or it is not one of ours
            names |= {Path(name).name for name in json.loads(record.read_bytes())["files"]}
    return sorted((name for name in names if (folder / name).is_file()), key=SUMMARY.__eq__)


@contextmanager
def _scratch_folder(parent: Path) -> Iterator[Path]:
    """Make a folder that is removed afterwards.

    On Windows, a file that was made in one of `tempfile`'s folders stays private wherever it is moved.
    """
    folder = parent / f".draft-{secrets.token_hex(4)}"
    folder.mkdir()
    try:
        yield folder
    finally:
        shutil.rmtree(folder)


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    """Move all the files or none, since one cannot be moved while a spreadsheet has it open."""
    with ExitStack() as undo:
        for source, destination in moves:
            source.replace(destination)
            undo.callback(destination.replace, source)
        undo.pop_all()
