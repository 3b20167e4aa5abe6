"""The course's look: one palette, one way to show a figure, and the plots that several chapters share."""

import io
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
from IPython.display import Image, display
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image as Bitmap

from .arrays import Floats
from .storage import write_csv

# Okabe and Ito's palette, which stays distinct under colour blindness.
BLUE, ORANGE, GREEN, RED, PURPLE, SKY = "#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9"
GREY, BLACK = "#8A8A8A", "#222222"
COLOURS = {
    "Context-FTPL": BLUE,
    "Hedge": ORANGE,
    "Hedge, harder penalty": PURPLE,
    "Remembering": GREEN,
    "unconstrained": RED,
    "best fair policy": BLACK,
    "constant": GREY,
}
DPI = 130
CORNERS = np.array([[0, 0], [1, 0], [0.5, np.sqrt(3) / 2]])


def use_style() -> None:
    """Set the course's style for all later figures and tables."""
    look = {
        "figure.figsize": (8, 3.8),
        "figure.constrained_layout.use": True,
        "figure.constrained_layout.h_pad": 0.08,
        "figure.constrained_layout.w_pad": 0.08,
        "figure.titleweight": "bold",
        "figure.titlesize": 13,
        "axes.titlesize": 11.5,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "legend.frameon": False,
        "legend.fontsize": 10,
        "lines.linewidth": 2.2,
        "text.parse_math": False,  # a "$" in a user's table stays a "$"
    }
    sns.set_theme("notebook", "ticks", [BLUE, ORANGE, GREEN, RED, PURPLE, SKY], font="DejaVu Sans", rc=look)
    pd.options.display.float_format = lambda x: f"{x:,.1f}" if abs(x) >= 10 else f"{x:.3f}"
    pd.options.display.max_colwidth = 110
    pd.options.display.html.use_mathjax = False


def show(name: str, finding: str, data: Any, *, folder: str | Path | None = None) -> None:
    """Title the current figure with its finding, and display it.

    If `folder` or the variable FAIRLIB_FIGURES names a folder, also write `name` there as PDF, PNG and CSV.
    """
    figure = plt.gcf()
    figure.suptitle(finding, wrap=True)
    for out in filter(None, [folder, os.environ.get("FAIRLIB_FIGURES")]):
        Path(out).mkdir(parents=True, exist_ok=True)
        figure.savefig(Path(out, f"{name}.pdf"), metadata={"CreationDate": None})
        figure.savefig(Path(out, f"{name}.png"), dpi=200)
        table = pd.DataFrame(data)
        plain_index = table.index.dtype.kind == "i" and not any(table.index.names)
        write_csv(table.reset_index(drop=plain_index), Path(out, f"{name}.csv"))
    width = round(figure.get_figwidth() * 90)
    display(Image(as_png(figure), width=width, alt=finding), metadata={"figure": name})


def as_png(figure: Figure) -> bytes:
    """Render and close a figure. A palette makes the file a third of the size, and notebooks store it."""
    full, small = io.BytesIO(), io.BytesIO()
    figure.savefig(full, format="png", dpi=DPI, pil_kwargs={"compress_level": 0})
    plt.close(figure)
    Bitmap.open(full).convert("RGB").quantize(96, Bitmap.Quantize.MAXCOVERAGE).save(small, "png")
    return small.getvalue()


def log_axes(ax: Axes, x: bool = True, y: bool = True) -> None:
    """Logarithmic axes, labelled with plain numbers."""
    for axis, scale, wanted in [(ax.xaxis, ax.set_xscale, x), (ax.yaxis, ax.set_yscale, y)]:
        if wanted:
            scale("log")
            axis.set_major_formatter(lambda value, _: f"{value:,.0f}" if value >= 1 else f"{value:g}")
            axis.set_minor_formatter(lambda *_: "")


def levels(ax: Axes, values: Mapping[str, float], *, vertical: bool = False) -> None:
    """Dashed reference lines, such as the constant policy's error, each with its name."""
    for name, value in values.items():
        colour = COLOURS.get(name, GREY)
        (ax.axvline if vertical else ax.axhline)(value, color=colour, linestyle="--", linewidth=1.3, zorder=1)
        words: dict[str, Any] = {"textcoords": "offset points", "color": colour, "fontsize": 10}
        if vertical:
            ax.annotate(name, (value, 1), (0, 3), ("data", "axes fraction"), ha="center", **words)
        else:
            ax.annotate(name, (1, value), (4, 0), ("axes fraction", "data"), va="center", **words)


def gap_against_distance(ax: Axes, pairs: pd.DataFrame, alpha: float) -> None:
    """Pairs of people as dots, over the band in which gap ≤ distance + α."""
    right = max(float(pairs.distance.max()), 1 - alpha) * 1.02
    ax.fill_between([0, right], [alpha, right + alpha], -0.03, color=SKY, alpha=0.18, linewidth=0)
    ax.plot([0, right], [alpha, right + alpha], color=BLUE, linewidth=1)
    violates = pairs.gap > pairs.distance + alpha + 1e-12
    ax.scatter(pairs.distance, pairs.gap, s=9, c=np.where(violates, RED, GREY), linewidths=0)
    ax.set(xlim=(-0.02, right), ylim=(-0.03, 1.04), xlabel="distance", ylabel="gap in probability")


def simplex(ax: Axes, names: list[str]) -> None:
    """The triangle of all mixtures of three hypotheses. Place weights in it with `on_simplex`."""
    ax.fill(*CORNERS.T, facecolor="none", edgecolor=BLACK, linewidth=1.2, zorder=3)
    for name, (x, y), shift in zip(names, CORNERS, [-0.07, -0.07, 0.03], strict=True):
        ax.text(x, y + shift, name, ha="center", fontsize=11)
    ax.set(aspect="equal", xlim=(-0.15, 1.15), ylim=(-0.1, 0.95))
    ax.set_axis_off()


def on_simplex(weights: Any) -> Floats:
    """The x and y of one mixture, or of a row of weights for each of many."""
    points: Floats = (np.asarray(weights) @ CORNERS).T
    return points


def shade_simplex(ax: Axes, directions: Any, limits: Any, colour: str = SKY, alpha: float = 0.35) -> None:
    """Shade the mixtures w with directions·w ≤ limits, by clipping the triangle with each in turn."""
    polygon = list(np.eye(3))
    for direction, limit in zip(directions, limits, strict=True):
        clipped = []
        for here, there in zip(polygon, polygon[1:] + polygon[:1], strict=True):
            over, next_over = direction @ here - limit, direction @ there - limit
            clipped += [here] if over <= 0 else []
            clipped += [here + over / (over - next_over) * (there - here)] if over * next_over < 0 else []
        polygon = clipped
    ax.fill(*on_simplex(polygon), color=colour, alpha=alpha, linewidth=0)
