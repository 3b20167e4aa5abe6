"""Chapter 17 on a researcher's own table, distance, auditor, arrivals and class."""

import json
import math
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pandas as pd
import pytest
from researcher import example, researchers_folder

import fairlib as fl
from fairlib.course.runner import find_notebook

CELLS = [cell.source for cell in nbformat.read(find_notebook("17"), 4).cells if cell.cell_type == "code"]
OWN = {"data": "loans.csv", "label": "repaid"}
MORE = """
import fairlib as fl
from sklearn.tree import DecisionTreeClassifier

stump = DecisionTreeClassifier(max_depth=1)
number = 3
def rules(X, y): return fl.ListedClass.from_rules({"rich": lambda people: people.income > 55_000}, X)
def always(batch, probabilities): return probabilities.argmax(), probabilities.argmin()
def misspelt(first, second): return abs(first["incme"] - second["incme"])
def signed(first, second): return first.income - second.income
def gap_at_the_end(first, second): return (first.income * 0).mask(first.debt + second.debt > 90)
def five(X, y, rng): return fl.game.FixedSequence(X, y, [range(5)])
def silent(batch, probabilities): return None
def wordy(batch, probabilities): return "unfair"
class Lenient(fl.SimulatedAuditor): pass
class Needy:
    def __init__(self, patience): pass
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run the chapter's cells in this process, in a researcher's folder, and return their variables."""
    researchers_folder(tmp_path)
    with (tmp_path / "mine.py").open("a") as file:
        file.write(MORE)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(fl.plots, "use_style", lambda: None)

    def run(cells=CELLS, **parameters):
        exec(cells[0], namespace := {})
        namespace |= {"horizons": "20,40", "n_seeds": 1, "learners": "hedge"} | parameters
        for cell in cells[1:]:
            exec(cell, namespace)
        return namespace

    yield run
    sys.modules.pop("mine", None)


WITHOUT_FIGURES = [cell for cell in CELLS if "figures" not in cell]


def written(name):
    path = Path("experiments", name)
    return json.loads(path.read_bytes()) if path.suffix == ".json" else pd.read_csv(path)


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        (OWN, "needs similar_on, a distance or an auditor"),
        ({"data": "loans.csv", "similar_on": "income"}, "label must name"),
        ({"label": "repaid"}, "Name its file as data"),
        (OWN | {"dataset": "german"}, "Choose one"),
        (OWN | {"similar_on": "wage"}, "similar_on.*'wage'"),
        (OWN | {"distance": "euclid"}, "distance must be written module:name"),
        (OWN | {"distance": "mine:missing"}, "distance names 'mine:missing', which cannot be imported"),
        (OWN | {"distance": "mine:number"}, r"cannot be used as distance\(first, second\)"),
        (OWN | {"distance": "mine:misspelt"}, "whose columns are 'income'.*incme"),
        (OWN | {"distance": "mine:signed"}, "negative or missing"),
        (OWN | {"distance": "mine:gap_at_the_end"}, "negative or missing"),
        ({"auditor": "mine:five"}, r"auditor\(batch, probabilities\)"),
        ({"auditor": "mine:Needy"}, "auditor names 'mine:Needy'.*patience"),
        ({"auditor": "mine:wordy"}, "A verdict is None or two"),
        ({"auditor": "mine:silent", "pick": "random"}, "for the simulated auditor"),
        ({"auditor": "mine:silent", "arrivals": "adversary"}, "must know a distance"),
        ({"arrivals": "mine:always"}, r"arrivals\(X, y, rng\)"),
        ({"arrivals": "mine:five", "vary": "batch_size", "values": "5,8"}, "but batch_size=8"),
        ({"hypotheses": "forest"}, "if not module:name, must be one of"),
        ({"pick": "worst"}, "pick must be one of"),
        ({"vary": "epsilon"}, "go together"),
        ({"values": 0.1}, "go together"),
        ({"vary": "horizon", "values": 1}, "vary must be one of"),
        ({"vary": "epsilon", "values": "0.1,much"}, "each of the values.*'much'"),
        ({"vary": "epsilon", "values": "0.1,0.95"}, r"alpha \+ epsilon"),
        ({"vary": "batch_size", "values": [4, 4.5]}, "batch_size must be a whole number"),
        ({"vary": "batch_size", "values": "4,1000", "horizons": "1e6"}, "Too many arrivals"),
    ],
)
def test_a_bad_value_is_refused_before_any_game(run, parameters, cause):
    with pytest.raises(ValueError, match=cause):
        run(**parameters)
    assert not Path("experiments").exists()


def test_a_class_that_the_learner_cannot_take_is_refused_before_any_game(run):
    with pytest.raises(TypeError, match="needs a listed class"):
        run(hypotheses="mine:stump")
    assert not Path("experiments").exists()


