"""Lists of genes and annotations, as people have them."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import hypergeom

import swarm_nx
from swarm_nx import InputError, InputWarning, enrich
from tests.support import call_tool, cli, cli_json

SETS = {f"PATHWAY_{t}": [f"GENE{50 * t + i}" for i in range(50)] for t in range(40)}
TERMS = {gene: [term] for term, genes in SETS.items() for gene in genes}
MINE = SETS["PATHWAY_7"][:20] + SETS["PATHWAY_9"][:3]


@pytest.fixture
def gmt(write):
    return write("".join("\t".join([t, "na", *x]) + "\n" for t, x in SETS.items()), "sets.gmt")


@pytest.mark.parametrize("annotations", [TERMS, SETS], ids=["gene to terms", "term to genes"])
@pytest.mark.parametrize(
    "genes",
    [
        MINE,
        MINE * 3,
        set(MINE),
        [set(MINE)],
        ", ".join(MINE),
        pd.Series(MINE, range(100, 123)),
        pd.DataFrame({"gene": [*MINE, None]}),
        [gene.capitalize() for gene in MINE] + MINE[:5],
    ],
    ids=["list", "repeats", "set", "one group", "commas", "Series", "column", "other case"],
)
def test_a_plain_list_is_tested_against_all_annotated_genes(genes, annotations):
    table = enrich(genes, annotations)
    assert table.term.tolist() == ["PATHWAY_7", "PATHWAY_9"]
    assert table.p_value.tolist() == pytest.approx(hypergeom.sf([19, 2], 2000, 50, 23), 1e-9, 0)
    assert [gene.upper() for gene in table.members[1]] == SETS["PATHWAY_9"][:3]


@given(st.sets(st.integers(0, 59), min_size=2), st.integers(2, 7))
def test_each_term_names_the_genes_that_it_holds(genes, n_terms):
    by_term = {f"T{t}": list(range(t, 60, n_terms)) for t in range(n_terms)}
    for row in enrich(sorted(genes), by_term).itertuples():
        carriers = by_term[row.term]
        assert row.members == sorted(genes.intersection(carriers))
        expected = hypergeom.sf(len(row.members) - 1, 60, len(carriers), len(genes))
        assert row.p_value == pytest.approx(expected)


def test_genes_that_are_not_found_are_named():
    with pytest.warns(InputWarning, match="1 listed names that have no annotation: NOSUCH"):
        assert enrich([*MINE, "NOSUCH"], TERMS).attrs["not_found"] == ["NOSUCH"]
    groups = list(map(set, SETS.values()))
    with pytest.warns(InputWarning, match="lacks: NOSUCH"):
        table = enrich(groups, pd.Series(["gene0", "GENE1", "GENE99", "NOSUCH"]))
    assert (table.members.tolist(), table.attrs["not_found"]) == ([["GENE0", "GENE1"]], ["NOSUCH"])
    assert "GENE99 (group 1)" in table.attrs["notes"][-1]
    with pytest.raises(InputError, match="None of the listed names, such as x, y"):
        enrich(groups, ["x", "y"])


def test_genes_that_differ_only_in_case_are_not_confused():
    groups = [{"dl", "a", "b"}, {"Dl", "c", "d"}, set("efghij")]
    assert enrich(groups, ["Dl", "C"]).members.tolist() == [["Dl", "c"]]
    with pytest.warns(InputWarning, match="lacks: DL"):
        assert enrich(groups, ["DL", "c"]).empty


def test_a_label_for_each_node_is_still_a_grouping():
    labels = pd.Series(["x"] * 4 + ["y"] * 4)
    assert enrich(labels, dict(enumerate("aaaabbbb"))).members.tolist() == [
        [0, 1, 2, 3],
        [4, 5, 6, 7],
    ]


@pytest.mark.parametrize("separator", ["\n", "\r\n", ",", ", "])
def test_the_command_takes_a_list_as_a_file_or_with_commas(separator, gmt, write, tmp_path):
    listed = write(separator.join([*MINE, "NOSUCH"]).lower() + "\n", "mine.txt")
    reply = cli_json("enrich", listed, "--annotations", gmt, "--output", tmp_path / "terms.tsv")
    assert (reply["terms"][0]["term"], reply["not_found"]) == ("PATHWAY_7", ["nosuch"])
    assert reply["finding"].startswith("1 term is over-represented")
    assert "gene450; gene451; gene452" in (tmp_path / "terms.tsv").read_text()
    genes = ",".join(MINE).lower()
    served = call_tool(tmp_path, "enrich", genes=genes, annotations="sets.gmt").structured_content
    assert served["terms"] == reply["terms"]
    assert "gene350, gene351" in cli("enrich", "--genes", genes, "--annotations", gmt).stdout


def test_python_takes_a_file_of_genes_and_one_from_terms_to_genes(write):
    pairs = write("".join(f"{t}\t{gene}\n" for t, x in SETS.items() for gene in x), "pairs.tsv")
    table = enrich(write("\n".join(MINE), "mine.txt"), swarm_nx.read_annotations(pairs))
    assert (table.term[0], table.hits[0], table.background[0]) == ("PATHWAY_7", 20, 50)


def test_the_columns_of_biclusters_are_tested_against_a_sample_sheet(tmp_path):
    matrix = swarm_nx.read_matrix("example:blocks")
    found = swarm_nx.bat_biclusters(matrix, seed=0)
    late = found[0].columns
    sheet = pd.DataFrame({"sample": [*matrix.columns, "not measured"]})
    sheet["time"] = ["late" if name in late else "early" for name in sheet["sample"]]
    expected = hypergeom.sf(len(late) - 1, matrix.shape[1], len(late), len(late))
    row = enrich(found, "time", data=sheet).iloc[0]
    assert (row.group, row.term, set(row.members)) == (0, "late", set(late))
    assert row.p_value == pytest.approx(expected, rel=1e-9, abs=0)
    swarm_nx.save(found, tmp_path / "a.json")
    sheet.to_csv(tmp_path / "sheet.csv", index=False)
    options = "--attribute", "time", "--data", tmp_path / "sheet.csv"
    [term, *_] = cli_json("enrich", tmp_path / "a.json", *options)["terms"]
    assert (term["term"], term["p_value"]) == ("late", pytest.approx(expected, rel=0.01, abs=0))


def test_a_condition_in_which_a_bicluster_is_high_is_found():
    rng = np.random.default_rng(0)
    matrix = pd.DataFrame(rng.normal(size=(300, 16)), columns=[f"s{j}" for j in range(16)])
    matrix.iloc[:40] = 0.2 * matrix.iloc[:40] + np.repeat([2, -2], 8)
    sheet = dict(zip(matrix.columns, np.repeat(["ill", "well"], 8).tolist(), strict=True))
    table = enrich(swarm_nx.bat_biclusters(matrix, seed=0), sheet).query(
        "group == 0 and fdr < 0.05"
    )
    assert dict(zip(table.part, table.term, strict=True)) == {"high": "ill", "low": "well"}


def test_a_table_of_statistics_is_not_taken_for_a_list(gmt, write):
    rows = "".join(f"{gene},{1 + i / 7:.3f},0.00{i + 1}\n" for i, gene in enumerate(MINE))
    refused = cli("enrich", write("gene,log2fc,padj\n" + rows, "all.csv"), "--annotations", gmt)
    assert refused.exit_code == 2 and "a file with only their names" in refused.stderr
