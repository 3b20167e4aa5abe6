"""Two pictures that several chapters share: gaps against distances, and the triangle of mixtures."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from .._utils.arrays import Floats
from .style import BLACK, BLUE, GREY, RED, SKY

CORNERS = np.array([[0, 0], [1, 0], [0.5, np.sqrt(3) / 2]])


def gap_against_distance(ax: Axes, pairs: pd.DataFrame, alpha: float) -> None:
    """Plot pairs of people as dots, over the band in which gap ≤ distance + α.

    Parameters
    ----------
    pairs
        A table with the columns `gap` and `distance`.
    alpha
        α, the gap that a fair policy may add to a pair's distance.

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> from fairlib import plots
    >>> _, ax = plt.subplots()
    >>> import pandas as pd
    >>> plots.gap_against_distance(ax, pd.DataFrame({"gap": [0.1, 0.8], "distance": [0.3, 0.2]}), alpha=0.1)
    """
    right = max(float(pairs.distance.max()), 1 - alpha) * 1.02
    ax.fill_between([0, right], [alpha, right + alpha], -0.03, color=SKY, alpha=0.18, linewidth=0)
    ax.plot([0, right], [alpha, right + alpha], color=BLUE, linewidth=1)
    violates = pairs.gap > pairs.distance + alpha + 1e-12
    ax.scatter(pairs.distance, pairs.gap, s=9, c=np.where(violates, RED, GREY), linewidths=0)
    ax.set(xlim=(-0.02, right), ylim=(-0.03, 1.04), xlabel="distance", ylabel="gap in probability")


def simplex(ax: Axes, names: list[str]) -> None:
    """Draw the triangle of all mixtures of three hypotheses. Place weights in it with `on_simplex`.

    Parameters
    ----------
    names
        The three hypotheses' names.

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> from fairlib import plots
    >>> _, ax = plt.subplots()
    >>> plots.simplex(ax, ["never", "always", "has savings"])
    """
    ax.fill(*CORNERS.T, facecolor="none", edgecolor=BLACK, linewidth=1.2, zorder=3)
    for name, (x, y), shift in zip(names, CORNERS, [-0.07, -0.07, 0.03], strict=True):
        ax.text(x, y + shift, name, ha="center", fontsize=11, parse_math=False)
    ax.set(aspect="equal", xlim=(-0.15, 1.15), ylim=(-0.1, 0.95))
    ax.set_axis_off()


def on_simplex(weights: Any) -> Floats:
    """Find where mixtures lie in that triangle.

    Parameters
    ----------
    weights
        Three weights, or a row of three for each of many mixtures.

    Returns
    -------
    array
        Their x and their y.

    Examples
    --------
    >>> from fairlib import plots
    >>> plots.on_simplex([0.5, 0.5, 0])
    array([0.5, 0. ])
    """
    points: Floats = (np.asarray(weights) @ CORNERS).T
    return points


def shade_simplex(ax: Axes, directions: Any, limits: Any, colour: str = SKY, alpha: float = 0.35) -> None:
    """Shade the mixtures w that meet some linear constraints, directions·w ≤ limits.

    Parameters
    ----------
    directions
        A row of three numbers for each constraint.
    limits
        A number for each.

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> from fairlib import plots
    >>> _, ax = plt.subplots()
    >>> plots.shade_simplex(ax, [[0, 0, 1]], [0.3])
    """
    polygon = list(np.eye(3))
    for direction, limit in zip(directions, limits, strict=True):
        clipped = []
        for here, there in zip(polygon, polygon[1:] + polygon[:1], strict=True):
            over = direction @ here - limit
            next_over = direction @ there - limit
            clipped += [here] if over <= 0 else []
            clipped += [here + over / (over - next_over) * (there - here)] if over * next_over < 0 else []
        polygon = clipped
    ax.fill(*on_simplex(polygon), color=colour, alpha=alpha, linewidth=0)
