"""One view of the whole class, for the projector."""

from pathlib import Path
from typing import Any

import ipywidgets as widgets

from .._utils.markup import bar, column_name, count, table, text
from ..report import sections
from ..widgets.screen import Screen, row
from .folder import HandedIn, read_class
from .lesson import Lesson
from .opinions import Opinions

POLICIES = sections.POLICIES | {
    "no complaints": "Nobody's complaints",
    "majority": "Those that a majority backs (partly guessed)",
    "veto": "Everybody's: a veto for each",
}


class Reveal(Screen):
    """Who has finished, where the room splits, what each student weighs, and what a vote costs.

    `folder` holds the class's records, and `lesson` is what it worked on.
    """

    def __init__(self, folder: str | Path, lesson: Lesson) -> None:
        super().__init__(lesson.outcome, lesson.words)
        self._folder, self._lesson, self._page = Path(folder), lesson, widgets.HTML()
        self._folder.mkdir(parents=True, exist_ok=True)
        refresh = self._button("Refresh", self._paint, key="r")
        self._lay_out(self._page, row("fl-actions", refresh, self._message))
        self.add_class("fl-reveal")
        self._paint()

    def _paint(self) -> None:
        self._say("Reading the class's answers…")
        self._page.value = overview(read_class(self._folder, self._lesson.X, self._lesson.y), self._words)
        self._say("")


def overview(handed_in: HandedIn, words: sections.Words) -> str:
    unused = _unused(handed_in.unused)
    if not handed_in.records:
        return f"<h3>Nobody has answered yet</h3>{unused}"
    opinions = Opinions(handed_in.records)
    progress, cares = opinions.progress(), opinions.cares_about()
    splits = [
        [sections.pair(opinions.blank, _as_shown(split), words, 8), split["fair"], split["unfair"]]
        for split in opinions.splits().head(3).to_dict("records")
    ]
    students = "".join(
        _student(name, state, cares.loc[name], words) for name, *state in progress.itertuples()
    )
    costs = [[POLICIES[str(name)], bar(error, digits=1)] for name, error in opinions.costs().items()]
    return (
        f"<h3>{progress.finished.sum()} of {count(len(progress), 'student')} finished</h3>"
        "<div class='fl-columns'><section><h4>The pairs that split the room most</h4>"
        f"{table(['', 'Fair', 'Unfair'], splits)}</section>"
        "<section><h4>What honouring the complaints costs</h4>"
        f"{table(['Whose complaints', 'Wrong decisions'], costs)}"
        f"<small>On {len(opinions.blank.held_out)} new people, so a point or two may be luck.</small>"
        "</section></div>"
        "<h4>What each seems to care about most: a guess (✓ has finished)</h4>"
        f"<ul class='fl-students'>{students}</ul>{unused}"
    )


def _unused(reasons: dict[str, str]) -> str:
    items = "".join(f"<li>{text(name)}: {text(why)}</li>" for name, why in reasons.items())
    return (
        items
        and f"<details><summary>{count(len(reasons), 'file')} not used</summary><ul>{items}</ul></details>"
    )


def _as_shown(split: Any) -> dict[str, Any]:
    return {"rows": [split["higher"], split["lower"]], "probabilities": [split["high"], split["low"]]}


def _student(name: str, state: list[Any], shares: Any, words: sections.Words) -> str:
    answers, finished, simulated = state
    notes = (" (simulated)" if simulated else "") + ("" if finished else f" ({answers} so far)")
    columns = ", ".join(column_name(column, words) for column in shares.dropna().nlargest(2).index)
    return f"<li><b>{'✓ ' if finished else ''}{text(name)}</b>{notes}: {columns or 'no guess'}</li>"
