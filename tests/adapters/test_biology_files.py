import gzip

import pytest

import swarm_nx
from swarm_nx import InputError, InputWarning, read_annotations, read_graph
from swarm_nx_adapters.formats.graphs import string

pytestmark = pytest.mark.filterwarnings("ignore::swarm_nx.errors.InputWarning")

STRING = """protein1 protein2 fusion combined_score
9606.E1 9606.E2 0 900
9606.E1 9606.E3 0 399
9606.E2 9606.E1 0 900
9606.E2 9606.E3 5 400
"""
EXPORT = (
    "#node1\tnode2\tnode1_string_id\tcombined_score\nA\tB\tx\t0.9\nB\tC\ty\t0.2\nB\tA\tz\t0.9\n"
)
BIOGRID_HEADER = [
    "#BioGRID Interaction ID",
    *(
        f"{column} Interactor {side}"
        for column in (
            "Entrez Gene",
            "BioGRID ID",
            "Systematic Name",
            "Official Symbol",
            "Synonyms",
        )
        for side in "AB"
    ),
    *["Experimental System", "Experimental System Type", "Author", "Publication Source"],
    *["Organism ID Interactor A", "Organism ID Interactor B"],
]
OBO = """format-version: 1.2
[Term]
id: GO:0000001
name: small subunit
namespace: cellular_component
alt_id: GO:0000009
relationship: part_of GO:0000002 ! ribosome
relationship: regulates GO:0000004

[Term]
id: GO:0000002
name: ribosome
namespace: cellular_component
is_a: GO:0000003 ! organelle
is_a: GO:0005575

[Typedef]
id: part_of
"""


def tabs(*rows):
    return "".join("\t".join(row) + "\n" for row in rows)


def biogrid(a, b, kind):
    return [*"12345", f"Y{a}", f"Y{b}", a, b, "-", "-", "PCA", kind, "Au (1)", "P:1", "9", "9"]


def mitab(a, b, score="-", kind="association", negative="false"):
    cells = [a, b, *"----", 'psi-mi:"MI:0019"(coip)', *"----", f'psi-mi:"MI:0914"({kind})', *"--"]
    return [*cells, score, *"-" * 20, negative]


def gaf(identifier, symbol, qualifier, term, aspect, synonyms):
    cells = ["DB", identifier, symbol, qualifier, term, "R:1", "IDA", "", aspect, "a 5' thing"]
    return [*cells, synonyms, "protein", "taxon:1", "20200101", "DB", "", ""]


GAF = "!gaf-version: 2.2\n" + tabs(
    gaf("P1", "ONE", "part_of", "GO:0000009", "C", "YAA|both|TWO"),
    gaf("P2", "TWO", "involved_in", "GO:0000006", "P", "both"),
)


def edges_of(path, **options):
    graph = read_graph(path, **options)
    weights = graph.es["weight"] if graph.is_weighted() else [None] * graph.ecount()
    names = (" ".join(sorted(graph.vs[edge.tuple]["name"])) for edge in graph.es)
    return sorted(zip(names, weights, strict=True))


@pytest.mark.parametrize("piece", [1, 2**24])
def test_string_download(write, monkeypatch, piece):
    monkeypatch.setattr(string, "PIECE_SIZE", piece)
    path = write(gzip.compress(STRING.encode()), "links.txt.gz")
    assert edges_of(path) == [("9606.E1 9606.E2", 900), ("9606.E2 9606.E3", 400)]
    assert "3 of 4 rows with a score of at least 400" in read_graph(path)["notes"]
    assert [len(edges_of(path, min_score=least)) for least in (0, 0.7, 700)] == [3, 1, 1]
    for old, new in ("5 400", "5 high"), ("5 400", "5 -1"), ("5 400", "5"), ("5 400", "5 400 1"):
        with pytest.raises(InputError, match="line 5"):
            read_graph(write(STRING.replace(old, new)))


def test_string_export_and_min_score_on_any_list(write):
    assert edges_of(write(EXPORT)) == [("A B", 0.9), ("B C", 0.2)]
    for untidy in f"My network\n\n{EXPORT}", EXPORT.replace("\n", "\t\r\n"):
        assert edges_of(write(untidy)) == edges_of(write(EXPORT))
    assert edges_of(write(EXPORT), min_score=400) == [("A B", 0.9)]
    assert edges_of(write("a b 1\nb c 3\n"), min_score=2, unweighted=True) == [("b c", None)]
    for content, words in ("a b\n", "no weights"), ("a b 1\n", "Lower min_score"):
        with pytest.raises(InputError, match=words):
            read_graph(write(content), min_score=2)


