"""Sliders over a figure."""

from base64 import b64encode
from collections.abc import Callable
from typing import Any

import ipywidgets as widgets
import matplotlib.pyplot as plt

from ..pages import render


def slider(label: str, value: float, low: float, high: float, step: float) -> Any:
    """A slider for `explore`, of whole numbers if its step is one."""
    kind = widgets.IntSlider if isinstance(step, int) else widgets.FloatSlider
    return kind(
        value=value,
        min=low,
        max=high,
        step=step,
        description=label,
        continuous_update=False,
        style={"description_width": "14em"},
        layout={"width": "36em", "max_width": "100%"},
    )


def explore(draw: Callable[..., object], **controls: Any) -> Any:
    """Call `draw` with the controls' values whenever one moves, and show the figure that it draws."""
    from ..plots import as_png  # the panel does without seaborn

    picture = widgets.HTML()

    def redraw(_: object = None) -> None:
        values = {name: control.value for name, control in controls.items()}
        earlier = set(plt.get_fignums())
        try:
            with plt.ioff():
                draw(**values)
            width = round(plt.gcf().get_figwidth() * 90)
            png = b64encode(as_png(plt.gcf())).decode()
            picture.value = str(render("figure.html", values=values, width=width, png=png))
        except Exception as error:  # ipywidgets would swallow it
            picture.value = str(render("figure.html", error=f"{type(error).__name__}: {error}"))
            for number in set(plt.get_fignums()) - earlier:
                plt.close(number)

    for control in controls.values():
        control.observe(redraw, "value")
    redraw()
    return widgets.VBox([*controls.values(), picture]).add_class("fl-explore")
