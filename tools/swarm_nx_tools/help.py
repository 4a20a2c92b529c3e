"""How `--help` words and arranges a command's options."""

import re
from dataclasses import fields
from typing import Any

from pydantic.fields import FieldInfo
from typer.core import TyperCommand

from swarm_nx_adapters.formats.options import ReadGraph, ReadTable
from swarm_nx_tools.request import Advice

# An option goes to the first section that names it. A command's own come before all of these.
SECTIONS = {
    "Output": ["output", "per_group", "plot", "as_json"],
    "The run": ["seed", "effort", "time_limit", "n_jobs", "islands", "scheduler"],
    "The paper's algorithm": ["variant", "set"],
    "Reading the file": [each.name for each in fields(ReadTable)],
    "Reading a network": [each.name for each in fields(ReadGraph)],
}
EVERYDAY = ["resolution", "n_communities", "n_clusters", "n_biclusters", "target", "annotations"]
FROM_A_TABLE = ["neighbors", "metric", "log2", "counts", "scale", "transpose", "drop_missing"]


def help_text(field: FieldInfo) -> str:
    """The description and the advice, with other options spelt as flags."""
    advice = [each.text for each in field.metadata if isinstance(each, Advice)]
    text = " ".join([field.description or "", *advice]).replace("``", "")
    return re.sub(r"`(\w+)`", lambda name: "--" + name[1].replace("_", "-"), text).strip()


class SectionedCommand(TyperCommand):
    """Lists the everyday options first, and the shared ones under headings."""

    def format_options(self, ctx: Any, formatter: Any) -> None:
        records = {each.name: each.get_help_record(ctx) for each in self.get_params(ctx)}
        shared = SECTIONS | {
            "Making a network from a table": FROM_A_TABLE * ("neighbors" in records)
        }
        placed = {"path", "help", *(name for names in shared.values() for name in names)}
        own = EVERYDAY + [name for name in records if name not in placed]
        for title, names in {"Input": ["path"], "Options": own, **shared, "Help": ["help"]}.items():
            if rows := [records.pop(name) for name in names if name in records]:
                with formatter.section(title):
                    formatter.write_dl(rows)
