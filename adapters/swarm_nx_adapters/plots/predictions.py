"""Views of `Predictions`."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from swarm_nx.kernels.jit import Floats
from swarm_nx_adapters.plots.common import ACCENT, FAINT, INK, View, literal
from swarm_nx_adapters.results.predictions import Predictions

NAMED_ROWS = 30


def draw_points(ax: Axes, x: Floats, y: Floats, outside: np.ndarray) -> None:
    style: dict[str, Any] = {"s": 22 if len(x) < 500 else 5, "alpha": 0.8, "linewidths": 0}
    ax.scatter(x[~outside], y[~outside], color=INK, **style)
    if outside.any():
        label = "outside the training range"
        ax.scatter(x[outside], y[outside], color=ACCENT, marker="D", label=label, **style)
        ax.legend(fontsize=8)


def draw_agreement(ax: Axes, observed: Floats, predicted: Floats, outside: np.ndarray) -> None:
    """Predicted against observed, on equal axes, with the line of perfect agreement."""
    draw_points(ax, observed, predicted, outside)
    ends = *ax.get_xlim(), *ax.get_ylim()
    limits = min(ends), max(ends)
    ax.plot(limits, limits, color=FAINT, zorder=0)
    ax.set(xlim=limits, ylim=limits, xlabel="observed", ylabel="predicted")


def _outside(result: Predictions) -> np.ndarray:
    return np.array([bool(names) for names in result.outside], bool)


def _agreement(ax: Axes, result: Predictions, _: Any) -> None:
    draw_agreement(ax, result.observed, result.predicted, _outside(result))
    ax.set_title(f"External Q² {result.q2:.2f}, RMSE {result.rmse:.3g}")


def _ranking(ax: Axes, result: Predictions, _: Any) -> None:
    order = np.argsort(-result.predicted)[: np.isfinite(result.predicted).sum()]
    ranks = np.arange(1.0, len(order) + 1)
    draw_points(ax, result.predicted[order], ranks, _outside(result)[order])
    if len(order) <= NAMED_ROWS:
        ax.set_yticks(ranks, [literal(result.rows[row]) for row in order], fontsize=8)
        ax.grid(axis="y", color=FAINT, alpha=0.4)
    else:
        ax.set_ylabel("rank")
    ax.invert_yaxis()
    ax.set(title="Predictions, highest first", xlabel="predicted", axisbelow=True)


VIEWS = {
    "agreement": View(_agreement, applies=lambda result: result.q2 is not None),
    "ranking": View(_ranking, applies=lambda result: bool(np.isfinite(result.predicted).any())),
}
