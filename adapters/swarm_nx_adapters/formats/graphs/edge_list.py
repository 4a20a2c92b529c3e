"""Edge lists and adjacency matrices as tables, with what their first lines declare."""

import re
from dataclasses import replace

from swarm_nx.errors import option
from swarm_nx_adapters.formats.grid import Grid, open_grid, read_table
from swarm_nx_adapters.formats.options import GraphOptions
from swarm_nx_adapters.formats.signatures import PLAIN
from swarm_nx_adapters.formats.source import Source
from swarm_nx_adapters.inputs.edge_table import from_table
from swarm_nx_adapters.inputs.headings import as_headings, headed, node_pair
from swarm_nx_adapters.inputs.raw_graph import RawGraph, are_mirrored

_NETWORKX_DATA = re.compile(r"(?m)[ \t,;]\{(\}|'\w+': .*\})$")
# The first comments of KONECT's and SNAP's files.
_DECLARATION = re.compile(r"\s*(?:% *(bip|asym|sym)\b|# *(Directed|Undirected) graph\b)")


def parse(source: Source, options: GraphOptions) -> RawGraph:
    text = source.text if source.format == PLAIN else ""
    declared = _DECLARATION.match(text)
    form = declared[declared.lastindex or 0] if declared else None
    if form == "bip" and options.bipartite is None:
        options = replace(options, bipartite=True)
    if _NETWORKX_DATA.search(text, 0, 10_000):
        text = _with_bare_weights(source)
        options = replace(options, header=bool(options.header))
    named = as_headings(
        options.source_column, options.target_column, options.weight_column, options.layer_column
    )

    def is_standard(cells: list[str]) -> bool:
        return bool(node_pair(cells) or headed(cells, named))

    grid = _without_counts(open_grid(source, options, text=text).starting_at(node_pair))
    if form and options.header is None and not is_standard(grid.remark):
        grid = replace(grid, options=replace(options, header=is_standard(grid.top)))
    raw = from_table(read_table(grid, is_standard), options)
    # SNAP calls a graph directed also where it only lists each edge from both ends.
    says_arcs = form == "asym" or (
        form == "Directed" and not are_mirrored(raw.sources, raw.targets)
    )
    if options.directed is None and says_arcs:
        source.note(
            f"{source.name} says it is directed; {option('directed', False)} overrides that."
        )
        return replace(raw, directed=True)
    return raw


def declares_edges(source: Source) -> bool:
    """Whether plain text bears the marks of networkx, KONECT or SNAP."""
    start = source.text[:2000] if source.format == PLAIN else ""
    return bool(_DECLARATION.match(start) or _NETWORKX_DATA.search(start))


def _without_counts(grid: Grid) -> Grid:
    """Many programs start with the numbers of nodes and of edges."""
    top, rest = grid.top, grid.sample(1)
    ends = [cell for cells in rest for cell in cells[:2]]
    fits = len(top) == 2 or (len(top) == 3 and top[0] == top[1])
    if grid.options.header is not None or not (fits and len(rest) > 4):
        return grid
    if not all(cell.isdecimal() and len(cell) < 19 for cell in top + ends):
        return grid
    if int(top[0]) < max(map(int, ends)) or int(top[-1]) != sum(1 for _ in grid.rows(1)):
        return grid
    grid.source.change(
        f"Skipped {grid.source.place(grid.head[0].line)}, which counts the nodes and edges; "
        f"{option('header', False)} makes it an edge."
    )
    return replace(grid, head=grid.head[1:], options=replace(grid.options, header=False))


def _with_bare_weights(source: Source) -> str:
    """networkx writes `a b {'weight': 2}` by default."""
    weighted = "'weight': " in source.text

    def weight_only(data: re.Match[str]) -> str:
        value = re.search(r"'weight': (?:np\.\w+\()?([^,)}]*)", data[0])
        return data[1] + (value[1] if value else "1") if weighted else ""

    if others := set(re.findall(r"[{ ]'(\w+)': ", source.text[:10_000])) - {"weight"}:
        source.note(f"Edge attributes not used: {', '.join(sorted(others)):.200}.")
    return re.sub(r"(?m)([ \t,;])\{.*\}$", weight_only, source.text)
