"""The interaction networks, and the peers, that the benchmarks of protein modules share."""

import random
import shutil
import subprocess
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import igraph

import swarm_nx
from benchmarks.harness import data_file
from swarm_nx_adapters.examples.complexes import Interactome, planted_complexes

YEAST = {
    "Collins": "collins.txt",
    "Gavin": "gavin.txt",
    "Krogan core": "krogan_core.txt",
    "BioGRID": "biogrid.txt.gz",
}
HAS_MCL = shutil.which("mcl") is not None
_FOLDER = TemporaryDirectory()


class Case(NamedTuple):
    name: str
    path: Path
    terms_path: Path
    graph: igraph.Graph
    terms: swarm_nx.Annotations
    """Only process and function terms guide a search; components would restate the reference."""
    reference: list[set[str]]

    def score(self, groups: list[set[str]]) -> dict[str, float]:
        return swarm_nx.evaluate(groups, self.reference, graph=self.graph)


def scratch_file(name: str) -> Path:
    return Path(_FOLDER.name, name)


def _files() -> Iterator[tuple[str, Path, Path, list[set[str]]]]:
    if terms := data_file("ppi/yeast_go.tsv.gz"):
        reference = swarm_nx.read_groups(data_file("ppi/cyc2008.txt"))
        for name, file in YEAST.items():
            yield name, data_file(f"ppi/{file}"), terms, reference
    else:
        planted = planted_complexes(2000, 15_000)
        yield "generated", *write_files(planted, "generated"), planted.complexes


@cache
def cases() -> list[Case]:
    """The four yeast networks with CYC2008, or without real data one generated network."""
    read_terms = cache(swarm_nx.read_annotations)
    return [
        Case(name, path, terms, swarm_nx.read_graph(path), read_terms(terms), reference)
        for name, path, terms, reference in _files()
    ]


def write_files(planted: Interactome, name: str) -> tuple[Path, Path]:
    """A generated network as an edge list, and its annotations as a table."""
    network, terms = planted.network, planted.annotations
    paths = scratch_file(f"{name}.txt"), scratch_file(f"{name}.terms.tsv")
    rows = zip(network.sources.tolist(), network.targets.tolist(), network.weights, strict=True)
    paths[0].write_text("".join(f"P{u}\tP{v}\t{weight}\n" for u, v, weight in rows))
    ids = {term: f"GO:{1_000_000 + number}" for number, term in enumerate(terms.names)}
    paths[1].write_text(
        "".join(f"{p}\t{ids[t]}\t{terms.aspects[t]}\n" for p in terms for t in sorted(terms[p]))
    )
    return paths


@cache
def abc_file(name: str) -> Path:
    graph = next(case.graph for case in cases() if case.name == name)
    path = scratch_file(f"{name}.abc")
    graph.write_ncol(str(path), weights="weight" if graph.is_weighted() else None)
    return path


def mcl(case: Case, inflation: float = 2.0) -> list[set[str]]:
    """Debian's mcl, on one thread, from file to file."""
    output = scratch_file("mcl.out")
    command = ["mcl", abc_file(case.name), "--abc", "-I", str(inflation), "-o", output]
    subprocess.run(command, check=True, capture_output=True)
    return swarm_nx.read_groups(output, layout="lines")


def leiden_cpm(case: Case, resolution: float, seed: int = 0) -> list[set[str]]:
    random.seed(seed)
    weights = "weight" if case.graph.is_weighted() else None
    found = case.graph.community_leiden("CPM", weights, resolution, n_iterations=10)
    return [set(case.graph.vs[members]["name"]) for members in found]
