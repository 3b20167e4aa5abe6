"""Reading and pressing a screen's widgets, without a browser."""

import re
from base64 import b64decode
from html import unescape
from pathlib import Path

import ipywidgets


def descendants(widget):
    yield widget
    for child in getattr(widget, "children", ()):
        yield from descendants(child)


def page(panel):
    return "".join(widget.value for widget in descendants(panel) if isinstance(widget, ipywidgets.HTML))


def buttons(panel, label):
    return [w for w in descendants(panel) if isinstance(w, ipywidgets.Button) and label in w.description]


def press(panel, label):
    buttons(panel, label)[0].click()


def download(panel, label):
    """Press a button, and return the name and the content of the file that it offers."""
    press(panel, label)
    name, content = re.search(r'download="(.*?)" href="data:.*?;base64,(.*?)"', page(panel)).groups()
    return name, b64decode(content)


def words_of(path):
    """The text of a report."""
    html = re.sub(r"<style>.*?</style>", "", Path(path).read_text("utf-8"), flags=re.DOTALL)
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", re.sub(r"</?b>", "", html))).split())


def seen(widget):
    """The words in view: no hidden widget, no style, and nothing that is folded away."""
    if widget.layout.display == "none":
        return ""
    if isinstance(widget, ipywidgets.HTML):
        words = re.sub(r"<details>.*?</details>|<[^>]*>", " ", widget.value, flags=re.DOTALL)
        return " ".join(unescape(words).split())
    return " ".join([getattr(widget, "description", ""), *map(seen, getattr(widget, "children", ()))])
