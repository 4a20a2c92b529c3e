"""Names of nodes, rows and columns: when two are the same, and what a heading means."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from swarm_nx_adapters.formats.source import Source

_TOTAL = re.compile("(grand)?totals?|sum")


def is_total(name: str) -> bool:
    return _TOTAL.fullmatch(plain_word(name)) is not None


def note_lookalikes(source: Source, names: Iterable[str]) -> None:
    """Names are kept as typed, but `TP53` beside `tp53` is more often a slip than not."""
    seen: dict[str, str] = {}
    for name in names:
        plain = (
            name if name.isascii() else unicodedata.normalize("NFKC", name).replace("\u2019", "'")
        )
        other = seen.setdefault(plain.lower().rstrip("."), name)
        if other != name:
            source.note(f"{other!r:.40} and {name!r:.40} in {source.name} count as different.")
            return


def plain_word(name: str) -> str:
    """A column's name without case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", name.lower())


def clean_name(name: str) -> str:
    """Names that look the same are the same; otherwise they stay as typed."""
    if name.isascii():
        return name.strip()
    return unicodedata.normalize("NFC", name.replace("\xa0", " ").strip())


def encode_names(cells: Any) -> tuple[np.ndarray, list[str]]:
    """A code for each cell, and the names they stand for, sorted so that row order is no matter.

    Whole numbers sort by value, as they would as networkx nodes.
    """
    is_packed = isinstance(cells, np.ndarray) and cells.dtype.kind == "S"
    codes, typed = (
        _factorize_packed(cells) if is_packed else pd.factorize(np.asarray(cells, object))
    )
    cleaned = [clean_name(name) for name in typed]
    distinct = np.array(cleaned, object)
    merged, distinct = pd.factorize(distinct) if cleaned != list(typed) else (slice(None), distinct)
    names = distinct.tolist()
    order = sorted(range(len(names)), key=names.__getitem__)
    if all(map(str.isdecimal, names)):
        order.sort(key=list(map(len, names)).__getitem__)
    return np.argsort(order).astype(np.uint32)[merged][codes], distinct[order].tolist()


def _factorize_packed(cells: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """Eight bytes at a time, as numbers, which are hashed where they lie."""
    first, *others = cells.view(np.uint64).reshape(len(cells), cells.itemsize // 8).T
    codes, distinct = pd.factorize(first)
    for words in filter(np.any, others):
        codes, distinct = pd.factorize(codes << 32 | pd.factorize(words)[0])
    examples = np.empty(len(distinct), cells.dtype)
    examples[codes] = cells
    return codes, [name.decode() for name in examples.tolist()]
