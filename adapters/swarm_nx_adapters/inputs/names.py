"""Names of nodes, rows and columns: when two are the same, and their order."""

import re
import unicodedata
from collections.abc import Callable, Collection, Sequence
from decimal import Decimal
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from swarm_nx_adapters.inputs.numerals import SPREADSHEET_ERROR
from swarm_nx_adapters.inputs.origin import Origin

_MIXER = np.uint64(0x9E3779B97F4A7C15)  # Any large odd number would do.
_AS_FLOAT = re.compile(r"-?(0|[1-9]\d*)\.0+|-?\d(\.\d+)?e\+\d\d")


def clean_name(name: str) -> str:
    """Names that look the same are the same; otherwise they stay as typed."""
    if name.isascii():
        return name.strip()
    return unicodedata.normalize("NFC", name.replace("\xa0", " ").strip())


def clean_names(names: Collection[str]) -> list[str]:
    return list(names if re.fullmatch("[!-~]*", "".join(names)) else map(clean_name, names))


def name_order(names: Sequence[str]) -> list[int]:
    """The places of the names, sorted. Whole numbers sort by value, as networkx's nodes would."""
    order = sorted(range(len(names)), key=names.__getitem__)
    if all(map(str.isdecimal, names)):
        order.sort(key=list(map(len, names)).__getitem__)
    return order


def encode_names(cells: Sequence[str]) -> tuple[np.ndarray, list[str]]:
    """A code for each cell, and the names they stand for, sorted so that row order is no matter."""
    codes, distinct = pd.factorize(np.array(clean_names(cells), object))
    order = name_order(distinct.tolist())
    return np.argsort(order).astype(np.uint32)[codes], distinct[order].tolist()


def factorize_packed(cells: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """For text as bytes of one width: by a hash of its words of eight bytes, then checked."""
    words = np.ascontiguousarray(cells).view(np.uint64).reshape(len(cells), -1)
    keys = reduce(lambda key, word: (key ^ key >> 29) * _MIXER + word, words.T)
    # A small table stays in the processor's cache, and grows if it must.
    codes, distinct = pd.factorize(keys, size_hint=2**16)
    rows = np.empty(len(distinct), np.intp)
    rows[codes] = np.arange(len(codes))
    examples = cells[rows]
    if not all(np.array_equal(word[rows].take(codes), word) for word in words.T):
        examples, codes = np.unique(cells, return_inverse=True)
    return codes, list(map(bytes.decode, examples.tolist()))


def note_lookalikes(origin: Origin, names: Collection[str]) -> None:
    """Names are kept as typed, but `TP53` beside `tp53` is more often a slip than not."""
    joined = "".join(names)
    if joined.isascii() and "." not in joined and joined in (joined.lower(), joined.upper()):
        return
    seen: dict[str, str] = {}
    for name in names:
        plain = unicodedata.normalize("NFKC", name).replace("\u2019", "'")
        if (other := seen.setdefault(plain.lower().rstrip("."), name)) != name:
            # Names that differ only in how a letter is drawn are hardly ever meant to.
            tell = origin.note if (other + name).isascii() else origin.change
            tell(f"{other!r:.40} and {name!r:.40} in {origin.name} count as different.")
            return


def check_names(names: Sequence[str], line_of: Callable[[int], Any], origin: Origin) -> None:
    """`line_of` takes a place in `names`."""
    if all(names) and "#" not in "".join(names):
        return
    faults = (i for i, name in enumerate(names) if not name or SPREADSHEET_ERROR.fullmatch(name))
    if (place := next(faults, None)) is not None:
        fault = f"{names[place]} is a spreadsheet's error" if names[place] else "a name is missing"
        raise origin.error(f"{fault}. Fill in the name, or remove the row.", line_of(place))


def whole_numbers(names: Sequence[str], origin: Origin) -> list[str] | None:
    """The names with `7.0` as `7`, as where a column was saved as floats; None if none is so."""
    if not re.search(r"\.0|e\+", "".join(names)):
        return None
    floats = {name: Decimal(name) for name in names if _AS_FLOAT.fullmatch(name)}
    whole = {name: str(int(value)) for name, value in floats.items() if value == int(value)}
    others = {name for name in names if name not in whole}
    if not all(map(str.isdecimal, others)):  # Among other kinds of names, only twins are one.
        whole = {name: plain for name, plain in whole.items() if plain in others}
    if not whole:
        return None
    first = next(iter(whole))
    origin.change(f"Read {len(whole):,} names in {origin.name} such as {first} as {whole[first]}.")
    return [whole.get(name, name) for name in names]
