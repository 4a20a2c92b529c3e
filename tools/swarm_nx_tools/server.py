"""The MCP server. Each tool's parameters and output schema come from its command's models."""

import json
from collections.abc import Callable, Mapping
from inspect import Parameter, Signature, getdoc
from pathlib import Path
from time import monotonic
from typing import Annotated, Any

from anyio import from_thread
from mcp.server.mcpserver import Context, Image, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.server.mcpserver.tools import Tool
from mcp.types import CallToolResult, TextContent, ToolAnnotations
from pydantic import ValidationError

import swarm_nx
from swarm_nx.errors import InputError, Mention, spelt
from swarm_nx.record import Step
from swarm_nx_tools.commands import NAMES, Command, command_named, field_order, models_of
from swarm_nx_tools.delivery import execute
from swarm_nx_tools.reading import GraphInput
from swarm_nx_tools.replies import SearchReply
from swarm_nx_tools.request import Caller
from swarm_nx_tools.root import choose_root, confined
from swarm_nx_tools.store import Store, new_id

# Clients give up after 60 s. The rest of that is for compiling on a first call, and for writing.
SEARCH_SECONDS = 30.0
PROGRESS_SECONDS = 0.2

INSTRUCTIONS = """\
Clustering by swarm search. Start with `inspect`: without a path it lists the files and examples, \
and with one it says what the file holds and which tools fit.
A network: `communities` for disjoint groups, `sweep` to choose their resolution, \
`hierarchy` for nested ones, `fuzzy` for graded or overlapping membership, \
`modules` for protein complexes, `layers` for edges with times or kinds.
A table: `clusters` for groups of rows, `biclusters` for rows that agree over some columns, \
`candidates` for genes that stand out in disease, `select` then `predict` for a regression model.
A reply lists only the top of its result. Its `result_id` works as a path: give it to `result` \
to page, look up or describe nodes, draw or save, to `enrich` to name its groups, or to \
`evaluate` to score it. Its `seed` repeats the run.
How to read a file is worked out unless you say: `header`, `sep`, `decimal`, `skip_rows` (lines \
above the table), `format`, `sheet`, `directed`. `picture` returns an image, and only `overwrite` \
lets a file be replaced. A message may name a rare argument that a schema leaves out, such as \
`interactions` or `log2`; the tool takes it all the same."""
# Most tools have these. The instructions explain them once, where their names do not.
SELF_EXPLANATORY = {"header", "sep", "decimal", "skip_rows", "format", "sheet", "directed"}
SELF_EXPLANATORY |= {"encoding", "unweighted", "effort", "overwrite", "picture", "seed"}
# Tools take these, but do not list them: every schema sits in the agent's context.
RARE = {"interactions", "islands", "n_jobs", "set"}
RARE_FOR_NETWORKS = {"counts", "drop_missing", "log2", "scale"}


def serve(root: Path | None, port: int | None) -> None:
    if port is not None and not 0 < port < 2**16:
        raise InputError(f"--http is {port}; give a port from 1 to 65535.")
    server = build_server(choose_root(root))
    if port is None:
        server.run()
    else:
        # There is no authentication, so there is no way to listen elsewhere.
        server.run("streamable-http", host="127.0.0.1", port=port)


def build_server(root: Path | None) -> MCPServer:
    store = Store()
    tools = [_as_tool(command_named(name), root, store) for name in NAMES]
    where = f"The root is {root}." if root else "No root is set, so files are off."
    return MCPServer(
        "swarm-nx",
        instructions=f"{INSTRUCTIONS} {where}",
        version=swarm_nx.__version__,
        tools=tools,
        log_level="WARNING",
    )


class _PlainTool(Tool):
    """Refuses arguments in a sentence each, where the SDK would pass on pydantic's dump."""

    async def run(self, arguments: dict[str, Any], *context: Any, **keywords: Any) -> Any:
        # Some clients fill in every parameter, with whatever stands for nothing.
        known = self.parameters["properties"]
        given = {k: v for k, v in arguments.items() if k not in known or v not in (None, "", [])}
        for name in given.keys() & known.keys():  # One name may stand for a list of names.
            if known[name].get("items") == {"type": "string"} and not isinstance(given[name], list):
                given[name] = given[name] if str(given[name]).startswith("[") else [given[name]]
        try:
            return await super().run(given, *context, **keywords)
        except ToolError as error:
            if not isinstance(error.__cause__, ValidationError) or type(error) is not ToolError:
                raise
            faults = map(self._in_words, error.__cause__.errors()[:5])
            raise ToolError(" ".join(faults)) from None

    def _in_words(self, fault: Mapping[str, Any]) -> str:
        name = ".".join(map(str, fault["loc"]))[:80]
        if fault["type"] == "missing":
            return f"Give {name}."
        if fault["type"] != "extra_forbidden":
            return f"{name} is {fault['input']!r:.80}. {fault['msg']}."
        if name == "result_id":
            return "A result_id goes in place of a file's name, as in path."
        return f"{self.name} has no {name}. It takes {', '.join(self.parameters['properties'])}."


