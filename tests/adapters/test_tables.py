"""Tables account for every row and column, from files and as DataFrames."""

import io

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import swarm_nx
from swarm_nx import InputError, InputWarning, read_matrix
from swarm_nx.errors import Change
from swarm_nx_adapters.formats.kinds import holds_network
from swarm_nx_adapters.formats.options import FileOptions
from swarm_nx_adapters.inputs.matrices import as_matrix, is_network

RNG = np.random.default_rng(0)
VALUES = pd.DataFrame(RNG.normal(50, 9, (24, 3)).round(2), columns=["a", "b", "c"])
NAMED = VALUES.set_axis([f"g{i}" for i in range(24)]).rename_axis("gene")
SCATTERED = RNG.choice(90_000, 24, replace=False)


@pytest.mark.parametrize(
    ("heading", "ids"),
    [
        *((name, SCATTERED) for name in ("CustomerID", "store_id", "userId", "Sample id", "ID")),
        ("anything", np.arange(1, 25)),
        ("anything", RNG.permutation(24)),
    ],
)
def test_identifiers_name_the_rows_of_a_file_and_a_frame(write, heading, ids):
    frame = pd.concat([pd.Series(ids, name=heading), VALUES], axis=1)
    with pytest.warns(InputWarning, match=heading):
        read = read_matrix(write(frame.to_csv(index=False)))
    for matrix in as_matrix(frame), as_matrix(read):
        assert list(matrix.columns) == ["a", "b", "c"]
        assert list(map(str, matrix.rows)) == list(map(str, ids))
    assert isinstance(as_matrix(frame).notes[1], Change)


@pytest.mark.parametrize("heading", ["acid", "BID", "ID1", "IDH1", "amount_paid", "customers"])
@pytest.mark.parametrize("values", [SCATTERED, np.arange(58, 82)])
def test_other_whole_numbers_are_features(write, heading, values):
    frame = pd.concat([pd.Series(values, name=heading), VALUES], axis=1)
    assert heading in as_matrix(frame).columns
    assert heading in read_matrix(write(frame.to_csv(index=False)))


