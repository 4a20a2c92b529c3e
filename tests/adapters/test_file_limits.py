"""Hostile and damaged files end in our own error."""

import gzip
import json
import sys
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from swarm_nx import InputError
from swarm_nx_adapters.formats.options import FileOptions
from swarm_nx_adapters.formats.survey import survey
from tests.adapters import test_biology_files as biology
from tests.adapters import test_read_matrix as matrices
from tests.adapters.test_read_graph import damaged
from tests.support import python

MARKET = "%%MatrixMarket matrix {} real general\n"
PAST_THE_LIMITS = {
    "vertices.net": "*Vertices 2000000000\n",
    "vertices.graph": "2000000000 1\n2\n1\n",
    "vertices.mtx": MARKET.format("coordinate") + "2000000000 2000000000 1\n1 1 1\n",
    "entries.mtx": MARKET.format("coordinate") + "2 2 2000000000\n1 1 1\n",
    "cells.mtx": MARKET.format("array") + "900000 900000\n1\n",
    "endless.gz": gzip.compress(b"a b\n" * 2**20) * 3000,
    "deep.gml": "graph [" + " a [" * 200_000,
    "deep.graphml": "<graphml>" + "<graph><node>" * 200_000,
    "deep.gexf": "<gexf><graph>" + "<nodes><node>" * 200_000,
    "deep.json": '{"nodes":' + "[" * 200_000,
    "wide.csv": "a," * 2_000_000,
    "hollow.csv": "from,to" + ",x" * 20_000 + "\n" + "a,b\n" * 200_000,
    "attributes.json": json.dumps({"nodes": [{"id": i, i: 1} for i in range(20_000)], "edges": []}),
}
CAPPED = """
import os, resource, swarm_nx, igraph, networkx, openpyxl, pandas
from swarm_nx import read_graph
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 2**29,) * 2)
for name in sorted(os.listdir()):
    try:
        read_graph(name)
    except swarm_nx.InputError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the memory cap needs Linux")
def test_files_past_the_limits_are_refused_under_a_memory_cap(write, tmp_path):
    for name, content in PAST_THE_LIMITS.items():
        write(content, name)
    book = Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "a"
    book.save(tmp_path / "corner.xlsx")
    errors = python(CAPPED, cwd=tmp_path).splitlines()
    for name, error in zip(sorted([*PAST_THE_LIMITS, "corner.xlsx"]), errors, strict=True):
        assert error.startswith(name)
        assert any(word in error for word in ("limit", "declares", "nested")), error


SAMPLES = [
    *(("table", form) for form in matrices.FORMS.values() if isinstance(form, str)),
    ("network", biology.STRING),
    ("network", biology.tabs(biology.BIOGRID_HEADER, biology.biogrid("A", "B", "physical"))),
    ("network", biology.tabs(biology.mitab("u:P1", "u:P2", "intact-miscore:0.4"))),
    ("annotations", biology.GAF),
    ("annotations", "protein\tgo_id\na\tGO:0000001\nb\tGO:0000002\n"),
    ("ontology", biology.OBO),
    ("aliases", "#string_protein_id\talias\tsource\nE1\tP1\tx\nE2\tP2\ty\n"),
    ("symbols", "ID\tGB_ACC\tGene Symbol\np1\tU1\tSST\n"),
    ("groups", "node,community\na,1\nb,1\nc,2\nTotal,3\n"),
    ("groups", "id\tmembers\n1\ta|b\n2\tc\n"),
    ("biclusters", "bicluster,axis,name\n0,row,a\n0,column,b\n"),
]
EDITS = st.lists(
    st.tuples(
        st.integers(0, 400), st.integers(0, 30), st.text('\n\t ,;|"#!-.019e²\xa0', max_size=4)
    ),
    max_size=4,
)


@settings(max_examples=300)
@given(st.sampled_from(SAMPLES), EDITS, st.booleans())
def test_damaged_files_are_described_or_refused(tmp_path_factory, sample, edits, told):
    kind, content = sample
    path = tmp_path_factory.getbasetemp() / "damaged.txt"
    path.write_bytes(damaged(content, edits).encode())
    with suppress(InputError):
        found = survey(str(path), kind if told else None, FileOptions())
        assert found.problems or len(found.facts) > 1
