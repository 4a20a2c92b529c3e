"""What a search tells of itself. Standard library only, so that `--help` can import it."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Effort = Literal["fast", "normal", "thorough"]
Variant = Literal["refined", "published"]
StopReason = Literal["converged", "budget", "time_limit"]


class Step(NamedTuple):
    """One report from a search: an entry of its history, and what a `progress` callable gets."""

    seconds: float
    """Since the call began, compilation aside."""
    done: float
    """The share of the budget that is spent, from 0 to 1."""
    score: float | None
    """The best so far; None where the work at hand has no score."""


@dataclass(frozen=True)
class RunRecord:
    """How a result came about. Every result carries one as `.run`."""

    seed: int
    effort: Effort
    seconds: float
    stop_reason: StopReason
    history: tuple[Step, ...] = field(repr=False)

    @property
    def repeatable(self) -> bool:
        """Whether the seed alone repeats the result; not so once the clock has ended the run."""
        return self.stop_reason != "time_limit"
