"""`swarm-nx biclusters`."""

from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, Field

import swarm_nx_adapters
from swarm_nx_adapters.biclusters.options import BiclusterOptions
from swarm_nx_tools.reading import EdgeColumns, MatrixInput
from swarm_nx_tools.replies import SearchReply, fitting_names, list_groups
from swarm_nx_tools.request import Outcome, PaperRequest, explained, with_method_options

if TYPE_CHECKING:
    from swarm_nx_adapters.results.biclusters import Biclusters

# These keep a reply under 8 kB.
LISTED_BICLUSTERS = 10
ROW_BYTES = 2700
COLUMN_BYTES = 1000
_FIGURES = "msr", "correlation", "chance_share", "pattern", "score"


@with_method_options(BiclusterOptions)
class BiclustersRequest(MatrixInput, EdgeColumns, PaperRequest):
    bipartite: bool | None = explained(
        None,
        "Read the file as a weighted graph of two sides, or as lines of row, column and value.",
    )

    def holds(self) -> str:
        return "blocks"

    def read_data(self) -> tuple[Any, list[str]]:
        """The matrix or graph, and notes on how it was read."""
        from swarm_nx_adapters.formats.graphs import read_edges
        from swarm_nx_adapters.inputs.matrices import as_matrix

        named = bool(self.source_column or self.target_column or self.weight_column)
        if not ((named or self.holds_network()) if self.bipartite is None else self.bipartite):
            read = self.read_matrix()
            if columns := self.kept_columns(read):
                return as_matrix(read.frame, columns, gaps="allow"), read.notes
            return read.frame, read.notes
        self.refuse_table_options()
        # In a plain list, the first column holds the rows, even if a column has the same name.
        directed = None if self.holds_network(by_rows=False) else True
        options = self.graph_options(
            directed=directed, bipartite=False, signed=True, needs_weights=True
        )
        return read_edges(self.path, options), []


class Listed(BaseModel):
    id: int
    about: str = Field(description="The columns where its pattern is high, and low.")
    n_rows: int
    n_columns: int
    msr: float
    correlation: float | None = Field(description="The median between two rows.")
    chance_share: float | None = Field(description="Of its rows, expected by chance.")
    pattern: str
    score: float | None
    rows: list[str] = Field(description="The strongest first; only some, if n_rows is larger.")
    columns: list[str]


class BiclustersReply(SearchReply):
    n_rows: int
    n_columns: int
    n_biclusters: int
    mode: str
    variant: str
    delta: float | None
    bar: float | None = Field(description="The score to exceed, from shuffled copies.")
    mean_volume: float | None = Field(description="Observed cells in a bicluster.")
    coverage: float = Field(description="The share of observed cells in any bicluster.")
    mean_overlap: float | None = Field(description="Jaccard index of two biclusters' cells.")
    max_overlap: float | None
    mean_msr: float | None = Field(description="Mean squared residue.")
    max_msr: float | None
    mean_row_variance: float | None
    ci: float | None = Field(description="mean_msr over mean_volume.")
    biclusters: list[Listed] = Field(description="The best or the first found.")


def biclusters(request: BiclustersRequest) -> Outcome[BiclustersReply]:
    """Find which rows of a matrix (genes) move together under which of its columns (conditions)."""
    data, notes = request.read_data()
    settings = request.settings(swarm_nx_adapters.BiclusterSettings)
    found = swarm_nx_adapters.bat_biclusters(data, settings=settings, **request.search_keywords())
    found.notes = list(dict.fromkeys([*found.notes, *notes]))
    summary = found.summary(data)
    listed, abridged = _list_top(found, summary.groups)
    return BiclustersReply.of(
        found,
        data,
        summary,
        request,
        abridged,
        n_rows=found.shape[0],
        n_columns=found.shape[1],
        n_biclusters=len(found),
        biclusters=listed,
        **found.figures,
    )


def _list_top(found: "Biclusters", profiles: Any) -> tuple[list[Listed], bool]:
    groups, abridged = list_groups(profiles, ROW_BYTES, most_groups=LISTED_BICLUSTERS)
    listed = [
        Listed(
            **{name: getattr(item, name) for name in _FIGURES},
            id=group.id,
            about=group.about,
            n_rows=group.size,
            n_columns=len(item.columns),
            rows=group.members,
            columns=fitting_names(item.columns, COLUMN_BYTES // len(groups)),
        )
        for group, item in zip(groups, found, strict=False)
    ]
    return listed, abridged or any(len(item.columns) < item.n_columns for item in listed)
