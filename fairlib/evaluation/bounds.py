"""The guarantees, each with its constants written out. Chapters 6 to 8 prove them.

k is the batch size, T the number of rounds, V the number of complaints and α' = α + ε. *Regret* is the
learner's total error minus that of a policy in Q_α, and can be negative. A *sound* auditor reports only
true α'-violations, and a *complete* one reports a violation whenever the batch holds one.
"""

import math
from fractions import Fraction
from typing import NamedTuple

from scipy.stats import beta as beta_distribution

from .._utils.checks import number_in
from ..game.settings import Settings


class Bound(NamedTuple):
    """An upper bound, beside the value that holds without any theorem."""

    value: float
    trivial: float

    @property
    def vacuous(self) -> bool:
        return self.value >= self.trivial


class Guarantee(NamedTuple):
    """The inequality  regret + price·V ≤ budget,  and the two bounds that follow from it."""

    price: float
    budget: float
    settings: Settings

    @property
    def regret(self) -> Bound:
        """A negative price is charged for every round."""
        k = self.settings.batch_size
        T = self.settings.n_rounds
        return Bound(self.budget + max(-self.price, 0) * T, k * T)

    @property
    def complaints(self) -> Bound:
        """Regret can be as low as −kT, and the complaints may use up all that slack."""
        k = self.settings.batch_size
        T = self.settings.n_rounds
        return Bound((self.budget + k * T) / self.price if self.price > 0 else math.inf, T)


def reduction(settings: Settings, penalty: float, fake_regret: float) -> Guarantee:
    """(1): regret + C·ε·V ≤ R, for any learner whose regret on the fake stream is R. A sound auditor."""
    return Guarantee(penalty * settings.epsilon, fake_regret, settings)


def hedge(settings: Settings, log_size: float, rate: float, penalty: float) -> Guarantee:
    """(2): Hedge from a uniform start, on any arrivals, with a sound auditor."""
    k = settings.batch_size
    T = settings.n_rounds
    price = penalty * (settings.epsilon - rate * (k + penalty) / 2)
    return Guarantee(price, log_size / rate + rate * k**2 * T / 8, settings)


def ftpl(settings: Settings, separator_size: int, rate: float, penalty: float) -> Guarantee:
    """(3): Context-FTPL's *expected* policy, from a uniform start, with an exact oracle and a sound auditor.

    A mixture of finitely many draws pays for the difference: see `mixture_deviation`.
    """
    k = settings.batch_size
    T = settings.n_rounds
    s = separator_size
    price = penalty * (settings.epsilon - 2 * rate * s * (k + penalty))
    return Guarantee(price, s / rate + rate * s * k**2 * T / 2, settings)


def remembering(settings: Settings, log_size: float, rate: float) -> Guarantee:
    """(4): the remembering learner from a uniform start, on any arrivals, with a sound auditor.

    After a warm start, pass as `log_size` the KL divergence from the fair policy to the start.
    """
    k = settings.batch_size
    T = settings.n_rounds
    price = max(settings.epsilon - rate * k / 2, 0) ** 2 / (2 * rate)
    return Guarantee(price, log_size / rate + rate * k**2 * T / 8, settings)


def mixture_deviation(settings: Settings, delta: float) -> Bound:
    """ξ: with probability 1 − δ, the mixture of draws is this near its expectation on everybody who arrives.

    Batches and labels must be chosen without seeing the draws. (3) then holds with ε − 2ξ for ε and, at a
    further δ, with k·√(T·ln(1/δ)/(2M)) more in the budget.
    """
    people = settings.batch_size * settings.n_rounds
    return Bound(math.sqrt(_surprise(delta, 2 * people) / (2 * settings.n_draws)), 1)


def excess_risk(settings: Settings, regret: float, delta: float, log_size: float = 0) -> Bound:
    """The average policy's risk minus the comparator's, with probability 1 − δ, for i.i.d. arrivals.

    `log_size` is 0 for a comparator fixed in advance, and that of the class for one chosen in hindsight.
    """
    people = settings.batch_size * settings.n_rounds
    return Bound(regret / people + math.sqrt(2 * (log_size + _surprise(delta)) / people), 1)


def violating_rounds(q: int, tolerance: float) -> int:
    """m: an (α' + q/T)-violation of the average was an α'-violation in at least this many rounds."""
    return math.floor(q / (1 - Fraction(tolerance))) + 1  # exact, so that rounding cannot raise the floor


def interpolation(beta_sum: float, q: int, tolerance: float) -> Bound:
    """β of the average policy at α' + q/T, if the rounds' own β at α' sum to `beta_sum`.

    q = 0 is the talk's Observation. Nothing is assumed about how the policies were chosen.
    """
    return Bound(beta_sum / violating_rounds(q, tolerance), 1)


def beta_sum(complaints: int, n_rounds: int, delta: float) -> Bound:
    """V⁺ = (V + ln(1/δ))/(1 − 1/e): with probability 1 − δ, the rounds' chances of a complaint sum to less.

    So do their β, given i.i.d. arrivals, k ≥ 2, a fixed distance and a complete auditor.
    """
    return Bound((complaints + _surprise(delta)) / (1 - 1 / math.e), n_rounds)


def beta_sum_additive(complaints: int, n_rounds: int, delta: float) -> Bound:
    """V + √(T·ln(1/δ)/2): `beta_sum` by Azuma's inequality. Choose the form, and T, before seeing V.

    The talk's lemma has this shape, with a regret in place of V and the larger term √(2T·ln(2/δ)).
    """
    return Bound(complaints + math.sqrt(n_rounds * _surprise(delta) / 2), n_rounds)


def end_to_end(settings: Settings, separator_size: int, log_size: float, delta: float) -> dict[str, Bound]:
    """Chapter 7's last theorem: Context-FTPL's expected policy, with the proofs' constants, on i.i.d. people.

    With probability 1 − δ, the average policy has this "excess risk" over Q_α, and is (α' + λ, λ)-fair.
    The auditor must be sound and complete.
    """
    k = settings.batch_size
    T = settings.n_rounds
    s = separator_size
    epsilon = settings.epsilon
    if 128 * (s / epsilon) ** 2 > T:
        raise ValueError(f"The theorem needs 128·s²/ε² = {128 * (s / epsilon) ** 2:,.0f} rounds; got {T:,}.")
    regret = s * k * math.sqrt(2 * T)
    complaints = 18 * s * math.sqrt(2 * T) / epsilon**2
    width = math.sqrt(beta_sum(math.floor(complaints), T, delta / 2).value / T) + 1 / T
    return {
        "regret": Bound(regret, k * T),
        "complaints": Bound(complaints, T),
        "excess risk": excess_risk(settings, regret, delta / 2, log_size),
        "λ": Bound(width, 1 - settings.tolerance),
    }


def beta_from_batches(flag_chance: float, batch_size: int) -> Bound:
    """β, if an i.i.d. batch holds a violation with at most this chance: it has ⌊k/2⌋ independent pairs."""
    return Bound(1 - (1 - min(flag_chance, 1)) ** (1 / (batch_size // 2)), 1)


def flag_chance(flagged: int, audited: int, delta: float) -> Bound:
    """The one-sided Clopper–Pearson limit on the chance of a complaint. Fix `audited` beforehand."""
    number_in("delta", delta, 0, 1)
    if flagged == audited:
        return Bound(1, 1)
    return Bound(float(beta_distribution.ppf(1 - delta, flagged + 1, audited - flagged)), 1)


def _surprise(delta: float, events: int = 1) -> float:
    number_in("delta", delta, 0, 1)
    return math.log(events / delta)
