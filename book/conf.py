"""Sphinx's settings. `make book` gathers the sources into one folder, and builds there."""

import re
from itertools import groupby
from typing import Any

import nbformat
from docutils import nodes

project = html_title = "Metric-Free Fairness"
author = "The Metric-Free Fairness contributors"
copyright = f"2026, {author}"
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon", "sphinx-mathjax-offline"]
include_patterns = ["*.md", "api.rst", "*/README.md", "docs/*.md", "notebooks/*_*.ipynb"]
html_theme = "sphinx_book_theme"
html_theme_options = {"navbar_persistent": []}  # the sidebar already has a search box
html_static_path, html_css_files = ["static"], ["course.css"]
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
nb_execution_mode = "off"  # the notebooks are stored with their outputs
autodoc_member_order = "bysource"
autodoc_typehints = "none"
napoleon_use_ivar = True
default_role = "literal"


def leave_formulas_alone(app: Any, document: nodes.document) -> None:
    """Sphinx would put a formula of several lines into `split`, where MathJax refuses its number."""
    for formula in document.findall(nodes.math_block):
        formula[:] = [nodes.Text(rf"\[{formula.astext()}\]")]
        formula["no-wrap"] = True


def one_fold_an_exercise(app: Any, page: str, source: list[str]) -> None:
    """A page cannot check an answer. So the checks go, and a solution's code and words share one fold."""
    if not page.startswith("notebooks/"):
        return
    notebook, cells = nbformat.reads(source[0], 4), []
    kept = [cell for cell in notebook.cells if "self-check" not in cell.metadata.get("tags", [])]
    for solves, run in groupby(kept, lambda cell: "solution" in cell.metadata.get("tags", [])):
        if solves:
            parts = ["<details><summary>Show the solution</summary>", *map(as_markdown, run), "</details>"]
            run = [nbformat.v4.new_markdown_cell("\n\n".join(parts))]
        cells += run
    notebook.cells = cells
    source[0] = nbformat.writes(notebook)


def as_markdown(solution: Any) -> str:
    if solution.cell_type == "markdown":
        return re.sub(r"<details><summary>.*</summary>|</details>", "", solution.source)
    code = re.sub(r"# Solution\n@.*\n", "", solution.source)
    outputs = [each.get("text") or each.data["text/plain"] for each in solution.outputs]
    printed = re.sub(r"Our solution: .*\n", "", "".join(outputs))
    return f"```python\n{code}\n```" + (f"\n\n```text\n{printed}\n```" if printed else "")


def keep_colons(app: Any, what: str, name: str, member: Any, options: Any, lines: list[str]) -> None:
    """Napoleon takes the words before a property's first colon for its type. So we give it an empty type."""
    if what in ("property", "attribute") and lines and ":" in lines[0]:
        lines[0] = f": {lines[0]}"


def setup(app: Any) -> None:
    app.connect("source-read", one_fold_an_exercise)
    app.connect("doctree-read", leave_formulas_alone)
    app.connect("autodoc-process-docstring", keep_colons, priority=400)  # before Napoleon
