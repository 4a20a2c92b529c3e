"""What other libraries write is read back equal or refused, and damage never passes in silence."""

import io
import warnings
from collections import Counter

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest

from swarm_nx import InputError, read_graph, read_matrix

AWKWARD = [
    "inf", "nan", "NA", "null", "007", "7", "1e3", "-1", "#tag", "%x", "Total", "Zoë", "名前",
    "a b", "a,b", "a;b", "a|b", 'say "hi"', "it's", "=1+1", "True", "target", "2024-01-05", "1.5",
    "n1", "n2",
]  # fmt: skip
WEIGHTS = [1.0, 2.5, 2e-05, 1e20, 0.1 + 0.2, 1234.0, 7.0]


def random_edges(rng, names):
    names = rng.choice(names, rng.integers(3, 12), replace=False).tolist()
    graph = nx.gnm_random_graph(len(names), rng.integers(2, 25), seed=int(rng.integers(1000)))
    return [(names[u], names[v], float(rng.choice(WEIGHTS))) for u, v in graph.edges]


def as_counter(edges):
    return Counter((frozenset([u, v]), weight) for u, v, weight in edges)


def edges_in(path):
    graph = read_graph(path)
    weights = graph.es["weight"] if graph.is_weighted() else [1.0] * graph.ecount()
    pairs = (graph.vs[edge.tuple]["name"] for edge in graph.es)
    return as_counter((*pair, weight) for pair, weight in zip(pairs, weights, strict=True))


def as_frame(edges):
    return pd.DataFrame(edges, columns=["source", "target", "weight"])


def as_graph(edges):
    return nx.from_pandas_edgelist(as_frame(edges), edge_attr=True)


def outcome(read, path):
    """What is read, or None where the caller is stopped or warned."""
    with warnings.catch_warnings(record=True, action="always") as told:
        try:
            found = read(path)
        except InputError:
            return None
    return None if told else found


EDGE_WRITERS = {
    "csv": lambda edges, path: as_frame(edges).to_csv(path, index=False),
    "tsv with a counter": lambda edges, path: as_frame(edges).to_csv(path, sep="\t"),
    "no header": lambda edges, path: as_frame(edges).to_csv(path, index=False, header=False),
    "European": lambda edges, path: as_frame(edges).to_csv(path, sep=";", decimal=","),
    "adjacency": lambda edges, path: nx.to_pandas_adjacency(as_graph(edges)).to_csv(path),
    "networkx": lambda edges, path: nx.write_edgelist(as_graph(edges), path),
    "weighted": lambda edges, path: nx.write_weighted_edgelist(as_graph(edges), path),
    "ncol": lambda edges, path: igraph.Graph.TupleList(edges, weights=True).write_ncol(str(path)),
}
UNQUOTED = "networkx", "weighted", "ncol"


@pytest.mark.parametrize("writer", EDGE_WRITERS)
def test_edges_come_back_equal_or_not_at_all(tmp_path, writer):
    names = [name for name in AWKWARD if writer not in UNQUOTED or " " not in name]
    names = [name for name in names if writer != "ncol" or name.isascii()]
    path, read = tmp_path / "edges.txt", 0
    for seed in range(60):
        edges = random_edges(np.random.default_rng(seed), names)
        if writer == "ncol":  # which keeps 15 digits
            edges = [(u, v, round(weight, 9)) for u, v, weight in edges]
        EDGE_WRITERS[writer](edges, path)
        found = outcome(edges_in, path)
        assert found in (None, as_counter(edges)), path.read_text()
        read += found is not None
    assert read > 45


def random_table(rng):
    n, width = rng.integers(3, 20), rng.integers(2, 6)
    values = rng.normal(size=(n, width)) * 10.0 ** rng.integers(-8, 9)
    values[rng.random(values.shape) < 0.05] = np.nan
    headings = rng.choice(
        ["a b", "x,y", "é", "m\n(kg)", "NA", "#n", 'q"', "p"], width, replace=False
    )
    return pd.DataFrame(values, rng.choice(AWKWARD, n, replace=False), headings)


def table_in(path):
    return read_matrix(path).fillna(0).to_dict("split")


@pytest.mark.parametrize(
    "options", [{}, {"sep": "\t"}, {"sep": ";", "decimal": ","}, {"quoting": 1}, {"na_rep": "NA"}]
)
def test_tables_come_back_equal_or_not_at_all(tmp_path, options):
    path, read = tmp_path / "table.txt", 0
    for seed in range(60):
        table = random_table(np.random.default_rng(seed)).rename_axis("gene" if seed % 2 else None)
        table.to_csv(path, **options)
        found = outcome(table_in, path)
        assert found in (None, table.fillna(0).to_dict("split")), path.read_text()
        read += found is not None
    assert read > 54


def damaged(text, separator, rng):
    """With one cell added, one quote, or one row cut short."""
    lines = text.splitlines()
    row = rng.integers(len(lines))
    cells, kind = lines[row].split(separator), rng.integers(3)
    if kind == 0:
        cells.insert(rng.integers(len(cells) + 1), rng.choice(["retest", "3.5"]))
    elif kind == 1:
        cell, place = rng.integers(len(cells)), rng.integers(4)
        cells[cell] = f'{cells[cell][:place]}"{cells[cell][place:]}'
    else:
        # A header that is one cell short is how R writes it.
        del cells[rng.integers(1, len(cells) - (cells[0] == "gene")) :]
    lines[row] = separator.join(cells)
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize("separator", [",", "\t", " "])
@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("read", [edges_in, table_in])
def test_damage_gives_the_same_data_or_is_told(write, read, header, separator):
    rng = np.random.default_rng(0)
    frame = as_frame([(f"n{i}", f"n{(i + 1) % 9}", i + 0.5) for i in range(9)])
    if read is table_in:
        frame = pd.DataFrame(rng.normal(size=(9, 3)), [f"g{i}" for i in range(9)], list("abc"))
        frame = frame.round(3).reset_index(names="gene")
    frame.to_csv(text := io.StringIO(), sep=separator, index=False, header=header)
    expected = read(write(text.getvalue()))
    for _ in range(100):
        content = damaged(text.getvalue(), separator, rng)
        assert outcome(read, write(content)) in (None, expected), content
