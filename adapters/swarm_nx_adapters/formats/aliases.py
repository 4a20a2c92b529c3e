"""Other names of proteins: STRING's protein.info and protein.aliases, or any two columns."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

from swarm_nx_adapters.formats.grid import Grid, open_grid
from swarm_nx_adapters.formats.source import FilePath, open_source
from swarm_nx_adapters.inputs.edges import EdgeList
from swarm_nx_adapters.inputs.headings import headed
from swarm_nx_adapters.inputs.names import clean_name
from swarm_nx_adapters.inputs.numerals import GAPS

# The sources in protein.aliases that give a gene's usual name, best first.
_USUAL_NAMES = ["Ensembl_HGNC_symbol", "SGD_PRIMARY", "UniProt_GN_Name", "BLAST_UniProt_GN_Name"]
_RANKS = {source: rank for rank, source in enumerate(_USUAL_NAMES)}
_ID_HEADINGS = "stringproteinid", "proteinexternalid", "proteinid", "stringid", "id", "identifier"
_NAME_HEADINGS = "preferredname", "alias", "symbol", "genesymbol", "name"


@dataclass(frozen=True)
class Aliases:
    """For any name, the names under which its proteins are shown. Mostly there is one."""

    shown: dict[str, list[str]]
    file: str

    def of(self, name: str) -> list[str]:
        return self.shown.get(name, [name])

    def of_all(self, names: Iterable[str]) -> set[str]:
        return {shown for name in names for shown in self.of(name)}

    def rename(self, edges: EdgeList) -> EdgeList:
        """Nodes that would share a name keep their own."""
        old = [str(node) for node in edges.nodes]
        wanted = [shown[0] if len(shown := self.of(name)) == 1 else name for name in old]
        claims = Counter(wanted) + Counter(set(old) - set(wanted))
        new = [w if claims[w] == 1 else name for w, name in zip(wanted, old, strict=True)]
        renamed = sum(map(str.__ne__, old, new))
        note = f"Renamed {renamed:,} of {len(old):,} nodes by {self.file}."
        return replace(edges, nodes=new, notes=(*edges.notes, note))


def read_aliases(path: FilePath | Aliases) -> Aliases:
    """The first column holds identifiers. Each is shown by its usual name, if that is its alone."""
    if isinstance(path, Aliases):
        return path
    grid = open_grid(open_source(path))
    if (width := max(len(row.cells) for row in grid.head)) < 2:
        raise grid.source.error("it needs two columns: an identifier, then a name for it.")
    skip, columns = _columns(grid)
    owners: dict[str, str | None] = {}
    usual: dict[str, tuple[int, str]] = {}
    for _, cells in grid.rows(skip):
        cells += [""] * (width - len(cells))
        protein, alias = clean_name(cells[columns[0]]), clean_name(cells[columns[1]])
        if not protein or alias in GAPS:
            continue
        if owners.setdefault(alias, protein) != protein:
            owners[alias] = None
        rank = _RANKS.get(cells[columns[2]].strip(), len(_RANKS)) if columns[2:] else 0
        if protein not in usual or rank < usual[protein][0]:
            usual[protein] = rank, alias if rank < len(_RANKS) else protein
    return Aliases(_shown({p: name for p, (_, name) in usual.items()}, owners), grid.source.name)


def _columns(grid: Grid) -> tuple[int, list[int]]:
    """The rows that a header takes, and the columns of identifier, name and, if any, its source."""
    header, skip = grid.format_header(_ID_HEADINGS)
    identifiers, names = headed(header, _ID_HEADINGS), headed(header, _NAME_HEADINGS)
    sources = headed(header, ["source"]) if headed(header, ["alias"]) else []
    if identifiers and names:
        return skip, [identifiers[0], names[0], *sources[:1]]
    return 0, [0, 1]


def _shown(usual: dict[str, str], owners: dict[str, str | None]) -> dict[str, list[str]]:
    """Identifiers outrank usual names, and those other aliases. An ambiguous alias is dropped."""
    sharers = defaultdict(list)
    for protein, name in usual.items():
        sharers[name].append(protein)
    by_id = {
        protein: [name if len(sharers[name]) == 1 and name not in usual else protein]
        for protein, name in usual.items()
    }
    # STRING's identifiers are another database's, behind the taxon.
    bare = {
        re.sub(r"^\d+\.(?=\w*[A-Za-z])", "", protein): shown for protein, shown in by_id.items()
    }
    others = {alias: by_id[protein] for alias, protein in owners.items() if protein}
    by_usual = {name: [by_id[p][0] for p in proteins] for name, proteins in sharers.items()}
    return others | bare | by_usual | by_id
