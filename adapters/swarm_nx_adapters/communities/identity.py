"""What a hierarchy takes over from an earlier one: its nodes by name, and its communities' ids."""

from collections.abc import Hashable, Sequence
from itertools import count, product, repeat
from zlib import crc32

import numpy as np

from swarm_nx.errors import InputError, option
from swarm_nx.graph import Graph
from swarm_nx.methods.communities.problem import FREE
from swarm_nx.methods.communities.updating import Earlier, fingerprints
from swarm_nx_adapters.inputs.edges import EdgeList
from swarm_nx_adapters.results.base import Labels
from swarm_nx_adapters.results.communities import Communities
from swarm_nx_adapters.results.hierarchy import Hierarchy, Lineage, Revision
from swarm_nx_adapters.results.summary import counted


def node_fingerprints(graph: Graph, edges: EdgeList) -> Labels:
    """They go by names, so that neither the order of the input nor its form matters."""
    names = [crc32(str(node).encode(errors="backslashreplace")) for node in edges.nodes]
    return fingerprints(graph, np.array(names, np.uint32))


class Succession:
    """From an earlier hierarchy to today's graph."""

    def __init__(self, old: Hierarchy, edges: EdgeList, prints: Labels) -> None:
        self.old, self.edges = old, edges
        self.was = _earlier_places(old[0].nodes, edges.nodes)
        self.known = self.was != FREE
        self.touched = np.ones(len(prints), bool)
        # What a time limit left unfinished is taken up again.
        if old.fingerprints is not None and old.run.repeatable:
            self.touched[self.known] = old.fingerprints[self.was[self.known]] != prints[self.known]
        self.drift = float(self.touched.sum()) / max(len(prints), 1)
        self.drift += old.lineage.drift if old.lineage else 0.0

    def earlier(self) -> Earlier:
        levels = np.zeros((len(self.old), len(self.was)), np.uint32)
        levels[:, self.known] = [level.labels[self.was[self.known]] for level in self.old]
        return Earlier(list(levels), ~self.known, self.touched)

    def notes(self) -> list[str]:
        if self.old.fingerprints is None:
            return [
                "The earlier hierarchy is from release 0.2.0, which kept no record of the edges. "
                "So any node was free to move; the next update will change less."
            ]
        if not self.old.run.repeatable:
            return [
                "The time limit had cut the earlier search short, so any node was free to move."
            ]
        known, rewired = int(self.known.sum()), int(self.touched[self.known].sum())
        note = (
            f"Since the earlier hierarchy, {counted(len(self.was) - known, 'node is', 'nodes are')}"
            f" new, {len(self.old[0].nodes) - known:,} gone, and {rewired:,} with changed edges."
        )
        if 2 * rewired > known:
            note += (
                " That is most of them, so check that weights and directions are read as before."
            )
        return [note]

    def lineage(self, levels: Sequence[Communities]) -> Lineage:
        """Ids pass to the same members, and else where most members are shared both ways."""
        was, old_places = self.edges.in_callers_order(self.was), self.old.places()
        starts = np.cumsum([0, *map(len, levels)])
        places = np.array([level.labels for level in levels]) + starts[:-1, None]
        sizes, old_sizes = np.bincount(places.ravel()), np.bincount(old_places.ravel())
        forerunner, shared = _forerunners(
            places[:, was != FREE], old_places[:, was[was != FREE]], sizes, old_sizes
        )
        old_ids, new, ids = (
            np.concatenate(self.old.level_ids),
            forerunner == FREE,
            forerunner.copy(),
        )
        ids[~new], ids[new] = old_ids[forerunner[~new]], self.old.next_id + np.arange(new.sum())
        joined, left = sizes - shared, np.zeros_like(sizes)
        left[~new] = old_sizes[forerunner[~new]] - shared[~new]
        depths, old_depths = (
            np.repeat(np.arange(len(each)), list(map(len, each))) for each in (levels, self.old)
        )
        now = np.column_stack([ids, depths, new, sizes, joined, left])[joined + left > 0]
        gone = np.delete(
            np.column_stack([old_ids, old_depths, old_sizes]), forerunner[~new], axis=0
        )
        revisions = [
            Revision(number, depth, "new" if is_new else "changed", *figures)
            for number, depth, is_new, *figures in now.tolist()
        ]
        revisions += [Revision(x, depth, "gone", 0, 0, size) for x, depth, size in gone.tolist()]
        touched = np.flatnonzero(self.edges.in_callers_order(self.touched))
        next_id = self.old.next_id + int(new.sum())
        return Lineage(ids.tolist(), next_id, revisions, touched.tolist(), self.drift)


def _earlier_places(old: Sequence[Hashable], nodes: Sequence[Hashable]) -> Labels:
    """For each node its place among the old ones, or FREE."""
    if set(map(type, nodes)) == {str} != set(map(type, old)):  # A file's names are all text.
        old = list(map(str, old))
    place = dict(zip(old, count()))
    places = np.fromiter(map(place.get, nodes, repeat(FREE)), np.intp, len(nodes))
    if len(old) and len(nodes) and places.max() == FREE:
        raise InputError(
            f"{option('update', bare=True)} names no node of the graph: it has "
            f"{list(old[:3])!r:.200}, and the graph has {list(nodes[:3])!r:.200}. Use the same "
            "names, of the same type."
        )
    return places


def _forerunners(
    places: Labels, old_places: Labels, sizes: Labels, old_sizes: Labels
) -> tuple[Labels, Labels]:
    """For each community the old one whose id it takes, or FREE; and the members that they share.

    The places are levels by the nodes that both hierarchies have.
    """
    forerunner, shared = np.full(len(sizes), FREE), np.zeros_like(sizes)
    taken = np.zeros(len(old_sizes), bool)
    waiting = [np.arange(places.shape[1]) for _ in places]  # the nodes of unmatched communities

    def match(depth: int, old_depth: int, exactly: bool) -> None:
        new, old = places[depth, waiting[depth]], old_places[old_depth, waiting[depth]]
        pairs, both = np.unique((new * len(old_sizes) + old)[~taken[old]], return_counts=True)
        heirs, old = np.divmod(pairs, len(old_sizes) or 1)
        larger = np.maximum(sizes[heirs], old_sizes[old])
        fits = both == larger if exactly else 2 * both > larger
        forerunner[heirs[fits]], shared[heirs[fits]], taken[old[fits]] = old[fits], both[fits], True
        waiting[depth] = waiting[depth][forerunner[new] == FREE]

    depths = product(range(len(places)), range(len(old_places)))
    for depth, old_depth in sorted(depths, key=lambda pair: abs(pair[0] - pair[1])):
        match(depth, old_depth, exactly=True)
    for depth in range(min(len(places), len(old_places))):
        match(depth, depth, exactly=False)
    return forerunner, shared
