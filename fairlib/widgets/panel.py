"""The panel at which the reader is the auditor. All its state, but the two chosen cards, is the sitting's."""

import time
from collections.abc import Callable
from functools import partial
from importlib.resources import files

import ipywidgets as widgets

from ..sitting import Sitting
from . import views

LEARNER_NAMES = {"Remembering": "remembering", "Hedge": "hedge", "Context-FTPL": "ftpl"}
DOUBLE_CLICK = 0.5  # seconds


class Panel(widgets.VBox):  # type: ignore[misc]
    """Shows a sitting and takes its verdicts. `outcome` completes "that person's chance of …"."""

    def __init__(self, sitting: Sitting, outcome: str = "a yes") -> None:
        self.sitting, self._outcome = sitting, outcome
        self._chosen: list[int] = []  # cards, not positions in the batch
        self._last_press: tuple[object, float] = (None, 0.0)
        self._heading, self._cards, self._message, self._detail, self._tally = (
            widgets.HTML() for _ in range(5)
        )

        # All cards are one piece of HTML under a grid of clear buttons: a widget each would repaint slowly.
        cards = range(sitting.game.settings.batch_size)
        self._picks = [
            self._button(f"Choose card {i + 1}", partial(self._choose, i), once=False) for i in cards
        ]
        self._unfair = self._button("Treated unfairly", self._complain)
        self._fair = self._button("No unfair pair", self._pass)
        self._undo = self._button("Undo", self._take_back)
        self._learner = widgets.Dropdown(options=LEARNER_NAMES, value=sitting.learner, description="with")
        self._learner.style.description_width = "initial"
        again = [self._button("Start again", self._start_again), *[self._learner] * bool(sitting.learner)]
        self._unfair.button_style = "primary"

        style = files("fairlib.widgets").joinpath("panel.css").read_text(encoding="utf-8")
        super().__init__(
            [
                widgets.HTML(f"<style>{style}</style>", layout={"display": "none"}),
                self._heading,
                widgets.Box([self._cards, widgets.Box(self._picks).add_class("fl-grid")]).add_class(
                    "fl-batch"
                ),
                widgets.Box([self._unfair, self._fair, self._undo, *again]).add_class("fl-actions"),
                self._message,
                widgets.Box([self._detail, self._tally]).add_class("fl-below"),
            ]
        )
        self.add_class("fl-panel")
        self._paint_round(f"Continuing after verdict {sitting.game.round}." if sitting.verdicts else "")

    def _button(self, label: str, action: Callable[[], None], once: bool = True) -> widgets.Button:
        def press(button: widgets.Button) -> None:
            pressed, when = self._last_press
            if once and pressed is button and time.monotonic() - when < DOUBLE_CLICK:
                return
            try:
                action()
            except Exception as error:  # ipywidgets would swallow it
                self._say(str(error) or type(error).__name__, "fl-error")
            self._last_press = button, time.monotonic()

        button = widgets.Button(description=label)
        button.on_click(press)
        return button

    def _choose(self, card: int) -> None:
        others = [chosen for chosen in self._chosen if chosen != card]
        self._chosen = others if card in self._chosen else [*others[-1:], card]
        self._paint_choice()
        self._say("Now choose a second person." if len(self._chosen) == 1 else "")

    def _complain(self) -> None:
        self._require_current()
        if len(self._chosen) != 2:
            raise ValueError("Choose two people first.")
        first, second = (self._people[card].position for card in self._chosen)
        self.sitting.judge((first, second))
        self._paint_round("Complaint recorded.")

    def _pass(self) -> None:
        self._require_current()
        self.sitting.judge(None)
        self._paint_round("Recorded: no unfair pair.")

    def _take_back(self) -> None:
        self._require_current()
        self.sitting.undo()
        self._paint_round("The last verdict was taken back.")

    def _start_again(self) -> None:
        kept = self.sitting.path if self.sitting.verdicts else None
        self.sitting.start_again(self._learner.value)
        self._paint_round("Started again." + (f" Your earlier verdicts stay in {kept.name}." if kept else ""))

    def _require_current(self) -> None:
        if self._painted != (self.sitting.game, self.sitting.game.round):
            self._paint_round("")
            raise ValueError(
                "The sitting had moved on elsewhere, so nothing was recorded. It is now current."
            )

    def _paint_round(self, message: str) -> None:
        sitting, game = self.sitting, self.sitting.game
        self._painted, self._chosen = (game, game.round), []
        self._people = [] if sitting.finished else views.people_of(sitting)
        for card, pick in enumerate(self._picks):
            pick.layout.display = None if card < len(self._people) else "none"
        self._heading.value = views.heading(sitting, self._outcome)
        self._fair.disabled = self._unfair.disabled = sitting.finished
        self._undo.disabled = not sitting.verdicts
        self._tally.value = views.tally(sitting)
        self._paint_choice()
        self._say(message)

    def _paint_choice(self) -> None:
        self._cards.value = views.cards(self._people, self._chosen)
        if len(self._chosen) == 2:
            self._detail.value = views.comparison(*(self._people[card] for card in self._chosen))
        else:
            ending = views.summary(self.sitting) if self.sitting.finished else ""
            legend = views.LEGEND if self.sitting.learner else ""
            self._detail.value = ending + views.last_complaint(self.sitting) or legend

    def _say(self, message: str, style: str = "") -> None:
        self._message.value = f'<p role="status" class="fl-message {style}">{views.text(message)}</p>'
