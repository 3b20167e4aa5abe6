"""The screen at which a person answers an interview. It keeps no answer of its own."""

from collections.abc import Callable, Mapping
from functools import partial

import ipywidgets as widgets

from .._utils.markup import count, plain_name
from ..interview import Interview, Outcome
from ..interview.record import NEVER_MATTERS, WRONG_WAY
from . import interview_views as views
from .screen import Screen, row, set_visible

COSTLIEST = ["first", "second", "third"]


class InterviewScreen(Screen):
    def __init__(
        self, interview: Interview, outcome: str = "a yes", words: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(outcome, words)
        self.interview, self._page, self._warning = interview, widgets.HTML(), widgets.HTML()
        self._order = views.column_order(interview)
        self._started = bool(interview.answers)  # whether the rules have been read
        self._start = row("fl-answers", self._button("Start", self._begin, key="s"))
        answers = [
            self._button(word.capitalize(), partial(self._answer, word), key=word[0])
            for word in ("fair", "unfair", "can't say")
        ]
        self._answers = row("fl-answers", *answers)
        self._never = self._button("", partial(self._follow_up, NEVER_MATTERS), key="n")
        wrong_way = self._button("It favoured the wrong one", partial(self._follow_up, WRONG_WAY), key="w")
        self._previous = widgets.HTML()
        self._follow_ups = row("fl-actions fl-follow", self._previous, self._never, wrong_way)
        self._undo = self._button("Undo", self._take_back, key="z")
        self._reconsider = self._button("Change my answers", self._unfold)

        self._costliest: list[int] = []
        self._complaints = [
            row(
                "fl-complaint",
                widgets.HTML(),
                self._button(f"Withdraw the {nth}", partial(self._withdraw, i)),
            )
            for i, nth in enumerate(COSTLIEST)
        ]
        again = row("fl-actions", self._button("Start again", self._start_again))
        self._changes = widgets.VBox([self._warning, *self._complaints, again])
        footer = row("fl-actions fl-footer", self._message, self._undo, self._reconsider)
        self._lay_out(self._page, self._start, self._answers, footer, self._follow_ups, self._changes)
        self.add_class("fl-interview")
        resumed = self._started and not interview.finished
        self._paint(f"Continuing after {count(len(interview.answers), 'answer')}." if resumed else "")

    def _begin(self) -> None:
        self._started = True
        self._paint("")

    def _answer(self, answer: str) -> None:
        self._started = True
        self._teach(partial(self.interview.answer, answer))

    def _follow_up(self, remark: str) -> None:
        self._teach(partial(self.interview.follow_up, remark))

    def _teach(self, step: Callable[[], None]) -> None:
        self._require_current()
        earlier = self.interview.model.reach() if self.interview.record.scorecard else None
        step()
        self._paint(views.what_changed(self.interview, earlier, self._words))

    def _take_back(self) -> None:
        self._require_current()
        self.interview.undo()
        self._paint("Taken back.")

    def _unfold(self) -> None:
        self._require_current()
        complaints = views.complaints(Outcome(self.interview), len(COSTLIEST), self._words)
        self._costliest, self._warning.value = list(complaints), views.before_changing(self.interview)
        for rank, line in enumerate(self._complaints):
            set_visible(line, rank < len(complaints))
        for line, words in zip(self._complaints, complaints.values(), strict=False):
            line.children[0].value = words
        set_visible(self._changes, True)
        set_visible(self._reconsider, False)

    def _withdraw(self, rank: int) -> None:
        self._require_current()
        self.interview.withdraw(self._costliest[rank])
        self._paint(
            "Withdrawn. The model has changed, so it is checked afresh. Undo brings the complaint back."
        )

    def _start_again(self) -> None:
        self.interview.start_again()
        self.on_new_file()
        self._paint(
            "Started again. Your earlier answers are kept." if self.interview.path else "Started again."
        )

    def _require_current(self) -> None:
        if self._painted != self.interview.answers:
            self._paint("")
            raise ValueError(
                "The interview had moved on elsewhere, so nothing was recorded. This is the present question."
            )

    def _paint(self, message: str) -> None:
        interview, question = self.interview, self.interview.question
        self._painted, self._warning.value = interview.answers, ""
        reading = question is not None and not (self._started or self._painted)
        if question is None:
            self._page.value = views.ending(Outcome(interview), self._outcome, self._words)
        elif reading:
            self._page.value = views.rules(interview, self._outcome)
        else:
            self._page.value = views.question(interview, question, self._order, self._outcome, self._words)
        self._previous.value = views.previous_twins(interview, self._words) if interview.follow_ups else ""
        if interview.follow_ups:
            columns = " and ".join(plain_name(name, self._words) for name in self._painted[-1]["changed"])
            self._never.description = f"{columns[0].upper()}{columns[1:]} should never matter"
        set_visible(self._start, reading)
        set_visible(self._answers, question is not None and not reading)
        set_visible(self._follow_ups, bool(interview.follow_ups))
        set_visible(self._undo, not reading)
        set_visible(self._reconsider, question is None)
        set_visible(self._changes, False)
        self._undo.disabled = not self._painted
        self._say(message)
