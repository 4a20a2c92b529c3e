"""Pictures of results. The `plot.py` of a method lists its views, as `KIND_VIEWS`."""

import io
import warnings
from collections.abc import Mapping
from importlib import import_module
from threading import Lock
from typing import Any

from matplotlib import rc_context, rcParams
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import get_font_names

from swarm_nx.errors import InputError, option
from swarm_nx.options import check
from swarm_nx_adapters.plots.common import CONVERGENCE, Focus, View
from swarm_nx_adapters.results.base import Result

PANEL_INCHES = 6.6, 5.4
DRAWN_GROUPS = 12  # in a report, where each takes a fifth of a second and 100 kB
# For Chinese, Japanese and Korean, which matplotlib's own font lacks. A line for each system.
FURTHER_FONTS = (
    *("Noto Sans CJK JP", "WenQuanYi Zen Hei"),
    *("Microsoft YaHei", "Yu Gothic", "Malgun Gothic"),
    "Arial Unicode MS",
)
# matplotlib's font cache is not safe for two threads, and the MCP server draws on several.
_drawing = Lock()


def plot(
    result: Result,
    data: Any = None,
    *,
    view: str | None = None,
    group: int | None = None,
    pos: Mapping[Any, Any] | None = None,
    seed: int = 0,
    ax: Axes | None = None,
) -> Axes:
    """Draw one view of a result.

    Parameters
    ----------
    result : any result of this package
    data : graph, DataFrame, array or None
        What was searched. Results do not keep it, and views of it need it.
    view : str or None
        None is the first view that `data` allows. ``docs/pictures.md`` lists them.
    group : int or None
        Draw this group or bicluster alone. Of biclusters, None is the first.
    pos : dict or None
        From node to x and y, as networkx's layouts give it. None pulls each group together.
    seed : int
        Repeats that layout.
    ax : matplotlib.axes.Axes or None
        None makes a new pyplot figure.

    Returns
    -------
    matplotlib.axes.Axes

    See Also
    --------
    describe, save

    Examples
    --------
    >>> import networkx as nx, swarm_nx
    >>> from matplotlib.figure import Figure
    >>> G = nx.karate_club_graph()
    >>> swarm_nx.plot(swarm_nx.bat_communities(G), G, ax=Figure().subplots()).get_title()
    '4 communities'
    """
    known = _views(result)
    if view is None:
        view = next(iter(possible_views(result, data, group)))
    if view not in known:
        raise InputError(f"view is {view!r}; choose one of {', '.join(map(repr, known))}.")
    if known[view].needs_data and data is None:
        raise InputError(f"The {view} view shows the input too. Call plot(result, data).")
    drawable = len(result) if known[view].needs_data and isinstance(result, list) else 0
    if check("group", group, int | None, at_least=0) not in (None, *range(drawable)):
        raise InputError(f"The {view} view has no group {group}. Pass the data, and a listed id.")
    focus = (
        [Focus(group, pos, check("seed", seed, int, at_least=0))] if known[view].needs_data else []
    )
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.figure(figsize=PANEL_INCHES, layout="constrained").subplots()
    ax.spines[["top", "right"]].set_visible(False)
    if known[view].applies(result):
        installed = filter(set(get_font_names()).__contains__, FURTHER_FONTS)
        with rc_context({"font.family": [*rcParams["font.family"], *installed]}):
            known[view].draw(ax, result, data, *focus)
    else:
        ax.text(0.5, 0.5, "Nothing to show", ha="center", transform=ax.transAxes)
        ax.set_axis_off()
    return ax


def possible_views(result: Result, data: Any, group: int | None = None) -> list[str]:
    """Never none: for an empty result, one that says so."""
    views = {
        name: view
        for name, view in _views(result).items()
        if (data is not None if view.needs_data else group is None) and not view.on_request
    }
    if not any(view.needs_data for view in _views(result).values()) and not views:
        raise InputError(f"This kind of result is drawn whole. Leave out {option('group')}.")
    if not views:
        raise InputError(f"A picture of one group shows the input too. Give {option('data')}.")
    return [name for name, view in views.items() if view.applies(result)] or list(views)[:1]


def panels(result: Any, data: Any) -> list[tuple[str, int | None]]:
    """The pictures of a report, each as a view and a group."""
    known, views = _views(result), possible_views(result, data)
    single = [view for view in views if known[view].one_group and result]
    groups = range(min(len(result), DRAWN_GROUPS) if single else 0)
    whole = [(view, None) for view in views if view not in single]
    return [*((view, group) for group in groups for view in single), *whole]


def render(
    result: Result,
    data: Any,
    file_format: str,
    views: list[str] | None = None,
    dpi: int = 110,
    group: int | None = None,
    for_a_page: bool = False,
) -> bytes:
    """The given views, or all that are possible, side by side in a PNG, SVG or PDF.

    An SVG `for_a_page` leaves its text to the browser, and holds its many dots and lines as pixels.
    """
    views = views or possible_views(result, data, group)
    columns = min(len(views), 2 if len(views) == 4 else 3)
    rows = -(-len(views) // columns)
    content = io.BytesIO()
    fonts = "none" if for_a_page else "path"
    with _drawing, warnings.catch_warnings(), rc_context({"svg.fonttype": fonts}):
        warnings.filterwarnings("ignore", "Glyph .* missing")  # drawn as boxes, as well as can be
        figure = Figure((PANEL_INCHES[0] * columns, PANEL_INCHES[1] * rows), layout="constrained")
        for place, view in enumerate(views, 1):
            plot(result, data, view=view, group=group, ax=figure.add_subplot(rows, columns, place))
        for ax in figure.axes if for_a_page else ():
            for marks in (*ax.collections, *ax.lines):
                marks.set_rasterized(True)
        figure.savefig(content, format=file_format, dpi=dpi)
    return content.getvalue()


def _views(result: Result) -> dict[str, View]:
    if not isinstance(result, Result):
        raise InputError(f"Expected a result of swarm_nx, not {type(result).__name__}.")
    module = import_module(f"swarm_nx_adapters.{result.method or result.kind}.plot")
    return getattr(module, f"{result.kind.upper()}_VIEWS") | {"convergence": CONVERGENCE}
