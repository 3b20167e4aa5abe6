"""Chapter 17's experiments, and figures for a paper, as a researcher gets them."""

import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from instances import seeds
from pypdf import PdfReader
from scipy.optimize import linprog
from scipy.stats import linregress, ttest_1samp

import fairlib as fl
from fairlib import course, plots
from fairlib.auditors import distance_matrix
from fairlib.course import cli
from fairlib.course.runner import execute, find_notebook
from fairlib.evaluation import lagrangian_regret
from fairlib.learners import Hedge
from fairlib.sweep import exponents, worst_pair_adversary
from fairlib.tables import results_folder

FIGURES = ["regret", "complaints", "generalization"]
SMALL = {
    "dataset": "german",
    "horizons": "20,40,80",
    "batch_size": 6,
    "seed": 3,
    "n_seeds": 2,
    "out_dir": "out",
}


def papermill(folder, **parameters):
    """Run chapter 17 by plain papermill, and return what it printed."""
    options = [word for name, value in (SMALL | parameters).items() for word in ("-p", name, str(value))]
    command = [sys.executable, "-m", "papermill", find_notebook("17"), "executed.ipynb", *options]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        raise ValueError(done.stderr)
    return str(nbformat.read(folder / "executed.ipynb", 4).cells)


def printed_page(pdf):
    """Return a PDF's width in inches, and its text."""
    (page,) = PdfReader(pdf).pages
    return float(page.mediabox.width) / 72, page.extract_text()


@pytest.mark.slow
def test_three_figures_for_another_table_learner_and_batch_size_and_then_an_adversary(tmp_path):
    (tmp_path / "mine.py").write_text("import fairlib as fl\nclass Mine(fl.learners.Hedge): pass\n")
    papermill(tmp_path, learners="ftpl,mine:Mine", penalty=0.1, n_jobs=2)
    out = tmp_path / "out"
    runs, fitted = pd.read_csv(out / "runs.csv"), pd.read_csv(out / "exponents.csv")
    assert len(runs) == 12 and set(runs.seed) == {3, 4} and set(runs.learner) == {"ftpl", "mine:Mine"}
    assert runs.notna().all(axis=None) and "complaints" in set(fitted.measure)
    for learner, measure, exponent, low, high in fitted.iloc[:, :5].itertuples(index=False):
        games = runs[runs.learner == learner].groupby("seed")
        slopes = [linregress(np.log(each.horizon), np.log(each[measure])).slope for _, each in games]
        interval = ttest_1samp(slopes, 0).confidence_interval()
        assert (exponent, low, high) == pytest.approx((np.mean(slopes), *interval))
    summary = json.loads((out / "summary.json").read_bytes())
    assert list(summary["captions"]) == FIGURES and summary["version"] == fl.__version__
    assert summary["parameters"]["batch_size"] == 6 and summary["parameters"]["horizons"] == [20, 40, 80]
    for name in FIGURES:
        width, text = printed_page(out / f"{name}.pdf")
        assert width == 3.25 and "mine:Mine" in text and "german" not in text
        assert (out / f"{name}.png").exists()

    said = papermill(tmp_path, learners="ftpl,mine:Mine", penalty=0.1, n_seeds=3)
    assert "Reused 6 of 18" in said

    said = papermill(tmp_path, learners="remembering", hypotheses="tree", arrivals="adversary", horizons=10)
    assert "generalization is not drawn. Its theorems need" in said and not list(out.glob("generalization*"))
    assert "approximate" in json.loads((out / "summary.json").read_bytes())["captions"]["regret"]


@pytest.mark.slow
def test_parameters_that_are_wrong_together_are_refused_before_anything_runs(tmp_path):
    with pytest.raises(ValueError, match="needs a listed class"):
        papermill(tmp_path, learners="ftpl,hedge", hypotheses="tree")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("kind", "value", "cause"),
    [
        (course.horizons_of, "", "at least one value"),
        (course.horizons_of, "100,many", "whole number, 1 or more; got 'many'"),
        (course.horizons_of, [100, 0], "1 or more; got 0"),
        (course.learners_of, "ftpl,hegde", "must be one of.*'hegde'"),
        (course.learners_of, "nowhere:Mine", "No module named 'nowhere'"),
        (course.learners_of, "fairlib.learners:Mine", "has no attribute 'Mine'"),
    ],
)
def test_a_bad_list_is_refused_by_its_cause(kind, value, cause):
    with pytest.raises(ValueError, match=cause):
        kind("parameter", value)


