"""Matrix Market, read by scipy once each line is known to be whole.

Unchecked, scipy 1.17 reads `1,5` as 1 and `2.5` in an integer file as 2, drops a further number on
a line, and doubles an entry that a symmetric file gives in both triangles, all without a word.
"""

import io
import re

from scipy.io import mmread
from scipy.sparse import coo_array

from swarm_nx_adapters.formats.graphs.records import numbered_nodes
from swarm_nx_adapters.formats.options import GraphOptions
from swarm_nx_adapters.formats.source import Source
from swarm_nx_adapters.inputs.adjacency import from_cells, from_two_sides
from swarm_nx_adapters.inputs.raw_graph import RawGraph

_HEAD = re.compile(
    r"(?ia)\s*%+MatrixMarket\s+matrix\s+(coordinate|array)\s+"
    r"(?:real|double|(?:unsigned-)?integer|(pattern))\s+(?:general|(symmetric|hermitian))"
    r"(?:\s|[%#].*)*+(\d{1,18})[ \t]+(\d{1,18})(?:[ \t]+(\d{1,18}))?"
)
_VALUE = r"[-+]?(?:\d++\.?\d*+|\.\d+)(?:[eE][-+]?\d+)?"


def parse(source: Source, options: GraphOptions) -> RawGraph:
    if (head := _HEAD.match(source.text)) is None:
        raise source.error(
            "it must start like `%%MatrixMarket matrix coordinate real general`, and then give "
            "its size. Complex and skew-symmetric matrices are not graphs."
        )
    m, n, line = int(head[4]), int(head[5]), head[0].count("\n") + 1
    names, others = numbered_nodes(m, source, line), numbered_nodes(n, source, line)
    if head[3] and m != n:
        raise source.error("a symmetric matrix must be square. Fix this line.", line)
    cells = _cells(head, m * (m + 1) // 2 if head[3] else m * n, source, line)
    if head[3] and cells.tocsr().nnz < cells.nnz:
        raise source.error(
            "it says symmetric, but repeats a cell or fills both triangles. Fix it.", 1
        )
    rows, columns, values = (each[cells.data != 0] for each in (*cells.coords, cells.data))
    if m == n and (head[3] or not options.bipartite):
        return from_cells(names, rows, columns, values, source, options)
    source.note(f"The rows and columns of {source.name} are separate nodes.")
    names = [f"row {name}" for name in names] + [f"column {name}" for name in others]
    return from_two_sides(names, m, rows, columns, values)


def _cells(head: re.Match[str], n_cells: int, source: Source, line: int) -> coo_array:
    storage, body = head[1].lower(), re.sub(r"\n[ \t]*[%#].*", "\n", source.text[head.end() :])
    parts = [_VALUE] if storage == "array" else [r"\d+", r"\d+", *([] if head[2] else [_VALUE])]
    entry = r"[ \t]+".join(parts)
    whole = re.match(rf"(?a)(?:\s*\n[ \t]*{entry}(?=[ \t]*(?:\n|\Z)))*+\s*", body)
    if whole and whole.end() < len(body):
        line += whole[0].count("\n")
        raise source.error(f"each entry needs {len(parts)} numbers. Fix this one.", line)
    declared, held = int(head[6] or n_cells), len(body.split()) // len(parts)
    if declared != held:
        raise source.error(
            f"it declares {declared:,} entries, but holds {held:,}. Fetch it again.", line
        )
    kind = storage, "pattern" if head[2] else "real", "symmetric" if head[3] else "general"
    top = "%%MatrixMarket matrix " + " ".join(kind) + "\n%" * (line - 2) + "\n"
    text = top + head[0][head.start(4) :] + body.replace("+", "") + "\n"
    try:
        return coo_array(mmread(io.BytesIO(text.encode()), spmatrix=False))
    except (ValueError, OverflowError) as error:  # Only the entries' places are unchecked.
        place = re.search(r"(?i)line (\d+)", str(error))
        sizes = f"rows run from 1 to {int(head[4])}, and columns to {int(head[5])}. Fix it."
        raise source.error(sizes, int(place[1]) if place else line) from None
