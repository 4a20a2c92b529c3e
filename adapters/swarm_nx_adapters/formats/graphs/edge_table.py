"""Edge lists: one edge a row, with or without a header and further columns."""

import re
from collections import Counter

import numpy as np

from swarm_nx_adapters.formats.graphs import adjacency
from swarm_nx_adapters.formats.graphs.raw import GraphOptions, RawGraph
from swarm_nx_adapters.formats.layout import SPREADSHEET_ERROR
from swarm_nx_adapters.formats.names import encode_names, note_lookalikes, plain_word
from swarm_nx_adapters.formats.numerals import is_number
from swarm_nx_adapters.formats.source import Source
from swarm_nx_adapters.formats.table import Table, open_table, without_total

_THING = "(node|vertex|gene|protein|interactor|user|id|name|label|item)"
_SOURCE = re.compile(rf"(source|src|from|start|origin|sender|bait){_THING}*|{_THING}+[1a]")
_TARGET = re.compile(
    rf"(target|tgt|dst|dest|destination|to|end|receiver|recipient|prey){_THING}*|{_THING}+[2b]"
)
_WEIGHT = re.compile(
    r"(edge|combined)?(w|wt|weights?|value|score|confidence|strength|similarity|count|frequency)"
)
_NOT_WEIGHT = re.compile(r".*(time|timestamp|date|year|type|id|key|label|kind|layer)|ts?|")
# Seconds or milliseconds since 1970, dates as 20240131, and years.
_DATE = re.compile(r"([6-9]\d{8}|[12]\d{9}(\d{3})*)(\.\d+)?|(19|20)\d\d([01]\d[0-3]\d)?")
_FRACTION = re.compile(r"[-+]?\d*[.,]\d*[1-9]\d*([eE][-+]?\d+)?")
_AS_TABLE = "For a table of measurements, give --neighbors."


def parse(source: Source, options: GraphOptions) -> RawGraph:
    _unwrap_networkx_data(source)
    table = open_table(source)
    if table.separator == " " and b" # " in source.data:
        source.data = re.sub(rb"[ \t]+# .*", b"", source.data)
        table = open_table(source, " ")
    chosen = options.source_column or options.target_column or options.weight_column
    if not chosen and adjacency.is_adjacency(table):
        return adjacency.parse_table(table, options)
    return _parse_rows(without_total(table), options)


def _parse_rows(table: Table, options: GraphOptions) -> RawGraph:
    source = table.source
    if max(len(row.cells) for row in table.head) < 2:
        raise source.error(
            f"{table.head[0].cells[0]!r:.60} is not an edge. Each row needs two names, separated "
            "by a tab, comma, semicolon, bar or space.",
            table.head[0].line,
        )
    has_header = _has_header(table, options) if options.header is None else options.header
    header = table.head[0].cells if has_header else _commented_header(table)
    ends = _end_columns(table, header, options)
    if not (options.source_column or (header and names_ends(header))):
        _refuse_fractions(table, ends)
    ignored = options.unweighted and options.min_score is None
    weight = None if ignored else _weight_column(table, header, has_header, ends, options)
    frame = table.read(int(has_header), [] if weight is None else [weight], packed=ends)
    codes, names = encode_names(np.concatenate([frame[column].to_numpy() for column in ends]))
    sources, targets = codes.reshape(2, -1)
    lines = frame.index.to_numpy()
    for code, name in enumerate(names):
        if not name or "\n" in name or (name[0] == "#" and SPREADSHEET_ERROR.fullmatch(name)):
            line = lines[((sources == code) | (targets == code)).argmax()]
            raise source.error(f"{_fault_of(name)}. Each row needs the names of two nodes.", line)
    note_lookalikes(source, names)
    if header is None:
        _refuse_ragged(table)
        if options.header is None:
            _refuse_possible_header(table, sources, targets)
    if weight is None:
        return RawGraph(names, sources, targets, lines=lines)
    weights = frame[weight].to_numpy()
    if np.isnan(weights).any():
        line = lines[np.isnan(weights).argmax()]
        raise source.error("the weight is missing. Fill it in, or give --unweighted.", line)
    title = repr(header[weight]) if header and weight < len(header) else weight + 1
    return RawGraph(names, sources, targets, weights, f"column {title}", lines=lines)


