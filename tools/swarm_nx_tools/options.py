"""The groups of request fields that commands share.

`--help` imports this, so everything heavy is imported inside functions.
"""

import os
from collections.abc import Callable, Iterator
from dataclasses import fields, replace
from enum import Enum, auto
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    PrivateAttr,
    TypeAdapter,
    ValidationError,
    WithJsonSchema,
)

from swarm_nx.errors import InputError
from swarm_nx.record import Effort, Step, Variant
from swarm_nx_adapters.examples import is_example

if TYPE_CHECKING:
    from swarm_nx_adapters.inputs.edges import EdgeList
    from swarm_nx_adapters.results.base import Result

RESULT_PREFIX = "result:"
REPORT_SUFFIX, PLOT_SUFFIXES = ".html", (".png", ".svg", ".pdf")
_TABLE_FIELDS = "log2", "transpose", "row_names", "missing"
_EDGE_FIELDS = "directed", "source_column", "target_column", "weight_column"


class Role(Enum):
    """Marks a field, inside `Annotated`, for the two wrappers."""

    INPUT_FILE = auto()
    OUTPUT_FILE = auto()
    MCP_ONLY = auto()
    OPTIONAL = auto()
    OR_FOLDER = auto()


# The server confines every field of these two types to its root.
InputFile = Annotated[str | None, Role.INPUT_FILE]
OutputFile = Annotated[str | None, Role.OUTPUT_FILE]

# Some clients refuse the schema of a tuple, and it is three times as long.
Edge = Annotated[
    tuple[str, str] | tuple[str, str, float],
    WithJsonSchema({"type": "array", "items": {"type": ["string", "number"]}}),
]


class Request(BaseModel):
    # Agents send numbers where we expect names.
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False)

    _progress: bool | Callable[[Step], object] = PrivateAttr(False)
    _deadline: float | None = PrivateAttr(None)
    _folder: Path | None = PrivateAttr(Path())
    _confined: bool = PrivateAttr(False)

    @property
    def folder(self) -> Path | None:
        """The working folder or the server's root; None where files are off."""
        return self._folder

    @property
    def confined(self) -> bool:
        """Whether nothing outside `folder` may be opened or listed."""
        return self._confined

    def confined_to(self, root: Path | None) -> None:
        self._folder, self._confined = root, True

    def watched_by(self, progress: bool | Callable[[Step], object], deadline: float | None) -> Self:
        """Take the wrapper's progress callable, and the moment by which it needs an answer."""
        self._progress, self._deadline = progress, deadline
        return self

    def paths(self, role: Role) -> Iterator[tuple[str, str]]:
        """The field and value of each input that is given, or of each output."""
        for name, field in type(self).model_fields.items():
            if role in field.metadata and getattr(self, name) is not None:
                yield name, getattr(self, name)

    def files(self, role: Role) -> Iterator[tuple[str, str]]:
        """Those of them that are files, and not examples or results held in memory."""
        for name, path in self.paths(role):
            example = role is Role.INPUT_FILE and is_example(path)
            if type(path) is str and not example:
                yield name, path


class SearchOptions(Request):
    seed: int | None = Field(None, ge=0, description="Repeats a run.")
    effort: Effort = Field("normal", description="How long to search.")
    time_limit: float | None = Field(
        None, gt=0, description="Seconds until the best so far is returned."
    )
    n_jobs: int = Field(-1, description="Threads; -1 is all cores.")

    def search_keywords(self) -> dict[str, Any]:
        """The keywords that every search takes. Ask once the input is read, as that takes time."""
        keywords = {name: getattr(self, name) for name in SearchOptions.model_fields}
        if self.time_limit is None and self._deadline is not None:
            keywords["time_limit"] = max(self._deadline - monotonic(), 1.0)
        return keywords | {"progress": self._progress}


class VariantOptions(Request):
    variant: Variant = Field("refined", description="published runs the paper's algorithm.")
    set: list[str] = Field([], description="NAME=VALUE settings of the published variant.")

    def variant_keywords(self, settings_class: type) -> dict[str, Any]:
        """The keywords `variant` and `settings`, given the dataclass of the paper's parameters."""
        known = [field.name for field in fields(settings_class)]
        given = dict(item.partition("=")[::2] for item in self.set)
        if given and self.variant != "published":
            raise InputError("--set changes the published variant only. Add --variant published.")
        for name in given.keys() - known:
            raise InputError(f"There is no setting {name!r}. Give --set one of {', '.join(known)}.")
        try:
            settings: Any = TypeAdapter(settings_class).validate_python(given) if given else None
        except ValidationError as invalid:
            error = invalid.errors()[0]
            name = f"{error['loc'][0]} is {error['input']!r}. " if error["loc"] else ""
            raise InputError(f"--set {name}{error['msg']}") from None
        return {"variant": self.variant, "settings": settings}


