"""All the HTML that the library shows, as Jinja templates. Whatever is put into one stays text.

`kinds/` has the wording that differs between a mixture, a repair and a scorecard. `result/` says what an
interview achieved, for the screen and the report alike. `pieces.html` has what every page may use.
"""

import re
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined, pass_context
from jinja2.runtime import Context
from markupsafe import Markup

from .._utils import wording

TEXT = re.compile(r"(?:^|>)[^<]+")


def render(template: str, /, **context: object) -> Markup:
    """Fill in a template, as one line of HTML.

    A notebook's MathJax would read the text between two dollar signs as mathematics. It cannot follow across
    tags, so each such sign gets a tag of its own.
    """
    html = " ".join(render_verbatim(template, **context).split())
    return Markup(TEXT.sub(lambda text: re.sub(r"[$\\]", r"<span>\g<0></span>", text[0]), html))


def render_verbatim(template: str, /, **context: object) -> str:
    """Fill in a template that holds scripts or mathematics."""
    return ENVIRONMENT.get_template(template).render({"words": {}} | context)


def asset(package: str, name: str) -> Markup:
    """Read one of our own styles or scripts."""
    return Markup(files(package).joinpath(name).read_text(encoding="utf-8"))


@pass_context
def _label(context: Context, column: str) -> str:
    return wording.plain_name(column, context["words"])


@pass_context
def _labels(context: Context, columns: list[str]) -> str:
    return wording.some(columns, context["words"])


ENVIRONMENT = Environment(loader=PackageLoader(__name__, ""), autoescape=True, undefined=StrictUndefined)
ENVIRONMENT.filters |= {
    "label": _label,
    "labels": _labels,
    "value": wording.plain_value,
    "setting": wording.percent,
    "points": wording.in_points,
    "points_up": wording.in_points_up,
    "sentence": wording.capitalised,
    "share": "{:.0%}".format,
    "fine_share": "{:.1%}".format,
    "number": "{:,.0f}".format,
}
ENVIRONMENT.globals |= {"count": wording.count, "zip": zip}
_pieces = ENVIRONMENT.get_template("pieces.html").module
ENVIRONMENT.globals |= {name: piece for name, piece in vars(_pieces).items() if callable(piece)}
