"""A grid of settings times seeds, run through joblib, and stored a cell at a time."""

import pickle
import traceback
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import cloudpickle
import numpy as np
import pandas as pd
from joblib import Parallel, delayed, effective_n_jobs, parallel_config
from joblib.externals.loky import get_reusable_executor
from tqdm import tqdm

from .._utils.arrays import Table, Values
from .._utils.checks import aligned, as_given, listing, whole_number
from .cell import MEASURES, OTHER_COLUMNS, Measures, Result, run_cell
from .grid import configurations
from .reuse import Shelf, data_hash
from .store import results, tidy

N_POINTS = 50  # of a curve
MOST_POINTS = 1000
Cell = tuple[int, int]  # a configuration's position, and a seed


def run_sweep(
    model: Any,
    X: Table,
    y: Values,
    grid: Mapping[str, Sequence[Any] | Mapping[str, Any]],
    *,
    seeds: int | range = 5,
    store: str | Path | None = None,
    n_jobs: int | None = None,
    measures: Measures | None = None,
    curves: bool | int = False,
) -> pd.DataFrame:
    """Run a model for each combination of options and each seed, and measure it on held-out rows.

    A seed fixes the 70/30 split and the arrivals, so rows with the same seed are paired.

    Parameters
    ----------
    model
        An `AuditedClassifier`, an `EarlierMethod` or an `InterviewPlan`, which is copied for each run.
    grid
        For each of the model's parameters, or of a learner's own options, a list of values, or a dict that
        names them.
    seeds
        How many seeds each combination is run with, from 0. Or their `range`.
    store
        A folder for finished cells. One is reused only if your code and the values that it refers to are
        unchanged, and if the first seed, which is always run again, goes as it did before.
    n_jobs
        How many processes to use.
    measures
        More columns, by name. Each is a function `(fitted, X_held_out, y_held_out)`.
    curves
        True keeps regret and complaints at 50 evenly spaced rounds, and a number at that many.

    Returns
    -------
    DataFrame
        A row for each run, with its `error`, `constant_error` and `cautious_error`, and its `beta` if the
        auditor has a `distance`. `comparator` says what any `regret` is measured against. A game also
        has its class's `separator_size`, and ln|H| as `log_size`.
        A run that raised has its reason in `failure` and `traceback`.
        `attrs["reused"]` counts the cells that came from the store.

    Examples
    --------
    >>> import fairlib as fl
    >>> data = fl.load_dataset("german")
    >>> auditor = fl.SimulatedAuditor(fl.RankDistance(data.X, data.relevant))
    >>> model = fl.AuditedClassifier(auditor, hypotheses="stumps", n_rounds=20)
    >>> results = fl.run_sweep(model, data.X, data.y, {"learner": ["hedge", "ftpl"]}, seeds=2)
    >>> results.learner.tolist()
    ['hedge', 'hedge', 'ftpl', 'ftpl']
    """
    whole_number("seeds", len(seeds) if isinstance(seeds, range) else seeds, 1)
    seeds = seeds if isinstance(seeds, range) else range(seeds)
    n_points = N_POINTS if curves is True else curves or 0
    measures = dict(measures or {})
    whole_number("curves, if not True or False,", n_points, 0)
    if n_points > MOST_POINTS:
        raise ValueError(f"A curve keeps at most {MOST_POINTS:,} points; got curves={curves}.")
    columns = {*MEASURES, *OTHER_COLUMNS, *model.get_params(), *grid, *(f"{name}_value" for name in grid)}
    if taken := set(measures) & columns:
        raise ValueError(f"A measure cannot be called {listing(taken)}: the table has such a column.")
    y = np.asarray(aligned("y", y, X))
    X = as_given(X)
    plans = configurations(model, grid)
    data = data_hash(X, y) if store else ""
    started = datetime.now(UTC).isoformat()
    shelves = [Shelf(store, plan, measures, n_points, data, started, seeds[0]) for plan in plans]
    parcels = [_Parcel((plan.model, measures)) for plan in plans]
    done: dict[Cell, Result] = {}

    def run(cells: list[Cell]) -> None:
        jobs = [delayed(_attempt)((i, seed), parcels[i], X, y, n_points) for i, seed in cells]
        for (i, seed), result in Parallel(n_jobs, return_as="generator_unordered")(jobs) if jobs else []:
            done[i, seed] = result
            shelves[i].keep(seed, result)  # here, so that workers need no shared disk
            bar.update()

    if effective_n_jobs(n_jobs) > 1:
        get_reusable_executor().shutdown()  # an earlier sweep's workers hold modules as they were then
    everything = list(product(range(len(plans)), seeds))
    with tqdm(total=len(everything), unit="cell", delay=1, leave=False) as bar:
        run([(i, seeds[0]) for i in range(len(plans))])
        others = [cell for cell in everything if cell not in done]
        reused = {(i, seed): found for i, seed in others if (found := shelves[i].find(seed))}
        done |= reused
        bar.update(len(reused))
        run([cell for cell in everything if cell not in done])

    table = tidy([plans[i].columns() | {"seed": seed} | results(done[i, seed]) for i, seed in everything])
    table.attrs["reused"] = len(reused)
    if store:
        print(f"Reused {len(reused)} of {len(table)} cells from the store.")
    if len(failures := table.failure.dropna()):
        warnings.warn(
            f"{len(failures)} of {len(table)} cells failed, first: {failures.iloc[0]}", stacklevel=2
        )
    return table


