"""The course's palette, type and axes."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.font_manager import fontManager

# Okabe and Ito's palette, which stays distinct under colour blindness.
BLUE = "#0072B2"
ORANGE = "#E69F00"
GREEN = "#009E73"
RED = "#D55E00"
PURPLE = "#CC79A7"
SKY = "#56B4E9"
GREY = "#8A8A8A"
BLACK = "#222222"
BROWN = "#8C5A2B"
VIOLET = "#6A3D9A"
COLOURS = {
    "Context-FTPL": BLUE,
    "Hedge": ORANGE,
    "Hedge, harder penalty": PURPLE,
    "Rehearsing": BROWN,
    "Remembering": GREEN,
    "unconstrained": RED,
    "best fair policy": BLACK,
    "constant": GREY,
    "cautious policy": VIOLET,
    "logistic regression": SKY,
    "Interview": GREEN,
    "known distance": BLACK,
    "Dwork et al.": RED,
    "Rothblum and Yona": BROWN,
    "Ilvento": ORANGE,
    "Gillen et al.": PURPLE,
}
# For Chinese, Japanese and Korean, which Matplotlib's own font lacks.
WIDE_FONTS = [
    "Noto Sans CJK SC",
    "Noto Sans CJK JP",
    "WenQuanYi Zen Hei",
    "Arial Unicode MS",
    "Microsoft YaHei",
    "Malgun Gothic",
]
COLUMN_WIDTH = 3.25  # inches, on a page of two columns
TEXT_WIDTH = 6.5


def plain_text() -> Any:
    """Choose the settings under which a user's text stays text, and a PDF holds real fonts.

    Use them only while making such text, since a logarithmic axis needs mathematics for its ticks.

    Examples
    --------
    >>> from fairlib import plots
    >>> plots.plain_text()["text.parse_math"]
    False
    """
    return real_fonts() | {"text.parse_math": False}


def real_fonts() -> Any:
    installed = {font.name for font in fontManager.ttflist}
    fonts = ["DejaVu Sans", *(name for name in WIDE_FONTS if name in installed)]
    return {"font.family": fonts, "pdf.fonttype": 42}


def use_style() -> None:
    """Set the course's style for all later figures and tables.

    Examples
    --------
    >>> from fairlib import plots
    >>> plots.use_style()
    """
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
    }
    sns.set_theme("notebook", "ticks", [BLUE, ORANGE, GREEN, RED, PURPLE, SKY], rc=look)
    plt.rcParams.update(real_fonts())
    pd.options.display.float_format = lambda x: f"{x:,.1f}" if abs(x) >= 10 else f"{x:.3f}"
    pd.options.display.max_colwidth = 110
    pd.options.display.html.use_mathjax = False


def paper_style() -> AbstractContextManager[Any]:
    """Choose type and lines for a figure that is printed at its own size, such as one column wide.

    Returns
    -------
    context manager
        Draw the figure inside its `with` block.

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> from fairlib import plots
    >>> with plots.paper_style():
    ...     figure, ax = plt.subplots(figsize=(plots.COLUMN_WIDTH, 2))
    """
    marks = {"lines.markersize": 3.6, "lines.markeredgewidth": 0.7}
    return plt.rc_context(sns.plotting_context("paper", 0.85) | marks | real_fonts())


def log_axes(ax: Axes, x: bool = True, y: bool = True) -> None:
    """Make axes logarithmic, and label them with plain numbers.

    Parameters
    ----------
    x
        Whether the horizontal axis is.
    y
        Whether the vertical axis is.

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> from fairlib import plots
    >>> _, ax = plt.subplots()
    >>> plots.log_axes(ax, y=False)
    """
    for axis, scale, wanted in [(ax.xaxis, ax.set_xscale, x), (ax.yaxis, ax.set_yscale, y)]:
        if wanted:
            scale("log")
            axis.set_major_formatter(lambda value, _: f"{value:,.0f}" if value >= 1 else f"{value:g}")
            axis.set_minor_formatter(lambda *_: "")


def levels(ax: Axes, values: Mapping[str, float], *, vertical: bool = False) -> None:
    """Draw dashed reference lines, such as the constant policy's error, each with its name.

    Parameters
    ----------
    values
        Each line's name and level.
    vertical
        Whether the lines are upright.

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> from fairlib import plots
    >>> _, ax = plt.subplots()
    >>> plots.levels(ax, {"constant": 0.45})
    """
    for name, value in values.items():
        colour = COLOURS.get(name, GREY)
        (ax.axvline if vertical else ax.axhline)(value, color=colour, linestyle="--", linewidth=1.3, zorder=1)
        words: dict[str, Any] = {
            "textcoords": "offset points",
            "color": colour,
            "fontsize": 10,
            "parse_math": False,
        }
        if vertical:
            ax.annotate(name, (value, 1), (0, 3), ("data", "axes fraction"), ha="center", **words)
        else:
            ax.annotate(name, (1, value), (4, 0), ("axes fraction", "data"), va="center", **words)
