"""Sphinx's settings. `make book` gathers the sources into one folder, and builds there."""

from typing import Any

from chapters import as_page
from docutils import nodes
from hosts import ADDRESS

from fairlib.course.screens import PICTURES

project = html_title = "Metric-Free Fairness"
author = "The Metric-Free Fairness contributors"
copyright = f"2026, {author}"
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon", "sphinx-mathjax-offline"]
include_patterns = ["*.md", "api.rst", "*/README.md", "docs/*.md", "notebooks/*_*.ipynb"]
html_theme = "sphinx_book_theme"
html_theme_options = {
    "navbar_persistent": [],  # the sidebar already has a search box
    "back_to_top_button": False,  # on a phone it would cover the explorable's buttons
}
if ADDRESS:
    html_theme_options |= {"repository_url": ADDRESS, "use_repository_button": True}
html_static_path = ["static", str(PICTURES)]
html_css_files = ["course.css"]
if "site" in tags:  # noqa: F821 (Sphinx provides it)
    html_js_files = [("../play/live.js", {"type": "module"})]
myst_enable_extensions = ["dollarmath", "substitution"]
myst_substitutions = {
    "repository": f"at <{ADDRESS}>" if ADDRESS else "in the folder from which this book was built"
}
nb_code_prompt_show = "Show the code"
nb_code_prompt_hide = "Hide the code"
myst_heading_anchors = 3
nb_execution_mode = "off"  # the notebooks are stored with their outputs
autodoc_member_order = "bysource"
autodoc_typehints = "none"
napoleon_attr_annotations = False  # a dataclass's parameters would open with their raw types
napoleon_custom_sections = [("Attributes", "params_style")]  # which keeps the underscore of policy_
default_role = "literal"


def leave_formulas_alone(app: Any, document: nodes.document) -> None:
    """Sphinx would put a formula of several lines into `split`, where MathJax refuses its number."""
    for formula in document.findall(nodes.math_block):
        formula[:] = [nodes.Text(rf"\[{formula.astext()}\]")]
        formula["no-wrap"] = True


def keep_colons(app: Any, what: str, name: str, member: Any, options: Any, lines: list[str]) -> None:
    """Napoleon takes the words before a property's first colon for its type. So we give it an empty type."""
    if what in ("property", "attribute") and lines and ":" in lines[0]:
        lines[0] = f": {lines[0]}"


def setup(app: Any) -> None:
    app.connect("source-read", as_page)
    app.connect("doctree-read", leave_formulas_alone)
    app.connect("autodoc-process-docstring", keep_colons, priority=400)  # before Napoleon
