"""Find the course's notebooks, and execute them with papermill."""

import os
from collections.abc import Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from importlib.resources import files
from pathlib import Path
from typing import Any

import papermill
from joblib import cpu_count
from tqdm import tqdm

from ..checks import listing

COURSE = Path(str(files("fairlib.notebooks")))


def course_notebooks() -> list[Path]:
    return sorted(COURSE.glob("*.ipynb"))


def find_notebook(name: str) -> Path:
    """A path to any notebook, or the start of a chapter's name, such as "05"."""
    if name.endswith(".ipynb") and Path(name).is_file():
        return Path(name)
    found = [path for path in course_notebooks() if path.name.startswith(name)]
    if len(found) != 1:
        raise ValueError(f"{name!r} must name one of {listing(path.stem for path in course_notebooks())}.")
    return found[0]


def execute(
    notebooks: Sequence[Path], out: Path, parameters: Mapping[str, Any] | None = None, cwd: Path | None = None
) -> dict[str, str]:
    """Execute notebooks side by side into the folder `out`. Returns the reason for each that failed."""
    for notebook in notebooks:
        known = papermill.inspect_notebook(notebook)
        if unknown := set(parameters or ()) - set(known):  # papermill itself would only warn
            raise ValueError(f"{notebook.stem} has no parameter {listing(unknown)}. It has {listing(known)}.")
        if (out / notebook.name).resolve() == notebook.resolve():
            raise ValueError(f"The executed copy would replace {notebook}. Choose another folder.")
    out.mkdir(parents=True, exist_ok=True)
    failures = {}
    with ProcessPoolExecutor(min(cpu_count(), len(notebooks))) as pool:
        jobs = {
            pool.submit(_execute, path, out / path.name, parameters, cwd): path.stem for path in notebooks
        }
        for job in (bar := tqdm(as_completed(jobs), total=len(jobs), unit="notebook")):
            if reason := job.result():
                failures[jobs[job]] = reason
            bar.write(f"{'FAILED' if reason else 'done'}  {jobs[job]}")
    return failures


def _execute(
    source: Path, target: Path, parameters: Mapping[str, Any] | None, cwd: Path | None
) -> str | None:
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"  # the cores run other notebooks
    try:
        papermill.execute_notebook(
            source,
            target.resolve(),
            dict(parameters or {}),
            cwd=cwd,
            progress_bar=False,
            request_save_on_cell_execute=False,
            # Shutdown interrupts the kernel, which logs that as an error. A cell's error still raises.
            extra_arguments=["--IPKernelApp.log_level=CRITICAL"],
        )
    except papermill.PapermillExecutionError as error:
        return f"{error.ename} in cell {error.exec_count}: {error.evalue}"
    return None
