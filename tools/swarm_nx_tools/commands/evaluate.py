"""`swarm-nx evaluate`."""

from typing import Any

from pydantic import Field

import swarm_nx_adapters
from swarm_nx.errors import InputError, option
from swarm_nx_adapters.evaluation.options import EvaluationOptions
from swarm_nx_adapters.formats.options import FileOptions, Layout, ReadGroups
from swarm_nx_tools.reading import ALIASES_HELP, GraphFileOptions, with_group_column
from swarm_nx_tools.replies import Reply, figure, shortened
from swarm_nx_tools.request import InputFile, Outcome, explained, with_fields, with_method_options

LISTED_ROWS = 20
LISTED_OVERLAPS = 4


@with_method_options(EvaluationOptions)
@with_fields(ReadGroups)
class EvaluateRequest(GraphFileOptions):
    path: InputFile = explained(None, "The grouping to score: a result, or any file of groups.")
    reference: InputFile = explained(None, "A file of the known groups, to compare with.")
    graph: InputFile = explained(None, "The network, on which modularity is computed.")
    matrix: InputFile = explained(
        None, "The matrix in which biclusters were found, to measure their residue and coverage."
    )
    missing: list[str] = explained(
        [], "Further codes for a missing value in the matrix, such as -999."
    )
    delta: float | None = explained(
        None, "Count the biclusters whose mean squared residue is below this.", ge=0
    )
    aliases: InputFile = explained(None, *ALIASES_HELP)
    reference_column: str | None = explained(
        None,
        "The column that holds the groups in reference.",
        "By default `group_column` serves both files.",
    )
    reference_layout: Layout = explained(
        "auto", "How the reference lays out its groups.", "The choices are those of `layout`."
    )

    def refuse_unused(self) -> None:
        if not self.reference:
            why = f"is for {option('reference')}"
            self._refuse("reference_column", "reference_layout", why=why)
        if not self.graph:
            names = "source_column", "target_column", "weight_column", "unweighted", "min_score"
            self._refuse(*names, why=f"is for {option('graph')}")
        if not self.matrix:
            self._refuse("missing", why=f"is for {option('matrix')}")


class EvaluateReply(Reply):
    metrics: dict[str, int | float | None] = Field(
        description="Those that apply. Higher is better; null is undefined, and notes say why."
    )
    main: list[str] = Field(default=[], description="The metrics that fit the question.")
    cross_table: dict[str, dict[str, int]] = Field(
        default={}, description="The first groups' largest overlaps."
    )

    def summary(self) -> list[str]:
        shown = self.main or list(self.metrics)
        lines = [f"{name:<{max(map(len, shown))}}  {figure(self.metrics[name])}" for name in shown]
        if self.cross_table:
            lines.append("Each group's members, by reference group:")
        for group, shared in self.cross_table.items():
            lines.append(
                f"  {group:>3}  " + ", ".join(f"{n:,} in {name}" for name, n in shared.items())
            )
        return lines + self.notes


def evaluate(request: EvaluateRequest) -> Outcome[EvaluateReply]:
    """Score a grouping, ours or another program's, against known groups or on a network.

    Partitions get AMI, adjusted Rand and a cross-table; complexes F; biclusters their recovery.
    """
    from swarm_nx_adapters.formats.aliases import read_aliases
    from swarm_nx_adapters.formats.groups import find_groups
    from swarm_nx_adapters.formats.labels import Wanted
    from swarm_nx_adapters.inputs.edges import EdgeList

    if request.path is None:
        raise InputError("Give path: a file of groups, or example:karate.")
    request.refuse_unused()
    if (biclusters := _score_biclusters(request)) is not None:
        return Outcome(biclusters)
    aliases = read_aliases(request.aliases) if request.aliases else None
    graph = None
    if request.graph:
        saved = request.is_result(request.path, request.encoding)
        graph = request.read_searched(
            request.earlier(request.path).result if saved else None, request.graph
        )
    if graph and aliases:
        graph = aliases.rename(graph)
    if graph is None and isinstance(searched := request.searched(request.path), EdgeList):
        graph = searched
    known = list(map(str, graph.names)) if graph and not aliases else []

    # The options of a file are the network's. Without one, they are those of the groups.
    given = [field for field in ("path", "reference") if getattr(request, field)]
    tables = [
        x for x in given if not request.is_result(getattr(request, x), request.encoding)
    ] or given

    def read(field: str, column: str | None) -> list[Any]:
        layout, wanted = request.layout, Wanted(column, known)
        if field == "reference":
            layout = request.reference_layout
            if column is None:
                wanted = Wanted(request.reference_column, known, keyword="reference_column")
        path = request.source(getattr(request, field))
        own = field in tables and not request.graph
        options = request.file_options() if own else FileOptions(request.encoding)
        groups = find_groups(path, wanted, layout, aliases, options)
        # The groups' members tell which column of the reference holds its names.
        if request.reference and not (known or aliases):
            known.extend(
                {str(node) for group in groups if isinstance(group, set) for node in group}
            )
        return groups

    shared = ["reference"] if request.reference and not request.reference_column else []
    found = with_group_column(read, ["path", *shared], request.group_column)
    if request.reference and not shared:
        found["reference"] = read("reference", None)
    groups, reference = found["path"], found.get("reference")
    scores = swarm_nx_adapters.evaluate(groups, reference, graph=graph, **request.keywords())
    told = [groups, reference, scores]
    notes = list(dict.fromkeys(note for each in told for note in getattr(each, "notes", ())))
    crossed = {} if scores.cross_table is None else _largest_overlaps(scores.cross_table)
    return Outcome(
        EvaluateReply(metrics=scores, main=list(scores.main), cross_table=crossed, notes=notes)
    )


def _largest_overlaps(table: Any) -> dict[str, dict[str, int]]:
    rows = (
        (group, row[row > 0].nlargest(LISTED_OVERLAPS))
        for group, row in table.head(LISTED_ROWS).iterrows()
    )
    return {str(group): {shortened(x, 40): int(n) for x, n in row.items()} for group, row in rows}


def _score_biclusters(request: EvaluateRequest) -> EvaluateReply | None:
    """None where the path holds groups of nodes."""
    from swarm_nx_adapters.formats.biclusters import holds_biclusters, read_biclusters

    assert request.path is not None
    if not holds_biclusters(request.source(request.path), request.encoding):
        if request.matrix or request.delta is not None:
            raise InputError(
                f"{option('matrix')} and {option('delta')} are for biclusters, and path holds none."
            )
        return None
    columns = "group_column", "layout", "reference_column", "reference_layout", "aliases", "graph"
    request._refuse(*columns, why="is for groups of nodes, and path holds biclusters")
    found, reference = (
        read_biclusters(request.source(path), encoding=request.encoding) if path else None
        for path in (request.path, request.reference)
    )
    data = request.searched(request.path)
    if request.matrix:
        options = request.model_dump(include={"missing", *vars(request.file_options())})
        data = swarm_nx_adapters.read_matrix(request.matrix, **options)
    scores = swarm_nx_adapters.evaluate_biclusters(
        found or [], data, reference=reference, delta=request.delta
    )
    return EvaluateReply(
        metrics=scores,
        notes=[f"{option('matrix')} adds residue and coverage."] if data is None else [],
    )