@pytest.mark.slow
@pytest.mark.parametrize("chapter", ["05", "07"])
def test_a_chapters_figures_are_written_for_another_table_with_captions(tmp_path, monkeypatch, chapter):
    monkeypatch.setenv("FAIRLIB_FIGURES", "")  # so that it is restored
    with chdir(tmp_path):
        assignments = ["dataset=german", "horizons=20,40", "n_rounds=50", "n_seeds=1"]
        cli.figures([find_notebook(chapter)], tmp_path / "out", assignments)
    pdfs = list((tmp_path / "out").glob("*.pdf"))
    assert len(pdfs) > 5
    for pdf in pdfs:
        caption = pdf.with_suffix(".txt").read_text("utf-8")
        assert "dataset='german'" in caption and "horizons=[20, 40]" in caption
        assert len(pd.read_csv(pdf.with_suffix(".csv")))


@pytest.mark.versions
def test_a_figure_for_a_paper_fits_the_text_and_has_no_headline(tmp_path):
    _, ax = plt.subplots(figsize=(9, 3))
    ax.set_xlabel("rounds")
    plots.show("wide", "Headline", [1], folder=tmp_path)
    width, text = printed_page(tmp_path / "wide.pdf")
    assert width == pytest.approx(6.5) and "rounds" in text and "Headline" not in text


def test_each_notebook_gets_the_parameters_that_it_has(tmp_path, monkeypatch):
    got = {}
    monkeypatch.setattr("fairlib.course.runner.ProcessPoolExecutor", ThreadPoolExecutor)
    monkeypatch.setattr(
        "fairlib.course.runner._execute", lambda path, _, own, cwd: got.update({path.name[:2]: own})
    )
    cli.run([find_notebook("01"), find_notebook("06")], tmp_path, ["horizons=10"])
    assert got == {"01": {}, "06": {"horizons": "10"}}


def test_only_what_is_positive_gets_an_exponent():
    runs = pd.DataFrame({"learner": "a", "seed": [0, 0, 1, 1], "horizon": [100, 400] * 2})
    fitted = exponents(
        runs.assign(up=[1, 2, 3, 12], down=[1, 2, -1, 5], nil=[1, 2, 0, 1]), ["up", "down", "nil"]
    )
    assert fitted.measure.tolist() == ["up"] and fitted.exponent[0] == pytest.approx(0.75)
    assert exponents(runs[runs.horizon == 100].assign(up=1), ["up"]).empty


def test_no_exponent_rests_on_a_saturated_game():
    runs = pd.DataFrame({"learner": "a", "seed": [0] * 3 + [1] * 3, "horizon": [10, 100, 400] * 2})
    fitted = exponents(runs.assign(complaints=[9, 50, 100, 3, 40, 80]), ["complaints"])
    assert fitted[["exponent", "talk", "points"]].values.tolist() == [[pytest.approx(0.5), 0.5, 2]]
    assert exponents(runs.assign(complaints=runs.horizon), ["complaints"]).empty


@pytest.mark.parametrize(("name", "talk"), [("epsilon", -0.75), ("batch_size", 0.75), ("penalty", np.nan)])
def test_an_exponent_against_another_parameter_stands_beside_the_talks(name, talk):
    runs = pd.DataFrame(
        {"learner": "a", "seed": 0, "horizon": 999, name: [0, 2, 4], "complaints": [1, 80, 20]}
    )
    fitted = exponents(runs.assign(beta=0.1), ["complaints", "beta"], against=name)
    np.testing.assert_allclose(fitted[["exponent", "talk"]], [[-2, talk], [0, np.nan]], atol=1e-9)


