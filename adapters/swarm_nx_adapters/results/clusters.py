"""The result of `particle_clusters`."""

from collections.abc import Hashable
from typing import Any

from swarm_nx.errors import InputError, option
from swarm_nx.kernels.jit import Floats
from swarm_nx_adapters.inputs.counts import Axis
from swarm_nx_adapters.inputs.matrices import AnyMatrix, Matrix, as_matrix, is_network, places_of
from swarm_nx_adapters.inputs.scaling import Scaled, levels_again, standardised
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
        The sum of squared distances from the rows to their centres, in the same units.
    separated : bool
        Whether the rows thin out between some clusters. If not, they may be one cloud, cut up.
    scores_by_k : dict
        The mean silhouette of each number of clusters that was weighed; empty if none was.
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

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self) != len(self.centers):
            raise ValueError("its labels do not fit its centres")
        alone = [row for group in self if len(group) == 1 for row in group]
        self.isolated = [] if self.threshold is None else alone

    def searched_values(self, data: AnyMatrix) -> Floats:
        """The values that were clustered, from the table: one row for each of `nodes`."""
        matrix = as_matrix(data, self.features, gaps="drop")
        values = matrix.values[places_of(self.nodes, matrix.rows)]
        return standardised(levels_again(values, self.counts, self.log2), self.scale)

    def doubts(self) -> list[str]:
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
        if scores := ", ".join(f"{k}: {x:.3f}" for k, x in self.leading_scores().items()):
            lines.append(f"Best silhouettes, by number of clusters: {scores}.")
        if self.threshold is not None:
            names = first_names(self.isolated, SHOWN_ISOLATED)
            lines.append(f"{len(self.isolated):,} isolated: {names or 'none'}.")
        return lines

    def leading_scores(self) -> dict[int, float]:
        """The highest of `scores_by_k`, that one first."""
        scores = sorted((self.scores_by_k or {}).items(), key=lambda pair: -pair[1])
        return dict(scores[:RUNNERS_UP])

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
