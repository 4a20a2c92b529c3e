import re

import pytest

import swarm_nx
from tests.support import call_tool, cli, cli_json

QUICK = "--seed", 0, "--effort", "fast", "--n-biclusters", 3
RESIDUE = {"mode": "residue", "seed": 0, "effort": "fast"}


@pytest.fixture
def table():
    return swarm_nx.read_matrix("example:blocks").round(2) + 10


def test_the_summary_gives_volume_coverage_and_overlap_together(tmp_path):
    done = cli("biclusters", "example:blocks", *QUICK, "--output", tmp_path / "a.tsv")
    assert re.search("volume .* coverage .* overlap", done.stdout)
    assert (tmp_path / "a.tsv").read_text().startswith("bicluster\taxis\tname\n0\trow\t")


def test_a_missing_value_code_is_masked(table, write):
    table = table.mask(table > 12)
    path = write(table.to_csv(na_rep="-1"), "coded.csv")
    reply = cli_json("biclusters", path, "--missing=-1", "--mode", "residue", *QUICK)
    expected = swarm_nx.bat_biclusters(table, 3, **RESIDUE).figures
    assert {name: reply[name] for name in expected} == pytest.approx(expected)


def test_lines_of_row_column_and_value_are_a_matrix(table, write):
    numbered = table.set_axis(range(300)).set_axis(range(40), axis=1)
    path = write(numbered.stack().to_csv(header=False), "cells.csv")
    reply = cli_json("biclusters", path, "--bipartite", "--mode", "significant", *QUICK)
    assert (reply["n_rows"], reply["n_columns"], reply["mean_volume"]) == (300, 40, 300)


def test_a_shortfall_is_a_note():
    reply = cli_json("biclusters", "example:blocks", "--delta", 1e-12, *QUICK)
    assert (reply["n_biclusters"], reply["mean_volume"]) == (0, None)
    assert reply["notes"][0].startswith("Found 0 of the 3 asked for")


def test_published_settings_are_passed_and_checked():
    arguments = "biclusters", "example:blocks", *QUICK, "--variant", "published", "--set"
    assert cli_json(*arguments, "iterations=5")["variant"] == "published"
    refused = cli(*arguments, "mutation=2")
    assert refused.exit_code == 2 and "mutation is 2" in refused.output


def test_the_tool_stays_brief_with_long_names(table, write):
    path = write(table.rename(index=lambda n: n * 30, columns=lambda n: n * 9).to_csv(), "a.csv")
    reply = call_tool(path.parent, "biclusters", path="a.csv", **RESIDUE)
    assert reply.structured_content["n_biclusters"] == 100
    assert len(reply.content[0].text) < 8000
