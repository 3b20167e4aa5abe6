import importlib
import subprocess
import sys
from dataclasses import replace
from types import ModuleType

import joblib
import numpy as np
import pandas as pd
import pytest
from places import FIXTURES

import fairlib as fl
from fairlib import plots
from fairlib._utils.identity import hash_of, snapshot
from fairlib._utils.storage import digest
from fairlib.game import Adversary
from fairlib.learners import Hedge
from fairlib.sweep import InterviewPlan, curves_of
from fairlib.sweep.store import read_cell, write_cell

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


@pytest.mark.slow
def test_results_do_not_depend_on_the_workers(model, X, y):
    serial = fl.run_sweep(model, X, y, GRID, seeds=2)
    assert len(serial) == 8 and serial.failure.isna().all() and serial.error.nunique() > 5
    assert (serial.groupby("seed").constant_error.nunique() == 1).all()
    pd.testing.assert_frame_equal(fl.run_sweep(model, X, y, GRID, seeds=2, n_jobs=2), serial)


def test_an_interrupted_sweep_resumes(model, X, y, tmp_path, fits):
    fits.limit = 6
    with pytest.raises(KeyboardInterrupt):
        fl.run_sweep(model, X, y, GRID, seeds=2, store=tmp_path)
    fits.limit = None
    resumed = fl.run_sweep(model, X, y, GRID, seeds=2, store=tmp_path)
    assert fits[6:] == [0, 0, 0, 0, 1, 1] and len(fl.read_sweep(tmp_path)) == 8
    pd.testing.assert_frame_equal(resumed, fl.run_sweep(model, X, y, GRID, seeds=2))


@pytest.mark.slow
def test_a_sweep_is_interrupted_and_resumed_on_dask_workers(model, X, y, tmp_path, monkeypatch):
    from dask.distributed import Client, LocalCluster

    def write_then_stop(path, record):
        write_cell(path, record)
        if len(list(tmp_path.iterdir())) == 7:
            raise KeyboardInterrupt

    def sweep():
        cluster = LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
        with cluster, Client(cluster), joblib.parallel_config(backend="dask"):
            return fl.run_sweep(model, X, y, GRID, seeds=3, store=tmp_path)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("fairlib.sweep.reuse.write_cell", write_then_stop)
        sweep()
    kept = {path: path.stat().st_mtime_ns for path in tmp_path.iterdir()}
    pd.testing.assert_frame_equal(sweep(), fl.run_sweep(model, X, y, GRID, seeds=3))
    assert len(kept) == 7 and len(fl.read_sweep(tmp_path)) == 12
    assert all(path.stat().st_mtime_ns == time for path, time in kept.items())


def test_a_change_is_never_served_from_the_store(model, X, y, tmp_path, fits):
    def fresh(X=X, y=y, **changes):
        fl.run_sweep(model.set_params(**changes), X, y, {}, seeds=2, store=tmp_path)
        return fits[-1] == 1

    assert fresh() and not fresh()
    assert fresh(epsilon=0.2) and fresh(y=1 - y) and fresh(X.assign(age=X.age + 1))
    assert fresh(auditor=fl.SimulatedAuditor(fl.RankDistance(X, ["age"], scale=1.5001), "random"))
    assert len(fl.read_sweep(tmp_path)[["data", "epsilon", "auditor"]].drop_duplicates()) == 5


MINE = """
from functools import cache
from fairlib.learners import Hedge

@cache
def heeds(): return {}

class Mine(Hedge):
    def update(self, batch, labels, complaint):
        super().update(batch, labels, complaint if heeds() else None)
"""


