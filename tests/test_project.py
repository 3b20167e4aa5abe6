"""The rules that hold the project together, and the installed package."""

import ast
import re
import shutil
import subprocess
import sys
import tomllib
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
# Each imports only from those before it.
LAYERS = [
    *["version", "_utils", "tables", "hypotheses", "game", "learners", "auditors", "evaluation", "models"],
    *["sitting", "interview", "report"],
    *[
        "estimator",
        "sweep",
        "baselines",
        "plots",
        "job",
        "widgets",
        "classroom",
        "course",
        "_moved",
        "__init__",
    ],
]


def imported_by(source, package):
    """The parts of fairlib that this source imports, however it spells the import."""
    paths = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            paths += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            paths += [f"{module}.{alias.name}" for alias in node.names]
    parts = [[*path.split("."), ""][1] for path in paths if path.split(".")[0] == "fairlib"]
    return {part if part in LAYERS else "__init__" for part in parts}


def imports():
    graph = {}
    for path in (ROOT / "fairlib").rglob("*.py"):
        parts = path.relative_to(ROOT).with_suffix("").parts
        graph.setdefault(parts[1], set()).update(imported_by(path.read_bytes(), ".".join(parts[:-1])))
    return graph


@pytest.mark.parametrize(
    "source",
    [
        "from ..auditors.distances import RankDistance",
        "from .. import auditors",
        "import fairlib.auditors.distances",
        "def f():\n    from fairlib import auditors",
        "from fairlib import RankDistance",
        "from fairlib.distances import RankDistance",
        "import fairlib",
    ],
)
def test_no_spelling_hides_an_import(source):
    assert imported_by(source, "fairlib.learners") & {"auditors", "__init__"}


def test_imports_point_one_way():
    graph = imports()
    assert set(graph) == set(LAYERS)
    assert [(a, b) for a in graph for b in graph[a] if LAYERS.index(b) > LAYERS.index(a)] == []


def test_no_two_files_import_each_other():
    graph = {}
    for path in (ROOT / "fairlib").rglob("*.py"):
        parts = path.relative_to(ROOT).with_suffix("").parts
        graph[".".join(parts).removesuffix(".__init__")] = {
            resolve_name("." * node.level + node.module, ".".join(parts[:-1]))
            for node in ast.walk(ast.parse(path.read_bytes()))
            if isinstance(node, ast.ImportFrom) and node.module
        }
    assert "fairlib.game.arrivals" in TopologicalSorter(graph).static_order()


def test_every_folder_is_packaged():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    folders = {".".join(path.parent.relative_to(ROOT).parts) for path in ROOT.glob("fairlib/**/*.py")}
    assert folders <= set(listed)


def test_learners_are_blind_to_the_distance():
    assert "game" in imports()["learners"] and not imports()["learners"] & {"auditors", "__init__"}


def test_importing_the_library_loads_no_widgets_plots_or_parsers():
    script = "import sys, fairlib; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    heavy = {"ipywidgets", "seaborn", "matplotlib", "bs4", "clevercsv", "openpyxl", "pyarrow.parquet"}
    assert "sklearn" in loaded and not heavy & set(loaded)


def test_conda_gets_the_same_packages():
    wanted = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    named = re.findall(r"- (\S+>=\S+)", (ROOT / "environment.yml").read_text().replace("-base", ""))
    assert sorted(named) == sorted([*wanted, "python>=3.11"])


def test_the_map_names_functions_and_tests_that_exist():
    sources = "".join(
        path.read_text(encoding="utf-8")
        for path in [*ROOT.glob("fairlib/**/*.py"), *ROOT.glob("tests/**/*.py")]
    )
    rows = re.findall(
        r"^\|.*\| (`.*`) \| (`.*`) \|$", (ROOT / "docs/talk-to-code.md").read_text("utf-8"), re.M
    )
    names = re.findall(r"(\w+)`", " ".join(" ".join(row) for row in rows))
    assert len(names) > 30
    assert [name for name in names if not re.search(rf"(def|class) {name}\b", sources)] == []


@pytest.fixture
def checkout(tmp_path):
    """The files that the package is built from, in a repository of their own."""
    source = tmp_path / "source"
    for name in ("fairlib", "data", "notebooks"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__", "sittings"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    return source


@pytest.mark.slow
@pytest.mark.parametrize("route", ["wheel", "git"])
def test_it_works_when_installed_elsewhere(checkout, tmp_path, route):
    def call(*command, cwd=tmp_path):
        subprocess.run(command, cwd=cwd, check=True)

    uv, binaries = [sys.executable, "-m", "uv", "--quiet"], tmp_path / "env/bin"
    if route == "wheel":
        call(*uv, "build", checkout, "--out-dir", "dist")
        (package,) = tmp_path.glob("dist/*.whl")
    else:
        for step in (["init"], ["add", "."], ["commit", "-m", "all"]):
            call("git", "-c", "user.name=test", "-c", "user.email=test@example.org", *step, cwd=checkout)
        package = f"git+{checkout.as_uri()}"
    call(*uv, "venv", "--python", sys.executable, "env")
    call(*uv, "pip", "install", "--python", binaries / "python", "-c", ROOT / "constraints.txt", package)
    shutil.rmtree(checkout)

    script = (
        "import fairlib as fl; assert 'site-packages' in fl.__file__\n"
        "for name in ('german', 'compas', 'adult'): data = fl.load_dataset(name)\n"
        "assert fl.AuditedClassifier(hypotheses='stumps').fit(data.X, data.y).score(data.X, data.y) > 0.77"
    )
    call(binaries / "python", "-c", script)
    call(binaries / "fairlib-course", "copy", "course")
    assert len(list(tmp_path.glob("course/*.ipynb"))) == len(list(ROOT.glob("notebooks/*.ipynb")))
    if route == "wheel":  # both routes install the same files
        call(binaries / "fairlib-course", "run", "course/panel.ipynb", "course/11_your_own_data.ipynb")
        assert (tmp_path / "results/summary.json").exists()
