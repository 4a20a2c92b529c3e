"""The result of `particle_clusters`."""

from collections.abc import Hashable, Sequence
from typing import Any

from swarm_nx.errors import InputError, option
from swarm_nx.kernels.jit import Floats
from swarm_nx.methods.clusters.missing import filled_by_cluster
from swarm_nx.methods.clusters.shapes import Shape
from swarm_nx_adapters.inputs.categories import indicators, joined
from swarm_nx_adapters.inputs.counts import Axis
from swarm_nx_adapters.inputs.matrices import (
    AnyMatrix,
    Matrix,
    as_matrix,
    is_graph,
    is_network,
    node_attributes,
    places_of,
)
from swarm_nx_adapters.inputs.scaling import Scaled, levels_again, standardised, without_zeros
from swarm_nx_adapters.results.base import SUMMARY_SAMPLE, Partition
from swarm_nx_adapters.results.profiles import Profiles, of_sets
from swarm_nx_adapters.results.profiles.nodes import NodeRoles
from swarm_nx_adapters.results.summary import Table, counted, figure, first_names

FEW_ROWS = 50
RUNNERS_UP, SHOWN_ISOLATED = 5, 10
MOST_CENTRE_COLUMNS = 30  # beyond which a page cannot hold the centres as a table


class Clusters(Partition):
    """Clusters as a list of sets of row labels or nodes, largest first.

    Attributes
    ----------
    nodes, labels
        The rows in the input's order, and the position of each one's cluster.
    centers : ndarray
        The mean of each cluster, with one column for each of `features`. It is in the caller's
        units, whatever was standardised, but after any normalisation of counts and logarithm.
    features : list
        The columns or node attributes that were used, or the embedding's ``mode 1``, ...
    sse : float
        The sum of squared distances from the rows to their centres, in the same units. Gaps
        count neither here nor in the centres.
    shape : {"round", "elliptical"}
        Round clusters are those of k-means. A row of an elliptical one may be nearer to another
        cluster's centre than to its own.
    separated : bool
        Whether the rows thin out between some clusters. If not, they may be one cloud, cut up.
    scores_by_k : dict
        The mean silhouette of each number of clusters that was weighed; empty if none was.
    evidence_by_k : dict
        If the likelihood chose the number of clusters: for each number, the penalised log
        likelihood that it gains over one cluster.
    unassigned : list
        Rows that are in no cluster, and not among `nodes`: those without any value, and genes
        that vary no more than counting noise.
    categories : list
        The columns of text that were used. Each gives `features` such as ``sex=male``.
    zeros_are_gaps : bool
        Whether zeros were taken for intensities that were not measured.
    scale : {"columns", "rows", "none"}
        What was standardised.
    counts : {"rows", "columns"} or None
        Where the genes lie, if counts were normalised.
    log2 : bool
        Whether logarithms were taken.
    threshold : float or None
        That of the colouring, if there was one.
    isolated : list
        The rows that colouring left alone in their cluster.
    run, notes
        As in every result.
    """

    kind = "clusters"
    of_a_network = False
    are_complexes = False
    reads_labels = True

    centers: Floats
    features: list[Hashable]
    sse: float
    threshold: float | None
    scale: Scaled = "none"
    counts: Axis | None = None
    log2: bool = False
    scores_by_k: dict[int, float] | None = None
    separated: bool | None = None
    shape: Shape = "round"
    evidence_by_k: dict[int, float] | None = None
    unassigned: Sequence[Hashable] = ()
    categories: Sequence[Hashable] = ()
    zeros_are_gaps: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self) != len(self.centers):
            raise ValueError("its labels do not fit its centres")
        alone = [row for group in self if len(group) == 1 for row in group]
        self.isolated = [] if self.threshold is None else alone

    def searched_values(self, data: AnyMatrix) -> Floats:
        """The values that were clustered, from the table: one row for each of `nodes`.

        A gap holds the mean of the row's cluster.
        """
        if self.categories:
            frame = node_attributes(data) if is_graph(data) else data
            places_of(self.categories, list(frame))
            data = joined(frame, [indicators(frame[name]) for name in self.categories])
        matrix = as_matrix(data, self.features, gaps="blank")
        # The libraries' sizes were taken from the unassigned genes too.
        rows = [*self.nodes, *self.unassigned] if self.counts == "rows" else self.nodes
        values = matrix.values[places_of(rows, matrix.rows)]
        values = without_zeros(values) if self.zeros_are_gaps else values
        levels = levels_again(values, self.counts, self.log2)[: len(self.nodes)]
        return filled_by_cluster(standardised(levels, self.scale), self.labels)

    def doubts(self) -> list[str]:
        if len(self) == 1 and self.evidence_by_k:
            return [
                "The rows form one cloud: no division into clusters is likelier. To cut it into "
                f"pieces regardless, give {option('n_clusters')}."
            ]
        if self.separated is not False or len(self) == 1:
            return []
        doubt = "No gaps separate these clusters: the rows may be one cloud, cut into pieces."
        return [
            doubt + (" So few rows can show only a wide gap." if len(self.nodes) < FEW_ROWS else "")
        ]

    def findings(self) -> list[str]:
        shape = f"{counted(len(self.nodes), 'row')} by {counted(len(self.features), 'column')}"
        lines = [f"{counted(len(self), 'cluster')} in {shape}, sum of squares {figure(self.sse)}."]
        if self.separated and len(self) > 1:
            lines.append(
                "The rows thin out between some of these clusters, as they would not in one cloud."
            )
        if self.shape == "elliptical" and len(self) > 1:
            lines.append("They are elliptical, so a row need not lie nearest to its own centre.")
        if self.unassigned:
            lines.append(f"Unassigned: {counted(len(self.unassigned), 'row')}.")
        if self.evidence_by_k:
            gains = ", ".join(f"{k}: {x:+,.0f}" for k, x in _leading(self.evidence_by_k).items())
            lines.append(f"Log likelihood gained over one cloud, by number of clusters: {gains}.")
        elif scores := ", ".join(f"{k}: {x:.3f}" for k, x in self.leading_scores().items()):
            lines.append(f"Best silhouettes, by number of clusters: {scores}.")
        if self.threshold is not None:
            names = first_names(self.isolated, SHOWN_ISOLATED)
            lines.append(f"{len(self.isolated):,} isolated: {names or 'none'}.")
        return lines

    def leading_scores(self) -> dict[int, float]:
        """The highest of `scores_by_k`, that one first."""
        return _leading(self.scores_by_k or {})

    def tables(self, groups: Profiles) -> list[Table]:
        tables = [groups.table("Clusters", "size"), groups.connector_table()]
        if len(self.features) <= MOST_CENTRE_COLUMNS:
            centres = zip(map(str, self.features), self.centers.T.tolist(), strict=True)
            ids = range(len(self))
            tables.append(Table("Centres", {"#": ids, **dict(centres)}, shown=0, colours=ids))
        return tables

    def profiles(self, data: Any, sample: int = SUMMARY_SAMPLE) -> Profiles:
        if data is not None and is_network(data):
            return super().profiles(data)
        columns = self.own_columns()
        columns["center"] = [
            dict(zip(self.features, x, strict=True)) for x in self.centers.tolist()
        ]
        if data is None:
            return of_sets(self, columns)
        from swarm_nx_adapters.results.profiles.tables import of_table

        searched = Matrix(self.searched_values(data), self.nodes, self.features)
        return of_table(searched, self.labels, self.centers, data, columns, sample)

    def roles(self, data: Any) -> NodeRoles:
        if not is_network(data):
            raise InputError(
                f"The rows of a table have no ties. Leave out {option('by')}, or pass a network."
            )
        return super().roles(data)


def _leading(scores: dict[int, float]) -> dict[int, float]:
    return dict(sorted(scores.items(), key=lambda pair: -pair[1])[:RUNNERS_UP])