@pytest.mark.parametrize("n_jobs", [None, pytest.param(2, marks=pytest.mark.slow)])
def test_edited_code_gives_fresh_results_and_a_revision_of_its_own(
    model, X, y, tmp_path, monkeypatch, n_jobs
):
    def sweep(store=tmp_path / "store"):
        grid = {"learner": [sys.modules["mine"].Mine]}
        return fl.run_sweep(model, X, y, grid, seeds=2, store=store, n_jobs=n_jobs if store else None)

    model.set_params(penalty=10)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "mine", raising=False)
    (tmp_path / "mine.py").write_text(MINE.format(True))
    module, old = importlib.import_module("mine"), sweep()
    (tmp_path / "mine.py").write_text(MINE.format(False))
    if not n_jobs:
        pd.testing.assert_frame_equal(sweep(), old)  # the edit is on disk, but not yet in force
    importlib.reload(module)
    pd.testing.assert_frame_equal(new := sweep(), sweep(store=None))
    stored = fl.read_sweep(tmp_path / "store").groupby("learner").complaints.sum().to_dict()
    assert stored == {"Mine": old.complaints.sum(), "Mine (revision 2)": new.complaints.sum()}
    assert old.complaints.sum() < new.complaints.sum()


class Stubborn(Hedge):
    def __init__(self, hypotheses, settings, rng, push=1):
        super().__init__(hypotheses, settings, rng)
        self.penalty *= push


def contrary(X, y, rng):
    return Adversary(X, lambda p: (rows := rng.integers(len(X), size=10), p[rows] < 0.5))


def test_a_learners_options_other_arrivals_and_own_measures(model, X, y, tmp_path):
    grid = {
        "learner": ["hedge", Stubborn],
        "push": [0, 1],
        "arrivals": [None, contrary],
        "alpha": {"strict": 0.05},
    }
    measures = {"approval": lambda fitted, X, y: fitted.predict_proba(X)[:, 1].mean()}
    table = fl.run_sweep(model.set_params(penalty=10), X, y, grid, seeds=1, measures=measures, store=tmp_path)
    usual, hostile = table[table.arrivals.isna()], table[table.arrivals == "contrary"]
    assert usual.complaints.iloc[0] == usual.complaints.iloc[2] < usual.complaints.iloc[1]
    assert hostile.online_error.min() > 0.5 > usual.online_error.max() and table.approval.between(0, 1).all()
    for each in (table, fl.read_sweep(tmp_path)):
        assert len(each) == 6 and set(zip(each.alpha, each.alpha_value, strict=True)) == {("strict", 0.05)}


def test_curves_are_bounded_and_drawn_for_a_paper(model, X, y, tmp_path):
    fl.run_sweep(model, X, y, {"learner": ["hedge", "ftpl"]}, seeds=3, curves=6, store=tmp_path / "store")
    table = fl.read_sweep(tmp_path / "store").sort_values(["learner", "seed"])
    points = curves_of(table)
    ends = points[points["round"] == 60]
    assert len(points) == 6 * 7 and ends.complaints.tolist() == table.complaints.tolist()
    train, _ = fl.tables.split_rows(len(X), 0)
    game = model.set_params(learner="ftpl").fit(X.iloc[train], y[train]).game_
    assert ends.regret.iloc[0] == pytest.approx(fl.best_fair_policy(game, model.auditor.distance).regret)

    plots.paper_curves(table, tmp_path / "race.pdf")
    pdf, data = (tmp_path / "race.pdf").read_bytes(), pd.read_csv(tmp_path / "race.csv")
    assert b"/FontFile2" in pdf and b"/Type3" not in pdf and b"/MediaBox [ 0 0 234 " in pdf
    assert data.regret_mean[6] == pytest.approx(ends.regret[:3].mean())
    with pytest.raises(ValueError, match=r"More than 'alpha'.*by=\['learner'\]"):
        plots.paper_curves(table, tmp_path / "race.pdf", by="alpha")


def test_options_that_a_learner_hands_on_are_swept_and_drawn(model, X, y, tmp_path):
    def handing_on(*given, **options):
        return Hedge(given[0], replace(given[1], **options), given[2])

    grid = {"learner": ["ftpl", handing_on], "learner__penalty": [0.1, 30]}
    table = fl.run_sweep(model, X, y, grid, seeds=2, curves=2)
    assert table.groupby("penalty").complaints.mean().diff().iloc[-1] < 0
    figure = plots.paper_curves(table, tmp_path / "race", by=["learner", "penalty"], log=["complaints"])
    names = [words.get_text() for words in figure.legends[0].get_texts()]
    assert names == ["ftpl", "handing_on, penalty 0.1", "handing_on, penalty 30"]
    assert [ax.get_yscale() for ax in figure.axes] == ["linear", "symlog"]


