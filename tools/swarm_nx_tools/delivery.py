"""Carry out a request: check its outputs, run its command, and write what it asks for."""

import os
import shlex
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from swarm_nx.errors import InputError, notes_only, option
from swarm_nx_tools.commands import Command, field_order
from swarm_nx_tools.replies import SummaryReply
from swarm_nx_tools.request import FileRequest, Outcome, OutputRequest, Request, Role

PLOT_SUFFIXES = ".png", ".svg", ".pdf"
# They say where a result goes or how fast it comes, not what it is.
_INCIDENTAL = "output", "plot", "per_group", "n_jobs", "seed"


def execute(command: Command, typed: Request, request: Request) -> Outcome[Any]:
    """`typed` is the request as the user gave it, before its paths were resolved."""
    with notes_only():
        request.keywords()  # A bad option is refused before a large file is read.
        if isinstance(request, FileRequest):
            _check_outputs(request)
        outcome = command(request)
        outcome = replace(outcome, reply=outcome.reply.spelt(request.caller.spell))
        if isinstance(outcome.reply, SummaryReply):
            _remember(outcome.result, command.__name__, typed, request)
        try:
            files = dict(_files(typed, request, outcome))
            outcome = replace(outcome, picture=_picture(request, outcome))
            # Everything is made before anything is written, so a cancelled call leaves no file.
            request.caller.check_cancelled()
            _write(request, files)
        except InputError as error:
            if not isinstance(request, OutputRequest):
                raise
            seed = option("seed", outcome.result.run.seed)
            raise InputError(f"{error.message.template} This run had {seed}.") from None
    return outcome


def _suffixes(request: FileRequest) -> list[str]:
    from swarm_nx_adapters.output import saving

    if not isinstance(request, OutputRequest) or request.holds() == "table":
        return list(saving.TABLES)
    holds, sets = request.holds(), [*saving.SUFFIXES, *saving.GROUP_SUFFIXES]
    if holds == "rows" and request.per_group:
        raise InputError(f"This result has no groups. Leave out {option('per_group')}.")
    return {"nodes": [*sets, *saving.GRAPH_SUFFIXES], "groups": sets}.get(holds, [*saving.SUFFIXES])


def _check_outputs(request: FileRequest) -> None:
    """Before any work, so that a long search never ends in a refusal to write."""
    from swarm_nx_adapters.formats import writers

    suffixes = _suffixes(request)
    inputs = [read for _, read in request.files(Role.INPUT_FILE) if os.path.exists(read)]
    for field, path in request.files(Role.OUTPUT_FILE):
        writers.check_destination(path, PLOT_SUFFIXES if field == "plot" else suffixes)
        if not os.access(Path(path).resolve().parent, os.W_OK):
            raise InputError(f"Cannot write {path}: its folder is read-only. Choose another.")
        if os.path.exists(path) and any(map(Path(path).samefile, inputs)):
            raise InputError(f"{path} is an input. Give the output another name.")


def _files(typed: Request, request: Request, outcome: Outcome[Any]) -> Iterator[tuple[str, bytes]]:
    """The path and the content of each file that the request asks for."""
    result, data = outcome.result, outcome.data
    for field, path in request.files(Role.OUTPUT_FILE):
        from swarm_nx_adapters.output.saving import TABLES, file_content

        suffix = Path(path).suffix.lower()
        if field == "output" and outcome.table is not None:
            yield path, TABLES[suffix](outcome.table)
        elif field == "plot":
            from swarm_nx_adapters.plots import render

            yield path, render(result, data, suffix[1:], group=outcome.group)
            outcome.reply.notes.append(f"Drew {typed.model_dump()['plot']}.")
        elif isinstance(request, OutputRequest):
            yield path, file_content(result, path, data, request.per_group, request.caller.spell)


def _picture(request: Request, outcome: Outcome[Any]) -> bytes | None:
    if not (isinstance(request, OutputRequest) and request.picture):
        return None
    from swarm_nx_adapters.plots import render

    return render(outcome.result, outcome.data, "png", dpi=70, group=outcome.group)


def _write(request: Request, files: dict[str, bytes]) -> None:
    """A person at the command line names the file; an agent replaces one only when it says so."""
    from swarm_nx_adapters.formats.writers import write_atomically

    allowed = isinstance(request, FileRequest) and request.overwrite
    for path, content in files.items():
        write_atomically(path, content, overwrite=allowed or not request.caller.confined)


def _remember(result: Any, command: str, typed: Request, request: Request) -> None:
    """A result may be passed on, so it names the files that it came from without their folders."""
    from swarm_nx_adapters.results.origin import Origin, storable

    fields = type(typed).model_fields
    options = {
        name: storable(value)
        for name in field_order(type(typed))
        if (value := getattr(typed, name)) != fields[name].default
        and name not in _INCIDENTAL
        and Role.MCP_ONLY not in fields[name].metadata
    }
    files = {
        field: "EARLIER_RESULT.json" if path in request.caller.held else Path(path).name
        for field, path in typed.paths(Role.INPUT_FILE)
    }
    seed = {"seed": result.run.seed} if "seed" in fields else {}
    call = _command_line(command, options | files | seed)
    plain = {name: value for name, value in options.items() if name not in files}
    weight = None if options.get("unweighted") else "weight"
    result.remember(Origin(files.get("path", ""), call, plain, weight))


def _command_line(command: str, options: dict[str, Any]) -> str:
    path = options.pop("path", "EDGES_FILE")
    words = ["swarm-nx", command, f"./{path}" if path.startswith("-") else path]
    for name, value in options.items():
        flag = name.replace("_", "-")
        if isinstance(value, bool):
            words.append(f"--{flag}" if value else f"--no-{flag}")
        else:
            words += (f"--{flag}={x}" for x in (value if isinstance(value, list) else [value]))
    return shlex.join(words)
