"""Communities that share so many nodes that a partition merges them."""

from itertools import combinations

import networkx as nx
import numpy as np
import pytest

from swarm_nx import chemotaxis_communities, overlapping_nmi


def chain(count, size, shared, density=1.0, noise=0.0, first=0):
    step, rng = size - shared, np.random.default_rng(0)
    groups = [set(range(first + step * i, first + step * i + size)) for i in range(count)]
    graph = nx.empty_graph(set.union(*groups))
    for u, v in combinations(list(graph), 2):
        if rng.random() < (density if any({u, v} <= group for group in groups) else noise):
            graph.add_edge(u, v)
    return graph, groups


@pytest.mark.parametrize("shape", [(6, 12, 4), (3, 12, 4), (20, 6, 2), (6, 12, 5), (10, 10, 2)])
def test_cliques_in_a_chain_come_out_whole(shape):
    graph, cliques = chain(*shape)
    found = chemotaxis_communities(graph, seed=0)
    assert sorted(map(sorted, found)) == sorted(map(sorted, cliques))
    assert np.allclose(found.membership.sum(axis=1), 1)


def test_so_do_groups_with_missing_and_stray_edges():
    graph, groups = chain(8, 24, 8, density=0.75, noise=0.01)
    assert overlapping_nmi(chemotaxis_communities(graph, seed=0), groups) > 0.95


def test_so_do_those_of_many_small_components():
    graphs, cliques = zip(*(chain(4, 9, 3, first=100 * i) for i in range(60)), strict=True)
    found = chemotaxis_communities(nx.union_all(graphs), seed=0)
    assert sorted(map(sorted, found)) == sorted(sorted(each) for own in cliques for each in own)


def test_a_given_number_of_communities_is_kept():
    assert len(chemotaxis_communities(chain(6, 12, 4)[0], n_communities=3, seed=0)) == 3