def test_interviews_can_be_swept(model, X, y):
    plan = InterviewPlan(model.auditor, n_questions=6, n_checks=3)
    table = fl.run_sweep(plan, X, y, {"questions": ["chosen", "random"]}, seeds=1, curves=2)
    interview = fl.Interview.teach(X, y, folder=None, n_questions=6, n_checks=3).simulate(model.auditor)
    assert table.certified_beta[0] == fl.certify(interview).beta()
    assert curves_of(table).query("round == 6").beta.tolist() == table.beta.tolist()


def test_one_failing_cell_costs_only_itself(model, X, y, tmp_path):
    with pytest.warns(UserWarning, match="1 of 2 cells failed"):
        table = fl.run_sweep(model, X, y, {"batch_size": [1, 5]}, seeds=1, store=tmp_path)
    assert "batch_size must be" in table.failure[0] and table.error.notna().tolist() == [False, True]
    assert len(fl.read_sweep(tmp_path)) == 1 and "in whole_number" in table.traceback[0]


@pytest.mark.parametrize(("grid", "cause"), [({"alfa": [0.1]}, "'alfa'"), ({"learner": "hedge"}, "a list")])
def test_a_bad_grid_is_refused(model, X, y, grid, cause):
    with pytest.raises(ValueError, match=cause):
        fl.run_sweep(model, X, y, grid)


def test_format_1_opens():
    table = fl.read_sweep(FIXTURES / "sweep-format-1")
    assert sorted(table.learner) == ["hedge", "remembering"]
    assert table[["n_rounds", "auditor", "seed", "complaints", "error", "beta"]].notna().all(axis=None)


def test_an_edited_measure_is_never_served_from_the_store(model, X, y, tmp_path, capsys):
    """Seed 0 stays below the threshold before and after the edit, and so it agrees."""
    first = y[fl.tables.split_rows(len(X), 0)[1]].mean()
    calls, settings = [], {"threshold": 1.0}

    def above(fitted, X, y):
        calls.append(1)
        return abs(y.mean() - first) > settings["threshold"]

    def sweep():
        return fl.run_sweep(model, X, y, {}, seeds=4, measures={"above": above}, store=tmp_path)

    assert sweep().above.sum() == 0 and sweep().attrs["reused"] == 3 and len(calls) == 5
    assert "Reused 3 of 4 cells" in capsys.readouterr().out
    settings["threshold"] = 1e-9
    edited = sweep()
    assert edited.attrs["reused"] == 0 and edited.above[0] == 0 and edited.above.sum() > 0


LEARNER = """
from functools import cache
from fairlib.learners import Hedge
STEP = 1
@cache
def helper(): return STEP + 1
class Mine(Hedge):
    PATIENCE = 1000
    def update(self, batch, labels, complaint, boost=1):
        super().update(batch, labels, complaint if helper() * boost * self.PATIENCE > 0 else None)
"""


@pytest.mark.parametrize(
    "edit", [("", ""), ("STEP = 1", "STEP = 2"), ("+ 1", "+ 2"), ("boost=1", "boost=2"), ("1000", "999")]
)
def test_an_edit_to_a_learner_is_noticed_though_seed_0_goes_the_same(model, X, y, tmp_path, edit):
    for source in (LEARNER, LEARNER.replace(*edit)):
        exec(source, namespace := {"__name__": "__main__"})
        table = fl.run_sweep(model, X, y, {"learner": [namespace["Mine"]]}, seeds=2, store=tmp_path)
    assert table.attrs["reused"] == (source == LEARNER)


@pytest.mark.slow
def test_another_process_reuses_the_cells(tmp_path):
    script = LEARNER + (
        "import fairlib as fl; data = fl.load_dataset('german')\n"
        "auditor = fl.SimulatedAuditor(fl.RankDistance(data.X, ['age']))\n"
        "model = fl.AuditedClassifier(auditor, Mine, 'stumps')\n"
        "fl.run_sweep(model, data.X, data.y, {'n_rounds': [5]}, seeds=2, store='store')"
    )
    said = [
        subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True) for _ in range(2)
    ]
    assert [line[:13] for line in said] == ["Reused 0 of 2", "Reused 1 of 2"]


