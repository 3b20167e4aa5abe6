"""One view of the whole class, for the projector. It names nobody."""

from functools import partial
from pathlib import Path

import ipywidgets as widgets

from .._utils.markup import Words, bar, column_name, count, table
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
    """How many have finished, what the class would forbid, where it splits, and what a vote costs.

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
    unused = _unused(len(handed_in.unused))
    if not handed_in.records:
        return f"<h3>Nobody has answered yet</h3>{unused}"
    opinions, kind = Opinions(handed_in.records), kind_of(next(iter(handed_in.records.values())))
    progress = opinions.progress()
    splits = [
        [sections.pair(opinions.blank, as_shown(split), words, 8), split["fair"], split["unfair"]]
        for split in opinions.splits().head(3).to_dict("records")
    ]
    errors = opinions.costs()
    costs = table(["Whose complaints", "Wrong decisions"], [[POLICIES[p], bar(errors[p])] for p in POLICIES])
    parts = {"What the class would forbid": _stances(opinions, words)} if kind == "scorecard" else {}
    parts["The questions that split the room most"] = table(["", "Fair", "Unfair"], splits)
    parts["What honouring the complaints costs"] = (
        f"{costs}<small>On {len(opinions.blank.held_out):,} new people: 1 or 2 in 100 may be luck.</small>"
    )
    simulated = f" ({progress.simulated.sum()} simulated)" if progress.simulated.any() else ""
    body = "".join(f"<section><h4>{heading}</h4>{part}</section>" for heading, part in parts.items())
    return (
        f"<h3>{KINDS[kind]}: {progress.finished.sum()} of {count(len(progress), 'student')} finished"
        f"{simulated}</h3><div class='fl-columns'>{body}</div>{_what_counts(opinions, words)}{unused}"
    )


def _stances(opinions: Opinions, words: Words) -> str:
    shares = opinions.stances() / len(opinions.records)
    rows = [[column_name(name, words), bar(s.forbid), bar(s.limit)] for name, s in shares.iterrows()]
    return table(["", "Would forbid it", "Would limit it"], rows) + "<small>The rest left it alone.</small>"


def _what_counts(opinions: Opinions, words: Words) -> str:
    shares = opinions.cares_about()
    firsts = shares[(shares > 0).any(axis=1)].idxmax(axis=1).value_counts()
    columns = "; ".join(
        f"{column_name(name, words)}, for {count(n, 'student')}" for name, n in firsts.items()
    )
    return columns and f"<h4>What students would let count most: a guess</h4><p>{columns}.</p>"


def _unused(n_files: int) -> str:
    """A file's name holds its student's, and so may the reason why it is not used."""
    return (
        f"<p><small>{count(n_files, 'file')} not used. Chapter 9 says which, and why.</small></p>"
        if n_files
        else ""
    )
