"""The `swarm-nx` command line. Each command's options come from its request model."""

import atexit
import errno
import gc
import io
import logging
import os
import shlex
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from inspect import Parameter, Signature, getdoc
from pathlib import Path
from typing import Annotated, Any, get_args

import typer
from pydantic import ValidationError
from pydantic.fields import FieldInfo
from typer.core import TyperGroup

import swarm_nx
from swarm_nx.errors import InputError, Mention, printable, spelt
from swarm_nx.progress import ProgressBar
from swarm_nx_tools.commands import NAMES, Command, command_named, field_order, models_of
from swarm_nx_tools.delivery import execute
from swarm_nx_tools.help import SectionedCommand, help_text
from swarm_nx_tools.request import Caller, Role, SearchRequest

BAD_INPUT = 2
CONNECT_SECONDS = 10
_PLAIN: dict[str, Any] = {"add_completion": False, "rich_markup_mode": None}


class _Commands(TyperGroup):
    """Imports only the command that is run, which shortens its start."""

    def list_commands(self, ctx: Any) -> list[str]:
        return [*NAMES, "mcp"]

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        # For a slip of the finger, typer suggests the nearest of those that are loaded.
        for name in [cmd_name] if cmd_name in NAMES else NAMES:
            command, alone = command_named(name), typer.Typer(**_PLAIN)
            alone.command(name, cls=SectionedCommand, help=getdoc(command))(
                _as_typer_command(command)
            )
            self.commands[name] = typer.main.get_command(alone)
        return super().get_command(ctx, cmd_name)


app = typer.Typer(cls=_Commands, no_args_is_help=True, pretty_exceptions_enable=False, **_PLAIN)


def main() -> None:
    # A name that the terminal's encoding lacks must not cost the user their summary.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # Imports make a great many lasting objects. Searching those for garbage, again and again
    # and once more on the way out, would take a quarter of a small job's time.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    # What a library warns of is no use to our users, unless they ask for it with PYTHONWARNINGS.
    if not sys.warnoptions:
        warnings.showwarning = lambda *_, **__: None
        logging.lastResort = logging.NullHandler()
    try:
        app(prog_name="swarm-nx")
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        # Python would try once more to write what is left, and complain in its own words.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(f"Error: Cannot print the reply: {error.strerror}. Free some space, and repeat.")


def _show_version(asked: bool) -> None:
    if asked:
        print(swarm_nx.__version__, flush=True)
        raise typer.Exit


@app.callback()
def _top(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Swarm-intelligence clustering. Try: swarm-nx communities example:karate"""


def _as_typer_command(command: Command) -> Callable[..., None]:
    model, _ = models_of(command)

    def run(as_json: bool, scheduler: str | None = None, **given: Any) -> None:
        bar: Any = ProgressBar() if sys.stderr.isatty() else nullcontext(False)
        with _plain_errors(), _on_cluster(scheduler), bar as progress:
            request = model(**given).made_by(Caller(as_flag, progress=progress))
            reply = execute(command, request, request).reply
        # Escaped to ASCII, JSON is valid whichever encoding a pipe has.
        lines = [reply.model_dump_json(ensure_ascii=True)] if as_json else reply.summary()
        print("\n".join(map(printable, lines)), flush=True)

    fields = {name: model.model_fields[name] for name in field_order(model)}
    parameters = [
        _parameter(name, field)
        for name, field in fields.items()
        if Role.MCP_ONLY not in field.metadata
    ]
    if issubclass(model, SearchRequest):
        address = typer.Option(help="Send independent runs to the dask scheduler at this address.")
        option = Annotated[str | None, address]
        parameters.append(
            Parameter("scheduler", Parameter.KEYWORD_ONLY, default=None, annotation=option)
        )
    flag = Annotated[
        bool, typer.Option("--json", help="Print the reply as JSON, for a script to read.")
    ]
    parameters.append(Parameter("as_json", Parameter.KEYWORD_ONLY, default=False, annotation=flag))
    run.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run


def _parameter(name: str, field: FieldInfo) -> Parameter:
    if name == "path":
        annotation: Any = Annotated[str | None, typer.Argument(help=help_text(field))]
        # MCP may have inline data in its place, but the command line needs a path.
        absent = None if Role.OPTIONAL in field.metadata else Parameter.empty
        return Parameter(name, Parameter.KEYWORD_ONLY, default=absent, annotation=annotation)
    # A switch that is off by default needs no --no- twin.
    names = [as_flag(Mention(name))] if field.default is False else []
    # typer has no unions. The request reads "auto" or a number from the text.
    kind = str if float in get_args(field.annotation) and field.default else field.annotation
    annotation = Annotated[kind, typer.Option(*names, help=help_text(field))]
    default = Parameter.empty if field.is_required() else field.default
    return Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


def as_flag(mention: Mention) -> str:
    """The command line's spelling of an option."""
    words = mention.name.replace("_", "-")
    if mention.value is False:
        return f"--no-{words}"
    if mention.value is None or mention.value is True:
        return f"--{words}"
    return f"--{words} {shlex.quote(str(mention.value))}"


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except ValidationError as invalid:
        error = invalid.errors()[0]
        name = error["loc"][0]
        wanted = "; or ".join(each["msg"] for each in invalid.errors() if each["loc"][0] == name)
        problem = f"{as_flag(Mention(str(name)))} is {error['input']!r}. {wanted}."
    except InputError as error:
        problem = spelt(error.message, as_flag)
    else:
        return
    print(f"Error: {printable(problem)}", file=sys.stderr)
    raise typer.Exit(BAD_INPUT)


@contextmanager
def _on_cluster(address: str | None) -> Iterator[None]:
    """Send the command's independent runs to a dask cluster."""
    if address is None:
        yield
        return
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            '--scheduler needs dask. In the clone, run: pip install ".[dask]"'
        ) from None
    from joblib import parallel_config

    try:
        client = Client(address, timeout=CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No dask scheduler answers at {address} ({error!s:.100}). "
            "Start one with `dask scheduler`."
        ) from None
    with client:
        try:
            client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except TimeoutError:
            raise InputError(
                f"The scheduler has no workers. Run `dask worker {address}`."
            ) from None
        with parallel_config(backend="dask"):
            yield


@app.command()
def mcp(
    root: Annotated[
        Path | None,
        typer.Option(
            help="The only folder that tools read and write. Default: the working folder."
        ),
    ] = None,
    http: Annotated[
        int | None, typer.Option(help="Serve HTTP on this port of 127.0.0.1, instead of stdio.")
    ] = None,
) -> None:
    """Serve these commands to LLM agents, as MCP tools."""
    from swarm_nx_tools.server import serve

    with _plain_errors():
        serve(root, http)
