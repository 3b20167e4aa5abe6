"""The rules that hold the project together, and the installed package."""

import ast
import re
import shutil
import subprocess
import sys
import tomllib
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
LAYERS = [
    "version arrays checks storage encoding cells grids tables datasets groups study",
    "policy hypotheses rules unlisted settings protocol",
    "learners auditors distances streams",
    "problem frozen sitting sitting_file comparator bounds certificate violations baselines identity",
    "widgets plots estimator sweep conformance course __init__",
]


def imports():
    """For each top-level module or subpackage of fairlib, the others that it imports."""
    graph = {}
    for path in (ROOT / "fairlib").rglob("*.py"):
        parts = path.relative_to(ROOT / "fairlib").with_suffix("").parts
        used = graph.setdefault(parts[0], set())
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.level == len(parts):
                used |= {node.module.split(".")[0]} if node.module else {name.name for name in node.names}
    return graph


def test_modules_import_only_downwards_and_never_in_a_circle():
    layer = {name: height for height, names in enumerate(LAYERS) for name in names.split()}
    graph = imports()
    assert set(TopologicalSorter(graph).static_order()) == set(layer)
    assert [(name, used) for name in graph for used in graph[name] if layer[used] > layer[name]] == []


def test_learners_are_blind_to_the_distance():
    assert "protocol" in imports()["learners"] and not imports()["learners"] & {"distances", "auditors"}


def test_importing_the_library_loads_no_widgets_or_plots():
    script = "import sys, fairlib; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "sklearn" in loaded and not {"ipywidgets", "seaborn"} & set(loaded)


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
    call(binaries / "fairlib-course", "run", "course/panel.ipynb", "course/11_your_own_data.ipynb")
    assert (tmp_path / "results/summary.json").exists()
