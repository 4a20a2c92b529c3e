"""The result of `bat_layers`."""

from collections.abc import Hashable
from datetime import date
from math import inf
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from swarm_nx.errors import InputError, Message, option
from swarm_nx.record import RunRecord
from swarm_nx_adapters.results.base import Partition

if TYPE_CHECKING:
    import pandas as pd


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
    run, notes
        As in every result.
    """

    kind = "layers"

    modularity: float | None
    layers: list[Hashable]
    resolution: float
    coupling: float
    ordered: bool
    signed: bool = False
    bipartite: bool = False
    layer_column: Hashable = None
    window: float | str | None = None

    def __repr__(self) -> str:
        return self._describe(layers=len(self.layers), modularity=self.modularity)

    def verdicts(self) -> list[str]:
        from swarm_nx_adapters.layers.inputs.times import differ_in_numbers

        named = len(self.layers) > 2 and all(isinstance(name, str) for name in self.layers)
        if not (self.ordered and named and self.coupling < inf):
            return []
        if differ_in_numbers(list(map(str, self.layers))):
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