def _as_tool(command: Command, root: Path | None, store: Store) -> Tool:
    model, reply_model = models_of(command)

    def call(ctx: Context, **given: Any) -> CallToolResult:
        typed = model(**given)
        try:
            deadline = monotonic() + SEARCH_SECONDS
            caller = Caller(
                _as_argument,
                _progress_to(ctx),
                deadline,
                root,
                True,
                store.named_by(typed),
                new_id(),
                from_thread.check_cancelled,
            )
            outcome = execute(command, typed, confined(typed.made_by(caller)))
        except InputError as error:
            # No other exception's text reaches the agent.
            raise ToolError(spelt(error.message, _as_argument)) from None
        reply = outcome.reply
        if isinstance(reply, SearchReply) and reply.result_id:
            store.add(reply.result_id, outcome)
        content: list[Any] = [TextContent(type="text", text=reply.model_dump_json())]
        if outcome.picture is not None:
            content.append(Image(data=outcome.picture, format="png").to_image_content())
        return CallToolResult(content=content, structured_content=reply.model_dump(mode="json"))

    annotations: dict[str, Any] = {"ctx": Context}
    for name in field_order(model):
        annotations[name] = Annotated[model.model_fields[name].annotation, model.model_fields[name]]
    returns = Annotated[CallToolResult, reply_model]
    call.__signature__ = Signature(  # type: ignore[attr-defined]
        [Parameter(name, Parameter.KEYWORD_ONLY, annotation=a) for name, a in annotations.items()],
        return_annotation=returns,
    )
    call.__annotations__ = annotations | {"return": returns}
    hints = ToolAnnotations(
        read_only_hint="output" not in model.model_fields, open_world_hint=False
    )
    tool = _PlainTool.from_function(
        call, command.__name__, description=getdoc(command), annotations=hints
    )
    # The SDK would silently drop a misspelt argument.
    arguments = tool.fn_metadata.arg_model
    arguments.model_config.update(model.model_config)
    arguments.model_rebuild(force=True)
    tool.parameters = _compact(arguments.model_json_schema())
    del tool.parameters["additionalProperties"]
    for name in RARE | RARE_FOR_NETWORKS if issubclass(model, GraphInput) else RARE:
        tool.parameters["properties"].pop(name, None)
    for name, field in tool.parameters["properties"].items():
        _drop_the_implied(name, field)
    tool.fn_metadata.output_schema = _compact(tool.fn_metadata.output_schema)
    return tool


def _as_argument(mention: Mention) -> str:
    """MCP's spelling."""
    return mention.name if mention.value is None else f"{mention.name}={json.dumps(mention.value)}"


def _compact(schema: Any) -> Any:
    """The same schema in fewer tokens, since every one of them sits in the agent's context."""
    if isinstance(schema, list):
        return list(map(_compact, schema))
    if not isinstance(schema, dict):
        return schema
    # A property that happens to be called title or default has a dict as its value.
    short = {
        key: _compact(value)
        for key, value in schema.items()
        if not (key == "title" and isinstance(value, str))
        and not (key == "default" and value in (None, []))
    }
    if isinstance(short.get("const"), str):  # Some clients refuse every tool for one const.
        short["enum"] = [short.pop("const")]
    if "exclusiveMinimum" in short:  # Or for this. The request still holds the exact bound.
        short["minimum"] = short.pop("exclusiveMinimum")
    options = short.get("anyOf", [])
    if (
        len(options) == 2
        and options[1] == {"type": "null"}
        and options[0].keys() & {"type", "enum"} == {"type"}
    ):
        del short["anyOf"]
        short |= options[0] | {"type": [options[0]["type"], "null"]}
    return short


def _drop_the_implied(name: str, field: dict[str, Any]) -> None:
    """Leaving an argument out says the same as null, and a switch is off unless given."""
    description = field.pop("description", "")
    if description and name not in SELF_EXPLANATORY:
        field["description"] = description
    if field.get("default") is False:
        del field["default"]
    if isinstance(field.get("type"), list):
        field["type"] = field["type"][0]
    elif field.get("anyOf", [])[1:] == [{"type": "null"}]:
        field |= field.pop("anyOf")[0]


def _progress_to(ctx: Context) -> Callable[[Step], None]:
    """A tool's thread runs on after cancellation unless it asks, so it asks each round."""
    sent_at, sent = -PROGRESS_SECONDS, -1.0

    def tell(step: Step) -> None:
        nonlocal sent_at, sent
        from_thread.check_cancelled()
        # The protocol wants progress to rise with every notification.
        if step.seconds - sent_at >= PROGRESS_SECONDS and step.done > sent:
            sent_at, sent = step.seconds, step.done
            from_thread.run(ctx.report_progress, step.done, 1.0)

    return tell
