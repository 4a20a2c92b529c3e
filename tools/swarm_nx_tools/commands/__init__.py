"""One file a command: its request, its reply, and `def name(request) -> reply`.

The function is named as its file, and gives the CLI command and the MCP tool its docstring.
"""

from collections.abc import Callable
from importlib import import_module
from inspect import get_annotations
from pkgutil import iter_modules
from typing import Any, get_type_hints

from swarm_nx_tools.options import Request
from swarm_nx_tools.replies import Reply

Command = Callable[[Any], Reply]

COMMANDS: list[Command] = [
    getattr(import_module(f"{__name__}.{module.name}"), module.name)
    for module in iter_modules(__path__)
]


def models_of(command: Command) -> tuple[type[Request], type[Reply]]:
    hints = get_type_hints(command)
    return hints["request"], hints["return"]


def field_order(model: type[Request]) -> list[str]:
    """The input first, then the command's own fields, then the shared ones."""
    own = get_annotations(model)
    return sorted(model.model_fields, key=lambda name: (name != "path", name not in own))