def _fault_of(name: str) -> str:
    if "\n" in name:
        return "a quote is left open"
    return f"{name} is a spreadsheet's error" if name else "a name is missing"


def has_fractions(table: Table, column: int) -> bool:
    """Whether a column holds measurements rather than names or counts."""
    cells = ("".join(row.cells[column : column + 1]) for row in table.head)
    return 2 * sum(bool(_FRACTION.fullmatch(cell)) for cell in cells) >= len(table.head)


def _refuse_fractions(table: Table, ends: list[int]) -> None:
    for column in ends:
        if has_fractions(table, column):
            raise table.source.error(
                f"column {column + 1} holds fractions, not names of nodes. {_AS_TABLE} For an "
                "edge list, give --source-column and --target-column."
            )


def _unwrap_networkx_data(source: Source) -> None:
    """networkx writes `a b {'weight': 2}` by default."""
    if re.search(rb"(?m)[ \t,;]\{(\}|'\w+': .*\})$", source.data[:10_000]):
        weighted = b"'weight': " in source.data

        def weight_only(data: re.Match[bytes]) -> bytes:
            value = re.search(rb"'weight': (?:np\.\w+\()?([^,)}]*)", data[0])
            return data[1] + (value[1] if value else b"1") if weighted else b""

        source.data = re.sub(rb"(?m)([ \t,;])\{.*\}$", weight_only, source.data)


def names_ends(cells: list[str]) -> bool:
    words = [plain_word(cell) for cell in cells]
    return any(map(_SOURCE.fullmatch, words)) and any(map(_TARGET.fullmatch, words))


def _has_header(table: Table, options: GraphOptions) -> bool:
    first, rest = table.head[0].cells, [row.cells for row in table.head[1:]]
    chosen = options.source_column, options.target_column, options.weight_column
    if any(name and not name.isdecimal() for name in chosen):
        return _commented_header(table) is None
    below = {cell for cells in rest for cell in cells}
    if any(map(is_number, first[:3])):
        return False
    if any(_WEIGHT.fullmatch(plain_word(cell)) for cell in first[2:] if cell not in below):
        return True
    if not below.isdisjoint(filter(None, first[:2])):
        return False
    above_numbers = any(
        all(len(cells) > column and is_number(cells[column]) for cells in rest)
        for column in range(len(first))
    )
    # `gene1 gene2` heads a table, unless the rows go on `gene3 gene4`.
    stems = {re.sub(r"(?<=\w)[\dA-Za-z]$|\d+$", "", cell) for cell in below}
    numbered = len(first[0]) > 1 and first[0][:-1] == first[1 % len(first)][:-1] in stems
    return (bool(rest) and above_numbers) or (names_ends(first) and not numbered)


def _commented_header(table: Table) -> list[str] | None:
    fits = len(table.remark) == len(table.head[0].cells) and names_ends(table.remark)
    return table.remark if fits else None


def _end_columns(table: Table, header: list[str] | None, options: GraphOptions) -> list[int]:
    words = [plain_word(name) for name in header or ()]
    ends: list[int | None] = []
    for wanted, option, pattern in (
        (options.source_column, "--source-column", _SOURCE),
        (options.target_column, "--target-column", _TARGET),
    ):
        matches = (i for i, word in enumerate(words) if pattern.fullmatch(word))
        ends.append(table.column(wanted, header, option) if wanted else next(matches, None))
    if ends[0] is not None and ends[0] == ends[1]:
        raise table.source.error("--source-column and --target-column must differ.")
    # An unnamed first column is a row counter, as pandas and R write it.
    unused = (
        column
        for column in range(table.width)
        if column not in ends
        and any(row.cells[column : column + 1] not in ([], [""]) for row in table.head)
        and not (column < len(words) and (not words[column] or _WEIGHT.fullmatch(words[column])))
    )
    found = [next(unused, -1) if end is None else end for end in ends]
    if -1 in found:
        raise table.source.error(
            "which columns hold the nodes? Give --source-column and --target-column."
        )
    if header and len(header) < min(len(row.cells) for row in table.head[1:] or table.head):
        raise table.source.error(
            f"the header names {len(header)} columns, but the rows have more. Add the missing "
            "name, or save the table without row names.",
            table.head[0].line,
        )
    return found


