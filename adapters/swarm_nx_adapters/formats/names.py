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
        plain = unicodedata.normalize("NFKC", name).replace("\u2019", "'")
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
    codes, typed = pd.factorize(np.asarray(cells, object))
    cleaned = [clean_name(name) for name in typed]
    names = sorted(set(cleaned))
    if all(map(str.isdecimal, names)):
        names.sort(key=len)
    place = dict(zip(names, range(len(names)), strict=True))
    return np.array([place[name] for name in cleaned], np.uint32)[codes], names