def test_biogrid(write):
    rows = [biogrid(*pair, "physical") for pair in ("AB", "BA", "AB")] + [biogrid(*"BC", "genetic")]
    path = write(tabs(BIOGRID_HEADER, *rows))
    assert edges_of(path) == [("A B", None)]
    assert edges_of(path, interactions="genetic") == [("B C", None)]
    assert edges_of(write(tabs(*(row[::-1] for row in [BIOGRID_HEADER, *rows])))) == [("A B", None)]
    path = write(tabs(BIOGRID_HEADER, *rows))
    columns = {"source_column": "Systematic Name Interactor A", "target_column": "7"}
    assert edges_of(path, interactions="all", **columns) == [("YA YB", None), ("YB YC", None)]


def test_mitab(write):
    rows = [
        mitab("uniprotkb:P1|intact:E1", 'chebi:"CHEBI:5"', "author:high|intact-miscore:0.4"),
        mitab('chebi:"CHEBI:5"', "uniprotkb:P1", "intact-miscore:0.6"),
        mitab("uniprotkb:P1", "-"),
        mitab("uniprotkb:P1", "uniprotkb:P2", negative="true"),
        mitab("uniprotkb:P1", "uniprotkb:P3", kind="genetic interaction"),
    ]
    for header in "", "#ID(s) interactor A\tID(s) interactor B\n":
        assert edges_of(write(header + tabs(*rows))) == [("CHEBI:5 P1", 0.6)]
    header = ["#ID(s) interactor A", "ID(s) interactor B", *"x" * 9, "Interaction type(s)"]
    header += ["x", "x", "Confidence value(s)", *"x" * 20, "Negative"]
    assert edges_of(write(tabs(*(row[::-1] for row in [header, *rows])))) == [("CHEBI:5 P1", 0.6)]
    with pytest.raises(InputError, match="MITAB's order"):
        read_graph(write(tabs(*(row[::-1] for row in rows))))


@pytest.mark.parametrize("kind", ['"MI:2376"(dosage rescue)', '"MI:2371"', '"MI:0000"(Synthetic)'])
def test_mitabs_genetic_types(write, kind):
    rows = [mitab("u:A", "u:B"), mitab("u:C", "u:D")]
    rows[1][11] = f"psi-mi:{kind}"
    with pytest.warns(InputWarning, match="1 rows that are not physical"):
        assert edges_of(write(tabs(*rows))) == [("A B", None)]
    with pytest.raises(InputError, match="line 2"):
        read_graph(write(tabs(rows[0], ["extra", *rows[1]])))


def test_sif(write):
    graph = read_graph(write("alone\na pp b c\nb pd a\n", "a.sif"))
    assert (graph.vs["name"], graph.get_edgelist()) == (["a", "alone", "b", "c"], [(0, 2), (0, 3)])
    assert edges_of(write("a a\tbinds to\tb\n", "a.sif")) == [("a a b", None)]
    with pytest.raises(InputError, match="line 2"):
        read_graph(write("a pp b\nb c\n", "a.sif"))


def test_gaf(write):
    terms = read_annotations(write(GAF))
    one, two = {"GO:0000009"}, {"GO:0000006"}
    assert terms == {"P1": one, "ONE": one, "YAA": one, "P2": two, "TWO": two}
    assert terms.aspects == {"GO:0000009": "C", "GO:0000006": "P"}
    for row in ["DB", "P3"], gaf("P3", "X", "", "", "F", ""):
        with pytest.raises(InputError, match="line 4"):
            read_annotations(write(GAF + tabs(row)))


