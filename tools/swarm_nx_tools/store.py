"""The server's recent results, which later calls name as `result:ID` in place of a file."""

import secrets
from threading import Lock
from typing import Any

from cachetools import LRUCache

from swarm_nx.errors import InputError
from swarm_nx_tools.request import Outcome, Request, Role

RESULT_PREFIX = "result:"
MAX_RESULTS, MAX_BYTES = 32, 2**30
# What a name costs, as text and in the sets and lists of a result.
NAME_BYTES = 200


def new_id() -> str:
    return RESULT_PREFIX + secrets.token_hex(3)


class Store:
    def __init__(self) -> None:
        self._held: LRUCache[str, Outcome[Any]] = LRUCache(MAX_BYTES, getsizeof=_charge)
        self._lock = Lock()

    def add(self, name: str, outcome: Outcome[Any]) -> None:
        with self._lock:
            self._held[name] = Outcome(None, outcome.result, outcome.data)

    def named_by(self, request: Request) -> dict[str, Outcome[Any]]:
        named = {}
        for _, name in request.paths(Role.INPUT_FILE):
            with self._lock:
                # Agents take the prefix for a label, and leave it out.
                held = self._held.get(RESULT_PREFIX + name.removeprefix(RESULT_PREFIX))
                known = ", ".join(self._held) or "none"
            if held is not None:
                named[name] = held
            elif name.startswith(RESULT_PREFIX):
                raise InputError(
                    f"{name:.40} is not held. Repeat its call with its seed. Held: {known}."
                )
        return named


def _charge(held: Outcome[Any]) -> int:
    """Roughly its bytes. The bounds limit the count, and let the newest result always stay."""
    names = held.result.n_names() + len(getattr(held.data, "index", ()))
    cells = getattr(held.data, "size", 0) + 2 * len(getattr(held.data, "sources", ()))
    return min(max(NAME_BYTES * names + 8 * cells, MAX_BYTES // MAX_RESULTS), MAX_BYTES)
