"""What a command is asked, by whom, and what it hands back.

`--help` imports this, so everything heavy is imported inside functions.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, fields
from enum import Enum, auto
from pathlib import Path
from time import monotonic
from typing import Annotated, Any, ClassVar, Generic, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, create_model

from swarm_nx.errors import InputError, Mention, as_keyword, option
from swarm_nx.options import checked
from swarm_nx.record import Step
from swarm_nx_adapters.examples import is_example

AnyReply = TypeVar("AnyReply")
AnyRequest = TypeVar("AnyRequest", bound="Request")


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


@dataclass(frozen=True)
class Advice:
    """What `--help` adds to a field's description: its default, and when to change it."""

    text: str


def explained(default: Any, description: str, advice: str = "", **constraints: Any) -> Any:
    """A request's field. The description must be clear alone, since agents get no more."""
    described = Field(default, description=description, **constraints)
    described.metadata.append(Advice(advice))
    return described


@dataclass(frozen=True)
class Outcome(Generic[AnyReply]):
    reply: AnyReply
    result: Any = None
    data: Any = None
    """What was searched, for pictures and for exports of a graph."""
    group: int | None = None
    """The one to draw."""
    table: Any = None
    """What an output file holds, where that is not the result."""
    picture: bytes | None = None
    """A PNG image, where an agent has asked for one."""


@dataclass(frozen=True)
class Caller:
    """What differs between the command line and the server."""

    spell: Callable[[Mention], str] = as_keyword
    progress: bool | Callable[[Step], object] = False
    deadline: float | None = None
    folder: Path | None = Path()
    """The working folder or the server's root; None where files are off."""
    confined: bool = False
    """Whether nothing outside `folder` may be opened or listed."""
    held: Mapping[str, Outcome[Any]] = field(default_factory=dict)
    """The earlier outcomes that the request names, by those names."""
    result_id: str | None = None
    """The name under which this request's result will be held."""
    check_cancelled: Callable[[], object] = lambda: None
    """Raises once the caller has given up on the request."""


class Request(BaseModel):
    # Agents send numbers where we expect names.
    # Building only the model that is used shortens every command's start.
    model_config = ConfigDict(
        extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False, defer_build=True
    )

    declarations: ClassVar[Any] = None
    _caller: Caller = Caller()

    @property
    def caller(self) -> Caller:
        return self._caller

    def made_by(self, caller: Caller) -> Self:
        request = self.model_copy()
        request._caller = caller
        return request

    def keywords(self) -> dict[str, Any]:
        """The declared options, checked, for the function behind the command."""
        given = {name: None if value == [] else value for name, value in vars(self).items()}
        return checked(self.declarations, given) if self.declarations else {}

    def paths(self, role: Role) -> Iterator[tuple[str, str]]:
        """The field and value of each input that is given, or of each output."""
        for name, declared in type(self).model_fields.items():
            if role in declared.metadata and getattr(self, name) is not None:
                yield name, getattr(self, name)

    def files(self, role: Role) -> Iterator[tuple[str, str]]:
        """Those of them that are files, and not examples or results held in memory."""
        for name, path in self.paths(role):
            if role is Role.OUTPUT_FILE or not (is_example(path) or path in self.caller.held):
                yield name, path

    def source(self, path: str | None) -> Any:
        """What a reader takes: the path, or a held result as the file that it would be saved as."""
        if path is None or path not in self.caller.held:
            return path
        from swarm_nx_adapters.formats.saved import to_json
        from swarm_nx_adapters.formats.source import Source

        return Source(path, ".json", to_json(self.caller.held[path].result).encode())

    def is_result(self, path: str, encoding: str | None = None) -> bool:
        """Whether it names a held or saved result."""
        from swarm_nx_adapters.formats.source import open_source

        if path in self.caller.held:
            return True
        return not is_example(path) and open_source(path, encoding).format == "result"

    def earlier(self, path: str | None) -> Outcome[Any]:
        """A held or saved result."""
        from swarm_nx_adapters.formats.saved import load

        return self.caller.held.get(path or "") or Outcome(None, load(path or ""))

    def searched(self, path: str | None) -> Any:
        """The data behind a held result, or None."""
        return self.caller.held.get(path or "", Outcome(None)).data


