"""One view of the whole class, for the projector. It names nobody."""

from functools import partial
from pathlib import Path

import ipywidgets as widgets

from .._utils.wording import count
from ..report.pairs import shown_pair
from ..widgets.screen import Screen, row, set_visible
from .folder import HandedIn, read_kinds
from .lesson import KINDS, Lesson
from .opinions import Opinions, pair_of


class Reveal(Screen):
    """The projector's view: how many have finished, where the class splits, and what a vote would cost.

    Parameters
    ----------
    folder
        The class's records.
    lesson
        What the class works on.

    Examples
    --------
    >>> from fairlib.classroom import Lesson, Reveal
    >>> view = Reveal("class", Lesson())
    """

    def __init__(self, folder: str | Path, lesson: Lesson) -> None:
        super().__init__(lesson.outcome, lesson.words)
        self._folder = Path(folder)
        self._lesson = lesson
        self._page = widgets.HTML()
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
        self._page.value = self._overview(kinds[shown], KINDS[shown])
        self._say("")

    def _overview(self, handed_in: HandedIn, title: str) -> str:
        page = partial(self._html, "room/projector.html", n_unused=len(handed_in.unused))
        if not handed_in.records:
            return page(opinions=None)
        opinions = Opinions(handed_in.records)
        splits = [
            (
                shown_pair(opinions.blank.people, pair_of(split), [split["high"], split["low"]], self._words),
                split,
            )
            for split in opinions.splits().head(3).to_dict("records")
        ]
        shares = opinions.cares_about()
        favourites = shares[(shares > 0).any(axis=1)].idxmax(axis=1).value_counts()
        return page(opinions=opinions, title=title, splits=splits, favourites=favourites)
