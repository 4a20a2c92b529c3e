"""The options that say what a list of edges means. Standard library only."""

from dataclasses import dataclass

from swarm_nx.options import declare


@dataclass
class EdgeColumns:
    source_column: str | None = declare(
        None,
        "The column where edges start, by heading or by number from 1.",
        "By default it is found by a standard heading, such as source, or by the names that two "
        "columns share.",
    )
    target_column: str | None = declare(
        None, "The column where edges end.", "Give it together with `source_column`."
    )
    weight_column: str | None = declare(
        None,
        "The column or edge attribute of the weights.",
        "The default is one with a standard heading, such as weight or score.",
    )


@dataclass
class EdgeMeaning(EdgeColumns):
    directed: bool | None = declare(
        None,
        "Treat each edge as pointing from its source to its target.",
        "By default the file decides, and an edge list that does not say is undirected.",
    )
    bipartite: bool | None = declare(
        None,
        "Treat the graph as bipartite.",
        "Give it if the two columns name different kinds of things, such as users and films. In "
        "Python, the sides are then in the vertex attribute ``bipartite``.",
    )
    unweighted: bool = declare(False, "Ignore the weights, so that every edge counts the same.")
    min_score: float | None = declare(
        None,
        "Drop edges whose weight is below this.",
        "The default is 400 for a STRING file, and otherwise all edges are kept.",
        at_least=0,
    )


@dataclass
class Signed:
    signed: bool = declare(
        False,
        "Accept negative edges, which push their ends into different communities.",
        "Without it, a negative weight is an error. An edge attribute named sign may give the "
        "signs.",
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
