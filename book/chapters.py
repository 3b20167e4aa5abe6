"""Turn a notebook into a page that can be read without running it."""

import re
from itertools import groupby
from typing import Any

import nbformat
from hosts import ADDRESS, launchers
from nbformat.v4 import new_markdown_cell

from fairlib.course.screens import SCREENS, picture_of

FOR_A_KERNEL = re.compile(r'<span class="jupyter">.*?</span> ?', re.S)  # advice that a page cannot follow
PLUMBING = re.compile(r"^import |plots\.show\(|^explore\(", re.M)


def as_page(app: Any, page: str, source: list[str]) -> None:
    if not page.startswith("notebooks/"):
        return
    notebook = nbformat.reads(source[0], 4)
    cells = []
    for cell in one_fold_an_exercise(notebook.cells):
        cells.append(cell)
        if cell.cell_type == "markdown":
            cell.source = FOR_A_KERNEL.sub("", cell.source)
            cell.source = cell.source.replace("**To read on.**", "## To read on\n\n")
            continue
        findings = [each.data["text/plain"] for each in cell.outputs if "image/png" in each.get("data", {})]
        cell.metadata.mystnb = {"image": {"alt": ". ".join(findings)}}
        screen = screen_of(cell)
        if screen or "parameters" in tags(cell) or PLUMBING.search(cell.source):
            cell.metadata.tags = [*tags(cell), "hide-input"]
        if screen:
            cell.outputs = []
            cells.append(new_markdown_cell(in_place_of(screen, page)))
    if any(cell.cell_type == "code" for cell in cells):
        title, _, opening = cells[0].source.partition("\n")
        cells[0].source = f'{title}\n\n<p class="fl-run">{ways_to_run(page)}</p>\n{opening}'
    notebook.cells = cells
    source[0] = nbformat.writes(notebook)


def tags(cell: Any) -> list[str]:
    return list(cell.metadata.get("tags", []))


def screen_of(cell: Any) -> str | None:
    """A cell that shows a widget names it by a tag, such as "screen:sliders"."""
    return next((tag.removeprefix("screen:") for tag in tags(cell) if tag.startswith("screen:")), None)


def ways_to_run(page: str) -> str:
    links = launchers(page) | {"Your own machine": "../README.html"}
    buttons = " ".join(f'<a href="{link}">{host}</a>' for host, link in links.items())
    code = f' or <a href="{ADDRESS}">read the code</a>' if ADDRESS else ""
    return f"Run this notebook on: {buttons}{code}"


def in_place_of(screen: str, page: str) -> str:
    """Write what stands for a widget. In the site, `live.js` replaces it by the real thing where it can."""
    if screen in SCREENS:
        advice = f"This is only a picture of the screen. {ways_to_run(page)}"
        return picture_of(screen, f"../_static/{screen}.png", advice)
    advice = f"The sliders cannot move here, so the figure below shows one setting. {ways_to_run(page)}"
    chapter = page.removeprefix("notebooks/")
    return f'<div class="fl-live" data-sliders="{chapter}"><p class="fl-run">{advice}</p></div>'


def one_fold_an_exercise(cells: list[Any]) -> list[Any]:
    """A page cannot check an answer. So the checks go, and a solution's code and words share one fold."""
    folded = []
    kept = [cell for cell in cells if not {"self-check", "answer", "jupyter"} & set(tags(cell))]
    for solves, run in groupby(kept, lambda cell: "solution" in tags(cell)):
        if solves:
            parts = ["<details><summary>Show the solution</summary>", *map(as_markdown, run), "</details>"]
            run = [new_markdown_cell("\n\n".join(parts))]
        folded += run
    return folded


def as_markdown(solution: Any) -> str:
    if solution.cell_type == "markdown":
        return re.sub(r"<details><summary>.*</summary>|</details>", "", solution.source)
    code = re.sub(r"# Solution\n@.*\n", "", solution.source)
    outputs = [each.get("text") or each.data["text/plain"] for each in solution.outputs]
    printed = re.sub(r"Our solution: .*\n", "", "".join(outputs))
    return f"```python\n{code}\n```" + (f"\n\n```text\n{printed}\n```" if printed else "")
