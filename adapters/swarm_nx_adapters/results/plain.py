"""A result's fields as values that JSON can hold, and back, by their declared types."""

from collections.abc import Hashable, Sequence
from dataclasses import is_dataclass
from types import UnionType
from typing import Any, Union, get_args, get_origin

import numpy as np
from numpy.typing import NDArray


def encoded(value: Any, kind: Any) -> Any:
    if isinstance(value, np.ndarray):
        gaps = value.dtype.kind == "f" and np.isnan(value).any()
        return (np.where(np.isnan(value), np.array(None), value) if gaps else value).tolist()
    if isinstance(value, dict):  # The keys of a JSON object are text, so others make pairs.
        return value if get_args(_present(kind))[0] is str else list(value.items())
    if is_dataclass(value):
        return vars(value)
    return list(value) if isinstance(value, range | tuple) and kind is not Hashable else value


def restored(saved: Any, kind: Any) -> Any:
    """A value read from JSON, as its type declares it."""
    kind = _present(kind)
    family, parts = get_origin(kind), get_args(kind)
    if saved is None:
        return None
    if kind is Hashable:
        return tuple(restored(x, kind) for x in saved) if isinstance(saved, list) else saved
    if family is NDArray:  # From numpy 2.5 it is an alias that keeps its own name.
        return np.array(saved, parts[0])
    if family is np.ndarray:
        return np.array(saved, get_args(parts[1])[0])
    if family is dict:
        pairs = saved.items() if isinstance(saved, dict) else saved
        return {restored(key, parts[0]): restored(value, parts[1]) for key, value in pairs}
    if family in (list, Sequence, tuple):
        items = [restored(x, parts[0]) if isinstance(x, list | dict) else x for x in saved]
        return tuple(items) if family is tuple else items
    if is_dataclass(kind) or hasattr(kind, "_fields"):
        kinds = kind.__annotations__
        named = saved if isinstance(saved, dict) else dict(zip(kinds, saved, strict=True))
        return kind(**{name: restored(value, kinds[name]) for name, value in named.items()})
    return saved


def _present(kind: Any) -> Any:
    return get_args(kind)[0] if get_origin(kind) in (Union, UnionType) else kind
