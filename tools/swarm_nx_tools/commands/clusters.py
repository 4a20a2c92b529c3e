"""`swarm-nx clusters`."""

from pathlib import Path
from typing import Any

from pydantic import Field

import swarm_nx_adapters
from swarm_nx.errors import InputError
from swarm_nx_adapters.examples import PREFIX as EXAMPLE_PREFIX
from swarm_nx_tools.matrix_options import MatrixInput
from swarm_nx_tools.options import (
    GraphFileOptions,
    OutputOptions,
    SearchOptions,
    VariantOptions,
)
from swarm_nx_tools.replies import (
    Group,
    SearchReply,
    figure,
    first_names,
    group_lines,
    list_groups,
    search_fields,
)

GRAPH_SUFFIXES = ".gml", ".graphml", ".net", ".paj", ".graph", ".metis", ".gexf", ".json", ".cyjs"


class ClustersRequest(MatrixInput, GraphFileOptions, OutputOptions, VariantOptions, SearchOptions):
    n_clusters: int | None = Field(None, ge=1, description="Default: chosen from the data.")
    features: list[str] = Field([], description="The columns or node attributes to use.")
    threshold: float | None = Field(
        None, gt=0, description="Split rows this many mean distances apart; 3.5 finds outliers."
    )
    drop_missing: bool = Field(False, description="Leave out rows that hold a gap or text.")
    graph: bool = Field(False, description="Read path as an edge list, and cluster its nodes.")

    def is_graph(self) -> bool:
        from swarm_nx_adapters.examples.graphs import GRAPHS

        name = str(self.path).lower().removesuffix(".gz")
        example = name in {EXAMPLE_PREFIX + graph for graph in GRAPHS}
        return self.graph or example or Path(name).suffix in GRAPH_SUFFIXES

    def read_data(self) -> tuple[Any, list[str], str | None]:
        """A graph or a table, the notes on reading it, and any warning."""
        if self.is_graph():
            if self.log2 or self.transpose or self.symbols or self.missing:
                raise InputError(
                    "--log2, --transpose, --symbols and --missing are for tables only."
                )
            edges = self.read_graph_file(str(self.path))
            return edges, list(edges.notes), None
        if self.source_column or self.target_column or self.weight_column:
            raise InputError("Edge columns belong to an edge list. Add --graph.")
        remedy = "drop such rows with --drop-missing"
        read, warning = self.read_matrix(None if self.drop_missing or self.features else remedy)
        return read.frame.rename(columns=str), read.notes, warning


class ClustersReply(SearchReply):
    warning: str | None
    rows: int
    columns: int
    n_clusters: int
    sse: float = Field(description="The sum of squared distances to the centres.")
    n_isolated: int | None = Field(description="Rows that colouring left alone, if it was done.")
    isolated: list[str] = Field(description="The first of them.")
    clusters: list[Group] = Field(description="Largest first.")

    def summary(self) -> list[str]:
        lines = [
            f"{self.n_clusters:,} clusters, sum of squares {figure(self.sse)}.",
            f"{self.rows:,} rows, {self.columns:,} columns.",
            *group_lines(self.clusters, self.n_clusters),
        ]
        if self.n_isolated is not None:
            names = first_names(self.isolated[:10], self.n_isolated)
            lines.append(f"{self.n_isolated:,} isolated: {names or 'none'}.")
        return [*filter(None, [self.warning]), *lines, *self.closing_lines()]


def clusters(request: ClustersRequest) -> ClustersReply:
    """Group the rows of a numeric table, or a graph's nodes, as k-means would; find outliers."""
    request.check_output(of_groups=True, of_graph=request.is_graph())
    variant = request.variant_keywords(swarm_nx_adapters.ParticleSettings)
    data, notes, warning = request.read_data()
    found = swarm_nx_adapters.particle_clusters(
        data,
        request.n_clusters,
        features=request.features or None,
        threshold=request.threshold,
        drop_missing=request.drop_missing,
        **variant,
        **request.search_keywords(),
    )
    request.save(found, data)
    listed, abridged = list_groups(found, 3000)
    return ClustersReply(
        warning=warning,
        rows=len(found.nodes),
        columns=len(found.features),
        n_clusters=len(found),
        sse=found.sse,
        n_isolated=None if found.threshold is None else len(found.isolated),
        isolated=list_groups([found.isolated], 800)[0][0].members,
        clusters=listed,
        **search_fields(found.run, request.output, notes + found.notes, abridged),
    )