class OutputOptions(Request):
    output: OutputFile = Field(
        None,
        description="Write it all: .tsv .csv .xlsx .json .html; for groups .gmt .graphml .gexf.",
    )
    per_group: bool = Field(False, description="One row a group, not a member.")
    plot: OutputFile = Field(None, description="Draw it: .png .svg .pdf.")
    picture: Annotated[bool, Role.MCP_ONLY] = Field(False, description="Return a picture.")
    overwrite: Annotated[bool, Role.MCP_ONLY] = Field(False, description="May replace files.")

    _kept: tuple["Result", Any] | None = PrivateAttr(None)

    @property
    def kept(self) -> tuple["Result", Any] | None:
        """The result and what was searched, once the command has saved them."""
        return self._kept

    def check_output(self, of_groups: bool = False, of_graph: bool = False) -> None:
        """Call before any work, so that a long search never ends in a refusal to write.

        `of_groups` says that the result is a list of sets, and `of_graph` that they hold nodes.
        """
        from swarm_nx_adapters.formats import writers

        suffixes = [*writers.SUFFIXES, REPORT_SUFFIX]
        suffixes += (
            writers.GROUP_SUFFIXES * (of_groups or of_graph) + writers.GRAPH_SUFFIXES * of_graph
        )
        if self.per_group and not (of_groups or of_graph):
            raise InputError("This result is not a list of sets. Leave out --per-group.")
        for field, path in self.files(Role.OUTPUT_FILE):
            writers.check_destination(path, PLOT_SUFFIXES if field == "plot" else suffixes)
            if not os.access(Path(path).resolve().parent, os.W_OK):
                raise InputError(f"Cannot write {path}: its folder is read-only. Choose another.")
            inputs = [read for _, read in self.files(Role.INPUT_FILE) if os.path.exists(read)]
            if os.path.exists(path) and any(map(Path(path).samefile, inputs)):
                raise InputError(f"{path} is an input. Give the output another name.")

    def save(self, result: "Result", data: Any = None) -> None:
        """Write the output, and keep the result and what was searched for pictures."""
        from swarm_nx_adapters.formats.writers import save

        self._kept = result, data
        if self.output is not None and not self.output.lower().endswith(REPORT_SUFFIX):
            try:
                save(result, self.output, data, per_group=self.per_group)
            except InputError as error:
                raise InputError(f"{error} This run had --seed {result.run.seed}.") from None


class TextOptions(Request):
    header: bool | None = Field(None, description="Row 1 is a header. Default: detected.")
    encoding: str | None = Field(None, description="Of the text. Default: detected.")


class GraphFileOptions(TextOptions):
    directed: bool | None = Field(None, description="Default: as the file says; no for edge lists.")
    unweighted: bool = Field(False, description="Ignore edge weights.")
    source_column: str | None = Field(None, description="A name, or a number from 1.")
    target_column: str | None = Field(None, description="A name, or a number from 1.")
    weight_column: str | None = Field(None, description="A column or edge attribute.")
    min_score: float | None = Field(
        None, ge=0, description="Drop lighter edges. Default: 400 for a STRING download."
    )
    interactions: Literal["physical", "genetic", "all"] = Field(
        "physical", description="Which BioGRID and MITAB rows to take."
    )

    def read_graph_file(self, path: str) -> "EdgeList":
        from swarm_nx_adapters.formats.graphs import GraphOptions, read_edges

        options = {name: getattr(self, name) for name in GraphFileOptions.model_fields}
        return read_edges(path, GraphOptions(**options))


class GraphInput(GraphFileOptions):
    path: InputFile = Field(
        None,
        description="A network in any usual format, a table (see neighbors), or example:karate.",
    )
    edges: Annotated[list[Edge] | None, Role.MCP_ONLY] = Field(
        None,
        description="Instead of path, a small graph: rows of source, target, optional weight.",
    )
    neighbors: int | None = Field(
        None, ge=1, description="Path is a table: join each row to this many."
    )
    metric: Literal["euclidean", "correlation", "cosine"] | None = Field(
        None, description="Between rows. With min_score alone, joins all that reach it."
    )
    log2: bool | None = Field(None, description="For a table: take log2.")
    transpose: bool = Field(False, description="For a table: join columns.")
    row_names: bool | None = Field(None, description="Column 1 names the rows.")
    missing: list[str] = Field([], description="Codes for a gap.")
    drop_missing: bool = Field(False, description="Drop rows with gaps.")

    def read_graph(self) -> "EdgeList":
        if self.path is not None and self.edges is None and (self.neighbors or self.metric):
            return self._graph_from_table()
        self._refuse(
            "neighbors",
            "metric",
            *_TABLE_FIELDS,
            "drop_missing",
            why="is for a table, given as path with --neighbors",
        )
        if self.path is not None and self.edges is None:
            return self.read_graph_file(self.path)
        if self.path is None and self.edges is not None:
            from swarm_nx_adapters.formats.graphs.inline import from_rows
            from swarm_nx_adapters.formats.graphs.raw import GraphOptions

            return from_rows(
                self.edges, GraphOptions(self.directed, self.unweighted, min_score=self.min_score)
            )
        raise InputError("Give either path (a file, or example:karate) or edges, and not both.")

    def _graph_from_table(self) -> "EdgeList":
        from swarm_nx_adapters.api.neighbors import neighbor_edges
        from swarm_nx_adapters.inputs.matrices import as_matrix
        from swarm_nx_tools.matrix_options import MatrixInput

        self._refuse(*_EDGE_FIELDS, why="is for a network's file, not for a table")
        table = MatrixInput(
            **self.model_dump(include={"path", "header", "encoding", *_TABLE_FIELDS})
        )
        read, warning = table.read_matrix(None if self.drop_missing else "give --drop-missing")
        matrix = as_matrix(read.frame, gaps="drop" if self.drop_missing else "refuse")
        edges = neighbor_edges(matrix, self.neighbors, self.metric or "euclidean", self.min_score)
        notes = (*filter(None, [warning]), *read.notes, *edges.notes)
        return replace(edges, weights=None if self.unweighted else edges.weights, notes=notes)

    def _refuse(self, *names: str, why: str) -> None:
        for name in names:
            if getattr(self, name):
                raise InputError(f"--{name.replace('_', '-')} {why}. Leave it out.")
