"""Groups of names, checked, and as sparse rows."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

import numpy as np

from swarm_nx.errors import InputError
from swarm_nx_adapters.inputs.graphs import is_instance

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# Below this share of names in common, two inputs surely use different kinds of identifier.
MIN_SHARED = 0.02


def as_groups(groups: Any, name: str) -> list[set[Any]]:
    """Take collections of nodes, a mapping from node to label or to members, or a clustering."""
    if isinstance(groups, Mapping) or is_instance(groups, "pandas", "Series"):
        labelled: dict[Any, set[Any]] = defaultdict(set)
        for key, value in groups.items():
            if isinstance(value, set | frozenset | list):
                labelled[key].update(value)
            elif value is not None and value == value:
                labelled[value].add(key)
        return list(labelled.values())
    try:
        listed = list(groups)
        if not any(isinstance(group, str | bytes) for group in listed):
            return [set(group) for group in listed]
    except TypeError:
        pass
    raise InputError(
        f"{name} is {groups!r:.60}; pass a list of sets of nodes, or a dict from node to label. "
        "swarm_nx.read_groups(path) opens a file."
    )


def incidence(rows: Sequence[Iterable[Hashable]], columns: Iterable[Hashable]) -> "csr_array":
    """A row of ones for each collection. Members that are not among the columns are left out."""
    from scipy.sparse import csr_array

    place = {name: column for column, name in enumerate(columns)}
    found = [sorted(place[name] for name in row if name in place) for row in rows]
    indices = np.fromiter(chain.from_iterable(found), np.int64)
    indptr = np.cumsum([0, *map(len, found)])
    return csr_array((np.ones(len(indices)), indices, indptr), shape=(len(rows), len(place)))


def check_names_meet(
    first: Collection[Hashable], second: Collection[Hashable], titles: tuple[str, str]
) -> None:
    """Refuse two sets of names with almost nothing in common."""
    shared = sum(name in second for name in first)
    if shared < MIN_SHARED * min(len(first), len(second)):
        samples = [
            ", ".join(f"{name!r:.40}" for name in islice(sorted(names, key=str), 3))
            for names in (first, second)
        ]
        raise InputError(
            f"Only {shared:,} of the {len(first):,} names in {titles[0]} appear in {titles[1]}. "
            f"The first has names such as {samples[0]}; the second {samples[1]}. Give --aliases "
            "(aliases= in the Python readers) a file that maps one kind to the other, such as "
            "STRING's protein.info."
        )
