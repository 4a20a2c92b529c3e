"""Views of `Clusters`."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from swarm_nx.centres import means_and_sse
from swarm_nx_adapters.inputs.matrices import is_network
from swarm_nx_adapters.inputs.scaling import standardised
from swarm_nx_adapters.plots.common import SIZES, Focus, View, colours, draw_scores, literal
from swarm_nx_adapters.plots.network import draw_network
from swarm_nx_adapters.results.clusters import Clusters

MOST_POINTS = 20_000
# What a panel has room to name.
MOST_CLUSTERS = 40
MOST_COLUMNS = 25
MOST_NAMED_ROWS = 80


def _projection(ax: Axes, result: Clusters, data: Any, focus: Focus) -> None:
    title = f"{len(result):,} clusters"
    if is_network(data):
        draw_network(ax, result, data, focus, result.labels, title)
        return
    values, names = result.searched_values(data), [literal(name) for name in result.features]
    centres = means_and_sse(values, result.labels.astype(np.uint32))[0]
    sample = np.random.default_rng(0).permutation(len(values))[:MOST_POINTS]
    rows = values[sample]
    if result.scale != "none":
        names = [f"{name}, standardised" for name in names]
    if len(names) > 2:
        from sklearn.decomposition import PCA

        plane = PCA(min(2, len(rows)), random_state=0).fit(rows)
        rows, centres = plane.transform(rows), plane.transform(centres)
        shares = enumerate(plane.explained_variance_ratio_, 1)
        names = [f"principal component {number} ({share:.0%})" for number, share in shares]
    if len(names) == 1:
        rows = np.column_stack([rows, result.labels[sample]])
        centres, names = np.column_stack([centres, range(len(centres))]), [*names, "cluster"]
    shown = result.labels
    if focus.group is not None:
        shown = np.where(shown == focus.group, shown, -1)
        title = f"Cluster {focus.group} of {len(result):,}"
    area = float(np.clip(6000 / len(rows), 2, 30))
    ax.scatter(
        rows[:, 0],
        rows[:, 1],
        s=area,
        c=colours(shown[sample]),
        linewidths=0,
        rasterized=len(rows) > 3000,
    )
    for number, centre in enumerate(centres[:MOST_CLUSTERS]):
        ax.text(
            centre[0], centre[1], str(number), ha="center", va="center", weight="bold", clip_on=True
        )
    if len(rows) <= MOST_NAMED_ROWS and not isinstance(result.nodes, range):
        _name_rows(ax, rows, [result.nodes[row] for row in sample])
    sampled = f", {len(sample):,} rows sampled" if len(sample) < len(result.nodes) else ""
    ax.set(title=title + sampled, xlabel=names[0], ylabel=names[1])


def _name_rows(ax: Axes, points: np.ndarray, names: list[Any]) -> None:
    ax.margins(0.12)
    for name, point in zip(names, points, strict=True):
        text = literal(f"{name!s:.30}")
        ax.annotate(text, point[:2], (0, 4), textcoords="offset points", ha="center", fontsize=6)


def _scores(ax: Axes, result: Clusters, _: Any) -> None:
    """By the measure that chose the number of clusters."""
    if result.evidence_by_k:
        draw_scores(ax, result.evidence_by_k, len(result), "clusters", "log likelihood gained")
    else:
        draw_scores(ax, result.scores_by_k or {}, len(result), "clusters", "mean silhouette")


def _profiles(ax: Axes, result: Clusters, data: Any, focus: Focus) -> None:
    """The columns on which the centres differ most."""
    values = result.centers[result.labels] if is_network(data) else result.searched_values(data)
    centres = means_and_sse(standardised(values, "columns"), result.labels.astype(np.uint32))[0]
    numbers = list(range(len(result)))[:MOST_CLUSTERS] if focus.group is None else [focus.group]
    columns = np.argsort(-np.abs(centres[numbers]).max(axis=0), kind="stable")[:MOST_COLUMNS]
    cells = centres[numbers][:, np.sort(columns)].T
    reach = min(float(np.abs(cells).max()), 3.0) or 1.0
    image = ax.imshow(cells, cmap="RdBu_r", vmin=-reach, vmax=reach, aspect="auto")
    ax.figure.colorbar(image, ax=ax, label="centre, in deviations from the overall mean")
    ax.set_xticks(range(len(numbers)), map(str, numbers), fontsize=8 if len(numbers) < 20 else 6)
    ax.set_yticks(
        range(len(columns)), [literal(result.features[j]) for j in np.sort(columns)], fontsize=8
    )
    chosen = (
        f": the {len(columns)} most distinct columns" if len(columns) < len(result.features) else ""
    )
    ax.set(title=f"Profiles{chosen}", xlabel="cluster")


CLUSTERS_VIEWS = {
    "projection": View(_projection, needs_data=True),
    "profiles": View(_profiles, needs_data=True),
    "scores": View(
        _scores, applies=lambda result: len(result.evidence_by_k or result.scores_by_k or ()) > 1
    ),
    "sizes": SIZES,
}
