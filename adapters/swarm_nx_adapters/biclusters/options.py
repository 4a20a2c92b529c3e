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
        "The most biclusters to find.",
        "The default is 60, or 100 in the residue and significant modes. If you give a number "
        "and fewer are found, a warning says why.",
        at_least=1,
        at_most=MAX_BICLUSTERS,
    )
    mode: Literal["coexpression", "residue", "significant"] | None = declare(
        None,
        "What to find: rows that correlate (coexpression, the default), large blocks with a "
        "residue below delta (residue), or tight blocks that beat chance (significant).",
        "Only the residue mode finds blocks in noise too. It is chosen for you if you give "
        "`delta`, `flat_rows` or the published variant and no mode.",
    )
    delta: float | None = declare(
        None,
        "In the residue mode, the largest mean squared residue of a bicluster.",
        "Lower it for tighter, smaller blocks. The default is a third of the median row's "
        "residue, so that rescaling the matrix changes nothing.",
        above=0,
    )
    max_overlap: float = declare(
        DEFAULT_OVERLAP,
        "The largest share of their cells that two biclusters may have in common.",
        "It is their Jaccard index. Lower it for biclusters that are more distinct.",
        at_least=0,
        at_most=0.99,
    )
    flat_rows: bool = declare(
        False,
        "In the residue mode, admit rows whose variance is below delta.",
        "Such rows fit any block without following its pattern, so give this only to compare "
        "with programs that admit them.",
    )
