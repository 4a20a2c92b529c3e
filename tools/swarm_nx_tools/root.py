"""Keep an agent's reads and writes under one folder."""

import os
from pathlib import Path

from swarm_nx.errors import InputError
from swarm_nx_tools.options import Request, Role


def choose_root(given: Path | None) -> Path | None:
    """None, for no files at all, where a client has started us in a place that holds everything."""
    if given is None:
        here = Path.cwd().resolve()
        return None if Path.home().resolve().is_relative_to(here) or here == here.parent else here
    if not given.expanduser().is_dir():
        raise InputError(f"--root {given} is not a folder. Name one that exists.")
    return given.expanduser().resolve()


def confine(request: Request, root: Path | None) -> None:
    """Replace each of the request's paths by the real one, which must lie under the root."""
    for field, path in request.files(Role.INPUT_FILE):
        file = _under(root, path)
        if not os.path.isfile(file):
            raise InputError(f"There is no file {path} under the root, {root}. Check the path.")
        setattr(request, field, str(file))
    for field, path in request.files(Role.OUTPUT_FILE):
        file = _under(root, path)
        if os.path.lexists(file) and not getattr(request, "overwrite", False):
            raise InputError(f"{path} exists. Choose another name, or pass overwrite=true.")
        setattr(request, field, str(file))


def _under(root: Path | None, path: str) -> Path:
    if root is None:
        raise InputError(
            "This server was started in the home folder or above it, so it opens no files. Pass "
            "data inline, use example:NAME, or start it as `swarm-nx mcp --root FOLDER`."
        )
    try:
        file = (root / path).resolve()
    except (OSError, ValueError, RuntimeError):
        raise InputError(f"{path!r:.200} is not a usable path. Check it.") from None
    if not file.is_relative_to(root):
        raise InputError(
            f"{path} leads outside the root, {root}. Move the file there, or set --root."
        )
    return file
