"""The options of every method that reads a table of measurements. Standard library only."""

from dataclasses import dataclass
from typing import Literal

from swarm_nx.options import declare

Scale = Literal["auto", "columns", "rows", "none"]


@dataclass
class LevelOptions:
    counts: bool | None = declare(
        None,
        "Treat the values as sequencing read counts.",
        "Rare genes are then left out, each sample is divided by its library size, and log2 is "
        "taken. By default counts are recognised by their values; switch it off to keep the "
        "values as they are.",
    )
    log2: bool | None = declare(
        None,
        "Take log2 of the values first.",
        "Give it for intensities that span several powers of ten. Switched off, it keeps the "
        "values as they are, even counts.",
    )
