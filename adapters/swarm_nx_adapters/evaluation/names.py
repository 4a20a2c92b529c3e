"""Lists of genes and their annotations as people have them, matched to a result's names."""

import re
from collections.abc import Collection, Hashable, Iterable, Mapping
from copy import copy
from os import PathLike
from typing import Any

import pandas as pd

from swarm_nx.errors import InputError, option
from swarm_nx_adapters.formats.groups import read_groups
from swarm_nx_adapters.inputs.annotations import Annotations
from swarm_nx_adapters.inputs.edges import is_missing
from swarm_nx_adapters.inputs.matrices import is_graph, node_attributes

_SYMBOL_AND_PROBE = re.compile(r"(.+) \((.+)\)")


class Names:
    """Finds a name as it is, or else in any letter case, or by half of ``SST (213921_at)``."""

    def __init__(self, known: Iterable[Hashable]) -> None:
        self._known = dict.fromkeys(known)
        self._loose: dict[str, list[Hashable]] = {}
        for name in self._known:
            for spelling in spellings(name):
                self._loose.setdefault(spelling, []).append(name)

    def matching(self, name: Hashable) -> list[Hashable]:
        if name in self._known:
            return [name]
        found = next(filter(None, map(self._loose.get, spellings(name))), [])
        # Where the letter case tells two genes apart, as in the fly, it is not ours to choose.
        if len(found) > len({spellings(other)[0] for other in found}):
            return [other for other in found if str(other) == str(name).strip()]
        return found

    def count(self, names: Iterable[Hashable]) -> int:
        return sum(bool(self.matching(name)) for name in names)


def spellings(name: Hashable) -> list[str]:
    text = str(name).strip().casefold()
    halves = _SYMBOL_AND_PROBE.fullmatch(text)
    return [text, *(halves.groups() if halves else ())]


def as_gene_list(given: Any) -> list[Hashable] | None:
    """The names of a file, a comma list, a column or a flat collection. None for anything else.

    A Series under names of its own leads from those names to its values, and so is no list.
    """
    if isinstance(given, PathLike):
        return read_gene_list(given)
    if isinstance(given, str):
        return [name for part in given.split(",") if (name := part.strip())]
    if isinstance(given, pd.DataFrame) and given.shape[1] == 1:
        given = given.iloc[:, 0]
    if isinstance(given, Mapping | pd.DataFrame) or not isinstance(given, Collection):
        return None
    if isinstance(given, pd.Series) and given.index.dtype.kind not in "iu":
        return None
    names = [name for name in given if not is_missing(name)]
    flat = all(isinstance(name, Hashable) and not isinstance(name, frozenset) for name in names)
    return names if flat else None


def read_gene_list(path: Any) -> list[Hashable]:
    lines = read_groups(path, layout="lines")
    if len(lines) > 1 and max(map(len, lines)) > 1:
        raise InputError(f"{path} has several names on a line. Give one a line.")
    return [name for line in lines for name in sorted(line)]


def attribute_values(data: Any, name: str, wanted: Names) -> dict[Hashable, Any]:
    """A node attribute, or a table's column by whichever other column holds the wanted names."""
    table = node_attributes(data) if is_graph(data) else data
    if not isinstance(table, pd.DataFrame) or name not in table.columns:
        raise InputError(
            f"{name!r:.80} is no node attribute or column of {option('data', bare=True)}. Give the "
            "graph or table that has it. In Python, open a file with read_annotations(path)."
        )
    others = (column for title, column in table.items() if title != name)
    naming = [] if is_graph(data) else [each for each in others if each.dtype.kind != "f"]
    rows = max([table.index, *naming], key=lambda names: wanted.count(set(map(str, names))))
    return dict(zip(rows, table[name], strict=True))


def towards_terms(annotations: Annotations, wanted: Names) -> tuple[Annotations, list[str]]:
    """Turned round if it is their values, and not their keys, that hold the wanted names."""
    if wanted.count(annotations) >= wanted.count(set().union(*annotations.values())):
        return annotations, []
    turned = Annotations()
    for term, genes in annotations.items():
        for gene in genes:
            turned.setdefault(gene, set()).add(str(term))
    return turned, ["The annotations lead from terms to genes, so they were turned round."]


def under_own_names(
    annotations: Annotations, own: Iterable[Hashable]
) -> tuple[Annotations, list[str]]:
    """With the terms of each of the `own` names that the annotations spell another way."""
    known = Names(annotations)
    found = ((name, known.matching(name)) for name in own if name not in annotations)
    keys = {name: matches[0] for name, matches in found if matches}
    if not keys:
        return annotations, []
    renamed, own_name = copy(annotations), {key: name for name, key in keys.items()}
    renamed.update({name: annotations[key] for name, key in keys.items()})
    namings = annotations.namings or [list(annotations)]
    renamed.namings = [[own_name.get(key, key) for key in names] for names in namings]
    name, key = next(iter(keys.items()))
    note = f"Matched {len(keys):,} names that are spelt otherwise, as {name!r:.40} to {key!r:.40}."
    return renamed, [note]
