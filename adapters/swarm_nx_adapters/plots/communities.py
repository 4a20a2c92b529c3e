"""Views of `Communities`."""

from typing import Any

from matplotlib.axes import Axes

from swarm_nx_adapters.plots.common import INK, SIZES, View
from swarm_nx_adapters.plots.network import draw_network
from swarm_nx_adapters.results.communities import Communities


def _network(ax: Axes, result: Communities, graph: Any) -> None:
    draw_network(ax, result, graph, result.labels, f"{len(result):,} communities")


def _confidence(ax: Axes, result: Any, _: Any) -> None:
    ax.hist(result.confidence, bins=20, range=(0, 1), color=INK)
    ax.set(
        title=f"Confidence over {result.stability_runs} runs", xlabel="confidence", ylabel="nodes"
    )


VIEWS = {
    "network": View(_network, needs_data=True),
    "sizes": SIZES,
    "confidence": View(_confidence, applies=lambda result: result.confidence is not None),
}
