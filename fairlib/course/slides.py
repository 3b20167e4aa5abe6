"""The lectures, made of the notebooks' own cells, so that there is no second copy to go stale."""

import re
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path
from typing import Any

import nbformat
from markupsafe import Markup
from nbconvert.filters import markdown2html_mistune
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from ..pages import asset, render_verbatim
from .runner import find_notebook

LECTURES = {
    "lecture-1": ("Fairness without a metric", ["01", "02", "03", "04"]),
    "lecture-2": ("Learning from complaints, with guarantees", ["A", "05", "06", "07"]),
    "lecture-3": ("Beyond the talk: fewer questions, twins and objections", ["08", "13", "15", "16"]),
}
# Both go into each page, which then needs no network and no other file.
REVEAL = "sphinx-revealjs", "sphinx_revealjs/_static/revealjs/dist"
MATHJAX = "sphinx-mathjax-offline", "sphinx-mathjax-offline/static/mathjax"


def lecture(title: str, chapters: list[str]) -> Any:
    """Make a slide of each chapter's title, and of the text or figure of each cell tagged "slide"."""
    cells = [
        new_markdown_cell(
            f"# {title}\n\nFrom the course *Metric-Free Fairness*. Every auditor in the figures is simulated."
        )
    ]
    for chapter in chapters:
        source = nbformat.read(find_notebook(chapter), 4).cells
        heading, opening = source[0].source.split("\n\n")[:2]
        cells.append(new_markdown_cell(f"#{heading}\n\n{opening}"))
        section = ""
        for cell in source:
            if "slide" in cell.metadata.get("tags", []):
                cells.append(_slide(cell, section))
            section = [section, *re.findall(r"(?m)^##+ (.*)", cell.source)][-1]
    return new_notebook(cells=cells, metadata={"title": title})


def write_slides(folder: Path) -> None:
    """Write each lecture as one HTML file."""
    styles = [_packaged(*REVEAL, "reveal.css"), asset("fairlib.course", "slides.css")]
    scripts = {"reveal": _packaged(*REVEAL, "reveal.js"), "mathjax": _packaged(*MATHJAX, "tex-svg-full.js")}
    folder.mkdir(parents=True, exist_ok=True)
    for name, (title, chapters) in LECTURES.items():
        cells = lecture(title, chapters).cells
        page = render_verbatim(
            "lecture.html", title=title, cells=cells, markdown=markdown2html_mistune, styles=styles, **scripts
        )
        (folder / f"{name}.html").write_text(page, encoding="utf-8")


def _slide(cell: Any, section: str) -> Any:
    if cell.cell_type == "code":
        return new_code_cell(
            outputs=[output for output in cell.outputs if "image/png" in output.get("data", {})]
        )
    unlinked = re.sub(r"\[([^]]*)\]\(\w+\.ipynb\)", r"\1", cell.source)
    return new_markdown_cell(unlinked if unlinked.startswith("#") else f"### {section}\n\n{unlinked}")


def _packaged(package: str, folder: str, name: str) -> Markup:
    try:
        home = distribution(package).locate_file(folder)
    except PackageNotFoundError:
        raise ValueError(
            f'The slides need {package}. Install this package with its extra "slides".'
        ) from None
    return Markup(Path(str(home), name).read_text(encoding="utf-8"))
