"""Swarm-intelligence clustering for networkx, igraph and LLM agents.

Every `import networkx` runs this file to learn of our backend, so it loads nothing heavy.
The public names live in the adapters and are fetched on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from swarm_nx_adapters import *  # noqa: F403


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version("swarm-nx")
    adapters = import_module("swarm_nx_adapters")
    if name == "__all__" or name in adapters.__all__:
        return getattr(adapters, name)
    raise AttributeError(f"module 'swarm_nx' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted(__getattr__("__all__"))
