"""Every notebook runs, and what is committed is clean.

Each is executed once. A chapter with exercises runs as its student edition, with the solutions at the end.
"""

import json
import re
from functools import cache
from pathlib import Path

import nbformat
import papermill
import pytest
from nbformat.v4 import new_code_cell
from wrong_answers import RIGHT, WRONG

from fairlib.course import self_check
from fairlib.course.editions import for_reading, for_students
from fairlib.course.exercises import NOT_YET, PASSED
from fairlib.course.runner import course_notebooks, execute, find_notebook
from fairlib.course.slides import LECTURES, lecture

NOTEBOOKS = course_notebooks()
READING_ORDER = "00 01 02 03 04 A 05 06 07 10 08 13 15 09 16 11 12 14"
CHAPTERS = [find_notebook(name) for name in READING_ORDER.split()]
WITH_FIGURES = [*CHAPTERS, find_notebook("17")]
WITH_CODE = [path for path in NOTEBOOKS if path.stem != "B_bibliography"]
WITH_EXERCISES = [path for path in CHAPTERS if path.name[:2] not in ("00", "11")]
ROOT = Path(__file__).parent.parent

# Of the chapter's data, only what an exercise names is left.
TAKE_NAMES = """globals().update({{
    name: "the student's own" for name, value in list(globals().items())
    if name not in {} | {{"In", "Out"}} and name[0] != "_"
    and not callable(value) and type(value) is not type(np)
}})"""


def each(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.stem)


def each_executed(paths):
    """One worker executes a notebook, and so takes all the tests of it."""
    marks = {path: [pytest.mark.slow, pytest.mark.xdist_group(path.stem)] for path in paths}
    return pytest.mark.parametrize("path", [pytest.param(p, id=p.stem, marks=marks[p]) for p in paths])


def tagged(notebook, tag):
    return [cell for cell in notebook.cells if tag in cell.metadata.get("tags", [])]


def printed(cell):
    return "".join(output.get("text", "") for output in cell.get("outputs", []))


def figures(notebook):
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    return [output.metadata.figure for output in outputs if "figure" in output.get("metadata", {})]


def with_answers(notebook, original):
    """Each check is tried on wrong answers. Then a student takes the chapter's names, and answers rightly."""
    right, start = [], next(i for i, cell in enumerate(notebook.cells) if "## Exercises" in cell.source)
    for cell in tagged(notebook, "self-check"):
        check, name = re.search(r"def (\w+)\((\w+)\)", cell.source).groups()
        answers = [*WRONG[name], "lambda *_, **__: None", "lambda *_, **__: True"]
        cell.source += "".join(f"\n{name} = {answer}\n{check}()" for answer in answers)
        right += [f"{name} = {answer}\n{check}()" for answer in RIGHT.get(name, [])]
    right += [cell.source for cell in tagged(original, "solution") if cell.cell_type == "code"]
    words = "".join(cell.source for cell in notebook.cells[start:] if cell.cell_type == "markdown")
    given = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`]*)`", words))))
    notebook.cells += map(new_code_cell, [TAKE_NAMES.format(given), "\n".join(right)])
    return notebook


@pytest.fixture(scope="session")
def executed(tmp_path_factory):
    @cache
    def run(path, **parameters):
        """The executed notebook, and the folder of its figures."""
        out, notebook = tmp_path_factory.mktemp(path.stem), nbformat.read(path, 4)
        if path in WITH_EXERCISES:
            notebook = with_answers(for_students(nbformat.read(path, 4)), notebook)
        nbformat.write(notebook, out / path.name)
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("FAIRLIB_FIGURES", str(out / "figures"))
            failures = execute([out / path.name], out / "executed", parameters, out)
        return failures, out

    def read(path, **parameters):
        failures, out = run(path, **parameters)
        assert not failures, failures
        return nbformat.read(out / "executed" / path.name, 4), out / "figures"

    return read


@each_executed(WITH_CODE)
def test_it_runs_and_prints_its_parameters(executed, path):
    notebook, _ = executed(path)
    assert len(tagged(notebook, "parameters")) == 1
    (line,) = re.findall("Parameters: .*", "".join(map(printed, notebook.cells)))
    assert set(re.findall(r"(\w+)=", line)) == set(papermill.inspect_notebook(path))


@each_executed(WITH_FIGURES)
def test_its_figures_are_exported_and_are_those_committed(executed, path):
    notebook, folder = executed(path)
    names = figures(notebook)
    assert names and names == figures(nbformat.read(path, 4))
    assert all((folder / f"{name}.{kind}").stat().st_size for name in names for kind in ("pdf", "png", "csv"))


def test_figure_names_are_distinct():
    names = [name for path in WITH_FIGURES for name in figures(nbformat.read(path, 4))]
    assert len(names) == len(set(names))


