"""A network coloured by group; or, when it is large, a map of its groups and their ties."""

from typing import Any

import igraph
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D

from swarm_nx.errors import InputError
from swarm_nx_adapters.inputs.matrices import places_of
from swarm_nx_adapters.inputs.options import igraph_seeded
from swarm_nx_adapters.plots.common import N_COLOURS, Focus, colours, literal

# Beyond these, dots and lines merge into a blot.
MOST_NODES = 1500
MOST_EDGES = 30_000
NAMED_NODES = 80  # up to here every node has its name; beyond, the hubs of the first groups
NAMED_GROUPS = 12
LABEL_ROOM = 0.1, 0.055
DISC_ROOM = 0.1, 0.1
TIES_A_GROUP = 3  # all of them would join nearly every pair of discs
CROSSING_PULL = 0.15  # of an edge between groups, beside 1 within them
CAPTION = "The layout pulls each group together. It would make a random graph look grouped too."


def draw_network(
    ax: Axes,
    result: Any,
    graph: Any,
    focus: Focus,
    labels: np.ndarray,
    title: str,
    ringed: Any = None,
) -> None:
    """`labels` has a group for each of the result's nodes, or -1 for those to leave out."""
    edges = result.network(graph)
    places = places_of(result.nodes, edges.nodes)
    group, rings = np.full(len(edges.nodes), -1), np.zeros(len(edges.nodes), bool)
    ends = np.column_stack([edges.sources, edges.targets]).astype(np.intp)
    if edges.has_negative_weights:
        ends, title = ends[edges.arrays().weights > 0], f"{title} (positive edges only)"
    rings[places] = False if ringed is None else ringed
    if focus.group is None:
        group[places] = labels
    else:
        members = np.array(places_of(list(result[focus.group]), edges.nodes))
        group[members] = focus.group
        title = _title_of(result, focus.group) + _keep_hubs(group, ends)
    ends = ends[(group[ends] >= 0).all(axis=1)]
    small = (group >= 0).sum() <= MOST_NODES and len(ends) <= MOST_EDGES
    if small or focus.pos is not None or focus.group is not None:
        nodes = np.flatnonzero(group >= 0)
        names = [edges.nodes[node] for node in nodes.tolist()]
        _draw_nodes(ax, names, np.searchsorted(nodes, ends), group[nodes], rings[nodes], focus)
    else:
        title += _draw_map(ax, edges.nodes, ends, group, focus.seed)
    ax.set(title=title, aspect="auto" if focus.pos is None else "equal")
    ax.margins(0.07)
    ax.set_axis_off()


def _title_of(result: Any, group: int) -> str:
    name = result.group_names()[group]
    return (
        f"Group {group}{': ' if name else ''}{literal(name, 50)}, of {len(result[group]):,} nodes"
    )


def _keep_hubs(group: np.ndarray, ends: np.ndarray) -> str:
    """Of one large group, leave in only the members with the most edges inside it."""
    if (group >= 0).sum() <= MOST_NODES:
        return ""
    degree = np.bincount(ends[(group[ends] >= 0).all(axis=1)].ravel(), minlength=len(group))
    group[np.argsort(-degree - (group >= 0), kind="stable")[MOST_NODES:]] = -1
    return f"; the {MOST_NODES:,} best connected"


def _draw_nodes(
    ax: Axes, names: list[Any], ends: np.ndarray, group: np.ndarray, rings: np.ndarray, focus: Focus
) -> None:
    n, inner = len(names), group[ends[:, 0]] == group[ends[:, 1]]
    degree = np.bincount(ends.ravel(), minlength=n) + 1
    if focus.pos is not None:
        points = _given_points(names, focus.pos)
    else:
        ease = 2 / degree[ends].min(axis=1, initial=len(ends) + 2)  # or dense groups shrink to dots
        pulls = np.where(inner, 1.0, CROSSING_PULL) * ease
        points = _layout(n, ends, pulls, np.unique(group, return_inverse=True)[1], focus.seed)
        points = _spread_out(points) if n <= NAMED_NODES else points
        if len(np.unique(group)) > 1:
            _caption(ax, CAPTION)
    tint = _apart_from_neighbours(group, group[ends[~inner]])
    fade = min(0.5, 18 / np.sqrt(len(ends) + 1))
    lines = colours(np.where(inner, tint[ends[:, 0]], -1))
    ax.add_collection(LineCollection(list(points[ends]), colors=lines, linewidths=0.6, alpha=fade))
    areas = min(70, 4000 / n) * np.sqrt(degree / degree.mean()) + 4
    outlines, widths = np.where(rings, "black", "white").tolist(), 0.4 + 0.4 * rings
    ax.scatter(
        points[:, 0],
        points[:, 1],
        s=areas,
        c=colours(tint),
        edgecolors=outlines,
        linewidths=widths,
        zorder=2,
    )
    named = np.arange(n)
    if n > NAMED_NODES:
        hubs = np.argsort(-degree, kind="stable")
        firsts = hubs[np.unique(group[hubs], return_index=True)[1]]
        named = (firsts if len(firsts) > 1 else hubs)[:NAMED_GROUPS]
    for node in named:
        number = f"{group[node]}: " if n > NAMED_NODES and focus.group is None else ""
        _tag(
            ax,
            number + literal(names[node], 16),
            points[node],
            6 if len(named) > 40 else 8,
            boxed=n > NAMED_NODES,
        )