def test_a_sweep_from_seed_0_keeps_the_key_by_which_stored_cells_are_compared(tmp_path):
    X = pd.DataFrame({"a": range(20)})
    model = fl.AuditedClassifier(hypotheses="stumps", n_rounds=2)
    for seeds in (1, range(1, 2)):
        fl.run_sweep(model, X, X.a % 2, {}, seeds=seeds, store=tmp_path)
    first, later = sorted(map(read_cell, tmp_path.iterdir()), key=lambda cell: cell["labels"]["seed"])
    assert first["key"] == digest([first["settings"], {}, [], 0]) != later["key"]


@pytest.mark.parametrize("name", ["mean", "predict_proba"])
def test_a_variable_that_only_shares_a_methods_name_changes_nothing(model, X, y, tmp_path, name):
    exec(
        "def approval(fitted, X, y): return fitted.predict_proba(X).mean()",
        namespace := {"__name__": "__main__"},
    )
    for namespace[name] in range(2):
        table = fl.run_sweep(model, X, y, {}, seeds=2, store=tmp_path, measures={"a": namespace["approval"]})
    assert table.attrs["reused"] == 1 and set(fl.read_sweep(tmp_path).revision) == {1}


def test_a_closure_may_name_what_is_not_set_yet(model, X, y, tmp_path):
    def measure(fitted, X, y):
        return later if len(X) == 0 else 1

    for _ in range(2):
        table = fl.run_sweep(model, X, y, {}, seeds=2, store=tmp_path, measures={"one": measure})
    later = 0
    assert table.attrs["reused"] == 1 and table.failure.isna().all()


@pytest.mark.parametrize("home", [".local/lib/python3/site-packages", "target"])
def test_a_library_counts_by_its_name_wherever_it_is_installed(tmp_path, monkeypatch, home):
    (tmp_path / home / "numpy-2.0.dist-info").mkdir(parents=True)
    usual = hash_of(snapshot(np))
    monkeypatch.setattr(np, "__file__", str(tmp_path / home / "numpy/__init__.py"))
    assert hash_of(snapshot(np)) == usual
    mine = ModuleType("mine")
    mine.__file__ = str(tmp_path / "target/mine.py")
    assert len({hash_of(snapshot(mine)) for mine.STEP in range(2)}) == 2


@pytest.mark.parametrize("value", [np.inf, -np.inf, np.nan])
def test_a_measure_that_is_not_finite_is_reused_as_it_was(model, X, y, tmp_path, value):
    for _ in range(2):
        table = fl.run_sweep(model, X, y, {}, seeds=2, store=tmp_path, measures={"ratio": lambda *_: value})
    for each in (table, fl.read_sweep(tmp_path)):
        np.testing.assert_array_equal(each.ratio.to_numpy(), [value, value], strict=True)


def test_no_measure_can_replace_a_column(model, X, y, tmp_path):
    table = fl.run_sweep(model, X, y, {"alpha": {"strict": 0.05}}, seeds=1, curves=1, store=tmp_path)
    for name in {*fl.read_sweep(tmp_path), *curves_of(table), "certified_beta"}:
        with pytest.raises(ValueError, match=f"cannot be called '{name}'"):
            fl.run_sweep(model, X, y, {"alpha": {"strict": 0.05}}, measures={name: len})


def test_a_column_names_what_the_regret_is_measured_against(model, X, y, tmp_path):
    grid = {"auditor": {"$plain$": model.auditor, r"$\wrapped$": lambda *shown: model.auditor(*shown)}}
    table = fl.run_sweep(model, X, y, grid, seeds=1, curves=1)
    assert table.comparator.tolist() == ["best fair policy", "most accurate rule"]
    plots.paper_curves(table, tmp_path / "race", by="auditor")  # as mathematics, the second name would raise