def test_a_game_is_the_one_that_the_parameters_name(run):
    named = {"distance": "mine:distance", "hypotheses": "mine:rules", "pick": "mildest", "positive": "no"}
    done = run(WITHOUT_FIGURES, **OWN, **named, vary="penalty", values="3,30", horizons=150, drop="debt")
    assert done["model"].auditor.pick == "mildest"
    table, mine = fl.read_table("loans.csv"), sys.modules["mine"]
    assert list(done["experiment"].X) == ["income", "region"]
    known = table.iloc[fl.tables.split_rows(400, 0)[0]]
    auditor = fl.SimulatedAuditor(mine.distance, "mildest")
    for game in done["runs"].itertuples():
        model = fl.AuditedClassifier(auditor, "hedge", mine.rules, n_rounds=150, penalty=game.penalty)
        model.fit(known[["income", "region"]], known.Repaid == "no")
        assert game.complaints == model.history_.complaint.sum() > 0
        assert game.regret == pytest.approx(fl.best_fair_policy(model.game_, mine.distance).regret)
        assert (game.separator_size, game.log_size) == (2, pytest.approx(math.log(3)))


def test_the_pick_reaches_an_auditor_that_is_named_by_its_class(run):
    auditor = run(CELLS[:3], auditor="mine:Lenient", pick="random")["experiment"].auditor
    assert (type(auditor).__name__, auditor.pick, len(auditor.distance.columns)) == ("Lenient", "random", 4)


def test_the_adversary_follows_a_batch_size_that_varies(run):
    options = {"dataset": "german", "arrivals": "adversary", "vary": "batch_size", "values": "2,7"}
    runs = run(WITHOUT_FIGURES, **options)["runs"]
    assert runs.batch_size.tolist() == [2, 7] * 2 and runs.regret.notna().all()


@pytest.mark.slow
def test_an_auditor_without_a_distance_gets_no_beta_and_saturated_games_are_marked(run):
    options = {"vary": "penalty", "values": "0,0.01,0.02", "horizons": "100,200"}
    run(**OWN, auditor="mine:always", **options)
    runs, captions = written("runs.csv"), written("summary.json")["captions"]
    assert runs.saturated.all() and runs.beta.isna().all() and written("exponents.csv").empty
    assert set(runs.comparator) == {"most accurate rule"} and "most accurate rule" in captions["regret"]
    assert "saturated" in captions["dependence"] and "β" not in captions["generalization"]


@pytest.mark.slow
@pytest.mark.parametrize("heading", ["Write an auditor", "Write an adversary"])
def test_the_docs_example_runs_alone_and_in_the_chapter(run, heading, capsys):
    source, command = example("extending.md", heading)
    Path("mine.py").write_text(source)
    runpy.run_path("mine.py", run_name="__main__")
    assert float(capsys.readouterr().out.split()[0]) > 0.55  # complaints, or a share far above chance
    runs = run(WITHOUT_FIGURES, horizons=100, **dict(word.split("=") for word in command[4:]))["runs"]
    usual = run(WITHOUT_FIGURES, horizons=100)["runs"]
    assert runs.complaints[0] != usual.complaints[0] and runs.comparator[0] == "best fair policy"


@pytest.mark.slow
def test_the_documented_command_gives_the_same_with_two_processes_and_on_dask(tmp_path):
    from dask.distributed import LocalCluster

    program, *words = researchers_folder(tmp_path)
    small = ["horizons=30,60", "n_seeds=2", "learners=ftpl"]
    (tmp_path / "package").mkdir()
    shutil.copy(tmp_path / "mine.py", tmp_path / "package/__init__.py")

    def call(*more):
        command = [Path(sys.executable).with_name(program), *words, *small, *more]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)

    assert "n_jobs=2" in words
    call().check_returncode()
    # The workers run in another folder, and cannot import mine.py unless they are sent it.
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        on_dask = ["n_jobs=1", f"scheduler={cluster.scheduler_address}"]
        call(*on_dask, "out_dir=dask").check_returncode()
        failed = call(*on_dask, "out_dir=failed", "distance=package:distance")
    assert failed.returncode and "No module named 'package'" in failed.stdout + failed.stderr
    local, remote = (pd.read_csv(tmp_path / name / "runs.csv") for name in ("experiments", "dask"))
    pd.testing.assert_frame_equal(local, remote)
    assert len(local) == 12 and set(local.epsilon) == {0.05, 0.1, 0.2} and local.notna().all(axis=None)
    assert len(list(tmp_path.glob("dask/*.pdf"))) == 4
    fitted = pd.read_csv(tmp_path / "dask/exponents.csv").query("measure == 'complaints'")
    assert dict(zip(fitted.against, fitted.talk, strict=True)) == {"horizon": 0.5, "epsilon": -0.75}
