"""What a file says that it is, by its first bytes or its name. `kinds` judges the rest."""

import re

from swarm_nx.errors import InputError, option

PLAIN, WORKBOOK, PARQUET, SDF = "csv", "xlsx", "parquet", "sdf"
TABLES = PLAIN, WORKBOOK, PARQUET
"""The formats that hold any table, and do not say what it means."""

# Bytes that start a format which we do not read. No text starts so.
_BINARY_STARTS = {
    rb"\x89HDF": "HDF5, as in h5ad and loom",
    rb"(ARROW1|FEA1)\0": "Arrow or Feather",
    rb"\xd0\xcf\x11\xe0": "the old Excel format, xls",
    rb"\x93NUMPY": "a numpy array",
    rb"\x80[\x02-\x05]": "a Python pickle",
    rb"(RD[XA]\d\n)?X\n\0\0": "R data",
    rb"MATLAB \d.\d MAT-file": "MATLAB data",
    rb"SQLite format 3\0": "an SQLite database",
    rb"%PDF-\d": "a PDF document",
    rb"BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|.{257}ustar *\0": "an archive other than gzip",
    rb"PK\x03\x04": "a zip archive or workbook",
}
# The same for text that names its own format.
_UNREAD_STARTS = {
    r"(?i)\s*(<!doctype html|<html)": "a web page",
    r'(?i)(\s*(/\*.*?\*/|//[^\n]*\n))?\s*(strict )?(di)?graph( "[^"]*"| \w+)?\s*\{(?![\'}])': "DOT",
    r"(?i)\s*dl[\s,]+n[rc]?\s*=": "UCINET DL",
    r"(?i)nodedef>": "GDF",
    r"LEDA\.GRAPH": "LEDA",
    r"(c[^\n]*\n)*p (edge|col|sp|max|min) \d+ \d+": "DIMACS",
    r"(?i)(%[^\n]*\n|\n)*@relation ": "ARFF",
    r"#[^\n]*\n# GMT ": "an adjacency list",
}
UNREAD_SUFFIXES = {
    ".adjlist": "an adjacency list",
    ".lgl": "LGL",
    ".dot": "DOT",
    ".tgf": "TGF",
    ".tlp": "Tulip",
    ".g6": "graph6",
    ".gt": "graph-tool's own",
    ".xgmml": "XGMML",
    ".jsonl": "JSON Lines",
    ".ttl": "Turtle",
    ".nt": "N-Triples",
    ".ods": "an OpenDocument sheet",
    ".npz": "a numpy archive",
    ".zip": "an archive other than gzip",
}

# A graph format is named after the module that parses it.
_BY_START = {
    r'\{\s*"format": *"swarm-nx"': "result",
    r"([%#].*\n\s*)*(\*vertices|\*network)": "pajek",
    r'graph\s+\[|creator\s+"': "gml",
    r"%+matrixmarket": "matrix_market",
    r'\{\s*"|\[\s*(\[\s*["\d]|\{\s*")': "node_link",
    r'"?#1\.[23]\b': "gct",
    r'"?!(series|sample)_': "series_matrix",
    r"format-version:|\[term\]\n": "obo",
    r"\W*gaf-version": "gaf",
    r"\^platform": "platform",
}
# The databases' downloads all end in .txt or .tsv, so a row near the top tells them apart.
_BY_ROW = {
    r"(?=.*\b(protein|node)1\W)(?=.*\b(protein|node)2\b).*combined_score": "string",
    r".*BioGRID Interaction ID\b": "biogrid",
    r"(.*\t)?\W*ID(\(s\))? interactor A\b": "mitab",
    r"(?=(?:[^\t\n]*\t){14}).*psi-mi:\W*MI:": "mitab",
}
_BY_SUFFIX = {
    ".gml": "gml",
    ".graphml": "graphml",
    ".net": "pajek",
    ".paj": "pajek",
    ".graph": "metis",
    ".metis": "metis",
    ".sif": "sif",
    ".mitab": "mitab",
    ".mtx": "matrix_market",
    ".gexf": "gexf",
    ".json": "node_link",
    ".cyjs": "node_link",
    ".gmt": "gmt",
    ".gaf": "gaf",
    ".obo": "obo",
    ".sdf": SDF,
    ".sd": SDF,
}
_OTHER_SUFFIXES = re.compile(
    r"\.(csv|tsv|txt|tab|dat|xlsx|parquet|gct|soft|annot|edges|edgelist|ncol|xml)"
)
_NOT_NETWORKS = {
    "result": "result",
    "gct": "table",
    SDF: "table",
    "series_matrix": "table",
    "obo": "ontology",
    "gaf": "annotations",
    "platform": "symbols",
    "gmt": "groups",
}