@pytest.mark.parametrize("denial", ["NOT", "NOT|enables", "not enables", "NOT_part_of", "x|Not"])
@pytest.mark.parametrize("form", ["GAF", "GPAD", "GPAD 2", "gene2go", "bare"])
def test_negation_counts_in_any_spelling(write, form, denial):
    def row(qualifier, term):
        return {
            "GAF": gaf("NOT1", "", qualifier, term, "F", ""),
            "GPAD": ["DB", "NOT1", qualifier, term, "R:1", "ECO:0000314", "GO:0000003"],
            "GPAD 2": ["DB:NOT1", qualifier, "RO:0002327", term, "R:1", "ECO:0000314"],
            "gene2go": ["9606", "NOT1", term, qualifier, "does not bind", "GO:0000003"],
            "bare": ["NOT1", qualifier, term],
        }[form]

    top = "#tax_id\tGeneID\tGO_ID\tQualifier\tGO_term\tWith/From\n" if form == "gene2go" else ""
    path = write(top + tabs(row("enables", "GO:0000001"), row(denial, "GO:0000002")))
    with pytest.warns(InputWarning, match="1 NOT rows"):
        assert read_annotations(path) == {"NOT1": {"GO:0000001"}}


def test_ontology_names_and_propagates(write):
    with pytest.warns(InputWarning, match="successors"):
        terms = read_annotations(write(GAF), ontology=write(OBO, "go.obo"))
    assert (terms["ONE"], terms.names["GO:0000002"]) == ({"GO:0000001"}, "ribosome")
    assert terms.propagated(["ONE"])[1] == ["GO:0000001", "GO:0000002", "GO:0000003"]
    with pytest.raises(InputError, match=r"no \[Term\]"):
        read_annotations(write(GAF), ontology=write(GAF))


def test_successors_are_followed_to_the_end_and_names_unescaped(write):
    more = "[Term]\nid: GO:0000007\nalt_id: GO:0000008\nreplaced_by: GO:0000009 ! x\n"
    obo = OBO.replace("small subunit", r'a\, b\! {source="x"} ! remark') + more
    with pytest.warns(InputWarning, match="successors"):
        terms = read_annotations(write("P\tGO:0000008\n"), ontology=write(obo, "go.obo"))
    assert (terms["P"], terms.names["GO:0000001"]) == ({"GO:0000001"}, "a, b!")
    with pytest.raises(InputError, match="line 19"):
        read_annotations(write(GAF), ontology=write(OBO + "[Trem]\n", "go.obo"))


def test_slim_mapping(write):
    rows = [
        ["YA", "ONE", "S000000001", "P", "translation", "GO:0006412", "ORF"],
        ["YA", "ONE", "S000000001", "C", "other", "", "ORF"],
        ["CPX-1", "a complex", "S000000002", "P", "translation", "GO:0006412", "protein complex"],
    ]
    with pytest.warns(InputWarning, match="CPX-"):
        terms = read_annotations(write(tabs(*rows)))
    assert terms == {name: {"GO:0006412"} for name in rows[0][:3]}
    assert terms.names == {"GO:0006412": "translation"}
    with pytest.raises(InputError, match="columns moved"):
        read_annotations(write(tabs(*(row[::-1] for row in rows))))


@pytest.mark.parametrize(
    "content",
    [
        "a\tGO:0000001\na\tGO:0000002\nb\tGO:0000002\n",
        "a\tGo:0000001\na\tgo:0000002\nb\tGO:0000002\n",
        "a GO:0000001 GO:0000002\nb GO:0000002\n",
        "Entry\tGene Ontology (GO)\na\tx [GO:0000001]; y [GO:0000002]\nb\ty [GO:0000002]\nc\t\n",
        "id\tname\tgene_symbols\nGO:0000001\tone\ta\nGO:0000002\ttwo\ta|b\n",
        "ID,Description,geneID\nGO:0000001,one,a\nGO:0000002,two,a/b\n",
        "GO:0000001\ta\nGO:0000002\ta, b\n",
        "hgnc_symbol,go_id,parent\na,GO:0000001,GO:0000003\na,GO:0000002,\nb,GO:0000002,\n",
        "go_id,gene\nGO:0000001,a\nGO:0000002,a\nGO:0000002,b\n",
    ],
)
def test_plain_annotations(write, content):
    assert read_annotations(write(content)) == {
        "a": {"GO:0000001", "GO:0000002"},
        "b": {"GO:0000002"},
    }


def test_gene_sets_as_annotations(write):
    terms = read_annotations(write("REPAIR\thttp://x\ta\tb\nCYCLE\tcell cycle\ta\n", "a.gmt"))
    assert (terms, terms.names) == (
        {"a": {"REPAIR", "CYCLE"}, "b": {"REPAIR"}},
        {"CYCLE": "cell cycle"},
    )


def test_terms_need_not_be_go(write):
    terms = read_annotations(write("protein\tterm\na\tcell cycle;repair\nb\trepair\n"))
    assert terms == {"a": {"cell cycle", "repair"}, "b": {"repair"}}