def test_a_second_identifier_is_left_out_and_the_user_has_the_last_word(write):
    frame = NAMED.assign(batch_id=np.arange(24) // 6)
    with pytest.warns(InputWarning, match="batch_id"):
        assert list(read_matrix(write(frame.to_csv()))) == ["a", "b", "c"]
    assert isinstance(as_matrix(frame).notes[1], Change)
    assert list(as_matrix(frame, ["a", "batch_id"]).columns) == ["a", "batch_id"]
    counted = read_matrix(write(VALUES.rename_axis("id").to_csv()), row_names=False)
    assert list(counted.columns) == ["id", "a", "b", "c"]


@pytest.mark.parametrize("words", [("True", "False"), ("TRUE", "FALSE"), ("true", "false")])
@pytest.mark.parametrize("gap", [False, True])
def test_booleans(write, words, gap):
    rows = [f"{words[i % 2]},{i * i}.5\n" for i in range(6)] + ["NA,1\n"] * gap
    read = read_matrix(write("ok,x\n" + "".join(rows)))
    assert read["ok"].dropna().tolist() == [1, 0] * 3


@pytest.mark.parametrize("corner", ["country", "what"])
@pytest.mark.parametrize("kind", [int, float])
@pytest.mark.parametrize(
    "top", [["2021", "2019", "2020"], ["10", "0.1", "1"], ["450.5", "430.2", "410.7"]]
)
def test_numbers_as_headings_are_never_data(write, corner, kind, top):
    path = write(NAMED.astype(kind).set_axis(top, axis=1).rename_axis(corner).to_csv())
    try:
        read = read_matrix(path)
    except InputError as error:
        assert "header" in error.options
        read = read_matrix(path, header=True)
    assert (list(read), len(read)) == (top, 24)


@pytest.mark.parametrize("top", ["900,800,700", "400.5,402.5,404.5", "10,0.1,1"])
def test_numbers_as_headings_without_row_names(write, top):
    with pytest.raises(InputError, match="header=True"):
        read_matrix(write(f"{top}\n" + VALUES.to_csv(index=False, header=False)))


@pytest.mark.parametrize("line", [2, 5, 25])
@pytest.mark.parametrize("padded", [False, True])
def test_an_extra_cell_stops_with_its_line(write, line, padded):
    lines = [text + "," * padded for text in NAMED.to_csv().splitlines()]
    lines[line - 1] = lines[line - 1].rstrip(",") + ",retest"
    with pytest.raises(InputError, match=f"line {line}: this row has 5 cells"):
        read_matrix(write("\n".join(lines)))


def test_a_short_row_is_a_warning(write):
    with pytest.warns(InputWarning, match="line 3"):
        assert read_matrix(write("gene,a,b\nx,1,2\ny,3\nz,5,\n")).isna().sum().sum() == 2


def test_positions_are_no_samples(write):
    top = "# Program:featureCounts\nGeneid\tChr\tStart\tEnd\tStrand\tLength\ts1\ts2\n"
    with pytest.warns(InputWarning, match="Length"):
        read = read_matrix(write(top + "g1\t1\t10\t90\t+\t81\t5\t6\ng2\t2\t7\t9\t-\t3\t0\t2\n"))
    assert read.to_dict("list") == {"s1": [5, 0], "s2": [6, 2]}
    frame = pd.read_csv(write(top + "g1\t1\t1\t9\t+\t9\t5\t6\n"), sep="\t", comment="#")
    assert list(as_matrix(frame).columns) == ["s1", "s2"]


def test_dates_with_points_are_text(write):
    days = [f"{day:02}.01.2020" for day in range(1, 25)]
    assert list(read_matrix(write(VALUES.set_axis(days).to_csv())).index) == days


def test_a_sheet_that_starts_in_c3_with_wrapped_headings(tmp_path):
    expected = NAMED.set_axis(["Height\n(cm)", "Mass\n(kg)", "c"], axis=1)
    expected.to_excel(tmp_path / "a.xlsx", startrow=2, startcol=2)
    assert read_matrix(tmp_path / "a.xlsx").to_dict() == expected.to_dict()


def test_each_channel_keeps_its_annotations(write):
    text = (
        '!Sample_characteristics_ch1\t"tissue: pool"\t"tissue: pool"\n'
        '!Sample_characteristics_ch2\t"tissue: tumour"\t"tissue: normal"\nID_REF\ta\tb\n1\t2\t3\n'
    )
    samples = read_matrix(write(text)).attrs["samples"]
    assert (samples["tissue"]["a"], samples["tissue_ch2"]) == (
        "pool",
        {"a": "tumour", "b": "normal"},
    )


def test_a_wide_table_with_gaps_and_stray_text(write):
    frame = pd.DataFrame(RNG.normal(size=(4, 1200)), list("wxyz")).add_prefix("g")
    frame.iloc[1, 7] = np.nan
    pd.testing.assert_frame_equal(read_matrix(write(frame.to_csv())), frame, check_exact=True)
    stray = frame.astype(object)
    stray.iloc[2, 900] = "1_0"
    with pytest.raises(InputError, match="line 4: '1_0' in row y, column g900"):
        read_matrix(write(stray.to_csv()))


@pytest.mark.parametrize("index", [False, True])
def test_parquet(write, index):
    pytest.importorskip("pyarrow")
    (NAMED if index else NAMED.reset_index()).to_parquet(content := io.BytesIO())
    assert read_matrix(write(content.getvalue(), "a.parquet")).to_dict() == NAMED.to_dict()


def test_a_network_is_no_table(write):
    with pytest.raises(InputError, match="network"):
        read_matrix(write("%%MatrixMarket matrix coordinate real general\n2 2 1\n1 2 3\n"))


def test_sparse_tables_give_what_dense_ones_do():
    cells = RNG.random((40, 5)).round(1)
    table, target = sparse.csr_array(cells), cells[:, 0] + cells[:, 1]
    for call in (
        lambda data: list(swarm_nx.particle_clusters(data, 3, seed=0)),
        lambda data: swarm_nx.neighbor_graph(data, 3).get_edgelist(),
        lambda data: list(
            swarm_nx.butterfly_features(data, target, seed=0, effort="fast").predict(data)
        ),
    ):
        assert call(table) == call(cells)
    with pytest.raises(InputError, match="toarray"):
        as_matrix(sparse.csr_array((10**6, 10**4)))


@pytest.mark.parametrize("kind", [int, float])
@pytest.mark.parametrize("headings", [["gene1", "gene2", "gene3"], ["subject", "age", "target"]])
def test_measurements_under_headings_like_those_of_edges(write, kind, headings):
    frame = VALUES.assign(c=[0, 1] * 12).astype(kind).set_axis(headings, axis=1)
    assert not is_network(frame)
    assert not holds_network(write(frame.to_csv(index=False)), FileOptions())


def test_a_frame_of_edges_is_clustered_as_a_graph():
    edges = pd.DataFrame({"source": list("abcdefc"), "target": list("bcaefdd"), "weight": 1.0})
    assert sorted(map(sorted, swarm_nx.particle_clusters(edges, 2, seed=0))) == [[*"abc"], [*"def"]]