def test_the_adversary_sends_the_worst_pair_with_its_true_labels(X, y):
    distance = fl.RankDistance(X, ["age"])
    hostile = worst_pair_adversary(X, y, np.random.default_rng(0), distance=distance)
    hypotheses = fl.stumps(X)
    settings = fl.Settings(batch_size=4, start=np.random.default_rng(1).normal(0, 5, len(hypotheses)))
    game = fl.Game(hypotheses, Hedge, hostile, settings)
    chances = game.policy.probabilities(hostile.X)
    (rows,), (labels,) = game.play(None, 1).rows, game.labels
    excess = chances[:, None] - chances - distance_matrix(distance, hostile.X)
    assert len(rows) == 4 and excess[rows[0], rows[1]] == excess.max() > 0
    assert labels.tolist() == y[hostile.X.index[rows]].tolist() and not hostile.sees_draws


@given(seeds)
def test_the_lagrangian_regret_is_that_of_the_full_programme(seed):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame({"a": rng.integers(4, size=8), "b": range(8)})
    hypotheses, distance = fl.stumps(X), fl.RankDistance(X, ["a"], scale=0.3)
    settings = fl.Settings(batch_size=3, n_rounds=25, penalty=3)
    game = fl.Game(hypotheses, Hedge, fl.IID(X, X.b > 3), settings, seed).play(fl.SimulatedAuditor(distance))
    votes, complaints = hypotheses.predict(X), game.history.dropna()
    losses = np.abs(votes[game.rows] - game.labels[..., None]).sum(axis=(0, 1))
    losses += 3 * (votes[complaints.higher] - votes[complaints.lower]).sum(axis=0)
    i, j = np.array([(i, j) for batch in game.rows for i in batch for j in batch]).T
    limits = distance_matrix(distance, X)[i, j] + 0.1
    least = linprog(losses, votes[i] - votes[j], limits, np.ones((1, len(losses))), [1]).fun
    own = game.history.error.sum() + 3 * complaints.gap.sum()
    assert lagrangian_regret(game, distance) == pytest.approx(own - least, abs=1e-4)


@pytest.mark.slow
def test_any_cell_can_be_run_again_and_no_file_is_lost(tmp_path):
    notebook = nbformat.read(find_notebook("17"), 4)
    code = [cell.source for cell in notebook.cells[2:] if cell.cell_type == "code"]
    notebook.cells += map(nbformat.v4.new_code_cell, [*code[:2], code[-3], code[-1], code[-1]])
    nbformat.write(notebook, tmp_path / "again.ipynb")
    assert not execute([tmp_path / "again.ipynb"], tmp_path / "done", SMALL | {"n_seeds": 1}, tmp_path)
    assert sorted(path.stem for path in tmp_path.glob("out/*.pdf")) == sorted(FIGURES)


@pytest.mark.slow
def test_a_file_of_ones_own_is_noticed_before_any_game(tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/runs.csv").write_text("mine")
    with pytest.raises(ValueError, match=r"out_dir holds 'runs\.csv'"):
        papermill(tmp_path)
    assert [path.name for path in tmp_path.glob("out/*")] == ["runs.csv"]


@pytest.mark.parametrize("n_moves", range(7))
def test_a_run_that_was_killed_among_the_moves_can_be_made_again(tmp_path, monkeypatch, n_moves):
    def write(text, *names):
        with results_folder(tmp_path / "out", {}) as draft:
            for name in names:
                (draft / name).write_text(text)

    def killed(moves):
        for source, destination in moves[:n_moves]:
            source.replace(destination)
        shutil.copytree(tmp_path / "out", tmp_path / "as the kill left it")

    write("first", "a", "b")
    with monkeypatch.context() as patch:
        patch.setattr("fairlib.tables.results._move_all", killed)
        write("second", "b", "c")
    shutil.rmtree(tmp_path / "out")
    (tmp_path / "as the kill left it").rename(tmp_path / "out")
    (tmp_path / "out/mine").write_text("mine")
    write("third", "b", "c")
    assert sorted(path.name for path in tmp_path.glob("out/*")) == ["b", "c", "mine", "summary.json"]
    assert (tmp_path / "out/c").read_text() == "third"


@pytest.mark.parametrize(("kind", "value"), [(course.text, 2024.10), (course.names, [1e3])])
def test_text_that_papermill_has_turned_into_a_number_is_refused(kind, value):
    with pytest.raises(ValueError, match="with -r in place of -p"):
        kind("out_dir", value)
    assert course.horizons_of("horizons", 1e3) == course.horizons_of("horizons", [1e3]) == [1000]
