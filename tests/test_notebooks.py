"""Every notebook runs, in both editions, and what is committed is clean."""

import json
import re
from pathlib import Path

import nbformat
import papermill
import pytest

from fairlib.course import cli
from fairlib.course.editions import for_reading
from fairlib.course.exercises import NOT_YET, PASSED
from fairlib.course.runner import course_notebooks, execute

NOTEBOOKS = course_notebooks()
CHAPTERS = [path for path in NOTEBOOKS if path.name[0].isdigit()]
WITH_EXERCISES = CHAPTERS[1:11]
ROOT = Path(__file__).parent.parent


def each(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.stem)


def tagged(notebook, tag):
    return [cell for cell in notebook.cells if tag in cell.metadata.get("tags", [])]


def printed(cell):
    return "".join(output.get("text", "") for output in cell.get("outputs", []))


def figures(notebook):
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    return [output.metadata.figure for output in outputs if "figure" in output.get("metadata", {})]


@pytest.fixture(scope="module")
def full(tmp_path_factory):
    out = tmp_path_factory.mktemp("full")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FAIRLIB_FIGURES", str(out / "figures"))
        return out, execute(NOTEBOOKS, out, cwd=out)


@pytest.fixture(scope="module")
def student(tmp_path_factory):
    out = tmp_path_factory.mktemp("student")
    cli.copy(out / "blank", student=True)
    return out, execute([out / "blank" / path.name for path in WITH_EXERCISES], out, {"seed": "1"}, cwd=out)


@each(NOTEBOOKS)
def test_it_runs_and_prints_its_parameters(full, path):
    out, failures = full
    assert path.stem not in failures, failures[path.stem]
    notebook = nbformat.read(out / path.name, 4)
    assert len(tagged(notebook, "parameters")) == 1
    (line,) = re.findall("Parameters: .*", "".join(map(printed, notebook.cells)))
    assert set(re.findall(r"(\w+)=", line)) == set(papermill.inspect_notebook(path))


@each(CHAPTERS)
def test_its_figures_are_exported_and_are_those_committed(full, path):
    names = figures(nbformat.read(full[0] / path.name, 4))
    assert names and names == figures(nbformat.read(path, 4))
    assert all(
        (full[0] / f"figures/{name}.{kind}").stat().st_size
        for name in names
        for kind in ("pdf", "png", "csv")
    )


def test_figure_names_are_distinct():
    names = [name for path in CHAPTERS for name in figures(nbformat.read(path, 4))]
    assert len(names) == len(set(names))


@each(WITH_EXERCISES)
def test_each_self_check_fails_on_the_blank_and_passes_on_the_solution(full, path):
    notebook = nbformat.read(full[0] / path.name, 4)
    checks, solutions = (
        tagged(notebook, "self-check"),
        [c for c in tagged(notebook, "solution") if c.cell_type == "code"],
    )
    assert len(checks) == len(solutions) == len(tagged(notebook, "exercise")) > 0
    assert all(printed(cell).startswith(NOT_YET) for cell in checks)
    assert all(PASSED in printed(cell) for cell in solutions)


@each(WITH_EXERCISES)
def test_the_student_edition_runs_unsolved_with_another_seed(student, path):
    out, failures = student
    assert path.stem not in failures, failures[path.stem]
    blank = nbformat.read(out / "blank" / path.name, 4)
    assert not any(cell.get("outputs") or "Solution" in cell.source for cell in blank.cells)
    assert PASSED not in "".join(map(printed, nbformat.read(out / path.name, 4).cells))


@each(NOTEBOOKS)
def test_what_is_committed_is_executed_small_and_clean(path):
    notebook = nbformat.read(path, 4)
    assert notebook == for_reading(notebook)
    assert all(cell.execution_count for cell in notebook.cells if cell.cell_type == "code")
    assert path.stat().st_size < 400_000
    assert not re.search(r"[\s\"'(]/(home|Users|tmp|var|root|work)/", json.dumps(notebook))


def test_each_chapter_links_to_the_next():
    for path, following in zip(CHAPTERS, CHAPTERS[1:] + CHAPTERS[:1], strict=True):
        assert f"({following.name})" in nbformat.read(path, 4).cells[-1].source


@each([*CHAPTERS, ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))])
def test_no_link_is_dead(path):
    links = re.findall(r"\]\(([\w./-]+\.\w+)(?:#[\w-]*)?\)", path.read_text(encoding="utf-8"))
    assert [link for link in links if not (path.parent / link).exists()] == []
