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
        "How firmly nodes keep their community. auto goes by the evidence.",
        "A number is the reward for staying, in mean edge weights, so higher gives fewer moves. "
        "0 searches each layer alone, and inf gives one partition for all.",
        at_least=0,
        at_most=inf,
    )
    ordered: bool = declare(True, "Whether the layers follow each other, as times do.")
    window: float | str | None = declare(
        None,
        "Cut times into layers of this length: a number, or a span such as 1h, 7d or 1mo.",
        "By default each distinct time is a layer of its own.",
    )
    resolution: float = declare(1.0, "A higher number gives smaller communities.", at_least=0)
