"""The particle swarm of Ding and Hu (2013). docs/papers.md says what had to be reconstructed."""

from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from swarm_nx.centres import Points, kmeans, scatter
from swarm_nx.kernels.jit import Floats, Indices
from swarm_nx.methods.clusters.search import check_precision, search_work
from swarm_nx.options import declare, documented
from swarm_nx.run import Run, Stream


@documented
@dataclass(frozen=True)
class ParticleSettings:
    """The parameters of ``variant="published"``. The defaults are the paper's.

    Examples
    --------
    >>> import swarm_nx
    >>> swarm_nx.ParticleSettings(inertia="linear", learning="constant").particles
    18
    """

    swarms: int = declare(10, "The number of independent swarms.", at_least=1)
    particles: int = declare(18, "The number of particles in each swarm.", at_least=1)
    iterations: int = declare(100, "The number of steps that a particle takes.", at_least=0)
    first_inertia: float = declare(
        2.0, "The weight of a particle's last velocity at the first step.", at_least=0
    )
    last_inertia: float = declare(
        0.5, "The weight of a particle's last velocity at the last step.", at_least=0
    )
    inertia: Literal["concave", "linear"] = declare(
        "concave", "The curve along which inertia falls. The paper compares concave with linear."
    )
    learning: Literal["crossing", "constant"] = declare(
        "crossing", "The pull shifts from a particle's best to the swarm's, or both stay at 2."
    )
    max_velocity: float = declare(
        0.5, "The longest step along any coordinate, in the data's units.", at_least=0
    )
    threshold: float | None = declare(
        3.5,
        "Colouring separates rows that are farther apart than this multiple of their cluster's "
        "mean distance. None leaves colouring out.",
        above=0,
    )

    def coefficients(self, elapsed: float) -> tuple[float, float, float]:
        """Inertia and the two learning factors, once this share of the iterations has passed."""
        fallen = elapsed**2 if self.inertia == "concave" else elapsed
        inertia = self.first_inertia + (self.last_inertia - self.first_inertia) * fallen
        if self.learning == "constant":
            return inertia, 2.0, 2.0
        return inertia, 2.5 - 2 * elapsed, 0.5 + 2 * elapsed


class Swarm:
    def __init__(self, points: Points, k: int, settings: ParticleSettings, run: Run, index: int):
        self.points, self.halt, self.rng = points, run.halt, run.rng(Stream.PARTICLE_SWARMS, index)
        self.settings, self.limit = settings, settings.max_velocity / points.scale
        self.bounds = points.coordinates.min(axis=0), points.coordinates.max(axis=0)
        rows = [self.rng.choice(len(points), k, replace=False) for _ in range(settings.particles)]
        self.position = points.coordinates[np.array(rows)].astype(float)
        self.velocity = self.rng.uniform(-self.limit, self.limit, self.position.shape)
        self.best, self.best_sse = self.position.copy(), np.full(settings.particles, np.inf)

    def advance(self, iteration: int) -> None:
        """Iteration 0 moves the centres to their rows' means; later ones fly."""
        if iteration:
            self._fly(*self.settings.coefficients(iteration / self.settings.iterations))
        for particle, centres in enumerate(self.position):
            if self.halt[0] and np.isfinite(self.best_sse).any():
                return
            if not iteration:
                centres[:] = kmeans(self.points, centres, 0).centres
            sse = scatter(self.points, kmeans(self.points, centres, 0)).sum()
            if sse < self.best_sse[particle]:
                self.best[particle], self.best_sse[particle] = centres, sse

    def leader(self) -> Floats:
        return self.best[self.best_sse.argmin()]

    def _fly(self, inertia: float, own_pull: float, social_pull: float) -> None:
        own, social = self.rng.random((2, *self.position.shape))
        velocity = inertia * self.velocity + own_pull * own * (self.best - self.position)
        velocity += social_pull * social * (self.leader() - self.position)
        self.velocity = velocity.clip(-self.limit, self.limit)
        self.position = (self.position + self.velocity).clip(*self.bounds)


def search(points: Points, k: int, settings: ParticleSettings, run: Run) -> Indices:
    """The labels of the best particle of all swarms. Some of its k centres may hold no row."""
    swarms = [Swarm(points, k, settings, run, index) for index in range(settings.swarms)]
    work = search_work(points, k) * settings.particles / 20  # a particle makes only one pass
    run.report(0.0)
    for iteration in range(settings.iterations + 1):
        run.map(partial(Swarm.advance, iteration=iteration), swarms, work)
        best = min(swarms, key=lambda swarm: swarm.best_sse.min())
        sse = best.best_sse.min()
        check_precision(points, sse)
        run.report((iteration + 1) / (settings.iterations + 1), sse * points.scale**2)
        if iteration < settings.iterations and run.out_of_time():
            break
    run.budget_spent()
    return kmeans(points, best.leader(), 0).labels
