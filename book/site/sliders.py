"""Draw a chapter's figure for many settings of its sliders, so that a page can move through the pictures."""

import io
import json
from contextlib import redirect_stdout
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import nbformat
import numpy as np

from fairlib import plots

MOST_PICTURES = 125  # for one figure
MOST_STOPS = 21  # on one slider


def cells_up_to_sliders(chapter: Path) -> list[str]:
    """List the code that leads to a chapter's sliders, and their own cell. Without sliders there is none."""
    cells = [cell for cell in nbformat.read(chapter, 4).cells if cell.cell_type == "code"]
    ends = [i + 1 for i, cell in enumerate(cells) if "screen:sliders" in cell.metadata.get("tags", [])]
    (end,) = ends or [0]
    return [cell.source for cell in cells[:end]]


def write_sliders(chapter: Path, folder: Path) -> None:
    plt.switch_backend("Agg")
    names: dict[str, Any] = {}
    with redirect_stdout(io.StringIO()):
        for source in cells_up_to_sliders(chapter):
            names["explore"] = partial(draw_every_setting, folder / chapter.stem)
            exec(source, names)


def draw_every_setting(folder: Path, draw: Any, **sliders: Any) -> None:
    """Stand in for `explore`."""
    n_stops = min(MOST_STOPS, int(MOST_PICTURES ** (1 / len(sliders))))
    stops = {name: stops_of(slider, n_stops) for name, slider in sliders.items()}
    folder.mkdir(parents=True)
    for number, setting in enumerate(product(*stops.values())):
        draw(**dict(zip(stops, setting, strict=True)))
        width = round(90 * plt.gcf().get_figwidth())
        (folder / f"{number}.png").write_bytes(plots.as_png(plt.gcf()))
    controls = [
        {"label": slider.description, "values": stops[name], "start": stops[name].index(slider.value)}
        for name, slider in sliders.items()
    ]
    (folder / "sliders.json").write_text(json.dumps({"controls": controls, "width": width}))


def stops_of(slider: Any, n_stops: int) -> list[float]:
    """Spread so many of a slider's values evenly. The one at which it starts is among them."""
    n_steps = round((slider.max - slider.min) / slider.step)
    steps = np.unique(np.linspace(0, n_steps, n_stops).round().astype(int)).tolist()
    stops = [round(slider.min + step * slider.step, 6) for step in steps]
    nearest = np.abs(np.subtract(stops, slider.value)).argmin()
    stops[nearest] = slider.value
    return stops
