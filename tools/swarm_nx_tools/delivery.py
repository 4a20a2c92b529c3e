"""What follows every command: the picture and the report, which need its reply."""

import shlex
from pathlib import Path

from swarm_nx_tools.commands import field_order
from swarm_nx_tools.options import REPORT_SUFFIX, OutputOptions, Request, Role
from swarm_nx_tools.replies import Reply

# They say where a result goes or how fast it comes, not what it is.
_INCIDENTAL = "output", "plot", "n_jobs", "seed"


def deliver(name: str, typed: Request, request: Request, reply: Reply) -> None:
    """`typed` is the request as the user gave it, before its paths were resolved."""
    if not isinstance(request, OutputOptions) or request.kept is None:
        return
    from swarm_nx_adapters.formats.writers import write_atomically

    result, data = request.kept
    if request.plot is not None:
        from swarm_nx_adapters.plots import render

        write_atomically(request.plot, render(result, data, Path(request.plot).suffix[1:].lower()))
        reply.notes.append(f"Drew {typed.model_dump()['plot']}.")
    if request.output is not None and request.output.lower().endswith(REPORT_SUFFIX):
        from swarm_nx_tools.report import report

        command = command_line(name, typed, result.run.seed)
        # The page may be passed on, so it does not say where it was first written.
        summary = reply.model_copy(update={"output": None}).summary()
        write_atomically(request.output, report(name, command, summary, result, data).encode())


def command_line(name: str, request: Request, seed: int) -> str:
    """The shell command that repeats a request."""
    words, fields = ["swarm-nx", name], type(request).model_fields
    for field in field_order(type(request)):
        value, option = getattr(request, field), "--" + field.replace("_", "-")
        if field == "path":
            words.append("./" * str(value).startswith("-") + (value or "EDGES_FILE"))
        elif (
            field in _INCIDENTAL
            or value == fields[field].default
            or Role.MCP_ONLY in fields[field].metadata
        ):
            continue
        elif isinstance(value, bool):
            words.append(option if value else f"--no-{option[2:]}")
        else:
            words += (
                f"{option}={each}" for each in (value if isinstance(value, list) else [value])
            )
    return shlex.join(words + [f"--seed={seed}"] * ("seed" in fields))
