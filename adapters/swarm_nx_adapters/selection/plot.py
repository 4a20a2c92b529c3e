"""Views of `Selection` and `Predictions`."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from swarm_nx.kernels.jit import Floats
from swarm_nx_adapters.plots.common import ACCENT, FAINT, INK, View, literal
from swarm_nx_adapters.results.predictions import Predictions
from swarm_nx_adapters.results.selection import Selection
from swarm_nx_adapters.results.validation import LARGE_RESIDUAL

LISTED = 20
NAMED_ROWS = 30
NAMED_OUTLIERS = 5
MOST_BINS = 10
FEWEST_IN_BIN = 15
FAR_LEVERAGE = 10  # times the limit; beyond it, a linear axis would hide all other rows


def draw_points(ax: Axes, x: Floats, y: Floats, outside: np.ndarray | None = None) -> None:
    style: dict[str, Any] = {"s": 22 if len(x) < 500 else 5, "alpha": 0.8, "linewidths": 0}
    outside = np.zeros(len(x), bool) if outside is None else outside
    ax.scatter(x[~outside], y[~outside], color=INK, **style)
    if outside.any():
        label = "outside the domain"
        ax.scatter(x[outside], y[outside], color=ACCENT, marker="D", label=label, **style)
        ax.legend(fontsize=8)


def draw_agreement(
    ax: Axes, observed: Floats, predicted: Floats, outside: np.ndarray | None = None
) -> None:
    """Predicted against observed, on equal axes, with the line of perfect agreement."""
    draw_points(ax, observed, predicted, outside)
    ends = *ax.get_xlim(), *ax.get_ylim()
    limits = min(ends), max(ends)
    ax.plot(limits, limits, color=FAINT, zorder=0)
    ax.set(xlim=limits, ylim=limits, xlabel="observed", ylabel="predicted")


def _scale(result: Selection | Predictions) -> str:
    return " (log10)" if result.log_target else ""


def _agreement(ax: Axes, result: Selection, _: Any) -> None:
    draw_agreement(ax, result.observed, result.out_of_sample)
    ax.set_title(f"Out of sample: Q² {result.q2:.2f}, RMSECV {result.rmsecv:.3g}{_scale(result)}")


def _known(result: Selection | Predictions) -> tuple[Floats, Floats]:
    codes, probabilities = result.scored()
    both = np.isfinite(codes + probabilities)
    return codes[both], probabilities[both]


def _roc(ax: Axes, result: Selection | Predictions, _: Any) -> None:
    from sklearn.metrics import roc_curve

    figures = result.class_accuracy
    ax.plot(*roc_curve(*_known(result))[:2], color=INK)
    ax.plot([0, 1], [0, 1], color=FAINT, zorder=0)
    called = 1 - (figures.specificity or 0), figures.sensitivity or 0
    ax.plot(*called, "D", color=ACCENT, label="the labels")
    ax.legend(fontsize=8, loc="lower right")
    source = "Out of sample:" if isinstance(result, Selection) else "External"
    ax.set(title=f"{source} AUC {result.auc:.2f}", xlabel="1 - specificity", ylabel="sensitivity")


def _calibration(ax: Axes, result: Selection | Predictions, _: Any) -> None:
    codes, probabilities = _known(result)
    count = int(np.clip(len(codes) // FEWEST_IN_BIN, 2, MOST_BINS))
    bins = np.array_split(np.argsort(probabilities), count)
    foretold, seen = ([side[rows].mean() for rows in bins] for side in (probabilities, codes))
    ax.plot(foretold, seen, "o-", color=INK, markersize=4)
    ax.plot([0, 1], [0, 1], color=FAINT, zorder=0)
    label = literal(result.coding and result.coding.positive)
    ax.set(title="Calibration", xlabel=f"probability of {label}", ylabel="share observed")


def _residuals(ax: Axes, result: Selection, _: Any) -> None:
    draw_points(ax, result.out_of_sample, result.observed - result.out_of_sample)
    ax.axhline(0, color=FAINT, zorder=0)
    ax.set(title="Residuals, out of sample", xlabel="predicted", ylabel="observed - predicted")


def _williams(ax: Axes, result: Selection | Predictions, _: Any) -> None:
    leverage, limit, residuals = result.leverage, result.leverage_limit, result.residuals
    assert leverage is not None and limit is not None
    draw_points(ax, leverage, residuals, leverage > limit)
    for bound in -LARGE_RESIDUAL, LARGE_RESIDUAL:
        ax.axhline(bound, color=FAINT, linestyle="--", zorder=0)
    ax.axvline(limit, color=FAINT, linestyle="--", zorder=0)
    excess = np.nan_to_num(np.maximum(leverage / limit, abs(residuals) / LARGE_RESIDUAL))
    for row in np.argsort(-excess)[: min(NAMED_OUTLIERS, (excess > 1).sum())]:
        name, place = literal(result.rows[row], 20), (leverage[row], residuals[row])
        ax.annotate(name, place, (3, 3), textcoords="offset points", fontsize=7)
    ax.set(
        title=f"Williams plot: leverage limit {limit:.3g}",
        xlabel="leverage",
        ylabel="deviance residual" if result.coding else "standardised residual",
        xscale="log" if np.nanmax(leverage) > FAR_LEVERAGE * limit else "linear",
    )


def _has_williams(result: Selection | Predictions) -> bool:
    return result.leverage is not None and bool(np.isfinite(result.residuals).any())


def _shuffles(ax: Axes, result: Selection, _: Any) -> None:
    name, real = ("AUC", result.auc) if result.coding else ("Q²", result.q2)
    ax.hist(result.shuffled, color=FAINT, label="target shuffled")
    ax.axvline(real or 0, color=ACCENT, label="the model")
    ax.yaxis.set_major_locator(MaxNLocator(integer=True))
    ax.set(title=f"y-shuffling: p = {result.p_value:.3g}", xlabel=f"{name}, out of sample")
    ax.set_ylabel("shuffles")
    ax.legend(fontsize=8)


def _draw_bars(ax: Axes, names: list[Any], lengths: Any, coloured: Any) -> None:
    ax.barh(range(len(names)), lengths, color=[ACCENT if yes else FAINT for yes in coloured])
    ax.set_yticks(range(len(names)), [literal(name) for name in names], fontsize=8)
    ax.invert_yaxis()


def _coefficients(ax: Axes, result: Selection, _: Any) -> None:
    assert result.standardised is not None
    lengths = result.standardised[:LISTED]
    _draw_bars(ax, result.features[:LISTED], lengths, lengths > 0)
    unit = "log-odds" if result.coding else "deviations of the target"
    ax.set(title="Standardised coefficients", xlabel=f"{unit} per deviation")


def _front(ax: Axes, result: Selection, _: Any) -> None:
    sizes, scores, _names = zip(*result.front, strict=True)
    ax.plot(sizes, scores, "o-", color=INK, markersize=4, label="search score (optimistic)")
    if result.q2 is not None and not result.coding:
        ax.plot(
            len(result.features), result.q2, "D", color=ACCENT, label="the model, out of sample"
        )
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    ax.set(title="Size against score", xlabel="descriptors", ylabel="Q²")
    ax.legend(fontsize=8)


def _frequency(ax: Axes, result: Selection, _: Any) -> None:
    names = list(result.frequency)[:LISTED]
    shares = [result.frequency[name] for name in names]
    _draw_bars(ax, names, shares, [name in result.coefficients for name in names])
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.set(
        title="How often chosen (coloured: in the model)", xlabel="share of subsets", xlim=(0, 1)
    )


def _has_q2(result: Selection | Predictions) -> bool:
    return result.q2 is not None and not result.coding


_CLASS_VIEWS = {
    "roc": View(_roc, applies=lambda result: result.auc is not None),
    "calibration": View(_calibration, applies=lambda result: result.auc is not None),
}

SELECTION_VIEWS = {
    "agreement": View(_agreement, applies=_has_q2),
    "residuals": View(_residuals, applies=_has_q2),
    **_CLASS_VIEWS,
    "williams": View(_williams, applies=_has_williams),
    "shuffles": View(_shuffles, applies=lambda result: result.p_value is not None),
    "coefficients": View(_coefficients, applies=lambda result: result.standardised is not None),
    "front": View(_front),
    "frequency": View(_frequency, applies=lambda result: bool(result.frequency)),
}


def _external(ax: Axes, result: Predictions, _: Any) -> None:
    draw_agreement(ax, *result.scored(), result.outside_domain)
    ax.set_title(f"External Q² {result.q2:.2f}, RMSE {result.rmse:.3g}{_scale(result)}")


def _ranking(ax: Axes, result: Predictions, _: Any) -> None:
    order = np.argsort(-result.predicted)[: np.isfinite(result.predicted).sum()]
    ranks = np.arange(1.0, len(order) + 1)
    draw_points(ax, result.predicted[order], ranks, result.outside_domain[order])
    if len(order) <= NAMED_ROWS:
        ax.set_yticks(ranks, [literal(result.rows[row]) for row in order], fontsize=8)
        ax.grid(axis="y", color=FAINT, alpha=0.4)
    else:
        ax.set_ylabel("rank")
    ax.invert_yaxis()
    label = f"probability of {literal(result.coding.positive)}" if result.coding else "predicted"
    ax.set(title="Predictions, highest first", xlabel=label, axisbelow=True)
    ax.set_xscale("log" if result.log_target else "linear")


PREDICTIONS_VIEWS = {
    "agreement": View(_external, applies=_has_q2),
    **_CLASS_VIEWS,
    "ranking": View(_ranking, applies=lambda result: bool(np.isfinite(result.predicted).any())),
    "williams": View(_williams, applies=_has_williams),
}
