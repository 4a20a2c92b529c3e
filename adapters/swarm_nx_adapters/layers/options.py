"""The options of `bat_layers`."""

from dataclasses import dataclass
from math import inf
from typing import Literal

from swarm_nx.options import RunOptions, declare
from swarm_nx_adapters.formats.options import Signed


@dataclass
class LayerOptions(Signed, RunOptions):
    coupling: float | Literal["auto"] = declare(
        "auto",
        "How firmly a node keeps its community from layer to layer: a number, or auto to go by "
        "the evidence.",
        "A number is the reward for staying, in mean edge weights, so a higher one gives fewer "
        "moves. 0 searches each layer alone, and inf gives one partition for all.",
        at_least=0,
        at_most=inf,
    )
    ordered: bool = declare(
        True,
        "Whether the layers follow each other, as times do.",
        "Switch it off for kinds of relation, which are then all coupled to each other.",
    )
    window: float | str | None = declare(
        None,
        "Cut times into layers of this length: a number, or a span such as 1h, 7d or 1mo.",
        "Windows start at multiples of a number, or with the first day, week, month or year. By "
        "default each distinct time is a layer.",
    )
    resolution: float = declare(1.0, "A higher number gives smaller communities.", at_least=0)
