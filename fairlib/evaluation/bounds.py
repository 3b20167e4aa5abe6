"""The theorems, as functions that give each bound. Chapter 5 proves the first, and chapters 6 to 8 the rest.

The arguments have one meaning throughout. `batch_size` is k, `n_rounds` is T, `complaints` is V, `penalty`
is C, `rate` is the learning rate, `separator_size` is s, `log_size` is the logarithm of the
number of hypotheses, and `tolerance` is α' = α + ε. `delta` is δ, the chance that a statement is wrong.

*Regret* is the learner's total error minus that of a policy in Q_α, and can be negative. A *sound* auditor
reports only true α'-violations, and a *complete* one reports a violation whenever the batch holds one.

From `excess_risk` on, the bounds are chapter 7's, about new people. A policy's *risk* is its error on them,
and it is *(α, β)-fair* if at most a share β of their pairs are α-violations.
"""

import math
from fractions import Fraction
from typing import NamedTuple

from scipy.stats import beta as beta_distribution

from .._utils.checks import number_in, whole_number
from ..game.settings import DRAWS, Settings
from ..rehearsal import MARGIN


class Bound(NamedTuple):
    """An upper bound, beside the value that holds without any theorem.

    Parameters
    ----------
    value
        What the theorem gives.
    trivial
        What holds anyway.

    Examples
    --------
    >>> from fairlib.evaluation import bounds
    >>> bounds.Bound(value=1.3, trivial=1).vacuous
    True
    """

    value: float
    trivial: float

    @property
    def vacuous(self) -> bool:
        """Whether the bound says no more than was known anyway."""
        return self.value >= self.trivial


class Guarantee(NamedTuple):
    """The inequality `regret + price·V ≤ budget`, and the two bounds that follow from it.

    Parameters
    ----------
    price
        What each complaint costs the learner.
    budget
        What its regret and its complaints may cost together.

    Examples
    --------
    >>> from fairlib import Settings
    >>> from fairlib.evaluation import bounds
    >>> settings = Settings(n_rounds=2000)
    >>> bounds.Guarantee(price=50, budget=1000, settings=settings).complaints
    Bound(value=420.0, trivial=2000)
    """

    price: float
    budget: float
    settings: Settings

    @property
    def regret(self) -> Bound:
        """The bound on regret. If the price is negative, every round is taken to draw a complaint."""
        k = self.settings.batch_size
        T = self.settings.n_rounds
        return Bound(self.budget + max(-self.price, 0) * T, k * T)

    @property
    def complaints(self) -> Bound:
        """The bound on V. Regret can be as low as −kT, and the complaints may use up all that slack."""
        k = self.settings.batch_size
        T = self.settings.n_rounds
        return Bound((self.budget + k * T) / self.price if self.price > 0 else math.inf, T)


def reduction(settings: Settings, penalty: float, fake_regret: float) -> Guarantee:
    """Chapter 5's inequality (1), `regret + C·ε·V ≤ R`, for any learner and a sound auditor.

    Parameters
    ----------
    fake_regret
        R, the learner's regret on the fake stream.

    Examples
    --------
    >>> from fairlib import Settings
    >>> from fairlib.evaluation import bounds
    >>> settings = Settings(n_rounds=2000)
    >>> bounds.reduction(settings, penalty=50, fake_regret=1000).price
    5.0
    """
    return Guarantee(penalty * settings.epsilon, fake_regret, settings)


def hedge(settings: Settings, log_size: float, rate: float, penalty: float) -> Guarantee:
    """Chapter 6's inequality (2), for Hedge from a uniform start, on any arrivals, with a sound auditor.

    With the rate η, it says `regret + C·V·(ε − η(k + C)/2) ≤ ln|H|/η + ηk²T/8`.

    Examples
    --------
    >>> from fairlib import Settings
    >>> from fairlib.evaluation import bounds
    >>> settings = Settings(n_rounds=2000)
    >>> round(bounds.hedge(settings, log_size=4, rate=0.002, penalty=20).regret.value)
    2050
    """
    k = settings.batch_size
    T = settings.n_rounds
    price = penalty * (settings.epsilon - rate * (k + penalty) / 2)
    return Guarantee(price, log_size / rate + rate * k**2 * T / 8, settings)


def ftpl(settings: Settings, separator_size: int, rate: float, penalty: float) -> Guarantee:
    """Chapter 6's inequality (3), for Context-FTPL with an exact oracle, no warm start and a sound auditor.

    With the rate ω, it says `regret + C·V·(ε − 2ωs(k + C)) ≤ s/ω + ωsk²T/2`.

    It is about the *expected* policy. A mixture of finitely many draws pays for the difference, as
    `mixture_deviation` says.

    Examples
    --------
    >>> from fairlib import Settings
    >>> from fairlib.evaluation import bounds
    >>> settings = Settings(n_rounds=2000)
    >>> round(bounds.ftpl(settings, separator_size=1, rate=0.002, penalty=10).regret.value)
    700
    """
    k = settings.batch_size
    T = settings.n_rounds
    s = separator_size
    price = penalty * (settings.epsilon - 2 * rate * s * (k + penalty))
    return Guarantee(price, s / rate + rate * s * k**2 * T / 2, settings)


