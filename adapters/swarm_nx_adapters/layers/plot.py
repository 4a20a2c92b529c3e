"""Views of `LayeredCommunities`."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.patches import Patch

from swarm_nx_adapters.plots.common import N_COLOURS, View, colours, literal
from swarm_nx_adapters.results.layers import LayeredCommunities

MOST_LAYERS = 60  # beyond which bars and ribbons are thinner than a line
NAMED_LAYERS = 12
NAMED_GROUPS = 12
BAR = 0.12  # half its width, where layers are 1 apart
GAPS = 0.25  # together, as a share of the fullest layer
_ALONG = np.linspace(0, 1, 16)
_EASED = _ALONG**2 * (3 - 2 * _ALONG)


def _alluvial(ax: Axes, result: LayeredCommunities, _: Any) -> None:
    """A bar for each community in each layer, and ribbons for the nodes that go on to the next."""
    shown = np.linspace(0, len(result.layers) - 1, min(len(result.layers), MOST_LAYERS)).astype(int)
    homes, k = _homes(result, shown), min(len(result), N_COLOURS + 1)
    sizes = np.array([np.bincount(row[row >= 0], minlength=k) for row in homes])
    gap = GAPS * sizes.sum(axis=1).max() / (sizes > 0).sum(axis=1).max()
    room = sizes + gap * (sizes > 0)
    tops = room.cumsum(axis=1) - room - room.sum(axis=1, keepdims=True) / 2
    tints = np.where(np.arange(k) < N_COLOURS, np.arange(k), -1)
    for x in range(len(shown) - 1):
        _draw_ribbons(ax, x, homes[x : x + 2], tops[x : x + 2], tints)
    xs, groups = sizes.nonzero()
    ax.bar(xs, sizes[xs, groups], 2 * BAR, tops[xs, groups], color=colours(tints[groups]))
    ticks = range(0, len(shown), -(-len(shown) // NAMED_LAYERS))
    names = [literal(result.layers[shown[x]], 20) for x in ticks]
    slant: dict[str, Any] = {"rotation": 40, "ha": "right"} if max(map(len, names)) > 5 else {}
    ax.set_xticks(ticks, names, fontsize=8, **slant)
    named = [group for group in range(k) if tints[group] >= 0][:NAMED_GROUPS]
    patches = [Patch(color=tuple(colours(group)), label=str(group)) for group in named]
    style: dict[str, Any] = {"fontsize": 8, "title_fontsize": 8, "frameon": False}
    heading = "community" if len(named) == len(result) else f"largest {len(named)}"
    ax.legend(handles=patches, title=heading, loc="upper left", bbox_to_anchor=(1, 1), **style)
    title = f"{len(result):,} communities in {len(result.layers):,} layers"
    if len(shown) < len(result.layers):
        title += f", {len(shown)} shown"
    ax.set(
        title=title,
        yticks=[],
        ylabel="nodes",
        ylim=np.array([0.52, -0.52]) * room.sum(axis=1).max(),
    )
    ax.spines["left"].set_visible(False)


def _homes(result: LayeredCommunities, shown: np.ndarray) -> np.ndarray:
    """For each shown layer each node's community, or -1. Those beyond the colours count as one."""
    node, layer, names = result.codes()
    homes, kept = np.full((len(shown), len(names)), -1, np.int8), np.isin(layer, shown)
    homes[np.searchsorted(shown, layer[kept]), node[kept]] = result.labels[kept].clip(max=N_COLOURS)
    return homes


def _draw_ribbons(ax: Axes, x: int, homes: np.ndarray, tops: np.ndarray, tints: np.ndarray) -> None:
    k, (before, after) = len(tints), homes[:, (homes >= 0).all(axis=0)].astype(np.intp)
    flows = np.bincount(before * k + after, minlength=k * k).reshape(k, k)
    starts = tops[0][:, None] + flows.cumsum(axis=1) - flows
    ends = tops[1] + flows.cumsum(axis=0) - flows
    xs, ribbons = x + BAR + (1 - 2 * BAR) * _ALONG, []
    for pair in zip(*flows.nonzero(), strict=True):
        ys = starts[pair] + (ends[pair] - starts[pair]) * _EASED
        ribbons.append(np.c_[np.r_[xs, xs[::-1]], np.r_[ys, ys[::-1] + flows[pair]]])
    faces = colours(tints[flows.nonzero()[0]])
    ax.add_collection(PolyCollection(ribbons, facecolors=faces, linewidths=0, alpha=0.45))


LAYERS_VIEWS = {"alluvial": View(_alluvial)}
