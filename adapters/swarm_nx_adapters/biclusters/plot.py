"""Views of `Biclusters`."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from swarm_nx.metrics.biclusters import observed_mean
from swarm_nx_adapters.inputs.biclusters import as_searched
from swarm_nx_adapters.inputs.matrices import Matrix, places_of
from swarm_nx_adapters.plots.common import ACCENT, INK, Focus, View, literal
from swarm_nx_adapters.results.biclusters import Biclusters

# The strongest rows of a block, as many as a panel can name.
NAMED_ROWS = 30
MOST_LINES = 150
MOST_TICKS = 50


def _arranged(result: Biclusters, data: Any, number: int) -> tuple[Matrix, np.ndarray, np.ndarray]:
    """The matrix; the block's rows, strongest first; and its columns, from low to high."""
    matrix, item = as_searched(data, result.origin.weight, result), result[number]
    rows = places_of(result.profiles(data).members(number), matrix.rows)
    columns = np.array(places_of(item.columns, matrix.columns))
    return matrix, np.array(rows), columns[np.argsort(np.array(item.profile, float))]


def _in_units_of_each_row(cells: np.ndarray, width: int) -> np.ndarray:
    """Rows may have any level and amplitude, so each is measured by its first `width` cells."""
    cells = cells - observed_mean(cells[:, :width], axis=1)
    spreads = np.sqrt(observed_mean(cells[:, :width] ** 2, axis=1))
    return cells / np.where(spreads > 0, spreads, 1.0)


def _name_columns(ax: Axes, matrix: Matrix, columns: np.ndarray) -> None:
    step = -(-len(columns) // MOST_TICKS)
    names = [literal(matrix.columns[j], 24) for j in columns[::step]]
    ax.set_xticks(range(0, len(columns), step), names, rotation=90, fontsize=6.5)


def _heat_map(ax: Axes, result: Biclusters, data: Any, focus: Focus) -> None:
    number = focus.group or 0
    matrix, rows, inside = _arranged(result, data, number)
    others = np.setdiff1d(np.arange(len(matrix.columns)), inside)
    columns = np.r_[inside, others[:: max(1, -(-len(others) // len(inside)))]]
    shown = rows[:NAMED_ROWS]
    cells = _in_units_of_each_row(matrix.values[np.ix_(shown, columns)], len(inside))
    image = ax.imshow(
        cells, cmap="RdBu_r", vmin=-2.5, vmax=2.5, aspect="auto", interpolation="nearest"
    )
    ax.add_patch(
        Rectangle((-0.5, -0.5), len(inside), len(shown), fill=False, linewidth=2, clip_on=False)
    )
    ax.figure.colorbar(image, ax=ax, label="deviations from the row's mean in the box")
    ax.set_yticks(range(len(shown)), [literal(matrix.rows[i], 40) for i in shown], fontsize=6)
    _name_columns(ax, matrix, columns)
    strongest = f"\nits {len(shown)} strongest rows" if len(shown) < len(rows) else ""
    ax.set_title(f"Bicluster {number} (boxed, {len(rows):,} x {len(inside):,}){strongest}")


def _profiles(ax: Axes, result: Biclusters, data: Any, focus: Focus) -> None:
    matrix, rows, columns = _arranged(result, data, focus.group or 0)
    rows = rows[:: -(-len(rows) // MOST_LINES)]  # evenly, from the strongest to the weakest
    block = _in_units_of_each_row(matrix.values[np.ix_(rows, columns)], len(columns))
    ax.plot(block.T, color=INK, linewidth=0.7, alpha=min(0.7, 10 / len(rows) + 0.08))
    ax.plot(observed_mean(block, axis=0).ravel(), color=ACCENT, linewidth=2)
    _name_columns(ax, matrix, columns)
    title = f"Rows of bicluster {focus.group or 0}, and their mean"
    ax.set(title=title, ylabel="deviations from the row's mean")


def _volumes(ax: Axes, result: Biclusters, _: Any) -> None:
    shapes = np.array(
        [
            (len(item.columns), len(item.rows), item.msr if result.delta else item.correlation)
            for item in result
        ],
        float,
    )
    dots = ax.scatter(shapes[:, 0], shapes[:, 1], c=shapes[:, 2], edgecolors="white", s=50)
    ax.figure.colorbar(
        dots, ax=ax, label="mean squared residue" if result.delta else "correlation of rows"
    )
    ax.locator_params(integer=True, min_n_ticks=1)
    ax.set(title=f"Shapes of {len(result):,} biclusters", xlabel="columns", ylabel="rows")


BICLUSTERS_VIEWS = {
    "heatmap": View(_heat_map, needs_data=True, one_group=True),
    "profiles": View(_profiles, needs_data=True, one_group=True),
    "shapes": View(_volumes),
}
