"""What can be promised about fairness from the verdicts alone, with no knowledge of the distance.

An interview's check assumes only that the rows are a random sample, and that a gap within the tolerance is
fair. A game's certificate assumes a complete auditor with a fixed distance, which no program can check. It
speaks of the rows from which the batches were drawn, with replacement, and carries over to new people only if
hardly anybody was drawn twice.
"""

import math
import warnings
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from .._utils.arrays import Label, Table
from .._utils.checks import number_in, whole_number
from .._utils.wording import in_points_up
from ..game import IID, Auditor, Game, Settings
from ..hypotheses import probabilities_of
from ..learners import FixedPlayer, fixed_game
from . import bounds


class _Curve:
    def curve(self: Any, points: int = 81) -> pd.DataFrame:
        """The certified β against α, from α + ε up to 1."""
        alphas = np.linspace(self.tolerance, 1, points)
        return pd.DataFrame({"alpha": alphas, "beta": [self.beta(alpha) for alpha in alphas]})


@dataclass(frozen=True)
class Certificate(_Curve):
    """With probability 1 − δ, `policy` is (α, β(α))-fair for every α at once. `covers` says so in words.

    Parameters
    ----------
    complaints : int
        The verdicts that named a pair.
    settings : Settings
    delta : float
    frozen : bool
        True for an acceptance audit of one policy, and False for the average policy of a run.
    covers : str
    policy : the policy that is certified
    """

    complaints: int
    settings: Settings
    delta: float
    frozen: bool
    covers: str = field(default="", compare=False)
    policy: Any = field(default=None, repr=False, compare=False)

    def beta(self, alpha: float | None = None) -> float:
        """The most that the share of violating pairs can be at `alpha` (default: α + ε). 1 is vacuous."""
        tolerance = self.settings.tolerance
        T = self.settings.n_rounds
        alpha = tolerance if alpha is None else alpha
        number_in("alpha", alpha, 0, closed=True)
        if alpha < tolerance - 1e-12:
            return 1.0  # the auditor said nothing about smaller violations
        if alpha >= 1:
            return 0.0  # no gap is wider than 1
        if self.frozen:
            chance = bounds.flag_chance(self.complaints, T, self.delta)
        else:
            q = math.floor(max(alpha - tolerance, 0) * T)
            chance = bounds.interpolation(bounds.beta_sum(self.complaints, T, self.delta).value, q, tolerance)
        return bounds.beta_from_batches(chance.value, self.settings.batch_size).value

    @property
    def tolerance(self) -> float:
        return self.settings.tolerance

    def __str__(self) -> str:
        curve = self.curve()[:-1]
        alpha, beta = curve.to_numpy()[(curve.alpha + curve.beta).argmin()]
        return (
            f"With {100 * (1 - self.delta):g}% confidence, at most {percent_up(beta)} of pairs have chances "
            f"more than {100 * alpha:.0f} points further apart than their distance. This covers "
            f"{self.covers}."
        )


@dataclass(frozen=True)
class CheckCertificate(_Curve):
    """From an interview's check: with probability 1 − δ, at most a share β of pairs draw an objection.

    Of `pairs` independent pairs of held-out people, `wide` had a gap above `tolerance`. The auditor was
    `asked` about the first of those, and made `objections`, which include "can't say". No distance is
    assumed. This was the `number`-th policy to be checked, from 0. `covers` names `policy` and the people.
    """

    pairs: int
    wide: int
    asked: int
    objections: int
    tolerance: float
    number: int = 0
    delta: float = 0.05
    covers: str = field(default="", compare=False)
    policy: Any = field(default=None, repr=False, compare=False)

    def beta(self, alpha: float | None = None) -> float:
        """The most that the share can be. It says nothing of an `alpha` below the tolerance."""
        if alpha is not None:
            number_in("alpha", alpha, 0, closed=True)
        if alpha is not None and alpha < self.tolerance - 1e-12:
            return 1.0
        # The shares 0.9, 0.05, 0.025, … add up to 1, so all checks of one interview hold at once.
        delta = self.delta * (0.1 / 2**self.number if self.number else 0.9)
        wide = bounds.flag_chance(self.wide, self.pairs, delta / 5)
        return wide.value * bounds.flag_chance(self.objections, self.asked, 4 * delta / 5).value

    def __str__(self) -> str:
        return (
            f"With {100 * (1 - self.delta):g}% confidence, the auditor would object to at most "
            f"{percent_up(self.beta())} of random pairs. This covers {self.covers}. It does not cover "
            "look-alikes, whom chance seldom pairs: twin_report shows those."
        )


