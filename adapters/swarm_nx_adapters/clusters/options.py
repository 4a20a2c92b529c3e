"""The options of `particle_clusters`."""

from dataclasses import dataclass
from typing import Literal

from swarm_nx.options import PaperOptions, declare
from swarm_nx_adapters.inputs.table_options import LevelOptions, Scale

# Merging centres takes time that grows with the square of their number.
MAX_CLUSTERS = 5000

ShapeOption = Literal["auto", "round", "elliptical"]


@dataclass
class ClusterOptions(LevelOptions, PaperOptions):
    n_clusters: int | None = declare(
        None,
        "Default: chosen from the data.",
        "That is by the likelihood, and may be 1. For round clusters it is by the silhouette and "
        "by gaps, and for an embedding by its spectrum.",
        at_least=1,
        at_most=MAX_CLUSTERS,
    )
    shape: ShapeOption = declare(
        "auto",
        "round is k-means; elliptical allows long, tilted and unequal clusters.",
        "auto takes the likelier for a table, and round for a plain array, counts, a network's "
        "embedding and the published variant.",
    )
    features: list[str] | None = declare(
        None, "The columns or node attributes to use.", "They may hold categories."
    )
    exclude: list[str] | None = declare(None, "Columns to leave out.")
    scale: Scale = declare(
        "auto",
        "What to standardise; rows gives profiles.",
        "auto takes the columns where the unit of one would decide the result, and the rows where "
        "they are genes with counts. It leaves a plain array alone.",
    )
    threshold: float | None = declare(
        None,
        "Split rows this many mean distances apart; 3.5 finds outliers.",
        "Clusters are split by colouring, and the distance is their own mean.",
        above=0,
    )
    drop_missing: bool = declare(
        False,
        "Leave out rows that hold a gap or text.",
        "Otherwise a row with gaps is clustered by the values that it has.",
    )
