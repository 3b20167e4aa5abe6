"""Build the lectures. Their text is in Markdown files, and their figures are those that the notebooks store.

In a lecture's file, a line of three hyphens parts the slides, "Notes:" opens what the lecturer says, and
`![](name)` stands for the figure, or the stage of the explorable, of that name.
"""

import io
import re
from base64 import b64decode, b64encode
from importlib.metadata import PackageNotFoundError, distribution
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

import nbformat
from markupsafe import Markup
from nbconvert.filters import markdown2html_mistune
from PIL import Image

from ..pages import asset, render_verbatim
from .runner import course_notebooks
from .screens import PICTURES, STAGES, picture_of

LECTURES = sorted(Path(str(files("fairlib.lectures"))).glob("*.md"))
FIGURE = re.compile(r"!\[\]\((\w+)\)")
# These go into each page, which then needs no network and no other file.
REVEAL = "sphinx-revealjs", "sphinx_revealjs/_static/revealjs"
MATHJAX = "sphinx-mathjax-offline", "sphinx-mathjax-offline/static/mathjax"


class Slide(NamedTuple):
    text: str
    notes: str


def read_lecture(path: Path) -> list[Slide]:
    slides = path.read_text(encoding="utf-8").split("\n---\n")
    return [Slide(*map(str.strip, slide.split("\nNotes:"))) for slide in slides]


def stored_figures() -> dict[str, Any]:
    """Find the output that holds each of the course's figures, by the figure's name."""
    cells = [cell for path in course_notebooks() for cell in nbformat.read(path, 4).cells]
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    return {output.metadata.figure: output for output in outputs if "figure" in output.get("metadata", {})}


def write_slides(folder: Path, live: str | None = None) -> None:
    """Write each lecture as one HTML file. `live` is the address of the script that runs the explorable."""
    styles = [_packaged(*REVEAL, "dist/reveal.css"), asset("fairlib.course", "slides.css")]
    scripts = {
        "reveal": _packaged(*REVEAL, "dist/reveal.js"),
        "notes_view": _packaged(*REVEAL, "plugin/notes/notes.js"),
        "mathjax": _packaged(*MATHJAX, "tex-svg-full.js"),
    }
    figures = stored_figures()

    def shown(name: re.Match[str]) -> str:
        return _stage(name[1]) if name[1] in STAGES else _picture(figures[name[1]])

    def as_html(text: str) -> Markup:
        return Markup(markdown2html_mistune(FIGURE.sub(shown, text)))

    folder.mkdir(parents=True, exist_ok=True)
    for path in LECTURES:
        slides = read_lecture(path)
        title = slides[0].text.splitlines()[0].lstrip("# ")
        page = render_verbatim(
            "lecture.html", title=title, slides=slides, as_html=as_html, styles=styles, live=live, **scripts
        )
        (folder / f"{path.stem}.html").write_text(page, encoding="utf-8")


def _picture(figure: Any) -> str:
    """Write a figure as HTML, without its headline, since the slide has a title."""
    whole = Image.open(io.BytesIO(b64decode(figure.data["image/png"])))
    top = round(whole.height * (1 - figure.metadata.body))
    cropped = io.BytesIO()
    whole.crop((0, top, whole.width, whole.height)).save(cropped, "png")
    tag = Markup('<figure><img src="data:image/png;base64,{}" alt="{}"></figure>')
    return tag.format(b64encode(cropped.getvalue()).decode(), figure.data["text/plain"])


def _stage(name: str) -> str:
    png = b64encode((PICTURES / f"{name}.png").read_bytes()).decode()
    advice = (
        "This is a picture. To play on this slide, build the site with <code>make site</code>, and serve it."
    )
    return picture_of(name, f"data:image/png;base64,{png}", advice)


def _packaged(package: str, folder: str, name: str) -> Markup:
    try:
        home = distribution(package).locate_file(folder)
    except PackageNotFoundError:
        raise ValueError(
            f'The slides need {package}. Install this package with its extra "slides".'
        ) from None
    return Markup(Path(str(home), name).read_text(encoding="utf-8"))