@contextmanager
def workers(n_jobs: int = 1, scheduler: str | None = None, send: Iterable[str] = ()) -> Iterator[None]:
    """Choose where the sweeps inside a `with` block run.

    Parameters
    ----------
    n_jobs
        How many processes to use on this machine.
    scheduler
        The address of a Dask scheduler, to use its workers instead. That needs the extra "dask".
    send
        Python files of your own that Dask's workers must import. They are sent as they are now.

    Examples
    --------
    >>> import joblib, fairlib as fl
    >>> with fl.sweep.workers(2):
    ...     joblib.effective_n_jobs(None)
    2
    """
    if not scheduler:
        with parallel_config(n_jobs=n_jobs):
            yield
        return
    from dask.distributed import Client

    with Client(scheduler) as client, parallel_config("dask"):  # type: ignore[no-untyped-call]
        for file in send:
            client.upload_file(file)
        yield


def curves_of(results: pd.DataFrame) -> pd.DataFrame:
    """Turn the curves of a sweep into one table.

    Parameters
    ----------
    results
        What `run_sweep` gave, with `curves=True`.

    Returns
    -------
    DataFrame
        A row for each run and each round that was kept.

    Examples
    --------
    >>> import fairlib as fl
    >>> data = fl.load_dataset("german")
    >>> auditor = fl.SimulatedAuditor(fl.RankDistance(data.X, data.relevant))
    >>> model = fl.AuditedClassifier(auditor, hypotheses="stumps", n_rounds=20)
    >>> results = fl.run_sweep(model, data.X, data.y, {"learner": ["hedge"]}, seeds=1, curves=2)
    >>> fl.sweep.curves_of(results)["round"].tolist()
    [0, 10, 20]
    """
    if "curves" not in results:
        raise ValueError("This sweep kept no curves. Run it with curves=True.")
    runs = results.dropna(subset="curves").reset_index(drop=True)
    points = pd.concat({i: pd.DataFrame(curves) for i, curves in runs.curves.items()}).droplevel(1)
    about = runs.drop(columns=[*points, *MEASURES, "curves", "failure", "traceback"], errors="ignore")
    return about.join(points).reset_index(drop=True)


@dataclass
class _Parcel:
    """Holds the user's own objects, which a worker unpickles only when it calls the parcel.

    A module that the worker lacks is then a cell's failure. Left to Dask, it would make the sweep hang.
    """

    contents: Any

    def __call__(self) -> Any:
        return self.contents

    def __reduce__(self) -> Any:
        return partial, (pickle.loads, cloudpickle.dumps(self.contents))


def _attempt(cell: Cell, parcel: Callable[[], Any], X: Any, y: Any, n_points: int) -> tuple[Cell, Result]:
    """Run a cell in a worker. Results come back in any order, so each carries its cell.

    A failure is returned like any result, so that it stops no other cell.
    """
    try:
        model, measures = parcel()
        return cell, run_cell(cell[1], model, X, y, measures, n_points)
    except Exception as error:
        failure = {"failure": f"{type(error).__name__}: {error}", "traceback": traceback.format_exc()}
        return cell, Result(measures=failure, curves=None, trace=None)
