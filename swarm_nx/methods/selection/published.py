"""BMBO and APMOMBO of Li, Wang, Zhang and Huang. docs/papers.md says what was reconstructed."""

from dataclasses import dataclass
from math import ceil
from typing import Literal

import numpy as np

from swarm_nx.kernels.jit import Floats
from swarm_nx.kernels.selection.pls import Folded
from swarm_nx.methods.selection.front import Subset, score_subset
from swarm_nx.options import declare, documented
from swarm_nx.run import Run, Stream

Algorithm = Literal["bmbo", "ibmbo1", "ibmbo2", "apmombo"]
N_GROUPS = 3


@documented
@dataclass(frozen=True)
class ButterflySettings:
    """The parameters of ``variant="published"``. The defaults are the paper's.

    Examples
    --------
    >>> import swarm_nx
    >>> swarm_nx.ButterflySettings(algorithm="bmbo").population
    150
    """

    algorithm: Algorithm = declare(
        "apmombo",
        "Which of the paper's four searches to run. bmbo is the plain one, ibmbo1 adds "
        "non-dominated sorting, ibmbo2 adds a priority for accuracy, and apmombo adds mutation.",
    )
    # Non-dominated sorting compares every pair.
    population: int = declare(
        150, "The number of butterflies, each a subset (NP).", at_least=3, at_most=5000
    )
    evaluations: int = declare(
        20_000, "The number of subsets that the search scores in all (T).", at_least="population"
    )
    share: float = declare(
        0.5,
        "The share of the butterflies that live in the first land, and of the descriptors that a "
        "move copies from another butterfly (p).",
        above=0,
        at_most=1,
    )
    adjusting_rate: float = declare(
        0.5,
        "The chance that a copied choice is spared a random flight (BAR). A lower one explores.",
        at_least=0,
        at_most=1,
    )
    period: float = declare(
        1.2, "The migration period (peri). A higher one copies more from the second land.", above=0
    )
    max_step: float = declare(
        1.0,
        "The length of a flight in the first generation, after which it falls (Smax).",
        at_least=0,
    )


def front_ranks(scores: Floats, sizes: np.ndarray) -> np.ndarray:
    """Non-dominated sorting: 0 for the first front, 1 for the next, and so on."""
    no_worse = (scores[:, None] >= scores) & (sizes[:, None] <= sizes)
    dominates = no_worse & ~no_worse.T
    ranks, dominators = np.full(len(scores), -1), dominates.sum(axis=0)
    while (front := (dominators == 0) & (ranks < 0)).any():
        ranks[front] = ranks.max() + 1
        dominators -= dominates[front].sum(axis=0)
    return ranks


def crowding(scores: Floats, sizes: np.ndarray) -> Floats:
    """The crowding distances of one front, which is sorted by score and so by size too."""
    distances = np.full(len(scores), np.inf)
    distances[1:-1] = 0
    for values in np.maximum(scores, -1e300), sizes:
        distances[1:-1] += np.abs(values[2:] - values[:-2]) / (np.ptp(values) or 1)
    return distances


