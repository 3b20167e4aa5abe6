"""Read what a class has handed in, and say of every other file why it is not used."""

import re
from collections import Counter
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from .._utils.arrays import Table, Values
from ..interview import Interview, load_record
from .lesson import KINDS, Lesson, Run, kind_of
from .names import as_seen

LARGEST_FILE = 20_000_000
BEGUN = re.compile(r"\d{8}-\d{6}-\d+")  # in the name that a file was given: the time, and its count


class HandedIn(NamedTuple):
    """`records` by student, and for each file that is `unused`, the reason."""

    records: dict[str, Run]
    unused: dict[str, str]


def read_class(folder: str | Path, X: Table, y: Values) -> HandedIn:
    """Read one interview or sitting for each student, from every file in and under a folder.

    Of several by one student, the latest finished one counts or, if none is finished, the longest. Records
    about other people than most of the class saw, or about twins where most saw none, are kept apart.

    Parameters
    ----------
    folder
        What the class has handed in. The files' endings do not matter.
    X, y
        The class's table and labels.

    Returns
    -------
    HandedIn
        The `records` by student and, for each file that is `unused`, the reason.

    Examples
    --------
    >>> import fairlib as fl
    >>> lesson = fl.classroom.Lesson()
    >>> lesson.sitting("a student", "class").judge(None)
    >>> list(fl.classroom.read_class("class", lesson.X, lesson.y).records)
    ['a student']
    """
    return _one_each(*_every_file(folder, partial(load_record, X=X, y=y)))


def read_kinds(folder: str | Path, lesson: Lesson) -> dict[str, HandedIn]:
    """Read a class's folder as `read_class` does, once for each kind of record.

    Parameters
    ----------
    folder
        What the class has handed in. A file that cannot be read is listed with every kind.
    lesson
        What the class works on.

    Returns
    -------
    dict
        What `read_class` gives for "scorecard", "interview" and "sitting", the commonest kind first.

    Examples
    --------
    >>> import fairlib as fl
    >>> lesson = fl.classroom.Lesson()
    >>> lesson.sitting("a student", "class").judge(None)
    >>> list(fl.classroom.read_kinds("class", lesson))
    ['sitting', 'scorecard', 'interview']
    """
    runs, unread = _every_file(folder, lesson.open)
    kinds = {
        kind: _one_each({name: run for name, run in runs.items() if kind_of(run) == kind}, dict(unread))
        for kind in KINDS
    }
    return dict(sorted(kinds.items(), key=lambda item: -len(item[1].records)))


def _every_file(folder: str | Path, load: Callable[[Path], Run]) -> HandedIn:
    folder = Path(folder).expanduser()
    runs = {}
    unused = {}
    if not folder.is_dir():
        raise ValueError(f"There is no folder {str(folder)!r}.")
    for path in sorted(folder.rglob("*"), reverse=True):
        name = path.relative_to(folder).as_posix()
        if path.is_file() and "/." not in f"/{name}":
            try:
                runs[name] = _opened(path, load)
            except (ValueError, OSError) as problem:
                unused[name] = str(problem)
    return HandedIn(runs, unused)


def _one_each(runs: dict[str, Run], unused: dict[str, str]) -> HandedIn:
    seen_by = Counter(people for _, people in {(run.auditor, _people(run)) for run in runs.values()})
    usual = max(sorted(seen_by), key=seen_by.__getitem__, default=None)
    records: dict[str, Run] = {}
    for name, run in sorted(runs.items(), key=lambda item: _precedence(item[1]), reverse=True):
        namesakes = [other for other in records.values() if as_seen(other.auditor) == as_seen(run.auditor)]
        if _people(run) != usual:
            unused[name] = f"It is about other people or columns than the class saw (its seed is {run.seed})."
        elif any(said(other)[: len(said(run))] == said(run) for other in namesakes):
            unused[name] = f"It is a copy, or an earlier state, of another file by {run.auditor}."
        elif namesakes and run.auditor != "me":  # the default name, which many may have kept
            unused[name] = f"Another record by {run.auditor} is used."
        else:
            records[f"{run.auditor} ({len(namesakes) + 1})" if namesakes else run.auditor] = run
    return HandedIn(dict(sorted(records.items())), dict(sorted(unused.items())))


def _precedence(run: Run) -> tuple[Any, ...]:
    """Rank one student's records, so that the one which counts is the greatest."""
    assert run.path
    length = len(run.record.verdicts)
    return (True, _begun(run.path), length) if run.finished else (False, length, _begun(run.path))


def _begun(path: Path) -> str:
    """Say when a record was begun. A file's name tells that even in a copy, unlike its date."""
    if named := BEGUN.search(path.name):
        return named[0]
    return datetime.fromtimestamp(path.stat().st_mtime, UTC).strftime("%Y%m%d-%H%M%S")


def said(run: Run) -> list[Any]:
    return run.answers if isinstance(run, Interview) else run.verdicts


def _opened(path: Path, load: Callable[[Path], Run]) -> Run:
    if path.stat().st_size > LARGEST_FILE:
        raise ValueError("It is too large to be a student's record.")
    run = load(path)
    if run.record.from_scores if isinstance(run, Interview) else not run.learner:
        raise ValueError("It is about somebody's own model, and not the class's.")
    if not said(run):
        raise ValueError("It holds no answers.")
    return run


def _people(run: Run) -> tuple[Any, ...]:
    return run.seed, tuple(run.X.columns), kind_of(run) == "scorecard"
