"""The result of `bat_layers`."""

import re
from collections.abc import Hashable
from dataclasses import replace
from datetime import date
from math import inf
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from swarm_nx.errors import InputError, Message, option
from swarm_nx.methods.communities.evidence import CHANCE_BITS, DOUBT_BITS
from swarm_nx.methods.layers.network import couple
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
SHOWN_LAYERS, REPORTED_LAYERS = 12, 60  # in the table of sizes, spread over all of them
HEADINGS_WIDTH = 90  # the characters that the shown layers' names may take together


def _is_date(label: str) -> bool:
    """As the layers of a column of dates are named."""
    return re.match(r"\d{4}-\d\d-\d\d", label) is not None


def _spread(count: int, most: int) -> np.ndarray:
    """Up to `most` places below `count`, evenly apart, with the first and the last."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(int)


def _majorities(
    moves: "pd.DataFrame", sizes: dict[tuple[int, int], int]
) -> dict[tuple[int, int], int]:
    """From rows of a layer, a group and another: the other that has most of the group there."""
    return {
        (layer, group): other
        for (layer, group, other), count in moves.value_counts().items()
        if 2 * count > sizes[layer, group]
    }


class LayeredCommunities(Partition):
    """Communities across layers, as a list of sets of ``(node, layer)`` pairs, largest first.

    A community's id is its position in the list, and is the same in every layer.

    Attributes
    ----------
    modularity : float or None
        Multislice modularity. With infinite coupling, the layers' mean by their weight.
    evidence : float or None
        The bits that it saves against one community for each component; negative if it costs
        more than it explains. None with negative weights, and in results of release 0.2.0.
    coupling : float
        The one that was used. If `automatic`, the evidence chose it.
    layers : list
        The layers' names, in order.
    nodes, labels
        The pairs, layer by layer, and the position of each one's community.
    resolution, ordered, signed, layer_column, window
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
    evidence: float | None = None
    automatic: bool = False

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
        if reference is None:
            return self, None, []
        note = "In these figures, a node counts once for each layer that it is in."
        return self, of_copies(reference, copies, "reference"), [note]

    def tested_sets(self) -> list[Tested]:
        return [Tested(self.node_sets(), self.codes()[2])]

    def findings(self) -> list[str]:
        found = f"{counted(len(self), *self.group_word)} in {counted(len(self.layers), 'layer')}"
        at = "" if self.resolution == 1 else f" at resolution {self.resolution:g}"
        lines = [f"{found}, multislice modularity {figure(self.modularity)}{at}."]
        lines += self._support()
        if self.ordered:
            counts = (counted(count, event) for event, count in self.event_counts().items())
            lines.append(f"Between layers: {', '.join(counts)}.")
        movers = self.moves()["node"].nunique()
        lines.append(f"{counted(movers, 'node')} moved." if movers else "No node moved.")
        if self.automatic and len(self.steps()):
            why = "has the most evidence of those tried"
            if self.evidence is None:
                why = "was used, since evidence is not computed for these layers"
            lines.append(f"A coupling of {self.coupling:g} {why}.")
        return lines + frustration_in_words(self.frustration)

    def _support(self) -> list[str]:
        """How far to trust it, where no verdict has said so."""
        if self.evidence is None or self.evidence < -CHANCE_BITS:
            return []
        if self.evidence == 0:
            return ["Each community is a whole component, which no edge of any layer leaves."]
        words = "Strong evidence: random layers with these degrees would not split this well"
        if self.evidence < DOUBT_BITS:
            words = "Weak evidence: random layers with these degrees could split almost as well"
        return [f"{words} ({self.evidence:,.0f} bits)."]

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
            groups.table("Communities, with all nodes that they ever hold", "size"),
            self.size_table(),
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

    def size_table(self) -> Table:
        """A row a community, and a column for each of some layers, from the first to the last."""
        reported = _spread(len(self.layers), REPORTED_LAYERS)
        names = [str(self.layers[place]) for place in reported]
        room = HEADINGS_WIDTH // (max(map(len, names)) + 2)
        shown = [names[place] for place in _spread(len(names), min(max(room, 2), SHOWN_LAYERS))]
        columns: Columns = {"community": range(len(self))}
        columns |= zip(names, self._sizes_in(reported).T.tolist(), strict=True)
        some = f" ({len(shown)} of {len(self.layers):,})" if len(shown) < len(self.layers) else ""
        title = f"Size of each community, by layer{some}"
        return Table(title, columns, ["community", *shown], colours=range(len(self)))

    def sizes(self) -> "pd.DataFrame":
        """How many nodes each community, a row, has in each layer, a column."""
        import pandas as pd

        layers = pd.Index(self.layers, name="layer", tupleize_cols=False)
        table = pd.DataFrame(self._sizes_in(np.arange(len(layers))), columns=layers)
        return table.rename_axis("community")

    def _sizes_in(self, places: np.ndarray) -> np.ndarray:
        layer = self.codes()[1]
        kept, sizes = np.isin(layer, places), np.zeros((len(self), len(places)), int)
        np.add.at(sizes, (self.labels[kept], np.searchsorted(places, layer[kept])), 1)
        return sizes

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
        return [*self._unproven(), *self._doubtful_order()]

    def _unproven(self) -> list[str]:
        if self.evidence is None or self.evidence >= -CHANCE_BITS:
            return []
        retry = f" {option('coupling', 'auto')} looks for a coupling at which they do."
        return [
            Message(
                "Nothing shown beyond chance: these communities and their moves do not explain the "
                f"edges well enough to rule out random layers (evidence {self.evidence:,.0f} bits)."
                + ("" if self.automatic else retry)
            )
        ]

    def _doubtful_order(self) -> list[str]:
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
        """From each appearance of a node to its next, as numbers.

        `node` is the later pair's place. It was in the community `before` in the layer `since`,
        and is in `after` in `layer`.
        """
        import pandas as pd

        node, layer, _ = self.codes()
        first, second = couple(node, ordered=True)
        columns = {"node": second, "layer": layer[second], "since": layer[first]}
        steps = pd.DataFrame(columns | {"before": self.labels[first], "after": self.labels[second]})
        return steps.sort_values("node", ignore_index=True)

    def moves(self) -> "pd.DataFrame":
        """Who moved: the `node`, the later `layer`, and its community `before` and `after`."""
        moved = self.steps().query("before != after").drop(columns="since").reset_index(drop=True)
        pairs: list[Any] = [self.nodes[place] for place in moved["node"]]
        return moved.assign(node=[node for node, _ in pairs], layer=[layer for _, layer in pairs])

    def events(self) -> "pd.DataFrame":
        """What happens between ordered layers: `layer`, `event`, `community`, `other` and `size`.

        A community that the layer before lacks is a ``split`` from the `other` in which more than
        half of its members were last seen. One that the layer lacks has made a ``merge`` into the
        `other` in which more than half are next seen. Otherwise its first layer is a ``birth``,
        and the one after its last a ``death``. To fall silent and return is no event.
        """
        import pandas as pd

        rows: list[tuple[int, str, int, int | None, int]] = []
        if self.ordered:
            sizes = pd.Series(self.labels).groupby([self.codes()[1], self.labels]).size().to_dict()
            moved = self.steps().query("before != after")
            origins = _majorities(moved[["layer", "after", "before"]], sizes)
            heirs = _majorities(moved[["since", "before", "after"]], sizes)
            first = {group: layer for layer, group in reversed(sizes)}
            last = {group: layer for layer, group in sizes}
            for (layer, group), size in sizes.items():
                if layer > 0 and (layer - 1, group) not in sizes:
                    if (layer, group) in origins:
                        rows.append((layer, "split", group, origins[layer, group], size))
                    elif layer == first[group]:
                        rows.append((layer, "birth", group, None, size))
                if layer + 1 < len(self.layers) and (layer + 1, group) not in sizes:
                    if (layer, group) in heirs:
                        rows.append((layer + 1, "merge", group, heirs[layer, group], size))
                    elif layer == last[group]:
                        rows.append((layer + 1, "death", group, None, size))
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