class Monarchs:
    """A population of bit strings, kept in order of merit."""

    def __init__(self, data: Folded, largest: int, settings: ButterflySettings, run: Run) -> None:
        self.data, self.largest, self.settings, self.run = data, largest, settings, run
        self.rng, self.scored = run.rng(Stream.BUTTERFLIES), 0
        self.generations = settings.evaluations // settings.population - 1
        self.land = min(ceil(settings.share * settings.population), settings.population - 1)
        self.best_of_size: dict[int, Subset] = {}
        self.best = Subset(np.zeros(0, np.intp), -np.inf)
        self.bits = self.rng.random((settings.population, len(data.table))) < 0.5
        self.bits[0, self.rng.integers(len(data.table))] = True  # so that some subset is scored
        self.scores = self.evaluate(self.bits)

    def evaluate(self, bits: np.ndarray) -> Floats:
        """Cut each string down to the cap, and score as many as time allows."""
        scores = np.full(len(bits), -np.inf)
        for index, string in enumerate(bits):
            if (excess := string.sum() - self.largest) > 0:
                string[self.rng.choice(np.flatnonzero(string), excess, replace=False)] = False
            columns = np.flatnonzero(string)
            scores[index] = score = score_subset(self.data, columns)
            held = self.best_of_size.get(len(columns))
            if len(columns) and (held is None or score > held.score):
                self.best_of_size[len(columns)] = Subset(columns, score)
            if score > self.best.score:
                self.best = Subset(columns, score)
            self.scored += 1
            if self.run.report_due():
                self.run.report(self.scored / self.settings.evaluations, self.best.score)
            if self.run.out_of_time():
                break
        return scores

    def sort(self) -> np.ndarray:
        """Put the best first, and draw a leader for each member of the second land."""
        sizes, followers = self.bits.sum(axis=1), len(self.bits) - self.land
        if self.settings.algorithm == "bmbo":
            order, leaders = np.lexsort((sizes, -self.scores)), np.zeros(followers, np.intp)
        else:
            # An empty subset is small, but must lose to everything.
            ranks = front_ranks(self.scores, np.where(sizes, sizes, sizes.max() + 1))
            order = np.lexsort((-self.scores, ranks))
            first = order[: np.count_nonzero(ranks == 0)]
            distances = crowding(self.scores[first], sizes[first])
            one, other = self.rng.integers(len(first), size=(2, followers))
            leaders = np.where(distances[one] >= distances[other], one, other)
        self.bits, self.scores = self.bits[order], self.scores[order]
        return self.bits[leaders]

    def _donated(self, land: np.ndarray, count: int) -> np.ndarray:
        donors = self.rng.integers(len(land), size=(count, land.shape[1]))
        return np.take_along_axis(land, donors, axis=0)

    def migrate(self) -> np.ndarray:
        first, second = np.split(self.bits, [self.land])
        stays = self.rng.random(first.shape) * self.settings.period <= self.settings.share
        return np.where(stays, self._donated(first, self.land), self._donated(second, self.land))

    def adjust(self, leaders: np.ndarray, generation: int) -> np.ndarray:
        rng, shape, settings = self.rng, leaders.shape, self.settings
        bits = self._donated(self.bits[self.land :], len(leaders))
        lengths = np.ceil(rng.exponential(2 * self.generations, (len(leaders), 1)))
        flights = lengths * np.tan(np.pi * rng.random(shape))
        moved = bits + settings.max_step / generation**2 * (flights - 0.5)
        transferred = rng.random(shape) < np.abs(np.tanh(moved))
        bits = np.where(rng.random(shape) > settings.adjusting_rate, transferred, bits)
        return np.where(rng.random(shape) <= settings.share, leaders, bits)

    def advance(self, generation: int) -> None:
        leaders, algorithm = self.sort(), self.settings.algorithm
        children = np.vstack([self.migrate(), self.adjust(leaders, generation)])
        group = np.arange(len(children)) % N_GROUPS
        if algorithm == "apmombo":
            falling, drawn = 1 - generation / self.generations, self.rng.random(len(group))
            rates = np.choose(group, [np.array(falling), drawn, np.array(0.0)])
            children ^= self.rng.random(children.shape) < rates[:, None] * 2 / children.shape[1]
        scores = self.evaluate(children)
        unguarded = {"apmombo": group == N_GROUPS - 1, "ibmbo2": False}.get(algorithm, True)
        replaced = (scores > self.scores) | unguarded
        self.bits[replaced], self.scores[replaced] = children[replaced], scores[replaced]
        if algorithm == "bmbo":
            worst = self.scores.argmin()
            self.bits[worst], self.scores[worst] = False, self.best.score
            self.bits[worst, self.best.columns] = True


def search_published(
    data: Folded, largest: int, settings: ButterflySettings, run: Run
) -> list[Subset]:
    """The best subset that was met of each size."""
    monarchs = Monarchs(data, largest, settings, run)
    for generation in range(1, monarchs.generations + 1):
        if run.out_of_time():
            break
        monarchs.advance(generation)
    run.report(1.0, monarchs.best.score)
    return list(monarchs.best_of_size.values())
