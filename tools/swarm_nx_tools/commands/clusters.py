"""`swarm-nx clusters`."""

from collections.abc import Callable
from functools import cached_property
from typing import Annotated, Any, Self

from pydantic import Field, SkipValidation

import swarm_nx_adapters
from swarm_nx.errors import InputError, Mention, option, spelt
from swarm_nx_adapters.clusters.options import ClusterOptions
from swarm_nx_tools.reading import GraphFileOptions, MatrixInput, with_text
from swarm_nx_tools.replies import Group, SearchReply, fitting_names, list_groups
from swarm_nx_tools.request import Outcome, PaperRequest, explained, with_method_options

TYPICAL_ROWS = 6  # More row names would tell nothing that the profile does not.


@with_method_options(ClusterOptions)
class ClustersRequest(MatrixInput, GraphFileOptions, PaperRequest):
    graph: bool | None = explained(
        None,
        "Read the file as a network, and cluster its nodes.",
        "By default it is one if its format or its headings say so.",
    )

    @cached_property
    def is_graph(self) -> bool:
        if self.graph is not None:
            return self.graph
        named = self.source_column or self.target_column or self.weight_column
        # An edge list has no node attributes, so features are a table's columns.
        return bool(named) or self.holds_network(by_rows=not self.keywords()["features"])

    def holds(self) -> str:
        return "nodes" if self.is_graph else "groups"

    def read_data(self) -> tuple[Any, list[str], Any]:
        """A graph or a table, and the notes on reading it."""
        if self.is_graph:
            try:
                self.refuse_table_options()
                edges = self.read_graph_file(str(self.path))
            except InputError as error:
                if self.graph or self.holds_network(by_rows=False):
                    raise
                advice = f"To cluster its rows instead, give {option('graph', False)}."
                raise InputError(f"{error.message.template} {advice}") from None
            return edges, list(edges.notes), None
        self._refuse("source_column", "target_column", "weight_column", why="is for an edge list")
        options, remedy = self.keywords(), f"drop such rows with {option('drop_missing', True)}"
        lenient = options["drop_missing"] or options["features"] or options["exclude"]
        read = self.read_matrix(None if lenient else remedy, text_will_do=True)
        numbers, text = read.frame.rename(columns=str), read.text.rename(columns=str)
        if self.transpose:
            return numbers, read.notes, None
        return _with_wanted_text(numbers, text, read.notes, options)


def _with_wanted_text(
    numbers: Any, text: Any, notes: list[str], options: dict[str, Any]
) -> tuple[Any, list[str], Any]:
    """Where categories are to be clustered, the text is no longer left out."""
    from swarm_nx_adapters.inputs.categories import with_indicators
    from swarm_nx_adapters.inputs.matrices import left_out

    whole, untrue = with_text(numbers, text), str(left_out(text.columns))
    features, exclude = options["features"] or None, options["exclude"]
    if text.empty or not with_indicators(whole, features, exclude).categories:
        if numbers.empty:
            raise InputError("No column holds numbers or categories. Check that it is a table.")
        return numbers, notes, text
    whole.attrs["notes"] = notes = [note for note in notes if str(note) != untrue]
    return whole, notes, None


class ClustersReply(SearchReply):
    warning: Annotated[str | None, SkipValidation]
    rows: int
    columns: int
    n_clusters: int
    shape: str = Field(description="round, as k-means finds them, or elliptical.")
    n_unassigned: int = Field(description="Empty rows, and genes that do not vary.")
    sse: float = Field(description="The sum of squared distances to the centres.")
    separated: bool = Field(description="If false, the rows may be one cloud, cut up.")
    scores_by_k: dict[int, float] = Field(description="The highest silhouettes, if k was chosen.")
    n_isolated: int | None = Field(description="Rows that colouring left alone, if it was done.")
    isolated: list[str] = Field(description="The first of them.")
    clusters: list[Group] = Field(description="Largest first.")

    def spelt(self, spell: Callable[[Mention], str]) -> Self:
        warning = self.warning and spelt(self.warning, spell)
        return super().spelt(spell).model_copy(update={"warning": warning})


def clusters(request: ClustersRequest) -> Outcome[ClustersReply]:
    """Group a table's rows or a graph's nodes into round or elliptical clusters; find outliers."""
    from swarm_nx_adapters.inputs.scaling import UNLOGGED

    data, notes, text = request.read_data()
    settings = request.settings(swarm_nx_adapters.ParticleSettings)
    keywords = request.search_keywords()
    if request.row_names is False and not keywords["features"]:
        keywords["features"] = list(data)  # so that none of them is taken for names after all
    found = swarm_nx_adapters.particle_clusters(data, settings=settings, **keywords)
    data = data if text is None else with_text(data, text)
    found.notes = list(dict.fromkeys([*found.notes, *notes]))
    summary = found.summary(data)
    listed, abridged = list_groups(summary.groups, 3500, TYPICAL_ROWS)
    return ClustersReply.of(
        found,
        data,
        summary,
        request,
        abridged,
        warning=UNLOGGED if UNLOGGED in found.caveats else None,
        scores_by_k={k: round(score, 4) for k, score in found.leading_scores().items()},
        rows=len(found.nodes),
        columns=len(found.features),
        n_clusters=len(found),
        n_unassigned=len(found.unassigned),
        n_isolated=None if found.threshold is None else len(found.isolated),
        isolated=fitting_names(found.isolated, 800),
        clusters=listed,
    )
