"""Carry out a request: check its outputs, run its command, and write what it asks for."""

import os
import shlex
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from swarm_nx.errors import InputError, notes_only, option, spelt
from swarm_nx_tools.commands import Command, field_order
from swarm_nx_tools.replies import SearchReply
from swarm_nx_tools.request import FileRequest, Outcome, OutputRequest, Request, Role

PLOT_SUFFIXES = ".png", ".svg", ".pdf"
# They say where a result goes or how fast it comes, not what it is.
_INCIDENTAL = "output", "plot", "n_jobs", "seed"


def execute(command: Command, typed: Request, request: Request) -> Outcome[Any]:
    """`typed` is the request as the user gave it, before its paths were resolved."""
    with notes_only():
        request.keywords()  # A bad option is refused before a large file is read.
        if isinstance(request, FileRequest):
            _check_outputs(request)
        outcome = command(request)
        outcome = replace(outcome, reply=outcome.reply.spelt(request.caller.spell))
        try:
            files = dict(_files(command.__name__, typed, request, outcome))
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

    if not isinstance(request, OutputRequest):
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


def _files(
    name: str, typed: Request, request: Request, outcome: Outcome[Any]
) -> Iterator[tuple[str, bytes]]:
    """The path and the content of each file that the request asks for."""
    result, data = outcome.result, outcome.data
    for field, path in request.files(Role.OUTPUT_FILE):
        from swarm_nx_adapters.output.saving import TABLES, file_content

        suffix = Path(path).suffix.lower()
        if not isinstance(request, OutputRequest):
            yield path, TABLES[suffix](result)
        elif field == "plot":
            from swarm_nx_adapters.plots import render

            yield path, render(result, data, suffix[1:], group=outcome.group)
            outcome.reply.notes.append(f"Drew {typed.model_dump()['plot']}.")
        elif suffix == ".html":
            yield path, _page(name, typed, request, outcome).encode()
        else:
            yield path, file_content(result, path, data, request.per_group)


def _page(name: str, typed: Request, request: Request, outcome: Outcome[Any]) -> str:
    from swarm_nx_adapters.output.report import report

    # The page has its own table, and may be passed on, so it does not say where it was written.
    result, lines = outcome.result, []
    notes = [spelt(note, request.caller.spell) for note in result.notes]
    if isinstance(outcome.reply, SearchReply):
        summary = outcome.reply.model_copy(update={"output": None, "notes": notes}).summary()
        lines = [line for line in summary if not (line.startswith(" ") or line.endswith(":"))]
    return report(result, outcome.data, lines, command_line(name, typed, result.run.seed))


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


def command_line(name: str, request: Request, seed: int) -> str:
    """The shell command that repeats a request."""
    words, fields = ["swarm-nx", name], type(request).model_fields
    for field in field_order(type(request)):
        value, flag = getattr(request, field), field.replace("_", "-")
        shown = field not in _INCIDENTAL and Role.MCP_ONLY not in fields[field].metadata
        if field == "path":
            words.append(f"./{value}" if str(value).startswith("-") else value or "EDGES_FILE")
        elif shown and value != fields[field].default:
            if isinstance(value, bool):
                words.append(f"--{flag}" if value else f"--no-{flag}")
            else:
                words += (f"--{flag}={x}" for x in (value if isinstance(value, list) else [value]))
    if "seed" in fields:
        words.append(f"--seed={seed}")
    return shlex.join(words)
