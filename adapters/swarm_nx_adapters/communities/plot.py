"""Views of `Communities`, `Sweep` and `Hierarchy`."""

from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from swarm_nx_adapters.plots.common import INK, SIZES, Focus, View, colours
from swarm_nx_adapters.plots.network import draw_network
from swarm_nx_adapters.results.communities import Communities
from swarm_nx_adapters.results.hierarchy import Hierarchy
from swarm_nx_adapters.results.sweep import Sweep


def _network(ax: Axes, result: Communities, graph: Any, focus: Focus) -> None:
    draw_network(ax, result, graph, focus, result.labels, f"{len(result):,} communities")


def _confidence(ax: Axes, result: Any, _: Any) -> None:
    ax.hist(result.confidence, bins=20, range=(0, 1), color=INK)
    ax.set(
        title=f"Confidence over {result.stability_runs} runs", xlabel="confidence", ylabel="nodes"
    )


COMMUNITIES_VIEWS = {
    "network": View(_network, needs_data=True),
    "sizes": SIZES,
    "confidence": View(_confidence, applies=lambda result: result.confidence is not None),
}


def _curve(column: str, label: str, ax: Axes, result: Sweep, _: Any) -> None:
    rows = result.rows()
    values = [row[column] for row in rows]
    ax.plot([row["resolution"] for row in rows], values, "o-", color=INK, markersize=4)
    for low, high in result.stable_ranges:
        ax.axvspan(low, high, color="#3a9d5d", alpha=0.18, linewidth=0)
    if result.recommended is not None:
        ax.axvline(result.recommended, color="#c0392b", linestyle="--", label="recommended")
        ax.legend(frameon=False)
    title = label.capitalize() + (" (shaded: stable)" if result.stable_ranges else "")
    ax.set(title=title, xlabel="resolution", ylabel=label)
    if result[0].resolution > 0:
        ax.set_xscale("log")
    if column == "stability":
        ax.set_ylim(0, 1.05)
    elif column == "n_communities" and max(values) > 20 * min(values):
        ax.set_yscale("log")


SWEEP_VIEWS = {
    "count": View(partial(_curve, "n_communities", "communities")),
    "stability": View(partial(_curve, "stability", "stability")),
    "score": View(partial(_curve, "score", "score")),
    "evidence": View(
        partial(_curve, "evidence", "evidence in bits"),
        applies=lambda result: bool(result) and result[0].evidence is not None,
    ),
}


def _icicle(ax: Axes, result: Hierarchy, _: Any) -> None:
    """A row a level, and a bar a community, below its parent and in its top ancestor's colour."""
    ids = result.places()
    ids = ids[:, np.lexsort(ids[::-1])]
    for level, row in enumerate(ids):
        starts = np.flatnonzero(np.diff(row, prepend=-1))
        widths = np.diff(starts, append=len(row))
        tints = colours(ids[0, starts])
        lines = np.where(widths > len(row) / 300, 0.6, 0.0)
        bars = list(zip(starts.tolist(), widths.tolist(), strict=True))
        ax.broken_barh(bars, (level - 0.45, 0.9), color=tints, edgecolor="white", linewidth=lines)
    ax.set_yticks(range(len(result)), [f"{i}: {len(level):,}" for i, level in enumerate(result)])
    ax.set(title="Nested communities", xlabel="nodes", ylabel="level: communities")
    ax.invert_yaxis()


HIERARCHY_VIEWS = {"levels": View(_icicle)}