def remembering(settings: Settings, log_size: float, rate: float) -> Guarantee:
    """Chapter 8's inequality (4), for our own remembering learner, on any arrivals, with a sound auditor.

    With the rate η, it says `regret + V·max(ε − ηk/2, 0)²/(2η) ≤ ln|H|/η + ηk²T/8`.

    Examples
    --------
    >>> from fairlib import Settings
    >>> from fairlib.evaluation import bounds
    >>> settings = Settings(n_rounds=2000)
    >>> round(bounds.remembering(settings, log_size=4, rate=0.002).regret.value)
    2050
    """
    k = settings.batch_size
    T = settings.n_rounds
    price = max(settings.epsilon - rate * k / 2, 0) ** 2 / (2 * rate)
    return Guarantee(price, log_size / rate + rate * k**2 * T / 8, settings)


def rehearsed_complaints(settings: Settings, n_people: int) -> Bound:
    """Chapter 8's bound on the complaints of a sound auditor, if every deployed policy passed its rehearsal.

    Each ordered pair of the `n_people` who can arrive draws at most ⌈(1 − α')/(ε − the margin)⌉, for any T.

    Examples
    --------
    >>> from fairlib import Settings
    >>> from fairlib.evaluation import bounds
    >>> bounds.rehearsed_complaints(Settings(n_rounds=10**6), n_people=2).value
    22
    """
    each = math.ceil((1 - settings.tolerance) / ((1 - MARGIN) * settings.epsilon))
    return Bound(n_people * (n_people - 1) * each, settings.n_rounds)


def mixture_deviation(settings: Settings, delta: float, n_people: int | None = None) -> Bound:
    """Bound ξ, the distance of every round's mixture of M draws from its expectation.

    Give the `n_people` who can arrive, and it holds for all of them, even if the adversary sees the draws.
    Inequality (3) then holds with ε − 2ξ for ε, and with kTξ more in the budget. Otherwise it covers only
    those who do arrive, who must be chosen without seeing the draws.

    Examples
    --------
    >>> from fairlib import Settings
    >>> from fairlib.evaluation import bounds
    >>> settings = Settings(n_rounds=2000)
    >>> round(bounds.mixture_deviation(settings, delta=0.05).value, 2)
    0.13
    """
    chances = (n_people or settings.batch_size) * settings.n_rounds
    return Bound(math.sqrt(_surprise(delta, 2 * chances) / (2 * (settings.n_draws or DRAWS))), 1)


def excess_risk(settings: Settings, regret: float, delta: float, log_size: float = 0) -> Bound:
    """Bound the average policy's risk minus the comparator's, for i.i.d. arrivals.

    Parameters
    ----------
    regret
        The learner's total error minus the comparator's.
    log_size
        0 for a comparator that was fixed in advance, and `ln|H|` for one chosen in hindsight.

    Examples
    --------
    >>> from fairlib import Settings
    >>> from fairlib.evaluation import bounds
    >>> settings = Settings(n_rounds=2000)
    >>> round(bounds.excess_risk(settings, regret=200, delta=0.05).value, 3)
    0.027
    """
    people = settings.batch_size * settings.n_rounds
    return Bound(regret / people + math.sqrt(2 * (log_size + _surprise(delta)) / people), 1)


def violating_rounds(q: int, tolerance: float) -> int:
    """Bound from below the rounds in which a pair was a violation, if the average policy violates on it.

    An (α' + q/T)-violation of the average was an α'-violation in at least m = ⌊q/(1 − α')⌋ + 1 rounds.

    Parameters
    ----------
    q
        How far the average's violation passes α', in steps of 1/T.

    Examples
    --------
    >>> from fairlib.evaluation import bounds
    >>> bounds.violating_rounds(q=100, tolerance=0.25)
    134
    """
    number_in("tolerance", tolerance, 0, 1, closed=True)
    return math.floor(q / (1 - Fraction(tolerance))) + 1  # so rounding cannot raise the floor


def interpolation(beta_sum: float, q: int, tolerance: float) -> Bound:
    """Bound β of the average policy at α' + q/T, however the rounds' policies were chosen.

    Parameters
    ----------
    beta_sum
        The sum of the rounds' own β at α'.
    q
        As for `violating_rounds`. With 0, this is the talk's Observation.

    Examples
    --------
    >>> from fairlib.evaluation import bounds
    >>> bounds.interpolation(beta_sum=67, q=100, tolerance=0.25).value
    0.5
    """
    return Bound(beta_sum / violating_rounds(q, tolerance), 1)


