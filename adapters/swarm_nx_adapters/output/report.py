"""A result's summary as one offline page, with whole tables, pictures, and how to repeat it."""

import json
from base64 import b64encode
from collections.abc import Callable, Iterable
from html import escape
from importlib.metadata import version
from importlib.resources import files
from numbers import Integral, Real
from string import Template
from typing import Any

from matplotlib.colors import to_hex

from swarm_nx.errors import Mention
from swarm_nx_adapters.inputs.edges import is_missing
from swarm_nx_adapters.plots import DRAWN_GROUPS, panels, render
from swarm_nx_adapters.plots.common import N_COLOURS, colours
from swarm_nx_adapters.results.base import Result
from swarm_nx_adapters.results.summary import Table, quoted

MOST_CELLS = 1_000_000  # of one table, beyond which a browser is slow to open the page
# The page may reach a reader who has never seen the manual.
MEANINGS = {
    "density": "the share of its pairs of members that are joined",
    "conductance": "the share of its edges' weight that leads outside, so lower is more closed",
    "tied_to": "the groups to which it has the most weight",
    "opposed_to": "the groups to which it has the most negative weight",
    "participation": "0 if a node's edges stay in one group, and nearer 1 the more they spread",
    "confidence": "how alike a node's community is from run to run, from 0 to 1",
    "silhouette": "near 1 if its rows are far from other clusters, and near 0 if they touch",
    "distinguishing": "its mean in a column, and by how many deviations that differs from all rows",
    "correlation": "the median correlation of two of its rows",
    "msr": "the mean squared residue, which is 0 if its rows differ only by an offset",
    "chance_share": "the share of its rows that would match the pattern by chance",
    "FDR": "the share of false findings to expect among those this strong",
    "fdr": "the share of false findings to expect down to this row",
    "evidence": "the bits saved against no communities, so higher is better supported",
    "standardised": "the coefficient for a change of one standard deviation",
    "frequency": "the share of the searches that chose the descriptor",
    "vif": "the variance inflation; above 10, the other descriptors nearly determine this one",
    "leverage": "how far a row lies from the training rows' centre",
    "residual": "the error out of sample, in units of the typical error",
}


def report(result: Result, data: Any, spell: Callable[[Mention], str]) -> str:
    summary, origin, run = result.summary(data, whole=True).spelt(spell), result.origin, result.run
    data = result.searched if data is None else data
    finding, *figures = summary.findings
    content = {
        "tables": list(map(_whole, summary.tables)),
        "palette": [to_hex(colour) for colour in colours(range(N_COLOURS))],
    }
    drawn = panels(result, data)
    some = (
        any(group == DRAWN_GROUPS - 1 for _, group in drawn) and len(summary.groups) > DRAWN_GROUPS
    )
    page = Template(files(__package__).joinpath("report.html").read_text("utf-8"))
    return page.substitute(
        title=escape(result.kind.capitalize() + (f" of {origin.name}" if origin.name else "")),
        verdicts=_each("p", summary.verdicts),
        finding=escape(finding),
        figures=_each("li", [*figures, *summary.notes]),
        pictures="\n".join(_picture(result, data, *panel) for panel in drawn),
        undrawn=f"The first {DRAWN_GROUPS} groups are drawn." if some else "",
        # No name can close the script element that holds the tables.
        content=json.dumps(content, separators=(",", ":")).replace("<", "\\u003c"),
        command=escape(origin.call or f"The same call, with seed={run.seed}"),
        closing=escape(" ".join([*summary.closing, f"Page by swarm-nx {version('swarm-nx')}."])),
    )


def _each(tag: str, lines: Iterable[str]) -> str:
    return "".join(f"<{tag}>{escape(line)}</{tag}>" for line in lines)


def _whole(table: Table) -> dict[str, Any]:
    """For the page's script. Columns that hold nothing are left out."""
    rows = range(min(len(table), MOST_CELLS // len(table.columns)))
    cells = {
        name: [_cell(values[row], table.formats.get(name, "")) for row in rows]
        for name, values in table.columns.items()
    }
    cells = {name: column for name, column in cells.items() if any(cell != "" for cell in column)}
    lists = {
        name: [list(map(str, names_of(row))) for row in rows]
        for name, names_of in table.lists.items()
    }
    return {
        "title": table.title,
        "meanings": [f"{_heading(name)}: {MEANINGS[name]}." for name in cells if name in MEANINGS],
        "total": len(table),
        "columns": list(map(_heading, cells)),
        "rows": list(zip(*cells.values(), strict=True)),
        "lists": {name: column for name, column in lists.items() if any(column)},
        "colours": None if table.colours is None else [int(table.colours[row]) for row in rows],
    }


def _heading(name: object) -> str:
    return str(name).replace("_", " ")


def _picture(result: Result, data: Any, view: str, group: int | None) -> str:
    """As SVG, whose text the browser draws in its own fonts, so that every script is legible."""
    encoded = b64encode(render(result, data, "svg", [view], 130, group, for_a_page=True)).decode()
    return f'<img alt="{view}" src="data:image/svg+xml;base64,{encoded}">'


def _cell(value: Any, style: str) -> str | float:
    """Numbers stay numbers, so that they sort as such."""
    if isinstance(value, list):
        return ", ".join(quoted(str(name)) for name in value)
    if is_missing(value):
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Integral):
        return int(value) if abs(int(value)) < 2**53 else str(value)
    if isinstance(value, Real) and abs(float(value)) < float("inf"):
        return float(format(value, style if style.endswith("g") else ".4g"))
    return str(value)
