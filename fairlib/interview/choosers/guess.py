"""A guess at the auditor's distance. It chooses the questions, and never constrains a policy.

The guess is a posterior, held as particles. A particle weighs each column's difference Δ by w, and has one of
four forms:

    Σ w·|Δ|,    (Σ (w·Δ)²)^(1/2),    (Σ (w·Δ)⁶)^(1/6),    or |Σ w·Δ|, in which a merit makes up for a fault.

Δ is in percentile ranks or in the column's own units, and is 0 or 1 for a category. The distance d is the
form to a power. The auditor objects to a gap g with chance sigmoid((g − tolerance − d)/blur). But with chance
`whim` there is a reason that the particle does not know, and an objection however far apart the two seem.
"""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from scipy.special import expit, ndtri

from ..._utils.arrays import Bools, Floats, Ints
from ...tables.encoding import Column, as_words
from ..people import Pairs

N_PARTICLES = 600
N_MOVES = 8
RANKS, UNITS, MERITS = range(3)
FORMS = [(RANKS, 1), (RANKS, 2), (RANKS, 6), (UNITS, 1), (UNITS, 2), (UNITS, 6), (MERITS, 1)]
COLUMNS_THAT_MATTER = 5  # on average, however wide the table
SUPPORTED = 0.9  # of the particles must use a column, before the answers are said to point to it


class Prior(NamedTuple):
    """A weight is log-normal with chance `used`, and else 0. A trait's options are equally likely."""

    traits: dict[str, list[float]]
    used: float
    median: float
    slip: float  # the chance of pressing the wrong key


class Differences:
    """How two people differ, column by column. `chances` say which end of a column counts as a merit."""

    def __init__(self, columns: list[Column], table: pd.DataFrame, chances: Floats) -> None:
        self._places = np.empty((len(table), 3, len(columns)), np.float32)
        for j, column in enumerate(columns):
            if column.ordered:
                values = column.read(table)
                ranks = column.rank(values)
                units = (values - values.mean()) / (values.std() * 12**0.5 or 1)
                merits = ranks * np.sign((ranks - ranks.mean()) @ chances)
            else:
                ranks = units = as_words(table[column.name]).factorize()[0].astype(float)
                merits = pd.Series(chances).groupby(ranks).transform("mean").rank(pct=True).to_numpy()
            self._places[:, :, j] = np.column_stack([ranks, units, merits])

    def of(self, pairs: Pairs) -> Floats:
        """Measure how pairs differ, as an array of pairs × (ranks, units, merits) × columns.

        Only merits have a sign.
        """
        differences = self._places[pairs.ends[:, 0]] - self._places[pairs.ends[:, 1]]
        differences[:, :MERITS] = np.minimum(np.abs(differences[:, :MERITS]), 1)
        return np.where(pairs.changed[:, None], differences, 0)

    def subjects(self, pairs: Pairs) -> Ints:
        """Say what each pair is mainly about: the column in which it differs most."""
        return np.asarray((self.of(pairs)[:, RANKS] + pairs.changed).argmax(axis=1))


@dataclass(frozen=True)
class Guess:
    prior: Prior
    particles: Floats  # a row each, of uniform numbers: one for each trait, then one for each column
    differences: Floats  # what has been asked so far,
    excesses: Floats  # by how much each gap passed the tolerance,
    objected: Bools  # and what was said

    @classmethod
    def before_any(cls, prior: Prior, n_columns: int, rng: np.random.RandomState) -> Self:
        particles = rng.random_sample((N_PARTICLES, len(prior.traits) + n_columns))
        return cls(prior, particles, np.empty((0, 3, n_columns), np.float32), np.empty(0), np.empty(0, bool))

    def hearing(self, differences: Floats, excess: float, objected: bool, rng: np.random.RandomState) -> Self:
        """Take in one more answer: reweight the particles, resample, and shake the copies apart."""
        heard = replace(
            self,
            differences=np.concatenate([self.differences, differences[None]]),
            excesses=np.append(self.excesses, excess),
            objected=np.append(self.objected, objected),
        )
        fits = heard._log_likelihoods()
        weights = np.exp(fits[:, -1]).cumsum()
        kept = weights.searchsorted(
            (np.arange(N_PARTICLES) + rng.random_sample()) / N_PARTICLES * weights[-1]
        )
        particles = self.particles[kept]
        fit = fits.sum(axis=1)[kept]
        share = 1 / min(particles.shape[1], 3 * COLUMNS_THAT_MATTER)
        for _ in range(N_MOVES):  # Metropolis, redrawing a few coordinates from the prior
            redrawn = rng.random_sample(particles.shape) < share
            proposed = np.where(redrawn, rng.random_sample(particles.shape), particles)
            proposed_fit = replace(heard, particles=proposed)._log_likelihoods().sum(axis=1)
            taken = rng.random_sample(N_PARTICLES) < np.exp(np.minimum(proposed_fit - fit, 0))
            particles[taken] = proposed[taken]
            fit[taken] = proposed_fit[taken]
        return replace(heard, particles=particles)

    def few(self, n: int, rng: np.random.RandomState) -> Self:
        return replace(self, particles=self.particles[rng.choice(len(self.particles), n, replace=False)])

    @property
    def informed(self) -> bool:
        """It takes both fair and unfair pairs to see what matters."""
        return bool(self.objected.any() and not self.objected.all())

    @property
    def weights(self) -> Floats:
        """Particles × columns."""
        uniform = self.particles[:, len(self.prior.traits) :]
        used = self.prior.used
        weights = np.zeros(uniform.shape)
        weights[uniform < used] = np.exp(ndtri(uniform[uniform < used] / used))
        return np.asarray(weights * self.prior.median)

    def shares(self, differences: Floats) -> Floats:
        """Work out each column's share in the distance, on pairs that differ like these.

        It is 0 if it may have none.
        """
        parts = self.weights * differences[:, RANKS].mean(axis=0)
        shares = (parts / np.maximum(parts.sum(axis=1, keepdims=True), 1e-12)).mean(axis=0)
        return np.where((self.weights > 0).mean(axis=0) > SUPPORTED, shares, 0)

    def trait(self, name: str) -> Any:
        options = np.array(self.prior.traits[name], np.float32)
        return options[(self.particles[:, list(self.prior.traits).index(name)] * len(options)).astype(int)]

    def distances(self, differences: Floats) -> Floats:
        """Work out each pair's distance, with a row for each particle."""
        weights = self.weights.astype(np.float32)
        forms = self.trait("form")
        distances = np.empty((len(weights), len(differences)), np.float32)
        for form, (scale, p) in enumerate(FORMS):
            total = weights[forms == form] ** p @ differences[:, scale].T ** p
            distances[forms == form] = np.abs(total) ** (1 / p)
        return np.asarray(distances ** self.trait("power")[:, None])

    def objects(self, distances: Floats, excesses: Any) -> Floats:
        """Work out each particle's chance of objecting to gaps that pass the tolerance by `excesses`."""
        by_distance = expit((excesses - distances) / self.trait("blur")[:, None])
        on_a_whim = 0.3 + 0.7 * np.minimum(excesses / (distances + 1e-6), 1)
        return np.asarray(by_distance + self.trait("whim")[:, None] * (on_a_whim - by_distance))

    def _log_likelihoods(self) -> Floats:
        slip = self.prior.slip
        objects = self.objects(self.distances(self.differences), self.excesses)
        chance = slip + (1 - 2 * slip) * objects
        return np.log(np.where(self.objected, chance, 1 - chance))
