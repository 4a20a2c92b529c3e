"""Views of `Modules`."""

from collections import Counter
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from swarm_nx_adapters.plots.common import Focus, View, colours, literal
from swarm_nx_adapters.plots.network import draw_network
from swarm_nx_adapters.results.modules import Modules

DRAWN, RANKED = 30, 18


def _network(ax: Axes, result: Modules, graph: Any, focus: Focus) -> None:
    top = result[:DRAWN]
    best = {node: number for number, module in reversed(list(enumerate(top))) for node in module}
    counts = Counter(node for module in top for node in module)
    labels = np.array([best.get(node, -1) for node in result.nodes])
    shared = np.array([counts[node] > 1 for node in result.nodes])
    title = f"The best {len(top)} of {len(result):,} modules"
    if shared.any():
        title += " (ringed: in several)"
    draw_network(ax, result, graph, focus, labels, title, shared)


def _scores(ax: Axes, result: Modules, _: Any) -> None:
    numbers = range(min(len(result), RANKED))
    names = [
        f"{i}: {literal(result.names[i] or 'no name', 45)} ({len(result[i])})" for i in numbers
    ]
    ax.barh(numbers, result.scores[:RANKED], color=colours(numbers))
    ax.set_yticks(numbers, names, fontsize=7)
    ax.invert_yaxis()
    ax.set(title="Best modules (size)", xlabel="quality")


MODULES_VIEWS = {"network": View(_network, needs_data=True), "scores": View(_scores)}
