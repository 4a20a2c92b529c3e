"""One self-contained HTML page: summary, pictures, a searchable table, and how to repeat it."""

import json
from base64 import b64encode
from html import escape
from importlib.resources import files
from string import Template
from typing import Any

import swarm_nx
from swarm_nx_adapters.plots import possible_views, render
from swarm_nx_adapters.results.base import Result

MOST_CELLS = 1_000_000


def report(name: str, command: str, summary: list[str], result: Result, data: Any) -> str:
    frame = result.to_frame()
    shown = frame.head(MOST_CELLS // max(frame.shape[1], 1))
    table = {
        "columns": list(map(str, frame)),
        "rows": [
            list(map(_cell, row))
            for row in shown.astype(object).where(shown.notna(), "").to_numpy()
        ],
    }
    pictures = (_picture(result, data, view) for view in possible_views(result, data))
    cut = f"The first {len(shown):,} of {len(frame):,} rows; --output FILE.tsv writes them all."
    page = Template(files(__package__).joinpath("report.html").read_text("utf-8"))
    return page.substitute(
        name=name,
        headline=escape(summary[0]),
        summary=escape("\n".join(summary[1:])),
        pictures="\n".join(pictures),
        cut=cut if len(shown) < len(frame) else "",
        # No name can close the script element that holds the table.
        table=json.dumps(table, separators=(",", ":")).replace("<", "\\u003c"),
        command=escape(command),
        version=swarm_nx.__version__,
        seed=result.run.seed,
    )


def _picture(result: Result, data: Any, view: str) -> str:
    encoded = b64encode(render(result, data, "png", [view], dpi=150)).decode()
    return f'<img alt="{view}" src="data:image/png;base64,{encoded}">'


def _cell(value: Any) -> str:
    return f"{value:.6g}" if isinstance(value, float) else str(value)
