"""What each group of a result is. The results call on these parts; none of them knows a kind."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from swarm_nx_adapters.inputs.edges import is_missing
from swarm_nx_adapters.results.summary import SHOWN_NAMES, Table

LEADING_MEMBERS = 5
LEADING_FACTS = 3  # of ties, attributes, columns and labels: what fits one line
# As much as a summary or a reply shows, so that a saved file hardly grows.
PORTRAYED_GROUPS, SHOWN_CONNECTORS = 25, 5
# A cell could not hold the first, and the lists of members say what the others do.
_NOT_IN_A_TABLE = "center", "hubs", "typical", "strongest_rows"

Columns = dict[str, Any]


class Connector(NamedTuple):
    """A node whose edges reach into other groups."""

    node: str
    group: int
    outside: float
    """The weight of its edges to other groups."""
    participation: float
    shares: list[tuple[int, float]]
    """The groups that hold most of its weight, and the share of each."""


@dataclass(frozen=True)
class Portrait:
    """What the input told of the first groups. A saved result keeps it in the input's place."""

    about: list[str]
    leaders: list[list[str]]
    connectors: list[Connector]


@dataclass(frozen=True)
class Profiles:
    columns: Columns
    """Each with an entry for each group. The first holds their ids."""
    members: Callable[[int], list[Any]]
    """A group's members: hubs, typical rows or strongest rows first."""
    connectors: Callable[[], list[Connector]] = list
    remembered: Sequence[str] = ()
    """The first groups in words, where the input is no longer at hand."""

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    @cached_property
    def ids(self) -> list[int]:
        return [int(number) for number in next(iter(self.columns.values()))]

    def place_of(self, group_id: int) -> int:
        """The other methods take places. They are the ids, except in an updated hierarchy."""
        return self.ids.index(group_id)

    def in_words(self, group: int) -> str:
        """What sets a group apart, on one line."""
        if group < len(self.remembered):
            return self.remembered[group]
        facts = {name: self.columns[name][group] for name in self._telling}
        parts = [facts.get(name, ()) for name in ("attributes", "labels", "distinguishing")]
        if facts.keys() & {"n_layers", "first_layer", "last_layer"}:
            ends = dict.fromkeys(str(self.columns[x][group]) for x in ("first_layer", "last_layer"))
            parts.append(
                [f"in {self.columns['n_layers'][group]:,} of the layers", " to ".join(ends)]
            )
        figures = "density", "conductance", "silhouette"
        parts.append(
            [f"{name} {facts[name]:.2f}" for name in figures if not is_missing(facts.get(name))]
        )
        for name in "high_columns", "low_columns", "tied_to", "opposed_to":
            values = facts.get(name)
            # To be tied to the only other group says nothing.
            if values and (len(self) > 2 or name != "tied_to"):
                words = name.removesuffix("_columns").replace("_", " ")
                parts.append([f"{words} {values[0]}", *values[1:]])
        return "; ".join(", ".join(map(str, part)) for part in parts if part)

    @cached_property
    def _telling(self) -> list[str]:
        """The columns in which not all groups agree."""
        return [
            name
            for name, values in self.columns.items()
            if len(self) == 1 or any(str(value) != str(values[0]) for value in values)
        ]

    def portrait(self) -> Portrait:
        first = range(min(len(self), PORTRAYED_GROUPS))
        leaders = [list(map(str, self.members(group)[:SHOWN_NAMES])) for group in first]
        return Portrait(list(map(self.in_words, first)), leaders, self.connectors())

    def recalling(self, portrait: Portrait) -> "Profiles":
        """With what a saved result remembers of its input."""

        def members(group: int) -> list[Any]:
            leaders = portrait.leaders[group] if group < len(portrait.leaders) else []
            place = {name: number for number, name in enumerate(leaders)}
            return sorted(self.members(group), key=lambda name: place.get(str(name), len(place)))

        return Profiles(self.columns, members, lambda: portrait.connectors, portrait.about)

    def table(self, title: str, *brief: str, **changes: Any) -> Table:
        """A row a group. Short renderings show its id, the `brief` columns and its members."""
        ids, *others = (name for name in self.columns if name not in _NOT_IN_A_TABLE)
        columns = {"id": self.columns[ids]} | {name: self.columns[name] for name in others}
        if any(self.remembered):
            columns["about"] = [*self.remembered, *[""] * (len(self) - len(self.remembered))]
        table = Table(
            title,
            columns,
            ["id", *brief],
            lists={"members": self.members},
            about=self.in_words,
            colours=range(len(self)),
        )
        return replace(table, **changes)

    def connector_table(self) -> Table:
        found = self.connectors()
        columns: Columns = {
            "node": [each.node for each in found],
            "group": [each.group for each in found],
            "weight outside": [each.outside for each in found],
            "participation": [each.participation for each in found],
            "its edges lead to": [shares_in_words(each.shares) for each in found],
        }
        title = f"Bridges, the {len(found)} nodes with the most weight to other groups"
        formats = {"weight outside": ".6g", "participation": ".2f"}
        return Table(title, columns, None, SHOWN_CONNECTORS, formats, colours=columns["group"])


def of_sets(groups: Sequence[set[Any]], columns: Columns) -> Profiles:
    """Where nothing but their members is known."""
    return Profiles(columns, lambda group: sorted(groups[group], key=natural_order))


def shares_in_words(shares: Sequence[tuple[int, float]]) -> str:
    return ", ".join(f"{share:.0%} in {group}" for group, share in shares)


def natural_order(name: Any) -> tuple[float, str]:
    """Numbers by value, and then text."""
    return len(text) if (text := str(name)).isdecimal() else np.inf, text


def ranked(group: np.ndarray, key: np.ndarray, items: np.ndarray, k: int) -> list[np.ndarray]:
    """Each group's items, by rising key."""
    order = np.lexsort((key, group))
    items, bounds = items[order], np.searchsorted(group[order], np.arange(k + 1)).tolist()
    return [items[start:stop] for start, stop in pairwise(bounds)]
