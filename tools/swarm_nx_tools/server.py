"""The MCP server. Each tool's parameters and output schema come from its command's models."""

from collections.abc import Callable
from inspect import Parameter, Signature, getdoc
from pathlib import Path
from time import monotonic
from typing import Annotated, Any

from anyio import from_thread
from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.server.mcpserver.tools import Tool
from mcp.types import CallToolResult, TextContent, ToolAnnotations

import swarm_nx
from swarm_nx.errors import InputError
from swarm_nx.record import Step
from swarm_nx_tools.commands import COMMANDS, Command, field_order, models_of
from swarm_nx_tools.root import choose_root, confine

# Clients give up after 60 s. The rest of that is for compiling on a first call, and for writing.
SEARCH_SECONDS = 30.0
PROGRESS_SECONDS = 0.2

INSTRUCTIONS = """\
Clustering by swarm search. Pass a file under the root as `path`, or try path="example:karate".
Replies list only the top of a result: `output` writes all of it. Pass a reply's `seed` back to
repeat it. Messages spell parameters as options: --weight-column is `weight_column`, and
--no-header is `header=false`."""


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
    tools = [_as_tool(command, root) for command in COMMANDS]
    where = f"The root is {root}." if root else "No root is set, so files are off."
    return MCPServer(
        "swarm-nx",
        instructions=f"{INSTRUCTIONS} {where}",
        version=swarm_nx.__version__,
        tools=tools,
        log_level="WARNING",
    )


def _as_tool(command: Command, root: Path | None) -> Tool:
    model, reply_model = models_of(command)

    def call(ctx: Context, **given: Any) -> CallToolResult:
        request = model(**given).watched_by(_progress_to(ctx), monotonic() + SEARCH_SECONDS)
        try:
            confine(request, root)
            reply = command(request)
        except InputError as error:
            raise ToolError(str(error)) from None  # No other exception's text reaches the agent.
        text = TextContent(type="text", text=reply.model_dump_json())
        return CallToolResult(content=[text], structured_content=reply.model_dump(mode="json"))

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
    tool = Tool.from_function(
        call, command.__name__, description=getdoc(command), annotations=hints
    )
    # The SDK would silently drop a misspelt argument.
    arguments = tool.fn_metadata.arg_model
    arguments.model_config.update(model.model_config)
    arguments.model_rebuild(force=True)
    tool.parameters = arguments.model_json_schema()
    return tool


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
