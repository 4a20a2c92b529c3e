"""The options that say what a list of edges means. Standard library only."""

from dataclasses import dataclass

from swarm_nx.options import declare


@dataclass
class EdgeColumns:
    source_column: str | None = declare(
        None, "The column where edges start: a heading, or a number from 1."
    )
    target_column: str | None = declare(None, "The column where edges end.")
    weight_column: str | None = declare(None, "The column or edge attribute of the weights.")


@dataclass
class EdgeMeaning(EdgeColumns):
    directed: bool | None = declare(
        None,
        "Treat edges as arcs. Default: as the file says.",
        "An edge list that does not say is undirected.",
    )
    bipartite: bool | None = declare(
        None,
        "Treat the graph as bipartite.",
        "The sides are then in the vertex attribute ``bipartite``.",
    )
    unweighted: bool = declare(False, "Ignore the weights.")
    min_score: float | None = declare(
        None, "Drop edges of lower weight. For STRING, 400 by default.", at_least=0
    )


@dataclass
class Signed:
    signed: bool = declare(
        False,
        "Let negative edges repel.",
        "Without it, negative weights are an error. An attribute ``sign`` gives the signs.",
    )


@dataclass
class EdgeOptions(Signed, EdgeMeaning):
    needs_weights: bool = False
    """Whether the weights are the data, so that ignoring them is no remedy."""
    layered: bool = False
    """Whether each edge must have a layer or time, which becomes its attribute `LAYER`."""
    layer_column: str | None = None
    layer_keyword: str = "layer_column"
    """What the caller's interface calls that option."""
