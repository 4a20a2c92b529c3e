"""The options of `butterfly_features`."""

from dataclasses import dataclass
from typing import Literal

from swarm_nx.options import PaperOptions, declare

Search = Literal["ensemble", "front"]


@dataclass
class SelectionOptions(PaperOptions):
    max_features: int | None = declare(
        None,
        "The most descriptors that the model may have.",
        "The default is 50 and half the rows, and rises up to 200 where more predict clearly "
        "better. The published variant has no limit.",
        at_least=1,
    )
    smiles: str | None = declare(
        None,
        "A column of structures, from which RDKit computes the descriptors.",
        "Other columns are then used only if `keep` names them.",
    )
    log_target: bool | None = declare(
        None,
        "Model the logarithm of the target. Predictions stay in its own unit.",
        "By default that is done for a positive, skewed target that spans three powers of ten, "
        "such as an IC50. Switch it off to fit the values as they are.",
    )
    units: str | None = declare(
        None,
        "The column that gives each target's unit, if they differ, such as nM and uM.",
        "Values are converted to the commonest unit, and rows that cannot be are left out. "
        "Without it, a column of mixed units stops the run.",
    )
    exclude: list[str] = declare((), "Columns that are not descriptors, such as a second assay.")
    keep: list[str] = declare(
        (), "True descriptors that would be set aside as copies of the target."
    )
    search: Search = declare(
        "ensemble",
        "Average many short searches (ensemble), or make one long search (front).",
        "Choose front only to see the best score at each size, since its model usually predicts "
        "worse.",
    )
    nested: bool | None = declare(
        None,
        "Validate by repeating the whole selection without each fold.",
        "It takes six times as long. By default only a single search does so, since it has no "
        "other figure out of sample.",
    )
    shuffles: int | None = declare(
        None,
        "Repeat everything this many times with the target shuffled, for a p-value.",
        "The default is none, except that the command makes 19 for an HTML report.",
        at_least=0,
    )
