"""What a result remembers of the call that made it."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import wraps
from inspect import signature
from math import isfinite
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

import numpy as np

from swarm_nx.errors import Caveat, option
from swarm_nx_adapters.inputs.graphs import is_instance

if TYPE_CHECKING:
    from swarm_nx_adapters.results.base import Result

P = ParamSpec("P")
Found = TypeVar("Found", bound="Result")

# They say how fast a result comes, not what it is. The seed that was used is in the run's record.
_INCIDENTAL = "n_jobs", "progress", "seed"
MOST_NAMES = 50  # A longer list is data, such as a label for each node.


@dataclass(frozen=True)
class Origin:
    """How a result was asked for. Those saved before format 3 have the defaults."""

    name: str = ""
    """The input's name, without its folders."""
    call: str = ""
    """The command or the Python call that repeats the run."""
    options: dict[str, Any] = field(default_factory=dict)
    """The plain options that were given, other than their defaults."""
    weight: Hashable | None = "weight"
    """The edge attribute that was searched, or None if weights were ignored."""


def with_origin(search: Callable[P, Found]) -> Callable[P, Found]:
    """Let a search's result keep the call, and tell the caveats among its notes from the rest."""
    declared = signature(search)

    @wraps(search)
    def call(*arguments: P.args, **keywords: P.kwargs) -> Found:
        found = search(*arguments, **keywords)
        bound = declared.bind(*arguments, **keywords).arguments
        (first, data), *given = bound.items()
        words, options = [first], {}
        for name, value in given:
            value = value.item() if isinstance(value, np.generic) else value
            if name in _INCIDENTAL:
                continue
            if not _is_plain(value):
                words.append(f"{name}={name}")
            elif value != declared.parameters[name].default:
                options[name] = plain = storable(value)
                words.append(f"{name}={value!r}" if plain is value else f"{name}=float({plain!r})")
        text = f"swarm_nx.{search.__name__}({', '.join(words)}, seed={found.run.seed})"
        title = str(data.name) if is_instance(data, "networkx", "Graph") else ""
        found.remember(Origin(title, text, options, bound.get("weight", "weight")))
        found.caveats = [note for note in found.notes if isinstance(note, Caveat)]
        return found

    return call


def _is_plain(value: Any) -> bool:
    """Whether it can be written into a call, as data cannot."""
    if isinstance(value, list):
        return len(value) <= MOST_NAMES and all(isinstance(name, str) for name in value)
    return isinstance(value, str | int | float | None)


def cut_short(work: str) -> Caveat:
    """The note on work that was asked for and not finished."""
    remedy = f"Raise {option('time_limit', bare=True)} to finish that."
    return Caveat(f"The time limit cut short {work}. {remedy}")


def storable(value: Any) -> Any:
    """JSON has no infinity, so that becomes text."""
    return str(value) if isinstance(value, float) and not isfinite(value) else value