def suffix_of(name: str) -> str:
    """In lower case, with the dot, and without `.gz`."""
    _, dot, suffix = name.lower().removesuffix(".gz").rpartition(".")
    return dot + suffix if dot else ""


def is_data_name(name: str) -> bool:
    """Whether a listing shows the file. KONECT calls its networks `out.NAME`."""
    suffix = suffix_of(name)
    return suffix in _BY_SUFFIX or bool(_OTHER_SUFFIXES.fullmatch(suffix)) or name[:4] == "out."


def format_named(name: str) -> str:
    """A format by its own name, or by an extension."""
    formats = {
        each: each for each in (*TABLES, *_BY_SUFFIX.values(), *_BY_ROW.values(), *_NOT_NETWORKS)
    }
    formats |= {suffix[1:]: each for suffix, each in _BY_SUFFIX.items()}
    formats |= dict.fromkeys(("tsv", "txt", "text", "table", "edgelist"), PLAIN)
    if (found := formats.get(str(name).lower().lstrip("."))) is None:
        raise InputError(
            f"There is no format {name!r:.40}. Give {option('format')} one of: "
            f"{', '.join(sorted(set(formats.values())))}."
        )
    return found


def format_of_bytes(data: bytes, suffix: str) -> str | None:
    """The formats that are no text, and XML, which declares its own encoding."""
    if data.startswith(b"PK\x03\x04") and suffix not in UNREAD_SUFFIXES:
        return WORKBOOK
    if data.startswith(b"PAR1") and b"\0" in data:
        return PARQUET
    start = data[:4000].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff \t\r\n")
    if re.match(rb"(?s)(<.*)?<gexf\b", start):
        return "gexf"
    if re.match(rb"(?s)(<.*)?<graphml\b", start):
        return "graphml"
    return None


def binary_format(data: bytes) -> str | None:
    starts = (name for mark, name in _BINARY_STARTS.items() if re.match(mark, data[:300], re.S))
    return next(starts, None)


def unread_format(start: str, suffix: str) -> str | None:
    """The name of a text's format, if it is one that we know and do not read."""
    starts = (name for mark, name in _UNREAD_STARTS.items() if re.match(mark, start[:2000], re.S))
    return next(starts, None) or UNREAD_SUFFIXES.get(suffix)


def format_of_text(start: str, suffix: str) -> str:
    first = start[:2000].lstrip().lower()
    starts = (name for mark, name in _BY_START.items() if re.match(mark, first))
    return next(starts, None) or format_of_rows(start) or _BY_SUFFIX.get(suffix, PLAIN)


def format_of_rows(start: str) -> str | None:
    top = "\n".join(line[:2000] for line in start.split("\n")[:10])
    return next((name for row, name in _BY_ROW.items() if re.search(f"(?mi)^{row}", top)), None)


def is_json_of_groups(data: bytes, name: str) -> bool:
    """Whether a file in the format `name` is JSON without the keys that a graph has."""
    keys = rb'"(nodes|links|edges|elements)"\s*:|^\W*\[\s*\{'
    return name == "node_link" and not re.search(keys, data.replace(b"\0", b""))


def kind_of_format(name: str) -> str | None:
    return None if name in TABLES else _NOT_NETWORKS.get(name, "network")
