"""What both of the auditor's screens share: buttons that cannot misfire, a message line, and the style."""

import secrets
import time
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import anywidget
import ipywidgets as widgets

from ..pages import asset, render, render_verbatim
from ..sitting.file import Stale
from .downloads import Download

DOUBLE_CLICK = 0.5  # seconds
COUNTED_ONCE = '<p class="fl-message"><small>A double click counts once.</small></p>'


class Assistant(anywidget.AnyWidget):
    """What ipywidgets lacks: keys, words for screen readers, and noticing a busy or a dead server.

    It shows nothing else.
    """

    _esm = str(asset("fairlib.widgets", "assistant.js"))

    def __init__(self, keys: Mapping[str, Callable[[], None]]) -> None:
        super().__init__()
        self._actions = keys
        self.on_msg(lambda _, key, buffers: self.press(key))

    def press(self, key: str) -> None:
        """Carry out a key's action.

        Any message is answered, so the browser learns when all that it sent earlier has been done.
        """
        if key in self._actions:
            self._actions[key]()
        self.send("done")


class Screen(widgets.VBox):  # type: ignore[misc]
    """`outcome` completes "that person's chance of …", and `words` gives columns plainer names."""

    how_to_refresh = "Run the cell again"

    def __init__(self, outcome: str, words: Mapping[str, str] | None) -> None:
        super().__init__()
        self._outcome = outcome
        self._words = dict(words or {})
        self._message = widgets.HTML()
        self._link = widgets.HTML()  # to the file that was last asked for
        self.on_new_file: Callable[[], None] = lambda: None  # called when the auditor starts again
        self._last_click: tuple[object, float] = (None, 0.0)
        self._shortcuts: dict[str, Callable[[], None]] = {}
        self.add_class("fl-panel")

    def _lay_out(self, *parts: Any) -> None:
        style = asset("fairlib.report", "figures.css") + asset("fairlib.widgets", "panel.css")
        self.children = [
            widgets.HTML(render_verbatim("style.html", style=style), layout={"display": "none"}),
            Assistant(self._shortcuts),
            *parts,
        ]

    def _button(self, label: str, action: Callable[[], None], *, once: bool = True, key: str = "") -> Any:
        """Make a button. With `once`, a double click counts as one. Each press of its `key` counts."""

        def click(button: widgets.Button) -> None:
            clicked, when = self._last_click
            if once and clicked is button and time.monotonic() - when < DOUBLE_CLICK:
                self._message.value = self._message.value.removesuffix(COUNTED_ONCE) + COUNTED_ONCE
            else:
                self._attempt(action)
                self._last_click = button, time.monotonic()

        button = widgets.Button(description=label)
        button.on_click(click)
        if key:
            self._shortcuts[key] = partial(self._attempt, action)
            button.add_class(f"fl-key-{key}")
        return button

    def _downloads(self, files: Mapping[str, Callable[[], Download]]) -> Any:
        """Make a row with a button for each label. Its file is made only when it is pressed."""
        buttons = [self._button(label, partial(self._offer, make)) for label, make in files.items()]
        return row("fl-actions fl-downloads", *buttons, self._link)

    def _offer(self, make: Callable[[], Download]) -> None:
        """Show a link to a file. The assistant follows each new link, so no two may be the same."""
        self._link.value = self._html("download.html", file=make(), key=secrets.token_hex(4))

    def _attempt(self, action: Callable[[], None]) -> None:
        try:
            action()
        except Stale:
            self._say(str(Stale(self.how_to_refresh)), "fl-error")
        except (ValueError, OSError) as refusal:
            self._say(str(refusal), "fl-error")
        except Exception as error:  # ipywidgets would swallow it
            self._say(f"Something went wrong ({type(error).__name__}: {error}).", "fl-error")

    def _html(self, template: str, **context: object) -> str:
        return str(render(template, chance_of=self._outcome, words=self._words, **context))

    def _say(self, message: str, style: str = "") -> None:
        self._message.value = self._html("message.html", message=message, style=style)


def row(styles: str, *parts: Any) -> Any:
    """Make a box of `parts`, with the CSS classes in `styles`."""
    box = widgets.Box(parts)
    for style in styles.split():
        box.add_class(style)
    return box


def set_visible(widget: Any, visible: bool) -> None:
    widget.layout.display = None if visible else "none"
