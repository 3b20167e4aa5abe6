import os
import subprocess
import sys
from pathlib import Path

import joblib
import pandas as pd
import pytest
from dask.distributed import Client, LocalCluster

import fairlib as fl
from fairlib.identity import identity

GRID = {"learner": ["hedge", "ftpl"], "alpha": [0.05, 0.2]}


@pytest.fixture
def model(X):
    return fl.AuditedClassifier(
        fl.SimulatedAuditor(fl.RankDistance(X, ["age"]), "random"), hypotheses="stumps", n_rounds=60
    )


@pytest.fixture
def fits(monkeypatch):
    """The seeds that have been fitted. Setting `fits.limit` interrupts the sweep at that count."""

    class Fits(list):
        limit = None

    seen, fit = Fits(), fl.AuditedClassifier.fit

    def counted(self, X, y):
        if len(seen) == seen.limit:
            raise KeyboardInterrupt
        seen.append(self.random_state)
        return fit(self, X, y)

    monkeypatch.setattr(fl.AuditedClassifier, "fit", counted)
    return seen


def test_results_do_not_depend_on_the_workers(model, X, y):
    serial = fl.run_sweep(model, X, y, GRID, seeds=2)
    assert len(serial) == 8 and serial.failure.isna().all() and serial.error.nunique() > 5
    assert (serial.groupby("seed").constant_error.nunique() == 1).all()
    pd.testing.assert_frame_equal(fl.run_sweep(model, X, y, GRID, seeds=2, n_jobs=2), serial)
    cluster = LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with cluster, Client(cluster), joblib.parallel_config(backend="dask"):
        pd.testing.assert_frame_equal(fl.run_sweep(model, X, y, GRID, seeds=2), serial)


def test_an_interrupted_sweep_resumes(model, X, y, tmp_path, fits):
    fits.limit = 3
    with pytest.raises(KeyboardInterrupt):
        fl.run_sweep(model, X, y, GRID, seeds=2, store=tmp_path)
    fits.limit = None
    resumed = fl.run_sweep(model, X, y, GRID, seeds=2, store=tmp_path)
    assert len(fits) == len(fl.read_sweep(tmp_path)) == 8
    pd.testing.assert_frame_equal(resumed, fl.run_sweep(model, X, y, GRID, seeds=2))


def test_a_change_is_never_served_from_the_store(model, X, y, tmp_path, fits):
    def sweep(X=X, y=y, **changes):
        fl.run_sweep(model.set_params(**changes), X, y, {}, seeds=1, store=tmp_path)
        return len(fits)

    assert [sweep(), sweep(), sweep(epsilon=0.2), sweep(y=1 - y), sweep(X.assign(age=X.age + 1))] == [
        1,
        1,
        2,
        3,
        4,
    ]
    assert sweep(auditor=fl.SimulatedAuditor(fl.RankDistance(X, ["age"], scale=1), "random")) == 5
    assert len(fl.read_sweep(tmp_path)[["data", "epsilon", "auditor"]].drop_duplicates()) == 5


LEARNER = """
from fairlib.learners import Hedge
STEP = 1
def helper(): return STEP + 1
class Mine(Hedge):
    def update(self, batch, labels, complaint, boost=1):
        super().update(batch, labels, complaint if helper() > 0 else None)
"""


def test_identity_follows_a_notebooks_code_and_not_its_process():
    def of(source):
        namespace = {"__name__": "__main__"}
        exec(source, namespace)
        return identity(namespace["Mine"])

    edits = [
        ("STEP = 1", "STEP = 2"),
        ("+ 1", "- 1"),
        ("boost=1", "boost=2"),
        ("> 0", "> 5"),
        ("Hedge", "ContextFTPL"),
    ]
    assert len({of(LEARNER), *(of(LEARNER.replace(*edit)) for edit in edits)}) == 6
    script = f"{LEARNER}\nfrom fairlib.identity import identity\nprint(identity(Mine))"
    elsewhere = subprocess.check_output(
        [sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": "7"}, text=True
    )
    assert elsewhere.strip() == of(LEARNER)


def test_one_failing_cell_costs_only_itself(model, X, y, tmp_path):
    with pytest.warns(UserWarning, match="1 of 2 cells failed"):
        table = fl.run_sweep(model, X, y, {"batch_size": [1, 5]}, seeds=1, store=tmp_path)
    assert "batch_size must be" in table.failure[0] and table.error.notna().tolist() == [False, True]
    assert len(fl.read_sweep(tmp_path)) == 1


@pytest.mark.parametrize(("grid", "cause"), [({"alfa": [0.1]}, "'alfa'"), ({"learner": "hedge"}, "a list")])
def test_a_bad_grid_is_refused(model, X, y, grid, cause):
    with pytest.raises(ValueError, match=cause):
        fl.run_sweep(model, X, y, grid)


def test_format_1_opens():
    table = fl.read_sweep(Path(__file__).parent / "fixtures/sweep-format-1")
    assert sorted(table.learner) == ["hedge", "remembering"]
    assert table[["n_rounds", "auditor", "seed", "complaints", "error", "beta"]].notna().all(axis=None)
