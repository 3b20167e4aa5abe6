"""A screen's widgets as plain data, which page.js draws, and the visitor's presses handed back to them."""

from typing import Any

import ipywidgets as widgets

from ..widgets.downloads import REPORT
from ..widgets.screen import Assistant, Screen
from .lobby import Lobby

TRAITS = ["value", "description", "disabled", "button_style"]


class Mirror:
    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        self._widgets: dict[str, Any] = {}  # those on the screen, which are all that a visitor can reach
        self._drawn: dict[str, Any] = {}

    def picture(self) -> dict[str, Any]:
        """Describe the whole screen and say who is at it, unless it is as it was."""
        earlier = self._widgets
        self._widgets = {}
        drawn = self._drawn
        self._drawn = self._node(self._screen)
        _close(widget for key, widget in earlier.items() if key not in self._widgets)
        if drawn == self._drawn:
            return {}
        return {"screen": self._drawn, "name": self._screen.name if isinstance(self._screen, Lobby) else ""}

    def take(self, message: dict[str, Any]) -> dict[str, Any]:
        """Hand a visitor's press to its widget.

        A press comes with all that has been typed, so that no letter can arrive late.
        """
        for key, typed in message["typed"].items():
            if isinstance(box := self._widgets.get(key), widgets.Text):
                box.value = typed
        widget = self._widgets.get(message["id"])
        if isinstance(widget, Assistant):
            widget.press(message["key"])
        elif isinstance(widget, widgets.Button) and not widget.disabled:
            widget.click()
        return self.picture() | {"id": message["id"]}

    def asks_for_report(self, message: dict[str, Any]) -> bool:
        return getattr(self._widgets.get(message["id"]), "description", "") == REPORT

    def close(self) -> None:
        _close(self._widgets.values())

    def _node(self, widget: Any) -> dict[str, Any]:
        self._widgets[widget.model_id] = widget
        return {name: getattr(widget, name) for name in TRAITS if hasattr(widget, name)} | {
            "id": widget.model_id,
            "kind": widget._view_name.removesuffix("View"),
            "classes": widget._dom_classes,
            "hidden": widget.layout.display == "none",
            "children": [self._node(child) for child in getattr(widget, "children", ())],
        }


def _close(gone: Any) -> None:
    """Close widgets that have left the screen.

    ipywidgets keeps every widget alive until it is closed, and with it the interview that it shows.
    """
    for widget in gone:
        for part in filter(None, (widget.layout, getattr(widget, "style", None), widget)):
            part.close()
