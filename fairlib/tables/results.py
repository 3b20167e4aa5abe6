"""Tables and folders of results, which are safe to open and are written whole or not at all."""

import json
import secrets
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import pandas as pd

from .._utils.checks import listing


def write_csv(table: pd.DataFrame, path: Path) -> None:
    """Write a CSV file in which no text can become a spreadsheet's formula.

    Parameters
    ----------
    table
        The table.
    path
        The file.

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
    marker = target / "summary.json"
    target.parent.mkdir(parents=True, exist_ok=True)
    with _scratch_folder(target if target.is_dir() else target.parent) as home:
        draft = Path(home, "results")
        draft.mkdir()
        yield draft
        names = [*sorted(path.name for path in draft.iterdir()), marker.name]
        text = json.dumps(summary | {"files": names}, indent=2, allow_nan=False)
        (draft / marker.name).write_text(text + "\n", encoding="utf-8")
        if not target.exists():
            draft.rename(target)
            return
        earlier = []
        with suppress(FileNotFoundError, ValueError, TypeError, KeyError):  # no summary, or not one of ours
            earlier = json.loads(marker.read_bytes())["files"]
        earlier = [name for name in earlier if (target / Path(name).name).is_file()]
        if foreign := [name for name in names if (target / name).exists() and name not in earlier]:
            raise FileExistsError(
                f"out_dir holds {listing(foreign)}, which no earlier run wrote. Use another."
            )
        for name in set(names) & set(earlier):
            shutil.copymode(target / name, draft / name)
        leaving = [target / Path(name).name for name in reversed(earlier)]
        moves = [(path, Path(home, path.name)) for path in leaving]
        _move_all([*moves, *((draft / name, target / name) for name in names)])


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
