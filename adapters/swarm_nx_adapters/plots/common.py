"""What all pictures share: the view type, colours, safe labels, and two general views."""

from collections.abc import Callable, Mapping
from textwrap import fill
from typing import Any, NamedTuple

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from swarm_nx_adapters.results.base import Groups, Result

INK, ACCENT, FAINT = "#1f5f8b", "#c8502d", "#c9c9c9"
# Strong hues first and then tints and shades, without the greys, which mean "in no group".
_PALETTE = np.vstack(
    [
        colormaps["tab20"](np.r_[0:14:2, 16, 18, 1:14:2, 17, 19]),
        colormaps["tab20b"](np.r_[0:20:4, 2:20:4, 1:20:4, 3:20:4]),
        colormaps["Dark2"](np.r_[0, 3]),
    ]
)
N_COLOURS = len(_PALETTE)
LINE_LETTERS = 28
MOST_LINES = 4  # beyond which a name would crowd out the picture


class Focus(NamedTuple):
    """What the caller of `plot` asks of a view of the data."""

    group: int | None = None
    pos: Mapping[Any, Any] | None = None
    seed: int = 0


class View(NamedTuple):
    draw: Callable[..., None]
    """Takes the axes, the result and the data; if it `needs_data`, a `Focus` too."""
    needs_data: bool = False
    applies: Callable[[Any], bool] = bool
    on_request: bool = False
    one_group: bool = False
    """Whether it shows one group at a time, so that a report draws it for several."""


def colours(groups: Any) -> np.ndarray:
    """A colour for each group number, the same in every view; grey for -1."""
    numbers = np.asarray(groups)
    return np.where(numbers[..., None] < 0, (0.8, 0.8, 0.8, 1.0), _PALETTE[numbers % N_COLOURS])


def literal(name: object, width: int = LINE_LETTERS) -> str:
    """A user's name, wrapped, in a form that matplotlib will not read as mathematics."""
    text = "".join(char if char.isprintable() else " " for char in str(name))
    return fill(text, width, max_lines=MOST_LINES, placeholder="…").replace("$", r"\$")


def _sizes(ax: Axes, result: Groups, _: Any) -> None:
    sizes = np.array([len(group) for group in result])
    if len(sizes) <= 60:
        ax.bar(range(len(sizes)), sizes, color=colours(range(len(sizes))))
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))
        ax.set_xlabel("group")
    else:
        ax.loglog(np.arange(1, len(sizes) + 1), np.sort(sizes)[::-1], ".", color=INK)
        ax.set_xlabel("rank")
    ax.set(title="Sizes", ylabel="members")


def draw_scores(ax: Axes, by_k: dict[int, float], chosen: int, things: str, score: str) -> None:
    scores = dict(sorted(by_k.items()))
    ax.plot(list(scores), list(scores.values()), "o-", color=INK)
    if chosen in scores:
        ax.plot(chosen, scores[chosen], "o", color=ACCENT, markersize=10, label="chosen")
        ax.legend(frameon=False, loc="best")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.set(title="Score at each k tried", xlabel=things, ylabel=score)


def scores_by_k(things: str, score: str) -> View:
    def draw(ax: Axes, result: Any, _: Any) -> None:
        draw_scores(ax, result.scores_by_k, len(result), things, score)

    return View(draw, applies=lambda result: len(result.scores_by_k or ()) > 1)


def _scored_steps(result: Result) -> list[tuple[float, float]]:
    """None at all if the score never changed."""
    steps = [(step.seconds, step.score) for step in result.run.history if step.score is not None]
    return steps if len({score for _, score in steps}) > 1 else []


def _convergence(ax: Axes, result: Result, _: Any) -> None:
    ax.step(*np.transpose(_scored_steps(result)), where="post", color=INK)
    ax.ticklabel_format(axis="y", useOffset=False)
    ax.set(title="Convergence", xlabel="seconds", ylabel="the search's best score")
    ax.set_xlim(left=0)


SIZES = View(_sizes)
CONVERGENCE = View(
    _convergence, applies=lambda result: bool(_scored_steps(result)), on_request=True
)
