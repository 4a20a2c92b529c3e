"""The options of `bat_biclusters`."""

from dataclasses import dataclass
from typing import Literal

from swarm_nx.options import PaperOptions, declare
from swarm_nx_adapters.inputs.table_options import LevelOptions

# Coexpression lists what a person can read through; the others cover the matrix.
DEFAULT_COUNTS = {"coexpression": 60, "residue": 100, "significant": 100}
DEFAULT_OVERLAP = 0.25
# Every pair is compared, for the overlap.
MAX_BICLUSTERS = 5000


@dataclass
class BiclusterOptions(LevelOptions, PaperOptions):
    n_biclusters: int | None = declare(
        None,
        "The most to find. Default: 60; in other modes 100.",
        "If you give it and fewer are found, a warning says why.",
        at_least=1,
        at_most=MAX_BICLUSTERS,
    )
    mode: Literal["coexpression", "residue", "significant"] | None = declare(
        None,
        "Rows that correlate (the default); blocks under delta; or tight blocks that beat chance.",
        "Only the residue mode finds some in noise too. `delta`, `flat_rows` and the published "
        "variant belong to it, and choose it if no mode is given.",
    )
    delta: float | None = declare(
        None,
        "Limit on the mean squared residue. Default: automatic.",
        "That is a third of the median row's, so that rescaling the matrix changes nothing.",
        above=0,
    )
    max_overlap: float = declare(
        DEFAULT_OVERLAP, "Largest Jaccard index between two biclusters.", at_least=0, at_most=0.99
    )
    flat_rows: bool = declare(
        False, "Admit rows whose variance is under delta.", "They pass with no pattern."
    )
