"""The standard headings. Each is matched whole, without regard to case or punctuation."""

import re
from collections.abc import Collection, Sequence

# Ours, then those of GraphFrames, SNAP, STRING and the interaction databases.
NODE_PAIRS = (
    ("source", "target"),
    ("from", "to"),
    ("src", "dst"),
    ("fromnodeid", "tonodeid"),
    ("node1", "node2"),
    ("protein1", "protein2"),
    ("interactora", "interactorb"),
)
WEIGHTS = "weight", "score", "count", "value", "rating", "correlation", "combinedscore"
TIMES = "time", "timestamp", "datetime", "date", "day", "week", "month", "year"
LAYERS = "layer", "slice", "snapshot", "wave", "period", "relation", "type", "edgetype", *TIMES
SIGN = "sign"
_THINGS = "node", "vertex", "protein", "gene", "orf", "member", "sample", "cell", "row", "barcode"
_KINDS = "community", "module", "cluster", "complex", "group", "class", "partition"
# In a table of groups: the members' names, the surest first, their group, and lists of members.
NAMES = tuple(thing + end for thing in _THINGS for end in ("", "id", "name", "symbol"))
OTHER_NAMES = "id", "name", "vname", "names", "sharedname"
GROUPS = (
    *(kind + end for kind in _KINDS for end in ("", "id", "name", "label")),
    "communities", "modules", "clusters", "groups", "membership", "modularityclass", "leiden",
    "louvain", "seuratclusters", "ident", "mclcluster", "glaycluster", "modulecolors",
)  # fmt: skip
MEMBERS = (
    "members", "proteins", "genes", "nodes", "subunits", "subunitsuniprotids", "subunitsuniprotid",
    "subunitsentrezids", "subunitsgenename",
)  # fmt: skip
SYMBOLS = "genesymbol", "symbol", "ilmngene", "geneassignment"
# What spreadsheets call their closing rows.
SUMS, MEANS = ("total", "totals", "grandtotal", "sum"), ("mean", "average", "avg")
# Beside a third, as in `protein1,protein2,protein3`, two of those head measurements.
_THIRDS = {"node3", "protein3"}
# Where a feature lies in the genome, as featureCounts and BED put it.
_CHROMOSOMES = "chr", "chrom", "chromosome", "seqnames"
_POSITIONS = "start", "end", "chromstart", "chromend", "length", "width"
_ENDS_IN_ID = re.compile(r"(?:(?<![^\W_])(?i:id)|(?<=[a-z\d])I[Dd])[\W_]*\Z")


def plain_word(name: str) -> str:
    """A heading without case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", name.lower())


def headed(header: Sequence[str], words: Collection[str]) -> list[int]:
    """The columns under any of the words, in the order of the words."""
    plain = list(map(plain_word, header))
    return [column for word in words for column, own in enumerate(plain) if own == word]


def as_headings(*given: object) -> list[str]:
    """The columns that options name, as plain words. A number counts columns, and heads none."""
    return [plain_word(str(name)) for name in given if name and not str(name).isdecimal()]


def node_pair(header: Sequence[str]) -> list[int] | None:
    """The columns under a whole pair of standard headings for an edge's ends."""
    words = list(map(plain_word, header))
    if {"subject", "predicate", "object"} <= set(words):  # RDF's triples
        return [words.index("subject"), words.index("object")]
    if _THIRDS.isdisjoint(words):
        for pair in NODE_PAIRS:
            if all(word in words for word in pair):
                return list(map(words.index, pair))
    return None


def layer_heading(headings: Sequence[str]) -> str | None:
    """The only one that names layers or times."""
    found = headed(headings, ["layer"]) or headed(headings, LAYERS)
    return headings[found[0]] if len(found) == 1 else None


def is_blank(heading: str) -> bool:
    """Empty, or what pandas calls an empty heading once it has read it."""
    return not heading or re.fullmatch(r"Unnamed: \d+", heading) is not None


def heads_identifiers(heading: str) -> bool:
    """Empty, or with `id` as its last word: `CustomerID`, but not `BID`, `acid` or `ID1`."""
    return is_blank(heading) or _ENDS_IN_ID.search(heading) is not None


def genome_positions(header: Sequence[str]) -> list[int]:
    found, chromosomes = headed(header[:12], _POSITIONS), headed(header[:12], _CHROMOSOMES)
    return found + chromosomes if len(found) > 1 and chromosomes else []