def with_method_options(declarations: Any) -> Callable[[type[AnyRequest]], type[AnyRequest]]:
    """Give a request the declared options of its function, which `keywords` hands on."""

    def extend(request: type[AnyRequest]) -> type[AnyRequest]:
        model = with_fields(declarations)(request)
        model.declarations = declarations
        return model

    return extend


def with_fields(declarations: Any) -> Callable[[type[AnyRequest]], type[AnyRequest]]:
    """Give a request a field for each declared option that it does not define itself."""

    def extend(request: type[AnyRequest]) -> type[AnyRequest]:
        added: dict[str, Any] = {}
        for each in fields(declarations):
            rule, is_list = each.metadata["rule"], "list[" in str(each.type)
            bounds = {
                "minimum": 0 if each.default == 0 else rule.at_least,
                "exclusiveMinimum": rule.above,
            }
            extra: Any = {
                key: bound
                for key, bound in bounds.items()
                if bound is not None and each.type is not bool
            }
            default = [] if is_list else each.default
            described = explained(default, rule.help, rule.more, json_schema_extra=extra)
            if each.name not in request.model_fields:
                added[each.name] = list[str] if is_list else each.type, described
        return create_model(
            request.__name__, __base__=request, __module__=request.__module__, **added
        )

    return extend


class FileRequest(Request):
    output: OutputFile = explained(None, "Write the whole table to this .tsv, .csv or .xlsx file.")
    overwrite: Annotated[bool, Role.MCP_ONLY] = explained(
        False, "Allow an existing file to be replaced."
    )


class OutputRequest(FileRequest):
    output: OutputFile = explained(
        None,
        "Write the whole result to this file: .tsv, .csv, .xlsx, .json, .html, .gmt, .graphml "
        "or .gexf.",
        "Choose .json to open the result again later, and .html for a report to pass on.",
    )
    per_group: bool = explained(False, "Write a row for each group, not for each member.")
    plot: OutputFile = explained(None, "Draw the result to this .png, .svg or .pdf file.")
    picture: Annotated[bool, Role.MCP_ONLY] = explained(False, "Return a picture of the result.")

    def holds(self) -> str:
        """What the result holds: "nodes", "groups" of other things, "blocks", "levels", "rows".

        It is "table" where only a table of the result is asked for.
        """
        return "rows"


class SearchRequest(OutputRequest):
    seed: int | None = explained(
        None,
        "The seed of the random choices.",
        "Every result reports its seed, and giving that seed repeats the result. By default a "
        "new one is drawn.",
        ge=0,
    )
    n_jobs: int = explained(
        -1, "The number of threads, or -1 for all cores.", "The result does not depend on it."
    )

    def search_keywords(self) -> dict[str, Any]:
        """Ask once the input is read, since that takes time."""
        keywords = self.keywords() | {"seed": self.seed, "progress": self.caller.progress}
        if keywords["time_limit"] is None and self.caller.deadline is not None:
            keywords["time_limit"] = max(self.caller.deadline - monotonic(), 1.0)
        return keywords


class PaperRequest(SearchRequest):
    set: list[str] = explained(
        [],
        "Set a parameter of the published variant, as NAME=VALUE.",
        "Repeat it for several. The reference lists each paper's parameters.",
    )

    def settings(self, kind: type) -> Any:
        """The paper's parameters, given their class."""
        known, named = [each.name for each in fields(kind)], option("set", bare=True)
        given = dict(item.partition("=")[::2] for item in self.set)
        if unknown := sorted(given.keys() - known):
            raise InputError(
                f"There is no setting {unknown[0]!r}. Give {named} one of {', '.join(known)}."
            )
        try:
            return TypeAdapter(kind).validate_python(given) if given else None
        except ValidationError as invalid:
            error = invalid.errors()[0]
            raise InputError(
                f"{named} {error['loc'][0]} is {error['input']!r}. {error['msg']}"
            ) from None
