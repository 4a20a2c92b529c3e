"""What a particle can do. Every move ends in a local search, so particles are local optima."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from swarm_nx.centres import Points, merge, merged_seeds, nearest_two, scatter, seed_centres, settle
from swarm_nx.kernels.jit import Flag, Floats

MOST_SWAPPED = 5
# A centre that is the runner-up of this share of a deleted centre's rows has to stay.
HEIR_SHARE = 0.15


class Particle(NamedTuple):
    sse: float
    centres: Floats
    counts: Floats
    scatter: Floats


@dataclass(frozen=True)
class Moves:
    points: Points
    k: int
    halt: Flag

    def start(self, rng: np.random.Generator, plain: bool) -> Particle:
        seeding = seed_centres if plain else merged_seeds
        return self.land(seeding(self.points, self.k, rng, self.halt))

    def land(self, centres: Floats) -> Particle:
        # With few rows for its width, a cluster's mean clings to each, and Lloyd steps stall.
        crowded = len(self.points) / self.k > 4 * centres.shape[1]
        steps, transfer_rounds = (20, 4) if crowded else (1, 6)
        found = settle(self.points, centres, steps, transfer_rounds, halt=self.halt)
        squares = scatter(self.points, found)
        return Particle(float(squares.sum()), found.centres, found.counts, squares)

    def attract(self, particle: Particle, leader: Particle) -> Particle:
        """Pool the centres of both and merge them down, which needs no matching of centres."""
        if abs(particle.sse - leader.sse) <= 1e-7 * leader.sse or self.halt[0]:
            return particle
        pooled = settle(self.points, np.vstack([particle.centres, leader.centres]), 0)
        return better(particle, self.land(merge(pooled, self.k)))

    def swap(self, particle: Particle, rng: np.random.Generator) -> Particle:
        """Split a few costly clusters, then delete as many of the least useful centres."""
        if self.halt[0]:
            return particle
        count = min(int(rng.integers(MOST_SWAPPED)) + 1, (self.k + 1) // 2)
        split = np.argsort(-particle.scatter.sum(axis=1) * rng.random(self.k))[:count]
        spread = np.sqrt(particle.scatter[split] / particle.counts[split, None])
        added = particle.centres[split] + 0.1 * spread * rng.normal(size=spread.shape)
        grown = settle(self.points, np.vstack([particle.centres, added]), 4, halt=self.halt)
        return better(particle, self.land(self._without_least_useful(grown.centres)))

    def _without_least_useful(self, centres: Floats) -> Floats:
        (first, second), (near, far) = nearest_two(self.points, centres)
        loss = np.bincount(first, far - near, len(centres)).astype(float)
        ceiling, kept = loss.max(), np.ones(len(centres), bool)
        for _ in range(len(centres) - self.k):
            deleted = int(loss.argmin())
            heirs = np.bincount(second[first == deleted], minlength=len(centres))
            loss[heirs > HEIR_SHARE * heirs.sum()] += ceiling
            loss[deleted], kept[deleted] = np.inf, False
        return centres[kept]


def better(incumbent: Particle, challenger: Particle) -> Particle:
    return challenger if challenger.sse < incumbent.sse else incumbent
