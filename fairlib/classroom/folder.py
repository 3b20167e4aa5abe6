"""Read what a class has handed in, and say of every other file why it is not used."""

from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

from ..interview import Interview, load_record
from ..sitting import Sitting

LARGEST_FILE = 20_000_000
Run = Interview | Sitting


class HandedIn(NamedTuple):
    """`records` by student, and for each file that is `unused`, the reason."""

    records: dict[str, Run]
    unused: dict[str, str]


def read_class(folder: str | Path, X: Any, y: Any) -> HandedIn:
    """One interview or sitting for each student, from every file in and under `folder`, whatever its ending.

    Of several by one student the finished, then the longest, then the latest counts. Records about other
    people than most of the class saw are kept apart.
    """
    folder, runs, unused = Path(folder).expanduser(), {}, {}
    if not folder.is_dir():
        raise ValueError(f"There is no folder {str(folder)!r}.")
    for path in sorted(folder.rglob("*"), reverse=True):
        name = path.relative_to(folder).as_posix()
        if path.is_file() and "/." not in f"/{name}":
            try:
                runs[name] = _opened(path, X, y)
            except (ValueError, OSError) as problem:
                unused[name] = str(problem)

    seen_by = Counter(people for _, people in {(run.auditor, _people(run)) for run in runs.values()})
    usual = max(sorted(seen_by), key=seen_by.__getitem__, default=None)
    records: dict[str, Run] = {}
    for name, run in sorted(runs.items(), key=lambda item: (not item[1].finished, -len(said(item[1])))):
        namesakes = [
            other for other in records.values() if other.auditor.casefold() == run.auditor.casefold()
        ]
        if _people(run) != usual:
            unused[name] = f"It is about other people or columns than the class saw (its seed is {run.seed})."
        elif any(said(other)[: len(said(run))] == said(run) for other in namesakes):
            unused[name] = f"It is a copy, or an earlier state, of another file by {run.auditor}."
        elif namesakes and run.auditor != "me":  # the default name, which many may have kept
            unused[name] = f"Another record by {run.auditor} is used."
        else:
            records[f"{run.auditor} ({len(namesakes) + 1})" if namesakes else run.auditor] = run
    return HandedIn(dict(sorted(records.items())), dict(sorted(unused.items())))


def said(run: Run) -> list[Any]:
    return run.answers if isinstance(run, Interview) else run.verdicts


def _opened(path: Path, X: Any, y: Any) -> Run:
    if path.stat().st_size > LARGEST_FILE:
        raise ValueError("It is too large to be a student's record.")
    run = load_record(path, X, y)
    if (run.repairing or run.record.scorecard) if isinstance(run, Interview) else not run.learner:
        raise ValueError("It is about somebody's own model, and not the class's.")
    if not said(run):
        raise ValueError("It holds no answers.")
    return run


def _people(run: Run) -> tuple[Any, ...]:
    return run.seed, tuple(run.X.columns)