@dataclass(frozen=True)
class TwinCertificate(CheckCertificate):
    """The same, where each of the `pairs` is a held-out person and a twin, in a column drawn uniformly.

    One bad column among many is diluted in β. So it comes with the `objections` among those `asked` (of the
    `wide`, above `tolerance`), and with each column's `reach`, which is certain. `number` and `covers` are as
    there.
    """

    reach: dict[str, float] = field(default_factory=dict, hash=False)

    def __str__(self) -> str:
        reaches = ", ".join(f"{name} {in_points_up(most)}" for name, most in self.reach.items())
        return (
            f"With {100 * (1 - self.delta):g}% confidence, the auditor would object to at most "
            f"{percent_up(self.beta())} of random twins. The check asked about {self.asked}, and drew "
            f"{self.objections} objection(s). This covers {self.covers}. The most that one column alone can "
            f"move anybody's chance, in percentage points: {reaches}."
        )


AnyCertificate = Certificate | CheckCertificate


def percent_up(share: float) -> str:
    """Write a bound as a percentage, which is never rounded down."""
    return f"{math.ceil(1000 * share - 1e-9) / 10:.1f}%"


def certify(run: Any, delta: float = 0.05) -> Any:
    """Certify a finished game, sitting or interview, or a fitted model, or say why that cannot be done.

    The certificate is wrong with probability at most `delta`.
    """
    number_in("delta", delta, 0, 1)
    if not isinstance(run, Game) and not hasattr(run, "_certificate"):
        raise TypeError("certify needs a game, a sitting, an interview, or a model that came from one.")
    certificate = certify_game(run) if isinstance(run, Game) else run._certificate()
    return replace(certificate, delta=delta)


def certify_game(game: Game) -> Certificate:
    """Certify a finished game, or raise a ValueError that says why it has no certificate."""
    log = game.log.columns()
    settings = game.settings
    if not (log["random"].all() and game.arrivals.iid):
        raise ValueError("No certificate: the arrivals were not i.i.d., so they represent no population.")
    if not log["audited"].all():
        raise ValueError(
            f"No certificate: no auditor saw the deployed policy in round {log['audited'].argmin() + 1}, "
            "so silence proves nothing."
        )
    if game.round < settings.n_rounds:
        raise ValueError(
            f"No certificate: {game.round} of {settings.n_rounds} rounds have been played. "
            "Play the rest first: an acceptance audit that stops when it looks good proves nothing."
        )
    if getattr(game.arrivals.draw, "__func__", None) is not IID.draw:
        warnings.warn(
            f"The certificate takes {type(game.arrivals).__name__}'s word that it draws i.i.d.", stacklevel=3
        )
    frozen = type(game.learner) is FixedPlayer  # a subclass might learn
    policy = "the audited policy" if frozen else "the average policy of all rounds, not the last one"
    covers = f"{policy}, on the rows from which the batches were drawn"
    # Only silence shows that a batch was clean: a careless pair may have been named in place of a violation.
    return Certificate(game.objections, settings, 0.05, frozen, covers, game.average_policy)


def acceptance_audit(
    model: Any,
    X: Table,
    auditor: Auditor,
    *,
    n_batches: int = 100,
    alpha: float = 0.1,
    epsilon: float = 0.1,
    batch_size: int = 10,
    delta: float = 0.05,
    positive: Label | None = None,
    seed: int = 0,
) -> Certificate:
    """Show fresh batches from X to the auditor, and certify a frozen policy, model or column of scores.

    The `auditor` sees `n_batches` of `batch_size` people, and works at `alpha` + `epsilon`. `positive` names
    the model's class. Audits that are repeated until one passes must share `delta`. For a human auditor,
    see `Sitting.check`.
    """
    whole_number("n_batches", n_batches, 1)
    settings = Settings(alpha, epsilon, batch_size, n_batches)
    game = fixed_game(probabilities_of(model, X, positive), IID(X, np.zeros(len(X))), settings, seed)
    certificate: Certificate = certify(game.play(auditor), delta)
    return certificate
