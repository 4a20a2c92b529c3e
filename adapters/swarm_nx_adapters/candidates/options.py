"""The options of `candidate_genes`."""

from dataclasses import dataclass

from swarm_nx.options import PaperOptions, declare
from swarm_nx_adapters.clusters.options import MAX_CLUSTERS
from swarm_nx_adapters.inputs.table_options import LevelOptions


@dataclass
class CandidateOptions(LevelOptions, PaperOptions):
    log2: bool | None = declare(
        None, "Take log2 of the values first.", "By default that is done if they look unlogged."
    )
    n_clusters: int | None = declare(
        None,
        "The number of gene clusters in each group of samples.",
        "The default is the paper's 75, or one for each 100 genes if that is fewer.",
        at_least=1,
        at_most=MAX_CLUSTERS,
    )
    permutations: int | None = declare(
        None,
        "How often the samples are shuffled to estimate the false-discovery rate.",
        "By default it follows `effort`. Raise it for a steadier estimate.",
        at_least=1,
    )
    drop_missing: bool = declare(False, "Leave out genes that hold a gap or text.")
