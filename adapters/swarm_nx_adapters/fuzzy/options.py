"""The options of `chemotaxis_communities`."""

from dataclasses import dataclass

from swarm_nx.options import PaperOptions, declare


@dataclass
class FuzzyOptions(PaperOptions):
    n_communities: int | None = declare(
        None,
        "Find this many communities.",
        "By default their number is chosen from the graph, for each of its components.",
        at_least=1,
    )
