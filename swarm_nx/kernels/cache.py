"""numba's disk cache, kept from going stale and from ever ending a run."""

import hashlib
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba

_FOLDER = Path(__file__).parent


def compile_cached(function: Callable[..., Any], **options: Any) -> Any:
    """`numba.njit(cache=True)`, whose cache is a convenience and never a condition."""
    # numba overlooks changes to a callee or a constant in another file. It names its files after
    # a function's qualified name, so a digest of those sources goes there.
    part = function.__module__.removeprefix(f"{__package__}.").partition(".")[0]
    function.__qualname__ += f"_{_digest(part)}"
    try:
        compiled = numba.njit(cache=True, **options)(function)
    except RuntimeError:  # No folder is writable, so each process compiles.
        return numba.njit(**options)(function)
    with suppress(AttributeError):  # Under another private name, numba's cache serves as it is.
        compiled._cache = _ForgivingCache(compiled._cache)
    return compiled


@cache
def _digest(part: str) -> str:
    """A digest of one file or folder of kernels, and of all those that it imports."""
    parts, digest = [part], hashlib.sha256()
    for name in parts:
        for path in sorted([*_FOLDER.glob(f"{name}.py"), *_FOLDER.glob(f"{name}/*.py")]):
            source = path.read_text(encoding="utf-8")
            digest.update(source.encode())
            imported = re.findall(rf"{__package__}(?:\.| import )(\w+)", source)
            parts += sorted(set(imported) - set(parts))
    return digest.hexdigest()[:12]


class _ForgivingCache:
    """Takes a file that cannot be read for a miss, and goes on when one cannot be written."""

    def __init__(self, inner: Any) -> None:
        self._inner = inner

    def __getattr__(self, name: str) -> Any:
        return getattr(self._inner, name)

    def load_overload(self, signature: Any, context: Any) -> Any:
        # numba's own way first imports the rest of the compiler, a fifth of a small job's time.
        with suppress(Exception):
            from numba.core.runtime import rtsys

            rtsys.initialize(context)
            return self._inner._load_overload(signature, context)
        with suppress(Exception):
            return self._inner.load_overload(signature, context)
        with suppress(OSError):  # Start a new index, or the next run would compile again.
            self._inner.flush()
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):
            self._inner.save_overload(signature, compiled)
