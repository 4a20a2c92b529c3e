"""When a search stops: by what it is still gaining, between a least and a most amount of work."""

from dataclasses import dataclass
from math import inf
from typing import NamedTuple, Self

import numpy as np

from swarm_nx.methods.communities.problem import Problem
from swarm_nx.record import Effort


class _Effort(NamedTuple):
    patience: float
    """The generations in a row that must gain little. With 0, it never waits for one."""
    most_passes: int
    least_size: int
    """In a budget, a pass over a smaller graph counts as this much work."""
    small_passes: float
    """What a small graph gets at the least, up to `SMALL_WORK`."""
    constrained_passes: int
    """The least with bounds or pins, under which a search gains slowly, but for long."""


EFFORTS = {
    "fast": _Effort(0, 55, 5000, 180, 140),
    "normal": _Effort(2, 220, 50_000, inf, 900),
    "thorough": _Effort(inf, 10_000, 50_000, inf, 0),
}
GENERATION_PASSES = 20  # about what a generation costs
# Gains are shares of the total weight.
LITTLE_OF_LEAD = 0.1  # a gain is little beside the leader's lead over a fresh scout
ALWAYS_LITTLE = 1e-5  # or where every scout finds nearly the same
NEVER_LITTLE = 2.5e-4  # a wide lead is no reason to give up gains that show in three decimals
SMALL_WORK = 2.4e7  # about 0.1 s, which usually finds a small graph's optimum
TINY_SIZE = 800  # on a smaller graph, Python's overhead outweighs a pass
SMALL_ARCS = 20_000  # from twice as many, none of that is spent


@dataclass
class StoppingRule:
    least_work: float
    most_work: float
    generation_work: float
    patience: float
    slow_generations: int = 0
    spent: float = 0.0
    """The share of the expected work that is done. It never falls."""

    @classmethod
    def of(cls, problem: Problem, size: int, effort: Effort, passes: int | None) -> Self:
        """For a graph on which a pass takes the work `size`. `passes` is a fixed budget."""
        generation, limits = GENERATION_PASSES * size, EFFORTS[effort if passes is None else "fast"]
        most = (passes or limits.most_passes) * max(size, limits.least_size)
        if passes is not None:
            return cls(most, most, generation, 0)
        smallness = np.clip(2 - len(problem.objective.level.indices) / SMALL_ARCS, 0, 1)
        least = smallness * min(SMALL_WORK, limits.small_passes * max(size, TINY_SIZE))
        if not problem.constraints.absent:
            least = max(least, limits.constrained_passes * max(size, limits.least_size))
        return cls(least, max(most, least), generation, limits.patience)

    def observe(self, gain: float, lead: float) -> None:
        """After a generation. Both figures are shares of the total weight."""
        slow = gain < np.clip(LITTLE_OF_LEAD * lead, ALWAYS_LITTLE, NEVER_LITTLE)
        self.slow_generations = self.slow_generations + 1 if slow else 0

    @property
    def content(self) -> bool:
        """Whether the gains have dwindled, as against a budget having run out."""
        return self.slow_generations >= max(self.patience, 1)

    @property
    def likely_work(self) -> float:
        """Of a whole search: its first positions, and the fewest generations that it waits."""
        waiting = (1 + 2 * self.patience) * self.generation_work
        return min(max(waiting, self.least_work), self.most_work)

    def outlasts(self, generations: int) -> bool:
        """Whether the search is likely to go on for so many."""
        return self.patience > 0 or self.least_work > generations * self.generation_work

    def advance(self, work: float) -> float:
        """Note the work so far, and return `spent`, which is 1 when the search should stop."""
        waiting = max(self.patience - self.slow_generations, 0) * self.generation_work
        expected = min(max(work + waiting, self.least_work), self.most_work)
        self.spent = max(self.spent, work / max(expected, 1))
        return self.spent
