"""Means over seeds as lines, which stay apart in print even when there are a dozen."""

import textwrap
from collections.abc import Sequence
from itertools import cycle, zip_longest
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from .style import (
    BLACK,
    BLUE,
    BROWN,
    COLOURS,
    COLUMN_WIDTH,
    GREEN,
    GREY,
    ORANGE,
    PURPLE,
    RED,
    SKY,
    log_axes,
    plain_text,
)

SPARE_COLOURS = [RED, PURPLE, BLACK, SKY, BROWN, BLUE, ORANGE, GREEN]
DASHES = ["-", "--", "-.", ":", (0, (7, 2))]
MARKS = "os^DvP<X>*hp"
ROUND_NUMBERS = np.outer(10.0 ** np.arange(-12, 13), [1, 2, 5]).ravel()


class Lines:
    """The looks of a figure's lines. The first column in `by` gives a colour, and the others a pattern.

    With only one column, that gives the pattern too, so that the lines differ without colour.
    """

    def __init__(self, rows: pd.DataFrame, by: Sequence[str]) -> None:
        self._by = list(by)
        self._lines = [values for values, _ in rows.groupby(self._by, sort=False, dropna=False)]
        firsts, others = zip(*map(self._parts, self._lines), strict=True)
        taken = set(map(COLOURS.get, firsts))
        spare = cycle([colour for colour in SPARE_COLOURS if colour not in taken] or SPARE_COLOURS)
        self.colours = {name: COLOURS.get(name) or next(spare) for name in dict.fromkeys(firsts)}
        patterns = zip(dict.fromkeys(others), cycle(DASHES), cycle(MARKS))
        self._patterns: dict[str, Any] = {
            name: {"linestyle": dashes, "marker": mark} for name, dashes, mark in patterns
        }

    def draw(self, ax: Axes, rows: pd.DataFrame, x: str, measure: str, hollow: str | None = None) -> None:
        """Draw each line's means, with a band of two standard errors.

        A point's mark is hollow if any of its rows is True in the column `hollow`.
        """
        floor = 0 if rows[measure].min() >= 0 else None  # no band runs below a count or a share of 0
        faint = 0.2 if len(self._lines) <= 6 else 0.07
        for values, line in rows.groupby(self._by, sort=False, dropna=False):
            look = self._look(values)
            points = line.groupby(x)
            mean = points[measure].mean()
            spread = 2 * points[measure].sem()
            ax.plot(mean, markevery=len(mean) // 10 + 1, **look)
            band = (mean - spread).clip(floor), mean + spread
            ax.fill_between(mean.index, *band, color=look["color"], alpha=faint, linewidth=0)
            if hollow:
                marked = mean[points[hollow].any()]
                look.update(label=None, linestyle="", markerfacecolor="white")
                ax.plot(marked, **look)

    def keys(self, *more: Line2D) -> list[Line2D]:
        """Make a key for each line or, if those are fewer, a column of colours and a column of patterns."""
        if len(self._lines) <= len(self.colours) + len(self._patterns):
            return [*(key(**self._look(values)) for values in self._lines), *more]
        colours = [*(key(name, colour, linewidth=3) for name, colour in self.colours.items()), *more]
        patterns = [key(name, **pattern) for name, pattern in self._patterns.items()]
        rows = list(zip_longest(colours, patterns, fillvalue=key("", linestyle="")))
        return [row[column] for column in (0, 1) for row in rows]

    def _parts(self, values: Sequence[Any]) -> tuple[str, str]:
        """Name the two parts of a line's values, from which it has its colour and its pattern."""
        rest = slice(1 if len(self._by) > 1 else 0, None)
        return _name(self._by[:1], values[:1]), _name(self._by[rest], values[rest])

    def _look(self, values: Sequence[Any]) -> dict[str, Any]:
        first, others = self._parts(values)
        look = {"label": _name(self._by, values), "color": self.colours[first], **self._patterns[others]}
        if len(self._by) > 1:  # lines of one pattern may coincide, so each colour is thinner than the last
            size = np.geomspace(1.25, 0.7, len(self.colours))[list(self.colours).index(first)]
            look["linewidth"] = size * plt.rcParams["lines.linewidth"]
            look["markersize"] = size * plt.rcParams["lines.markersize"]
        return look


def _name(by: Sequence[str], values: Sequence[Any]) -> str:
    """Name a line by its values. A number needs its column's name, and a word does not.

    An option that is not taken is left out.
    """
    given = [(name, value) for name, value in zip(by, values, strict=True) if pd.notna(value)]
    words = [value if isinstance(value, str) else f"{name} {value:g}" for name, value in given]
    return ", ".join(words) or "default"


def key(label: str, color: str = BLACK, **look: Any) -> Line2D:
    """Make an entry for a legend."""
    return Line2D([], [], label=label, color=color, **look)


def panels(n: int, width: float = COLUMN_WIDTH) -> Any:
    """Begin a figure with n panels, one above the other."""
    size = width, 0.4 + width * (0.55 if n == 1 else 0.42 * n)
    return plt.subplots(n, figsize=size, sharex=True, squeeze=False, layout="constrained")[1].ravel()


def legend_below(figure: Figure, keys: Sequence[Line2D]) -> None:
    """Put a legend below the panels, and make the figure taller by as much, so that they keep their size."""
    labels = [textwrap.fill(str(each.get_label()), 45) for each in keys]
    for ncols in (2, 1):
        figure.legends.clear()
        with plt.rc_context(plain_text()):
            legend = figure.legend(
                keys, labels, loc="outside lower center", ncols=ncols, frameon=False, handlelength=3.2
            )
        box = legend.get_window_extent()
        if box.width < figure.bbox.width:
            break
    figure.set_figheight(figure.get_figheight() + box.height / figure.dpi)


def mark_values(ax: Axes, values: pd.Series) -> None:
    """Put ticks at the values that were run. The horizontal axis is logarithmic, unless 0 is among them."""
    ticks = np.unique(values)
    log_axes(ax, x=ticks[0] > 0, y=False)
    ax.minorticks_off()
    ax.set_xticks(ticks[:: len(ticks) // 6 + 1])


def log_with_guide(ax: Axes, means: pd.Series, power: float, label: str) -> Line2D:
    """Draw a power of x just above some means, on logarithmic axes, where it is straight.

    The last level of the index of `means` is x.
    """
    x = means.index.get_level_values(-1).to_numpy(float)
    ends = np.array([x.min(), x.max()])
    guide = 1.3 * ((means / x**power).max() or 1) * ends**power
    (line,) = ax.plot(ends, guide, color=GREY, linewidth=0.8, label=label, zorder=1)
    log_scale(ax, np.append(means, guide))
    return line


def log_scale(ax: Axes, values: Any) -> None:
    """Make the vertical axis logarithmic, between two round numbers, with a place for 0 if one is needed."""
    positive = values[values > 0] if values.any() else np.ones(1)
    low = ROUND_NUMBERS.searchsorted(0.95 * positive.min()) - 1
    high = ROUND_NUMBERS.searchsorted(1.05 * positive.max())
    ticks = ROUND_NUMBERS[low : high + 1]
    limits = ticks[0], ticks[-1]
    if len(ticks) > 6:
        ticks = ticks[-low % 3 :: 3]  # the powers of ten
    if values.all():
        ax.set_yscale("log")
    else:
        ax.set_yscale("symlog", linthresh=limits[0], linscale=0.6)
        limits = -0.2 * limits[0], limits[1]
        ticks = np.append(0, ticks)
    ax.set_yticks(ticks, [f"{tick:,.8g}" for tick in ticks])
    ax.set_ylim(limits)
    ax.minorticks_off()
