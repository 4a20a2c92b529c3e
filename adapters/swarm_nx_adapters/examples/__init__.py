"""Data for `example:NAME`: shipped by our dependencies, or generated with a planted answer."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from swarm_nx.errors import InputError

T = TypeVar("T")
PREFIX = "example:"


def is_example(path: object) -> bool:
    return isinstance(path, str) and path.startswith(PREFIX)


def load_example(path: str, examples: Mapping[str, Callable[[], T]]) -> T:
    make = examples.get(path.removeprefix(PREFIX).lower())
    if make is None:
        known = ", ".join(PREFIX + name for name in examples)
        raise InputError(f"There is no {path} for this kind of input. Choose from {known}.")
    return make()