@each(WITH_EXERCISES)
def test_each_exercise_has_a_check_and_a_solution_that_the_student_edition_lacks(path):
    notebook = nbformat.read(path, 4)
    solutions = [cell for cell in tagged(notebook, "solution") if cell.cell_type == "code"]
    assert len(tagged(notebook, "self-check")) == len(solutions) == len(tagged(notebook, "exercise")) > 0
    assert not any(cell.get("outputs") or "Solution" in cell.source for cell in for_students(notebook).cells)


def assert_checks_judge_rightly(notebook):
    checks = tagged(notebook, "self-check")
    for cell in checks:
        assert printed(cell).startswith(f"{NOT_YET}: fill in")
        assert printed(cell).count(NOT_YET) > 1 and PASSED not in printed(cell)
        assert not re.search("not defined|positional argument", printed(cell))  # wrong, and not merely broken
        on_none, on_true = printed(cell).splitlines()[-2:]
        assert "It should return" in on_none and "It should return" in on_true
    said = printed(notebook.cells[-1])
    assert said.count(f"Our solution: {PASSED}") == len(checks) and NOT_YET not in said


@each_executed(WITH_EXERCISES)
def test_blanks_and_wrong_answers_fail_and_right_ones_pass_whatever_else_a_student_has_named(executed, path):
    assert_checks_judge_rightly(executed(path)[0])


@each_executed([find_notebook("02"), find_notebook("04")])
def test_the_checks_hold_under_another_seed(executed, path):
    assert_checks_judge_rightly(executed(path, seed="1")[0])


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        ("None", "the check cannot use that value. It should return a number. Yours returned None."),
        ("True", "too small. It should return a number. Yours returned True."),
        ("x / 0", "division by zero"),
    ],
)
def test_a_check_says_what_it_expected(capsys, answer, said):
    exec(
        f"def double(x): return {answer}\n"
        "@self_check\ndef check(double):\n 'It should return a number.'\n assert double(2) > 3, 'too small'",
        {"self_check": self_check},
    )
    assert capsys.readouterr().out == f"{NOT_YET}: {said}\n"


def test_a_solution_never_stands_in_for_a_blank(capsys):
    namespace = {"self_check": self_check}
    exec(
        "def double(x): raise NotImplementedError\n"
        "@self_check\ndef check(double): assert double(2) == 4\n"
        "@check.solution\ndef solution(x): return 2 * x\n"
        "check()\ndouble = solution\ncheck()",
        namespace,
    )
    assert [PASSED in line for line in capsys.readouterr().out.splitlines()] == [False, True, False, True]


def test_the_marking_guide_is_left_out_of_the_student_edition():
    full = nbformat.read(find_notebook("problem_set"), 4)
    assert str(full).count("Marking guide") == 9 and "Marking guide" not in str(for_students(full))


@pytest.mark.parametrize("name", LECTURES)
def test_a_lecture_has_figures_and_short_slides(name):
    slides = lecture(*LECTURES[name])
    assert len(figures(slides)) > 12 and max(len(cell.source) for cell in slides.cells) < 900


def test_everybody_who_is_cited_is_in_the_bibliography():
    listed = re.findall(r"\*\*([^*]*) \((\d{4})\)", str(nbformat.read(find_notebook("B"), 4)))
    for path in CHAPTERS[1:]:
        (read_on,) = re.findall(r"To read on.*", nbformat.read(path, 4).cells[-1].source)
        cited = re.findall(r"([A-Z]\w+)(?: and others)? \((\d{4})", read_on)
        assert cited and all(
            any(name in who and year == when for who, when in listed) for name, year in cited
        )


@each(NOTEBOOKS)
def test_what_is_committed_is_executed_small_and_clean(path):
    notebook = nbformat.read(path, 4)
    assert notebook == for_reading(notebook)
    assert all(cell.execution_count for cell in notebook.cells if cell.cell_type == "code")
    assert path.stat().st_size < 400_000
    assert not re.search(r"[\s\"'(]/(home|Users|tmp|var|root|work)/", json.dumps(notebook))


@each(NOTEBOOKS)
def test_it_uses_the_fields_words_and_links_only_to_what_a_student_is_given(path):
    text = " ".join(cell.source for cell in nbformat.read(path, 4).cells)
    assert not re.findall(r"(?i)\b(wronged|wrongs|the cheat|fortunes?|deaf|whims?)\b", text)
    assert "](../" not in text


def test_the_map_lists_the_chapters_in_their_order():
    start = nbformat.read(CHAPTERS[0], 4).cells[-1].source
    assert re.findall(r"(?m)^\| \[.*?\]\((.*?)\)", start) == [path.name for path in CHAPTERS[1:]]


def test_each_chapter_links_to_the_next():
    for path, following in zip(CHAPTERS, CHAPTERS[1:] + CHAPTERS[:1], strict=True):
        assert f"({following.name})" in nbformat.read(path, 4).cells[-1].source


@each([*NOTEBOOKS, ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))])
def test_no_link_is_dead(path):
    links = re.findall(r"\]\(([\w./-]+\.\w+)(?:#[\w-]*)?\)", path.read_text(encoding="utf-8"))
    assert [link for link in links if not (path.parent / link).exists()] == []
