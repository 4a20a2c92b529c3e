"""The result of `bat_layers`."""

import re
from collections.abc import Hashable
from dataclasses import replace
from datetime import date
from math import inf
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from swarm_nx.errors import InputError, Message, option
from swarm_nx.record import RunRecord
from swarm_nx_adapters.inputs.edges import EdgeList
from swarm_nx_adapters.inputs.matrices import places_of
from swarm_nx_adapters.layers.inputs.copies import as_layers, of_copies
from swarm_nx_adapters.results.base import SUMMARY_SAMPLE, Partition, Tested
from swarm_nx_adapters.results.communities import frustration_in_words, signs_and_sides
from swarm_nx_adapters.results.profiles import LEADING_MEMBERS, Columns, Profiles, ranked
from swarm_nx_adapters.results.profiles.networks import figures_of_sign
from swarm_nx_adapters.results.summary import SHOWN_NAMES, Table, counted, figure

if TYPE_CHECKING:
    import pandas as pd

EVENTS = {"birth": "is born", "split": "splits from", "merge": "merges into", "death": "ends"}
SHOWN_EVENTS = 8


def _is_date(label: str) -> bool:
    """As the layers of a column of dates are named."""
    return re.match(r"\d{4}-\d\d-\d\d", label) is not None


class LayeredCommunities(Partition):
    """Communities across layers, as a list of sets of ``(node, layer)`` pairs, largest first.

    A community's id is its position in the list, and is the same in every layer.

    Attributes
    ----------
    modularity : float or None
        Multislice modularity. With infinite coupling, the layers' mean by their weight.
    layers : list
        The layers' names, in order.
    nodes, labels
        The pairs, layer by layer, and the position of each one's community.
    resolution, coupling, ordered, signed, layer_column, window
        What was asked.
    bipartite : bool
        Whether the table or file declared two sides, so that each layer's modularity is Barber's.
    frustration : float or None
        As in `Communities`, over all layers.
    run, notes
        As in every result.
    """

    kind = "layers"
    fits_a_graph_file = False

    modularity: float | None
    layers: list[Hashable]
    resolution: float
    coupling: float
    ordered: bool
    signed: bool = False
    bipartite: bool = False
    layer_column: Hashable = None
    window: float | str | None = None
    frustration: float | None = None

    def network(self, data: Any) -> EdgeList:
        cut = self.layer_column, self.window, self.ordered
        edges = as_layers(data, self.origin.weight, self.signed, *cut)
        return replace(edges, coupling=self.coupling, ordered=self.ordered)

    def reading_options(self) -> dict[str, Any]:
        own = {"layered": True, "layer_column": self.layer_column}
        return signs_and_sides(self.signed, self.bipartite) | own

    def scored_against(self, reference: Any) -> tuple[Any, Any, list[str]]:
        """A reference of plain nodes holds in every layer."""
        copies: Any = self.nodes
        return self, None if reference is None else of_copies(reference, copies, "reference"), []

    def tested_sets(self) -> list[Tested]:
        return [Tested(self.node_sets(), self.codes()[2])]

    def findings(self) -> list[str]:
        found = f"{counted(len(self), *self.group_word)} in {counted(len(self.layers), 'layer')}"
        at = "" if self.resolution == 1 else f" at resolution {self.resolution:g}"
        lines = [f"{found}, multislice modularity {figure(self.modularity)}{at}."]
        if self.ordered:
            counts = (counted(count, event) for event, count in self.event_counts().items())
            lines.append(f"Between layers: {', '.join(counts)}.")
        movers = self.moves()["node"].nunique()
        lines.append(f"{counted(movers, 'node')} moved." if movers else "No node moved.")
        return lines + frustration_in_words(self.frustration)

    def event_counts(self) -> dict[str, int]:
        events = self.events()["event"]
        return {kind: int((events == kind).sum()) for kind in EVENTS} if self.ordered else {}

    def tables(self, groups: Profiles) -> list[Table]:
        events = self.events().sort_values("size", ascending=False, kind="stable")
        happened: Columns = events[["layer", "community", "size"]].to_dict("list")
        happened["event"] = [
            f"{EVENTS[event]} {other}" if event in ("split", "merge") else EVENTS[event]
            for event, other in zip(events["event"], events["other"], strict=True)
        ]
        moves = self.moves()
        counts = moves["node"].value_counts()
        movers = {"node": list(map(str, counts.index)), "moves": counts.tolist()}
        return [
            groups.table("Communities", "size"),
            Table(
                "Events, the largest first",
                happened,
                shown=SHOWN_EVENTS,
                colours=happened["community"],
            ),
            Table("Nodes that moved most", movers, shown=SHOWN_NAMES),
            Table(
                "Moves",
                moves.astype({"node": str}).to_dict("list"),
                shown=0,
                colours=moves["after"].tolist(),
            ),
        ]

    def profiles(self, data: Any, sample: int = SUMMARY_SAMPLE) -> Profiles:
        """A node counts once in a community, by its weight inside, or else by its layers there."""
        import pandas as pd

        k, (node, layer, names) = len(self), self.codes()
        strength = np.ones(len(node))
        if data is not None:
            edges = self.network(data)
            inner = figures_of_sign(self.memberships(edges), edges, 1).inner_strength
            strength = inner[places_of(self.nodes, edges.nodes)]
        totals = pd.Series(strength).groupby([self.labels, node]).sum()
        group, member = (totals.index.get_level_values(i).to_numpy() for i in (0, 1))
        members = ranked(group, -totals.to_numpy(), member, k)
        spans = pd.Series(layer).groupby(self.labels).agg(["nunique", "min", "max"])
        columns: Columns = {"community": range(k), "size": list(map(len, members))}
        columns["n_layers"] = spans["nunique"].to_numpy()
        for name, end in ("first_layer", "min"), ("last_layer", "max"):
            columns[name] = [self.layers[place] for place in spans[end]]
        columns["hubs"] = [[names[i] for i in own[:LEADING_MEMBERS]] for own in members]
        return Profiles(columns, lambda group: [names[i] for i in members[group].tolist()])

    def doubts(self) -> list[str]:
        from swarm_nx_adapters.layers.inputs.times import order_by_number

        named = len(self.layers) > 2 and all(isinstance(name, str) for name in self.layers)
        if not (self.ordered and named and self.coupling < inf):
            return []
        if order_by_number(labels := list(map(str, self.layers))) or all(map(_is_date, labels)):
            return []
        first = ", ".join(f"{name!s:.30}" for name in self.layers[:3])
        return [
            Message(
                f"Each layer is coupled only to the next, in the order {first} and so on. If they "
                f"have no order, give {option('ordered', False)}."
            )
        ]

    def codes(self) -> tuple[np.ndarray, np.ndarray, list[Hashable]]:
        """For each pair the number of its node and the place of its layer; and those nodes."""
        pairs: Any = self.nodes
        number: dict[Hashable, int] = {}
        place = {name: i for i, name in enumerate(self.layers)}
        node = np.array([number.setdefault(node, len(number)) for node, _ in pairs], np.intp)
        return node, np.array([place[layer] for _, layer in pairs], np.intp), list(number)

    def node_sets(self) -> list[set[Any]]:
        """For each community, the nodes that are in it in any layer."""
        return [{node for node, _ in group} for group in self]

    def in_layer(self, layer: Hashable) -> dict[int, set[Any]]:
        """The communities of one layer: from id to nodes."""
        if layer not in self.layers:
            raise InputError(f"There is no layer {layer!r:.60}. The first are {self.layers[:5]}.")
        groups = ({node for node, own in group if own == layer} for group in self)
        return {number: group for number, group in enumerate(groups) if group}

    def to_frame(self) -> "pd.DataFrame":
        """One row for each node in each layer: `node`, `layer` and `community`."""
        import pandas as pd

        return pd.DataFrame(self.nodes, columns=["node", "layer"]).assign(community=self.labels)

    def steps(self) -> "pd.DataFrame":
        """As numbers: each `node` of two layers in a row, the second `layer`, `before`, `after`."""
        import pandas as pd

        node, layer, _ = self.codes()
        order = np.argsort(node, kind="stable")
        follows = (np.diff(node[order]) == 0) & ((np.diff(layer[order]) == 1) | (not self.ordered))
        first, second = order[:-1][follows], order[1:][follows]
        columns = {"node": second, "layer": layer[second]}
        steps = pd.DataFrame(columns | {"before": self.labels[first], "after": self.labels[second]})
        return steps.sort_values("node", ignore_index=True)

    def moves(self) -> "pd.DataFrame":
        """Who moved: the `node`, the later `layer`, and its community `before` and `after`."""
        moved = self.steps().query("before != after").reset_index(drop=True)
        pairs: list[Any] = [self.nodes[place] for place in moved["node"]]
        return moved.assign(node=[node for node, _ in pairs], layer=[layer for _, layer in pairs])

    def events(self) -> "pd.DataFrame":
        """What happens between ordered layers: `layer`, `event`, `community`, `other` and `size`.

        A community that the layer before lacks is a ``split`` from the `other` that held more than
        half of its members there, or else a ``birth``. One that the layer lacks has made a
        ``merge`` into the `other` that now holds more than half, or else met its ``death``.
        """
        import pandas as pd

        rows = []
        if self.ordered:
            sizes = pd.Series(self.labels).groupby([self.codes()[1], self.labels]).size().to_dict()
            origin, heir = {}, {}
            flows = self.steps().groupby(["layer", "before", "after"]).size().to_dict()
            for (layer, before, after), count in flows.items():
                if 2 * count > sizes[layer, after]:
                    origin[layer, after] = before
                if 2 * count > sizes[layer - 1, before]:
                    heir[layer - 1, before] = after
            for (layer, group), size in sizes.items():
                if layer > 0 and (layer - 1, group) not in sizes:
                    other = origin.get((layer, group))
                    rows.append((layer, "birth" if other is None else "split", group, other, size))
                if layer + 1 < len(self.layers) and (layer + 1, group) not in sizes:
                    other = heir.get((layer, group))
                    rows.append(
                        (layer + 1, "death" if other is None else "merge", group, other, size)
                    )
        table = pd.DataFrame(sorted(rows), columns=["layer", "event", "community", "other", "size"])
        names = [self.layers[place] for place in table["layer"]]
        return table.assign(layer=names).astype({"other": "Int64"})

    def to_dict(self) -> dict[str, Any]:
        """JSON has neither infinity nor dates, so those are text."""
        saved = super().to_dict()
        saved["coupling"] = "inf" if self.coupling == inf else self.coupling
        if any(isinstance(name, date) for name in self.layers):
            saved["layers"] = list(map(str, self.layers))
            saved["nodes"] = [(node, str(layer)) for node, layer in saved["nodes"]]
        return saved

    @classmethod
    def from_dict(cls, saved: dict[str, Any], run: RunRecord, **own: Any) -> Self:
        return super().from_dict(saved, run, coupling=float(saved["coupling"]))
