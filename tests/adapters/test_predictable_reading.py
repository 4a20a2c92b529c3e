"""Valid files under ordinary headings are read rightly, or the reader asks and the answer works."""

import warnings
from collections import Counter

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from swarm_nx import read_graph, read_matrix
from swarm_nx.errors import Question

WORDS = """acid age amount_paid author BID buyer cells child city code customers date_seen disease
drug end friend gene grid head height IDH1 index item key kind label length lipid loser member name
number object origin owner paid parent patient price product rank region sample seller size start
subject tail team user valid winner""".split()  # noqa: SIM905
PEOPLE = [first + last for first in "bcdfghklmnprst" for last in ("an", "ela", "imo", "uri", "oxa")]
SEEDS = range(400)


def ids(rng, count):
    """Whole numbers in any range, or words in any style."""
    if rng.random() < 0.6:
        start = rng.choice([0, 1, 100, 1990, 20240101, 1_003_000_126, 1_700_000_000_000])
        step = rng.choice([1, 1, 7, 977])
        return [str(start + step * place) for place in rng.permutation(count)]
    form = rng.choice(["{}", "{}_7", "Dr {}"])
    style = [str.lower, str.upper, str.title][rng.integers(3)]
    return [style(form.format(name)) for name in rng.choice(PEOPLE, count, replace=False)]


def in_any_order(rng, frame):
    order = rng.integers(3)
    if order == 0:
        return frame.sample(frac=1, random_state=rng)
    return frame.sort_values(frame.columns[rng.integers(2)], ascending=order == 1)


def answered(read, path, answers):
    """What is read once each question is answered, and whether there was any."""
    given = {}
    while True:
        try:
            with warnings.catch_warnings(action="ignore"):
                return read(path, **given), bool(given)
        except Question as question:
            assert given.keys().isdisjoint(answers[question.option]), str(question)
            given |= answers[question.option]


def graph_is_read(seed, path):
    rng = np.random.default_rng(seed)
    names = ids(rng, count := int(rng.integers(8, 60)))
    pairs = nx.gnm_random_graph(count, int(count * rng.uniform(0.8, 3)), seed=seed).edges
    headings = rng.choice(WORDS, 3, replace=False).tolist()
    frame = pd.DataFrame([(names[u], names[v]) for u, v in pairs], columns=headings[:2])
    if weighted := rng.random() < 0.6:
        whole = rng.random() < 0.5
        weights = rng.integers(1, 6, len(frame)) if whole else rng.random(len(frame)).round(3)
        frame[rng.choice(["weight", "score", headings[2]])] = weights
    if (header := rng.random() < 0.7) and rng.random() < 0.4:
        frame["source"] = rng.choice(["CTD", "DrugBank"], len(frame))
    frame = in_any_order(rng, frame)
    frame.to_csv(path, sep=rng.choice([",", "\t", ";"]), index=False, header=header)
    answers = {
        "header": {"header": header},
        "source_column": {"source_column": "1", "target_column": "2"},
        "weight_column": {"weight_column": "3"},
        "bipartite": {"bipartite": False},
    }
    graph, asked = answered(read_graph, path, answers)
    found = graph.es["weight"] if graph.is_weighted() else [None] * graph.ecount()
    read = zip((frozenset(graph.vs[edge.tuple]["name"]) for edge in graph.es), found, strict=True)
    rows = frame.to_numpy(object)
    written = ((frozenset(row[:2]), row[2] if weighted else None) for row in rows)
    assert Counter(read) == Counter(written), (seed, path.read_text()[:200])
    return asked


def table_is_read(seed, path):
    rng = np.random.default_rng(seed)
    count, headings = int(rng.integers(8, 60)), rng.choice(WORDS, rng.integers(2, 6), replace=False)
    kinds = [
        lambda: rng.normal(50, 9, count).round(2),
        lambda: rng.integers(0, 9, count),
        lambda: rng.choice(90_000, count, replace=False),
        lambda: np.arange(count) + rng.choice([58, 1990]),
    ]
    frame = pd.DataFrame({str(heading): kinds[rng.integers(4)]() for heading in headings})
    names, header = ids(rng, count), rng.random() < 0.8
    if named := rng.random() < 0.6 and (header or not names[0].isdecimal()):
        heading = rng.choice(["", "id", "CustomerID", "gene id"])
        frame.index = pd.Index(names, name=heading if names[0].isdecimal() else "what")
    frame = in_any_order(rng, frame)
    frame.to_csv(path, sep=rng.choice([",", "\t", ";"]), index=named, header=header)
    read, asked = answered(read_matrix, path, {"header": {"header": header}})
    assert read.to_numpy().tolist() == frame.to_numpy().tolist(), (seed, path.read_text()[:200])
    assert not header or list(read) == list(frame)
    assert not named or list(read.index) == list(frame.index)
    return asked


@pytest.mark.parametrize(("is_read", "most_asked"), [(graph_is_read, 0.6), (table_is_read, 0.05)])
def test_none_is_misread(tmp_path, record_property, is_read, most_asked):
    asked = sum(is_read(seed, tmp_path / "data.txt") for seed in SEEDS)
    record_property("asked", asked)
    assert asked <= most_asked * len(SEEDS)
