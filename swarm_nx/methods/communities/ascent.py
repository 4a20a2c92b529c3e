"""Raise the evidence of a partition by moving nodes, and by moving and merging groups of them."""

import numpy as np

from swarm_nx.kernels.communities.contract import connected_pieces
from swarm_nx.kernels.evidence.moves import move_items
from swarm_nx.kernels.evidence.terms import N_TOTALS, SIZE, Items
from swarm_nx.kernels.jit import Indices
from swarm_nx.kernels.rng import new_state
from swarm_nx.methods.communities.bat import Bat, Tuning, common_pieces
from swarm_nx.methods.communities.evidence import Groups, Reading, as_level
from swarm_nx.run import Run

MAX_LEVELS = 20  # of merges; round a hub, each may join only a few
ROUNDS = 5  # of merges and then moves; later ones gain a few bits
FEW_MOVES = 0.1  # of the nodes; so few leave little new to merge


class Ascent:
    """The operators for one reading, with one generator. Not for two threads at once.

    No community that they are given may span components.
    """

    def __init__(self, reading: Reading, rng: np.random.Generator, run: Run) -> None:
        self.reading, self.nodes, self.level = reading, reading.nodes, as_level(reading.nodes)
        self.halt, self.state = run.halt, new_state(rng)
        self.bat = Bat(reading.graph.n_nodes, Tuning(0.0, 1.0, team=run.team), rng, run.halt)

    def moved(self, labels: Indices) -> Groups:
        """Moves of single nodes only."""
        return self._moved(self.nodes, self._grouped(labels))[0]

    def merged(self, labels: Indices) -> Groups:
        """Merges only."""
        return self._merged(self.nodes, self._grouped(labels))

    def improved(self, labels: Indices) -> Groups:
        """Merges and moves in turn, for a partition that may be much too fine.

        A large community is cheap to name, and would swallow rough pieces before their nodes have
        sorted themselves. So merges are cautious, and go one level at a time, until the end.
        """
        groups = self._grouped(labels)
        for _ in range(ROUNDS):
            groups, moves = self._moved(self.nodes, self._merged(self.nodes, groups, True))
            if moves <= FEW_MOVES * len(labels):
                break
        return self._merged(self.nodes, groups)

    def crossed(self, own: Indices, other: Indices) -> Groups:
        """Cut one partition by another, and let each piece stay, move or stand alone."""
        pieces = self._grouped(common_pieces(self.level, [own, other]))
        core, labels = self._contracted(self.nodes, pieces), np.empty_like(pieces.homes)
        labels[pieces.labels] = own
        child = self._merged(core, self._moved(core, self.reading.grouped(core, labels))[0])
        return self._moved(self.nodes, child._replace(labels=child.labels.take(pieces.labels)))[0]

    def connected(self, labels: Indices) -> Indices:
        """Where a community has fallen apart, its pieces stand alone or join a neighbour."""
        pieces = connected_pieces(self.level, labels)
        if np.count_nonzero(np.bincount(pieces)) == np.count_nonzero(np.bincount(labels)):
            return labels
        return connected_pieces(self.level, self._merged(self.nodes, self._grouped(pieces)).labels)

    def _merged(self, items: Items, groups: Groups, cautious: bool = False) -> Groups:
        """Move whole communities into each other, and then the unions, until none gains.

        If `cautious`, only once, and only where they have more edges than their degrees expect.
        """
        labels = groups.labels
        for _ in range(1 if cautious else MAX_LEVELS):
            items = self._contracted(items, groups)
            alone = np.arange(len(groups.homes), dtype=np.uint32)
            groups, moves = self._moved(items, groups._replace(labels=alone), cautious)
            labels = groups.labels.take(labels)
            if not moves:
                break
        return groups._replace(labels=labels)

    def _moved(self, items: Items, groups: Groups, cautious: bool = False) -> tuple[Groups, int]:
        labels, count = groups.labels.copy(), len(groups.homes)
        totals = np.zeros((min(2 * count + 1, len(labels)), N_TOTALS))  # with room for new groups
        totals[:count] = groups.totals
        model = self.reading.model
        moves = move_items(items, labels, totals, model, cautious, self.state, self.halt)
        if not moves:
            return groups, 0
        used = totals[:, SIZE] > 0
        labels = (used.cumsum(dtype=np.uint32) - np.uint32(1)).take(labels)
        homes = np.empty(np.count_nonzero(used), np.uint32)
        homes[labels] = items.components
        return Groups(labels, totals[used], homes), moves

    def _grouped(self, labels: Indices) -> Groups:
        return self.reading.grouped(self.nodes, labels)

    def _contracted(self, items: Items, groups: Groups) -> Items:
        fine = self.level if items is self.nodes else as_level(items)
        level = self.bat.contracted(fine, groups.labels, len(groups.homes))
        return Items(level.indptr, level.indices, level.weights, groups.totals, groups.homes)