def _given_points(names: list[Any], pos: Any) -> np.ndarray:
    try:
        return np.array([pos[name] for name in names], float).reshape(len(names), 2)
    except (LookupError, TypeError, ValueError) as error:
        raise InputError(f"pos needs an x and a y for each node ({error!r:.100}).") from None


def _apart_from_neighbours(group: np.ndarray, tied: np.ndarray) -> np.ndarray:
    """A colour number for each node. Once colours run out, a group avoids its neighbours'."""
    tint = np.arange(group.max(initial=0) + 1)
    tied = np.unique(np.sort(tied, axis=1), axis=0)
    for number in np.unique(tied[tied[:, 1] >= N_COLOURS, 1]):
        taken = np.bincount(tint[tied[tied[:, 1] == number, 0]] % N_COLOURS, minlength=N_COLOURS)
        tint[number] = (number + np.roll(taken, -number).argmin()) % N_COLOURS
    return tint[group]


def _draw_map(ax: Axes, names: Any, ends: np.ndarray, group: np.ndarray, seed: int) -> str:
    """No more discs than there are colours, so that none repeats."""
    sizes, pairs = np.bincount(group[group >= 0]), group[ends]
    count = min(len(sizes), N_COLOURS)
    crossing = pairs[(pairs[:, 0] != pairs[:, 1]) & (pairs < count).all(axis=1)]
    links = np.bincount(crossing @ [count, 1], minlength=count**2).reshape(count, count)
    links = links + links.T
    bar = np.sort(links, axis=1)[:, -min(TIES_A_GROUP, count)]
    ties = np.argwhere(np.triu((links >= np.minimum(bar[:, None], bar)) & (links > 0)))
    strength = links[*ties.T] / links.max(initial=1)
    points = _layout(count, ties, 0.03 + 0.1 * np.sqrt(strength), np.arange(count), seed)
    points = _spread_out(points, DISC_ROOM)
    lines = LineCollection(
        list(points[ties]), colors="#777", linewidths=0.3 + 5 * strength, alpha=0.4
    )
    ax.add_collection(lines)
    areas = 70 + 450 * sizes[:count] / sizes[:count].max()
    ax.scatter(
        points[:, 0], points[:, 1], s=areas, c=colours(range(count)), edgecolors="white", zorder=2
    )
    for number, point in enumerate(points):
        dark = colours(number)[:3] @ [0.3, 0.6, 0.1] < 0.5
        ax.text(
            point[0],
            point[1],
            str(number),
            fontsize=7,
            ha="center",
            va="center",
            color="w" if dark else "k",
        )
    degree = np.bincount(ends[pairs[:, 0] == pairs[:, 1]].ravel(), minlength=len(group)) + 1
    entries = {}
    for number in range(min(count, NAMED_GROUPS)):
        hub = literal(names[(degree * (group == number)).argmax()], 18)
        dot = Line2D([], [], marker="o", linestyle="", color=tuple(colours(number)))
        entries[f"{number}: {hub} ({sizes[number]:,})"] = dot
    style: dict[str, Any] = {"fontsize": 7, "title_fontsize": 7, "frameon": False}
    ax.legend(
        entries.values(),
        entries,
        title="hub (size)",
        loc="upper left",
        bbox_to_anchor=(1, 1),
        **style,
    )
    _caption(
        ax,
        f"Discs grow with size. Lines are each group's {TIES_A_GROUP} strongest ties.",
    )
    return ", one disc each" if count == len(sizes) else f"; the first {count}, one disc each"


def _layout(
    n: int, ends: np.ndarray, pulls: np.ndarray, group: np.ndarray, seed: int
) -> np.ndarray:
    """From a start with each group in one place, on a sunflower spiral."""
    turn = 2.39996 * group
    start = np.sqrt(group + 0.5)[:, None] * np.column_stack([np.cos(turn), np.sin(turn)])
    start *= np.sqrt(n / (group.max() + 1))
    start += np.random.default_rng(seed).normal(size=(n, 2))
    with igraph_seeded(seed):
        layout = igraph.Graph(n, ends.tolist()).layout_fruchterman_reingold(
            pulls.tolist() or None, niter=200, seed=start.tolist(), grid=False
        )
    return np.array(layout.coords)


def _spread_out(points: np.ndarray, room: tuple[float, float] = LABEL_ROOM) -> np.ndarray:
    """Push apart the points that lack `room`, given as shares of the picture's width and height."""
    spots = (points - points.min(axis=0)) / np.ptp(points, axis=0).clip(1e-9) / room
    for _ in range(60):
        offsets = spots[:, None] - spots
        distances = np.hypot(offsets[..., 0], offsets[..., 1])[..., None].clip(1e-9)
        spots += 0.3 * (offsets / distances * (1 - distances).clip(0)).sum(axis=1)
    return spots


def _caption(ax: Axes, text: str) -> None:
    style: dict[str, Any] = {"ha": "center", "va": "top", "fontsize": 7, "color": "#555"}
    ax.annotate(text, (0.5, 0), (0, -4), "axes fraction", "offset points", **style)


def _tag(ax: Axes, text: str, point: np.ndarray, size: float, boxed: bool) -> None:
    backing = {"facecolor": "white", "alpha": 0.75 if boxed else 0.0, "linewidth": 0, "pad": 0.8}
    place = float(point[0]), float(point[1])
    ax.annotate(
        text, place, (0, 5), textcoords="offset points", fontsize=size, ha="center", bbox=backing
    )
