"""Sliders over a figure."""

from base64 import b64encode
from collections.abc import Callable
from typing import Any

import ipywidgets as widgets
import matplotlib.pyplot as plt

from ..pages import render


def slider(label: str, value: float, low: float, high: float, step: float) -> Any:
    """Make a slider for `explore`.

    Parameters
    ----------
    step
        Its smallest move. If that is an int, the slider gives whole numbers.

    Examples
    --------
    >>> from fairlib.widgets import slider
    >>> slider("Rounds", 10, 1, 100, 1).value
    10
    """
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
    """Put sliders over a figure, which is drawn again whenever one moves.

    Parameters
    ----------
    draw
        A function that takes the controls' values by name, and draws a figure.
    controls
        The sliders, or any other widgets that have a value.

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> from fairlib.widgets import explore, slider
    >>> view = explore(lambda height: plt.bar(["gap"], [height]), height=slider("Gap", 0.5, 0, 1, 0.1))
    """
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
