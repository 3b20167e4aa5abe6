"""Sphinx's settings. `make book` gathers the sources into one folder, and builds there."""

project = html_title = "Metric-Free Fairness"
author = "The Metric-Free Fairness contributors"
copyright = f"2026, {author}"
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon", "sphinx-mathjax-offline"]
include_patterns = ["index.md", "api.rst", "README.md", "data/*.md", "docs/*.md", "notebooks/[0-9]*.ipynb"]
html_theme = "sphinx_book_theme"
html_theme_options = {"navbar_persistent": []}  # the sidebar already has a search box
html_static_path, html_css_files = ["static"], ["course.css"]
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 2
nb_execution_mode = "off"  # the notebooks are stored with their outputs
nb_code_prompt_show, nb_code_prompt_hide = "Show the solution", "Hide the solution"
autodoc_member_order = "bysource"
autodoc_typehints = "none"
default_role = "literal"
