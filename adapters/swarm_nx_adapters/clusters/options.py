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
        "The number of clusters.",
        "By default the likelihood chooses it, and may choose 1. For round clusters the "
        "silhouette and the gaps choose, and for a network its spectrum.",
        at_least=1,
        at_most=MAX_CLUSTERS,
    )
    shape: ShapeOption = declare(
        "auto",
        "The shape of the clusters: round as in k-means, or elliptical, which may be long, "
        "tilted and unequal.",
        "With auto, a table gets whichever is likelier. A plain array, counts, a network and "
        "the published variant get round ones.",
    )
    features: list[str] | None = declare(
        None,
        "The columns or node attributes to use.",
        "The default is all that hold numbers. Columns of categories are used if you name them.",
    )
    exclude: list[str] | None = declare(None, "Columns to leave out, such as a known class.")
    scale: Scale = declare(
        "auto",
        "Whether to standardise the columns, the rows or nothing.",
        "Choose rows to cluster by profile instead of level. With auto, columns are "
        "standardised where the unit of one would decide the result, and rows where they are "
        "genes with counts; a plain array is left alone.",
    )
    threshold: float | None = declare(
        None,
        "Separate rows that are farther apart than this multiple of their cluster's mean distance.",
        "Give 3.5 to find outliers. By default no cluster is split in this way.",
        above=0,
    )
    drop_missing: bool = declare(
        False,
        "Leave out rows that hold a gap or text.",
        "Otherwise a row with gaps is clustered by the values that it has.",
    )