@pytest.mark.parametrize(
    "content",
    [
        "9606.E1 ONE\n9606.E2 TWO\n",
        "size\tpreferred_name\t#string_protein_id\n5\tONE\t9606.E1\n7\tTWO\t9606.E2\n",
        "#string_protein_id\tpreferred_name\tannotation\n9606.E1\tONE\ta; b\n9606.E2\tTWO\tc; d\n",
        "#string_protein_id\talias\tsource\n9606.E1\tP1\tUniProt_AC\n9606.E1\tONE\tUniProt_GN_Name\n"
        "9606.E1\tTWO\tEnsembl_synonym\n9606.E2\tTWO\tEnsembl_HGNC_symbol\n",
    ],
)
def test_aliases_bring_all_files_to_the_same_names(write, content):
    aliases = write(content, "aliases.txt")
    assert read_graph(write(STRING), aliases=aliases).vs["name"] == ["ONE", "TWO", "9606.E3"]
    terms = read_annotations(write(GAF), aliases=aliases)
    assert (terms["ONE"], terms["TWO"]) == ({"GO:0000009"}, {"GO:0000006"})
    assert swarm_nx.read_groups(write("E1 9606.E2 x\n"), aliases=aliases) == [{"ONE", "TWO", "x"}]


@pytest.mark.parametrize("top", ["", "node,community\n"])
def test_a_total_is_no_member_of_a_group(write, top):
    groups = swarm_nx.read_groups(write(top + "a,1\nb,1\nc,2\nd,2\nTotal,4\n"))
    assert (groups, "Total" in groups.notes[0]) == ([{"a", "b"}, {"c", "d"}], True)
    with pytest.raises(InputError, match="#REF! is a spreadsheet's error"):
        swarm_nx.read_groups(write(top + "a,1\n#REF!,1\nc,2\nd,2\n"))


def test_proteins_that_share_a_name_keep_their_ids_and_both_get_its_terms(write):
    aliases = write("9606.E1 ONE\n9606.E2 ONE\n", "aliases.txt")
    assert read_graph(write(STRING), aliases=aliases).vs["name"][:2] == ["9606.E1", "9606.E2"]
    terms = read_annotations(write(GAF), aliases=aliases)
    assert terms["9606.E1"] == terms["9606.E2"] == {"GO:0000009"}


@pytest.mark.parametrize(
    ("name", "n_edges"),
    [("biogrid.tab3.txt", 24), ("galFiltered.sif", 358), ("intact.mitab27.txt", 2)],
)
def test_real_samples(real_data, name, n_edges):
    assert read_graph(real_data / "ppi/formats" / name).ecount() == n_edges


LABELLED = "a,1\nb,1\nc,2\nd,2\n"


@pytest.mark.parametrize(
    "content",
    [
        "My report,\n,\n" + LABELLED,
        LABELLED + "e,\n",
        "node,group\n" + LABELLED + "e,NaN\nf,n/a\ng,#DIV/0!\n",
    ],
)
def test_nodes_and_labels_are_not_taken_for_pairs(write, content):
    assert swarm_nx.read_groups(write(content)) == [set("ab"), set("cd")]


def test_labels_with_a_further_column_need_a_layout(write):
    path = write(LABELLED.replace("\n", ",checked\n"))
    with pytest.raises(InputError, match="layout="):
        swarm_nx.read_groups(path)
    assert swarm_nx.read_groups(path, layout="table") == [set("ab"), set("cd")]


def test_a_heading_keeps_remarks_out_of_the_terms(write):
    path = write("gene,term,remarks\na,DNA\xa0repair,checked\nb,DNA repair,checked\n")
    assert swarm_nx.read_annotations(path) == {"a": {"DNA repair"}, "b": {"DNA repair"}}


@pytest.mark.parametrize("row", ["b\tx\tGO:0000002\tNOT\n", "x\tb\tGO:0000002\tenables\n"])
def test_an_extra_cell_moves_no_protein_or_qualifier(write, row):
    content = "gene\tgo_id\tqualifier\n" + "a\tGO:0000001\tenables\n" * 3 + row
    with pytest.raises(InputError, match="line 5"):
        read_annotations(write(content))


def test_a_lone_comment_holds_no_annotation(write):
    with pytest.raises(InputError, match="only"):
        read_annotations(write("#tax_id9"))
