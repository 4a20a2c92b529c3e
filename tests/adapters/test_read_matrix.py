import gzip

import numpy as np
import pandas as pd
import pytest

from swarm_nx import InputError, read_matrix
from swarm_nx_adapters.formats.matrices.lookups import read_sample_groups, read_symbols
from swarm_nx_adapters.inputs.matrices import as_matrix

# What is warned of has tests of its own.
pytestmark = pytest.mark.filterwarnings("ignore::swarm_nx.errors.InputWarning")

NAMED = pd.DataFrame([[1.5, 2], [3, -4.25], [5, 6]], ["NA", "007", "SEPT2"], ["a", "b"])
BODY = "NA\t1.5\t2\n007\t3\t-4.25\nSEPT2\t5\t6\n"
DESCRIBED = "NA\tx\t1.5\t2\n007\t7\t3\t-4.25\nSEPT2\t\t5\t6\n"
GEO = (
    '!Series_title\t"A study"\n\n!Sample_characteristics_ch1\t"state: ill"\t"age: 3"\n'
    '!Sample_characteristics_ch1\t"age: 7"\t"state: well"\n!series_matrix_table_begin\n'
    '"ID_REF"\t"a"\t"b"\n{}!series_matrix_table_end\n'
)
GCT3 = "#1.3\n3\t2\t1\t1\nid\tnote\ta\tb\nstate\tna\till\twell\n" + DESCRIBED
FORMS = {
    "tsv": "gene\ta\tb\n" + BODY,
    "csv": NAMED.to_csv(),
    "counter first": NAMED.reset_index(names="gene").to_csv(),
    "R": "a b\n" + BODY.replace("\t", " "),
    "European": NAMED.to_csv(sep=";", decimal=","),
    "trailing tabs": ("gene\ta\tb\n" + BODY).replace("\n", "\t\r\n"),
    "totals": "gene\ta\tb\n" + BODY + "Total\t9.5\t3.75\n",
    "totals with a gap, and means": "gene\ta\tb\n" + BODY + "TOTAL:\t\t3.75\nMean\t3.17\t1.25\n",
    "fence": f"```\n{NAMED.to_csv()}```",
    "minus sign": NAMED.to_csv().replace("-", "\u2212"),
    "title of several words": "Levels in two kinds of cell\n\ngene a b\n" + BODY.replace("\t", " "),
    "title": "My data\n\ngene\ta\tb\n" + BODY,
    "header in a comment": "#gene\ta\tb\n" + BODY,
    "gzip": gzip.compress(NAMED.to_csv().encode()),
    "UTF-16": NAMED.to_csv().encode("utf-16"),
    "GCT 1.2": "#1.2\t\t\n3\t2\t\nName\tDescription\ta\tb\n" + DESCRIBED,
    "GCT 1.3": GCT3,
    "GEO": GEO.format(BODY),
}


def same(frame, expected):
    return frame.to_dict("split") == expected.to_dict("split")


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_matrix(form, write):
    assert same(read_matrix(write(FORMS[form])), NAMED)


@pytest.mark.parametrize("names", [["a", "#N/A", "#REF!"], ["#1", "#2", "#3"], ["a", "b", "Total"]])
def test_rows_that_only_look_like_comments_or_totals(write, names):
    assert list(read_matrix(write(NAMED.set_axis(names).to_csv())).index) == names


def test_commas_mark_thousands_beside_a_decimal_point(write):
    assert list(read_matrix(write("x\ty\n1,200.5\t1\n2,000\t2\n"))["x"]) == [1200.5, 2000]


@pytest.mark.parametrize("heading", ["gene", "what"])
def test_names_in_the_last_column(write, heading):
    expected = NAMED.set_axis(["p", "q", "r"])
    text = expected.assign(kind="x", **{heading: expected.index}).to_csv(index=False)
    assert same(read_matrix(write(text)), expected)


def test_workbook(tmp_path):
    NAMED.to_excel(tmp_path / "book.xlsx")
    assert same(read_matrix(tmp_path / "book.xlsx"), NAMED)


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("index", [True, False])
@pytest.mark.parametrize("kind", [float, int])
def test_pandas_counters_are_never_values(header, index, kind, write):
    values = np.random.default_rng(0).normal(0, 50, (9, 3)).astype(kind)
    text = pd.DataFrame(values).to_csv(header=header, index=index)
    assert read_matrix(write(text)).to_numpy() == pytest.approx(values)


