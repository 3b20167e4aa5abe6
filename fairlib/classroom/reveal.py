"""One view of the whole class, for the projector."""

from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets as widgets

from .._utils.markup import Words, bar, column_name, count, table, text
from ..report import sections
from ..widgets.screen import Screen, row, set_visible
from .folder import HandedIn, read_kinds
from .lesson import KINDS, Lesson, kind_of
from .opinions import Opinions, as_shown

POLICIES = {
    "no complaints": "Nobody's complaints",
    "majority": "Those that a majority backs (partly guessed)",
    "veto": "Everybody's: a veto for each",
    "cautious policy": "Nearly the same chance for all",
}


class Reveal(Screen):
    """Who has finished, what the class would forbid, where it splits, and what a vote costs.

    `folder` holds the class's records, and `lesson` is what it worked on. Each kind of record has a view.
    """

    def __init__(self, folder: str | Path, lesson: Lesson) -> None:
        super().__init__(lesson.outcome, lesson.words)
        self._folder, self._lesson, self._page = Path(folder), lesson, widgets.HTML()
        self._folder.mkdir(parents=True, exist_ok=True)
        self._kind: str | None = None  # until one is chosen, the commonest is shown
        self._views = {kind: self._button(kind, partial(self._choose, kind)) for kind in KINDS}
        refresh = self._button("Refresh", self._paint, key="r")
        self._lay_out(self._page, row("fl-actions", refresh, *self._views.values(), self._message))
        self.add_class("fl-reveal")
        self._paint()

    def _choose(self, kind: str) -> None:
        self._kind = kind
        self._paint()

    def _paint(self) -> None:
        kinds = read_kinds(self._folder, self._lesson)
        shown = self._kind or next(iter(kinds))
        for kind, button in self._views.items():
            button.description = f"{KINDS[kind]}: {count(len(kinds[kind].records), 'student')}"
            set_visible(button, kind != shown and bool(kinds[kind].records))
        self._page.value = overview(kinds[shown], self._words)
        self._say("")


def overview(handed_in: HandedIn, words: Words) -> str:
    unused = _unused(handed_in.unused)
    if not handed_in.records:
        return f"<h3>Nobody has answered yet</h3>{unused}"
    opinions, kind = Opinions(handed_in.records), kind_of(next(iter(handed_in.records.values())))
    progress, cares = opinions.progress(), opinions.cares_about()
    splits = [
        [sections.pair(opinions.blank, as_shown(split), words, 8), split["fair"], split["unfair"]]
        for split in opinions.splits().head(3).to_dict("records")
    ]
    students = "".join(
        _student(name, state, cares.loc[name], words) for name, *state in progress.itertuples()
    )
    errors = opinions.costs()
    costs = table(["Whose complaints", "Wrong decisions"], [[POLICIES[p], bar(errors[p])] for p in POLICIES])
    parts = {"What the class would forbid": _stances(opinions, words)} if kind == "scorecard" else {}
    parts["The questions that split the room most"] = table(["", "Fair", "Unfair"], splits)
    parts["What honouring the complaints costs"] = (
        f"{costs}<small>On {len(opinions.blank.held_out):,} new people: 1 or 2 in 100 may be luck.</small>"
    )
    body = "".join(f"<section><h4>{heading}</h4>{part}</section>" for heading, part in parts.items())
    return (
        f"<h3>{KINDS[kind]}: {progress.finished.sum()} of {count(len(progress), 'student')} finished</h3>"
        f"<div class='fl-columns'>{body}</div>"
        "<h4>What each would let count most: a guess (✓ has finished)</h4>"
        f"<ul class='fl-students'>{students}</ul>{unused}"
    )


def _stances(opinions: Opinions, words: Words) -> str:
    shares = opinions.stances() / len(opinions.records)
    rows = [[column_name(name, words), bar(s.forbid), bar(s.limit)] for name, s in shares.iterrows()]
    return table(["", "Would forbid it", "Would limit it"], rows) + "<small>The rest left it alone.</small>"


def _unused(reasons: dict[str, str]) -> str:
    items = "".join(f"<li>{text(name)}: {text(why)}</li>" for name, why in reasons.items())
    return (
        items
        and f"<details><summary>{count(len(reasons), 'file')} not used</summary><ul>{items}</ul></details>"
    )


def _student(name: str, state: list[Any], shares: Any, words: Words) -> str:
    answers, finished, simulated = state
    notes = (" (simulated)" if simulated else "") + ("" if finished else f" ({answers} so far)")
    columns = ", ".join(column_name(column, words) for column in shares[shares > 0].nlargest(2).index)
    return f"<li><b>{'✓ ' if finished else ''}{text(name)}</b>{notes}: {columns or 'no guess'}</li>"