def _weight_column(
    table: Table, header: list[str] | None, has_header: bool, ends: list[int], options: GraphOptions
) -> int | None:
    if options.weight_column:
        column = table.column(options.weight_column, header, "--weight-column")
        if column in ends:
            raise table.source.error("--weight-column names a column that holds nodes.")
        return column
    rows = [row.cells for row in table.head[has_header:]]
    others = {
        column: [cells[column] for cells in rows if len(cells) > column and cells[column]]
        for column in range(table.width)
        if column not in ends
    }
    numeric = [column for column, cells in others.items() if any(map(is_number, cells))]
    if header is None:
        numeric = [column for column in numeric if column > max(ends)]
        doubtful = [c for c in numeric[:1] if all(map(_DATE.fullmatch, others[c]))]
        if len(numeric) > 2:
            raise table.source.error(
                f"it has {table.width} columns and no header, so it may be a matrix or an "
                "adjacency list. For an edge list give --weight-column or --unweighted. "
                + _AS_TABLE
            )
    else:
        words = {column: plain_word(header[column]) for column in others if column < len(header)}
        named = [column for column, word in words.items() if _WEIGHT.fullmatch(word)]
        doubtful = [c for c in numeric if not named and not _NOT_WEIGHT.fullmatch(words.get(c, ""))]
        numeric = sorted(named, key=lambda column: "weight" not in words[column])
    if doubtful:
        name = header[doubtful[0]] if header else str(doubtful[0] + 1)
        raise table.source.error(
            f"column {name!r} holds numbers such as {others[doubtful[0]][0]}, which may or may not "
            f"be weights. Give --weight-column {name!r} to use them, or --unweighted."
            + f" {_AS_TABLE}"
            * (len(doubtful) > 1)
        )
    if unused := [
        column for column, cells in others.items() if cells and column not in numeric[:1]
    ]:
        names = [header[c] if header and c < len(header) else "" for c in unused]
        listed = ", ".join(name or str(c + 1) for name, c in zip(names, unused, strict=True))
        table.source.notes.append(f"Columns not used: {listed:.200}.")
    return numeric[0] if numeric else None


def _refuse_ragged(table: Table) -> None:
    """Rows of different lengths mean names with spaces, or an adjacency list."""
    usual = Counter(len(row.cells) for row in table.head).most_common(1)[0][0]
    for row in table.head:
        if len(row.cells) != usual and (table.separator == " " or len(row.cells) > 3):
            raise table.source.error(
                f"this row has {len(row.cells)} cells, and most have {usual}. Give each row one "
                "edge, put quotes round names that contain the separator, and # before a title.",
                row.line,
            )


def _refuse_possible_header(table: Table, sources: np.ndarray, targets: np.ndarray) -> None:
    """Two words that never return are likely a header, unless such lone pairs are usual here."""
    first = table.head[0]
    # Between spaces, a title such as `Network of 2024` has the shape of a weighted edge.
    telling = first.cells[:2] if table.separator == " " else first.cells
    if len(sources) < 10 or any(map(is_number, telling)):
        return
    degree = np.bincount(np.concatenate([sources, targets]))
    lone = (degree[sources] == 1) & (degree[targets] == 1)
    if lone[0] and lone.sum() == 1:
        raise table.source.error(
            f"{' and '.join(map(repr, first.cells[:2]))} appear nowhere else, so this row may be a "
            "header or title. Give --header if it is, or --no-header if it is an edge.",
            first.line,
        )