@pytest.mark.parametrize("text", [GCT3, GEO.format(BODY)])
def test_sample_annotations(text, write):
    assert read_matrix(write(text)).attrs["samples"]["state"] == {"a": "ill", "b": "well"}


def test_gaps_codes_and_stray_text(write):
    path = write("x,y\n1,-1.0\nNA,NA\n3,#DIV/0!\n4,5\n6,7\n")
    with pytest.raises(InputError, match=r"line 4: '#DIV/0!' in row 2, column y"):
        read_matrix(path)
    assert read_matrix(path, missing=-1, text_as_missing=True).isna().sum().tolist() == [1, 3]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (GEO.format(""), "supplementary"),
        (GEO.format(BODY).rpartition("!")[0], "cut short"),
        (GCT3.rpartition("SEPT2")[0], "declares 3 rows"),
        ("1.5,oops,3\n4,5,6\n", "header=True"),
        ("a,b\nc,d\n", "no column holds numbers"),
    ],
)
def test_refusals(text, words, write):
    with pytest.raises(InputError, match=words):
        read_matrix(write(text))


@pytest.mark.parametrize(
    "text",
    [
        "p1,SST\np2,\n",
        "#ID = probe\n#Gene Symbol = name\nID\tGB_ACC\tGene Symbol\np1\tU1\tSST\np2\tU2\t---\n",
        "^PLATFORM = GPL1\n!platform_table_begin\nID\tgene_assignment\np1\tNM_1 // SST // x\n",
    ],
)
def test_symbols(text, write):
    assert read_symbols(write(text)) == {"p1": "SST"}


@pytest.mark.parametrize("text", ["a,ill\nb,well\n", "age\tGroup\tid\n3\twell\tb\n7\till\ta\n"])
def test_groups(text, write):
    assert read_sample_groups(write(text), ["a", "b"])[0] == {"a": "ill", "b": "well"}


def test_repeated_row_names_are_told_apart():
    table = pd.DataFrame({"x": range(4)}, ["a", "a", "a (2)", "a"])
    assert as_matrix(table).rows == ["a", "a (3)", "a (2)", "a (4)"]


def test_real_files(real_data):
    shapes = {"all_aml_train.gct": (5857, 38), "p100_v1_3.gct": (96, 96)}
    shapes["GSE20986_first2000_series_matrix.txt"] = 2000, 12
    assert {n: read_matrix(real_data / "expression" / f"{n}.gz").shape for n in shapes} == shapes


@pytest.mark.parametrize(
    "rows",
    [
        "(0.5);1203.5;1561\n(2.25);7.5;954\n",
        "0.5-;1203.5;1561\n2.25-;7.5;954\n",
        "-0,5;1 203,5;1\xa0561\n-2,25;7,5;954\n",
        "-0.5;1'203.5;1'561\n-2.25;7.5;954\n",
        "-0,5;1.203,5;1.561\n-2,25;7,5;954\n",
        "-0.5;1,203.5;1,561\n-2.25;7.5;954\n",
        "\uff0d\uff10\uff0e\uff15;1203.5;1561\n-2.25;7.5;954\n",
    ],
)
def test_spellings_of_numbers(write, rows):
    read = read_matrix(write("a;b;c\n" + rows))
    assert read.to_numpy().tolist() == [[-0.5, 1203.5, 1561], [-2.25, 7.5, 954]]


@pytest.mark.parametrize(("decimal", "value"), [(",", 1.561), (".", 1561)])
def test_a_comma_in_doubt_is_asked_about(write, decimal, value):
    with pytest.raises(InputError, match="the comma in '1,561' could mark decimals or thousands"):
        read_matrix(path := write("a\tb\n5\t1,561\n2\t954\n"))
    assert read_matrix(path, decimal=decimal)["b"].tolist() == [value, 954]


def test_the_name_of_the_controls_tells_which_column_holds_the_groups(write):
    path = write("id,dex,donor\na,control,x\nb,treated,x\nc,control,y\nd,treated,y\n")
    with pytest.raises(InputError, match="which holds the groups"):
        read_sample_groups(path, list("abcd"), control="healthy")
    groups, notes = read_sample_groups(path, list("abcd"), control="control")
    assert groups == {"a": "control", "b": "treated", "c": "control", "d": "treated"}
    assert any("'dex'" in note for note in notes)
