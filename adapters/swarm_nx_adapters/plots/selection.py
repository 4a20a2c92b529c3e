"""Views of `Selection`."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from swarm_nx_adapters.plots.common import ACCENT, FAINT, INK, View, literal
from swarm_nx_adapters.plots.predictions import draw_agreement
from swarm_nx_adapters.results.selection import Selection

LISTED = 20


def _agreement(ax: Axes, result: Selection, _: Any) -> None:
    draw_agreement(ax, result.observed, result.out_of_sample, np.zeros(len(result.rows), bool))
    ax.set_title(f"Out of sample: Q² {result.q2:.2f}, RMSECV {result.rmsecv:.3g}")


def _front(ax: Axes, result: Selection, _: Any) -> None:
    sizes, scores, _names = zip(*result.front, strict=True)
    ax.plot(sizes, scores, "o-", color=INK, markersize=4, label="search score (optimistic)")
    if result.q2 is not None:
        ax.plot(
            len(result.features), result.q2, "D", color=ACCENT, label="the model, out of sample"
        )
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    ax.set(title="Size against score", xlabel="descriptors", ylabel="Q²")
    ax.legend(fontsize=8)


def _frequency(ax: Axes, result: Selection, _: Any) -> None:
    names = list(result.frequency)[:LISTED]
    shades = [ACCENT if name in result.coefficients else FAINT for name in names]
    ax.barh(range(len(names)), [result.frequency[name] for name in names], color=shades)
    ax.set_yticks(range(len(names)), [literal(name) for name in names], fontsize=8)
    ax.invert_yaxis()
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.set(
        title="How often chosen (coloured: in the model)", xlabel="share of subsets", xlim=(0, 1)
    )


VIEWS = {
    "agreement": View(_agreement, applies=lambda result: result.q2 is not None),
    "front": View(_front),
    "frequency": View(_frequency, applies=lambda result: bool(result.frequency)),
}
