"""The groups of request fields that commands share.

`--help` imports this, so everything heavy is imported inside functions.
"""

import os
from collections.abc import Callable, Collection, Iterator
from dataclasses import fields
from enum import Enum, auto
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, PrivateAttr, TypeAdapter, ValidationError

from swarm_nx.errors import InputError
from swarm_nx.record import Effort, Step, Variant

if TYPE_CHECKING:
    from swarm_nx_adapters.inputs.edges import EdgeList
    from swarm_nx_adapters.results.base import Result

EXAMPLE_PREFIX = "example:"


class Role(Enum):
    """Marks a field, inside `Annotated`, for the two wrappers."""

    INPUT_FILE = auto()
    OUTPUT_FILE = auto()
    MCP_ONLY = auto()


# The server confines every field of these two types to its root.
InputFile = Annotated[str | None, Role.INPUT_FILE]
OutputFile = Annotated[str | None, Role.OUTPUT_FILE]


class Request(BaseModel):
    # Agents send numbers where we expect names.
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False)

    _progress: bool | Callable[[Step], object] = PrivateAttr(False)
    _deadline: float | None = PrivateAttr(None)

    def watched_by(self, progress: bool | Callable[[Step], object], deadline: float | None) -> Self:
        """Take the wrapper's progress callable, and the moment by which it needs an answer."""
        self._progress, self._deadline = progress, deadline
        return self

    def files(self, role: Role) -> Iterator[tuple[str, str]]:
        """The field and path of each file that is read, or of each that is written."""
        for name, field in type(self).model_fields.items():
            path = getattr(self, name)
            if role not in field.metadata or path is None:
                continue
            if not (role is Role.INPUT_FILE and path.startswith(EXAMPLE_PREFIX)):
                yield name, path


class SearchOptions(Request):
    seed: int | None = Field(None, ge=0, description="Repeats a run. The seed used is reported.")
    effort: Effort = Field("normal", description="How long to search.")
    time_limit: float | None = Field(
        None, gt=0, description="Seconds after which the best so far is returned."
    )
    n_jobs: int = Field(-1, description="Threads; -1 is all cores. Does not change the result.")

    def search_keywords(self) -> dict[str, Any]:
        """The keywords that every search takes. Ask once the input is read, as that takes time."""
        keywords = {name: getattr(self, name) for name in SearchOptions.model_fields}
        if self.time_limit is None and self._deadline is not None:
            keywords["time_limit"] = max(self._deadline - monotonic(), 1.0)
        return keywords | {"progress": self._progress}


class VariantOptions(Request):
    variant: Variant = Field("refined", description="published runs the paper's own algorithm.")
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
    output: OutputFile = Field(None, description="Write the whole result: .tsv, .csv or .json.")
    overwrite: Annotated[bool, Role.MCP_ONLY] = Field(
        False, description="Allow output to replace an existing file."
    )

    def check_output(self, more_suffixes: Collection[str] = ()) -> None:
        """Call before any work, so that a long search never ends in a refusal to write."""
        from swarm_nx_adapters.formats.writers import WRITERS, check_destination

        if self.output is None:
            return
        check_destination(self.output, [*WRITERS, *more_suffixes])
        if not os.access(Path(self.output).resolve().parent, os.W_OK):
            raise InputError(
                f"Cannot write {self.output}: its folder is read-only. Choose another."
            )
        for _, path in self.files(Role.INPUT_FILE):
            if (
                Path(path).exists()
                and Path(self.output).exists()
                and Path(path).samefile(self.output)
            ):
                raise InputError(f"{self.output} is an input. Give the output another name.")

    def save(self, result: "Result", **options: Any) -> None:
        from swarm_nx_adapters.formats.writers import save

        if self.output is not None:
            save(result, self.output, **options)


class TextOptions(Request):
    header: bool | None = Field(
        None, description="Whether the first row names the columns. Default: detected."
    )
    encoding: str | None = Field(None, description="The file's text encoding. Default: detected.")


class GraphFileOptions(TextOptions):
    directed: bool | None = Field(
        None, description="Default: as the file says; edge lists are undirected."
    )
    unweighted: bool = Field(False, description="Ignore edge weights.")
    source_column: str | None = Field(None, description="A column's name, or its number from 1.")
    target_column: str | None = Field(None, description="A column's name, or its number from 1.")
    weight_column: str | None = Field(
        None, description="The column or edge attribute of the weights."
    )
    min_score: float | None = Field(
        None, ge=0, description="Drop edges of lower weight. Default: 400 for a STRING download."
    )
    interactions: Literal["physical", "genetic", "all"] = Field(
        "physical", description="The rows to take from BioGRID and MITAB."
    )

    def read_graph_file(self, path: str) -> "EdgeList":
        from swarm_nx_adapters.formats.graphs import GraphOptions, read_edges

        options = {name: getattr(self, name) for name in GraphFileOptions.model_fields}
        return read_edges(path, GraphOptions(**options))


class GraphInput(GraphFileOptions):
    path: InputFile = Field(
        None,
        description="Edge list, GML, GraphML, Pajek, METIS, STRING, BioGRID, MITAB or SIF file, "
        "or example:karate.",
    )
    edges: Annotated[list[tuple[str, str] | tuple[str, str, float]] | None, Role.MCP_ONLY] = Field(
        None,
        description="A small graph, instead of path: rows of source, target and optional weight.",
    )

    def read_graph(self) -> "EdgeList":
        if self.path is not None and self.edges is None:
            return self.read_graph_file(self.path)
        if self.path is None and self.edges is not None:
            from swarm_nx_adapters.formats.graphs.inline import from_rows
            from swarm_nx_adapters.formats.graphs.raw import GraphOptions

            return from_rows(
                self.edges, GraphOptions(self.directed, self.unweighted, min_score=self.min_score)
            )
        raise InputError("Give either path (a file, or example:karate) or edges, and not both.")