def beta_sum(complaints: int, n_rounds: int, delta: float) -> Bound:
    """Bound the sum of the rounds' chances of a complaint, by V⁺ = (V + ln(1/δ))/(1 − 1/e).

    That bounds the sum of their β too, given i.i.d. arrivals, k ≥ 2, a fixed distance and a complete auditor.

    Examples
    --------
    >>> from fairlib.evaluation import bounds
    >>> round(bounds.beta_sum(complaints=20, n_rounds=2000, delta=0.05).value)
    36
    """
    return Bound((complaints + _surprise(delta)) / (1 - 1 / math.e), n_rounds)


def beta_sum_additive(complaints: int, n_rounds: int, delta: float) -> Bound:
    """Bound the same sum by V + √(T·ln(1/δ)/2), with Azuma's inequality. Choose the form before seeing V.

    The talk's lemma has this shape, with a regret in place of V and the larger term √(2T·ln(2/δ)).

    Examples
    --------
    >>> from fairlib.evaluation import bounds
    >>> round(bounds.beta_sum_additive(complaints=20, n_rounds=2000, delta=0.05).value)
    75
    """
    return Bound(complaints + math.sqrt(n_rounds * _surprise(delta) / 2), n_rounds)


def fairness_width(complaints: int, n_rounds: int, delta: float) -> float:
    """Work out a λ for which the average policy is (α' + λ, λ)-fair. It is √(V⁺/T) + 1/T.

    It needs what `beta_sum` needs, and is vacuous once α' + λ reaches 1.

    Examples
    --------
    >>> from fairlib.evaluation import bounds
    >>> round(bounds.fairness_width(17, n_rounds=2000, delta=0.05), 2)
    0.13
    """
    return math.sqrt(beta_sum(complaints, n_rounds, delta).value / n_rounds) + 1 / n_rounds


def end_to_end(settings: Settings, separator_size: int, log_size: float, delta: float) -> dict[str, Bound]:
    """Chapter 7's last theorem, on Context-FTPL's expected policy with the proofs' constants.

    The people must be i.i.d., and the auditor sound and complete.

    Returns
    -------
    dict
        Bounds on the "regret", the "complaints" and the average policy's "excess risk" over Q_α, and a "λ"
        for which that policy is (α' + λ, λ)-fair.

    Examples
    --------
    >>> from fairlib import Settings
    >>> from fairlib.evaluation import bounds
    >>> settings = Settings(alpha=0.1, epsilon=0.4, batch_size=2, n_rounds=10**9)
    >>> promised = bounds.end_to_end(settings, separator_size=1, log_size=1, delta=0.05)
    >>> round(promised["λ"].value, 2)
    0.09
    """
    k = settings.batch_size
    T = settings.n_rounds
    s = separator_size
    epsilon = settings.epsilon
    if 128 * (s / epsilon) ** 2 > T:
        raise ValueError(f"The theorem needs 128·s²/ε² = {128 * (s / epsilon) ** 2:,.0f} rounds; got {T:,}.")
    regret = s * k * math.sqrt(2 * T)
    complaints = 18 * s * math.sqrt(2 * T) / epsilon**2
    width = fairness_width(math.floor(complaints), T, delta / 2)
    return {
        "regret": Bound(regret, k * T),
        "complaints": Bound(complaints, T),
        "excess risk": excess_risk(settings, regret, delta / 2, log_size),
        "λ": Bound(width, 1 - settings.tolerance),
    }


def beta_from_batches(flag_chance: float, batch_size: int) -> Bound:
    """Bound β from the chance that an i.i.d. batch holds a violation. It has ⌊k/2⌋ independent pairs.

    Parameters
    ----------
    flag_chance
        The most that this chance can be.

    Examples
    --------
    >>> from fairlib.evaluation import bounds
    >>> round(bounds.beta_from_batches(flag_chance=0.1, batch_size=10).value, 3)
    0.021
    """
    whole_number("batch_size", batch_size, 2)
    return Bound(1 - (1 - min(flag_chance, 1)) ** (1 / (batch_size // 2)), 1)


def flag_chance(flagged: int, audited: int, delta: float) -> Bound:
    """Bound the chance of a complaint, by the one-sided Clopper–Pearson limit.

    Parameters
    ----------
    flagged
        How many of the audited batches drew a complaint.
    audited
        How many were audited. Fix this number beforehand.

    Examples
    --------
    >>> from fairlib.evaluation import bounds
    >>> round(bounds.flag_chance(flagged=0, audited=30, delta=0.05).value, 3)
    0.095
    """
    number_in("delta", delta, 0, 1)
    whole_number("audited, which includes the flagged,", audited, flagged)
    if flagged == audited:
        return Bound(1, 1)
    return Bound(float(beta_distribution.ppf(1 - delta, flagged + 1, audited - flagged)), 1)


def _surprise(delta: float, events: int = 1) -> float:
    number_in("delta", delta, 0, 1)
    return math.log(events / delta)
