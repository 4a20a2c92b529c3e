"""Terms of proteins: GAF, GPAD, GMT, SGD's slim mapping, and plain tables."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Literal, NamedTuple

from swarm_nx.errors import announce, option
from swarm_nx.options import validate_options
from swarm_nx_adapters.examples import is_example, load_example
from swarm_nx_adapters.examples.complexes import ANNOTATIONS
from swarm_nx_adapters.formats.aliases import Aliases, read_aliases
from swarm_nx_adapters.formats.grid import Grid, open_grid
from swarm_nx_adapters.formats.ontology import apply_ontology, aspect_of
from swarm_nx_adapters.formats.options import TABLE_OPTIONS, ReadAnnotations
from swarm_nx_adapters.formats.rows import Row, cell_at, trimmed
from swarm_nx_adapters.formats.signatures import PARQUET, WORKBOOK
from swarm_nx_adapters.formats.source import FilePath, Source, open_source
from swarm_nx_adapters.inputs.annotations import GO_ID, Annotations, split_terms
from swarm_nx_adapters.inputs.headings import as_headings, headed
from swarm_nx_adapters.inputs.names import clean_name, note_lookalikes
from swarm_nx_adapters.inputs.numerals import GAPS, is_measured, is_number
from swarm_nx_adapters.inputs.table import find_column

_SGD_ID, _TAXON = re.compile(r"S\d{9}"), re.compile(r"(?i)taxon:\d")
# The headings of NCBI, UniProt, BioMart and the enrichment tools. The plural ones hold lists.
_LISTS = "genes", "proteins", "members", "symbols", "genesymbols"
_NAMES = (
    "protein", "gene", "symbol", "genesymbol", "hgncsymbol", "geneid", "proteinid", "genename",
    "genestableid", "orf", "node", "entry", "dbobjectid", *_LISTS,
)  # fmt: skip
_TERMS = (
    "goid",
    "goids",
    "termid",
    "term",
    "terms",
    "goterm",
    "goterms",
    "gotermaccession",
    "termname",
)
_TERM_NAMES = "goterm", "goname", "gotermname", "termname", "term", "description"
_QUALIFIERS, _NEGATIONS = ("qualifier", "qualifiers", "relation"), ("negation", "negated", "not")
_NOT = re.compile(r"(?i)(?<![a-z0-9])not(?![a-z0-9])|^\s*negated\s*$")
_TRUE = re.compile(rf"{_NOT.pattern}|^\s*(true|yes|1)\s*$")
# Without a heading to go by: NOT alone, or beside one of GO's relations or a term.
_RELATION = r"enables|involved|located|part.of|contributes|colocali|acts.upstream|is.active|GO:\d"
_NOT_ANYWHERE = re.compile(rf"(?i)(^|\|)\s*not(\s*($|\|)|[\W_]*({_RELATION}))")


class Record(NamedTuple):
    """A row of any of the formats."""

    identifier: str
    symbol: str
    synonyms: str
    terms: list[str]
    aspect: str = ""
    name: str = ""


@validate_options(ReadAnnotations)
def read_annotations(
    path: FilePath,
    *,
    ontology: FilePath | None = None,
    aliases: FilePath | Aliases | None = None,
    name_column: str | None = None,
    term_column: str | None = None,
    encoding: str | None = None,
    header: bool | None = None,
    sep: str | None = None,
    decimal: Literal[".", ","] | None = None,
    skip_rows: int | None = None,
    format: str | None = None,
    sheet: str | None = None,
) -> Annotations:
    """Read GAF, GPAD, GMT, SGD's slim mapping, or a table of proteins and their terms.

    Parameters
    ----------
    path : str or path
        A file, plain or gzipped, or ``"example:complexes"``.
    ontology : str, path or None
        An OBO file such as go-basic.obo, which gives terms their names, aspects and ancestors.
    aliases : str, path or None
        The file that was given to `read_graph`, so that both use the same names.

    Returns
    -------
    Annotations
        A dict of sets, in which a protein's identifier, symbol and synonyms are all keys. Rows
        qualified with NOT are dropped.

    See Also
    --------
    bat_modules, enrich

    Examples
    --------
    >>> import swarm_nx
    >>> terms = swarm_nx.read_annotations("example:complexes")
    >>> sorted(terms.names[term] for term in terms["P0"])[0]
    'complex 0'
    """
    options = ReadAnnotations.among(locals())
    if is_example(path):
        options.refuse(*vars(options), why="acts on files, not on examples")
        annotations = load_example(str(path), ANNOTATIONS)
    else:
        source = open_source(path, encoding, format)
        known = None if aliases is None else read_aliases(aliases)
        annotations = _collect(_records(source, options), known)
        if not annotations:
            raise source.error("it holds no annotation. Each row needs a protein and a term.")
        note_lookalikes(source, sorted(set().union(*annotations.values())))
        annotations.notes = source.notes
    if ontology is not None:
        apply_ontology(annotations, ontology)
    annotations.notes = announce(annotations.notes)
    return annotations


def _collect(records: Iterator[Record], aliases: Aliases | None) -> Annotations:
    """Identifiers outrank symbols, and symbols synonyms. An ambiguous synonym is dropped."""
    annotations = Annotations()
    proteins: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for record in records:
        proteins[record[:3]].update(record.terms)
        if len(record.terms) == 1:
            term = record.terms[0]
            if term not in annotations.aspects and (aspect := aspect_of(record.aspect)):
                annotations.aspects[term] = aspect
            if term not in annotations.names and record.name.strip():
                annotations.names[term] = record.name.strip()
    ranks: list[dict[str, set[str]]] = [defaultdict(set) for _ in range(3)]
    claims = defaultdict(set)
    for (identifier, symbol, synonyms), terms in proteins.items():
        for rank, names in enumerate(([identifier], [symbol], synonyms.split("|"))):
            for name in filter(None, map(clean_name, names if terms else ())):
                ranks[rank][name] |= terms
                claims[name].add(symbol.strip())
    ranks[2] = {name: terms for name, terms in ranks[2].items() if len(claims[name]) == 1}
    for by_name in reversed(ranks):
        shown: dict[str, set[str]] = defaultdict(set)
        for name, terms in by_name.items():
            for key in aliases.of(name) if aliases else [name]:
                shown[key] |= terms
        annotations.update(shown)
        if by_name is not ranks[2]:
            annotations.namings = [*annotations.namings, list(shown)]
    return annotations


def _records(source: Source, options: ReadAnnotations) -> Iterator[Record]:
    if source.format == "gmt":
        options.refuse(*TABLE_OPTIONS, "sheet", "name_column", "term_column", why="is not for GMT")
        return _gmt(source)
    source.expect("annotations")
    text = None
    if source.format not in (WORKBOOK, PARQUET):
        text = re.sub(r'(^|\n)"?!.*', r"\1", source.text) if "!" in source.text else source.text
        if any(spelling in text for spelling in ("go:", "Go:", "gO:", "GO_")):
            text = re.sub(r"(?i)\bgo[:_](?=\d{7})", "GO:", text)
    grid = open_grid(source, options, text=text, ragged=True)
    sample = grid.sample()

    def columns_of(test: Callable[[str], object]) -> list[int]:
        passed = Counter(i for cells in sample for i, cell in enumerate(cells[:50]) if test(cell))
        return [column for column, count in passed.items() if 2 * count >= len(sample)]

    if options.name_column is None and options.term_column is None:
        aspects, sgd_ids = columns_of(aspect_of), columns_of(_SGD_ID.search)
        go_ids, width = columns_of(GO_ID.fullmatch), max(len(row.cells) for row in grid.head)
        if 4 in go_ids and 8 in aspects:
            return _gaf(grid)
        if 3 in go_ids and 5 in columns_of(re.compile("ECO:").match):
            return _gpad(grid)
        if 2 in sgd_ids and 3 in aspects and go_ids in ([5], []) and width > 6:
            return _slim(grid)
        standard = aspects and width > 5 and (sgd_ids or columns_of(_TAXON.match))
        if standard and not (heads_annotations(grid.top) or heads_annotations(grid.remark)):
            raise source.question(
                "it looks like a GAF or SGD's slim mapping with its columns moved. Restore their "
                f"order, or give {option('name_column')}.",
                "name_column",
                map(str, range(1, width + 1)),
                sample,
            )
    grid = open_grid(source, replace(options, sep=grid.sep or None), text=text)
    return _plain(grid.starting_at(heads_annotations), options)


def heads_annotations(cells: list[str]) -> bool:
    """Whether a header has a column of proteins and one of terms."""
    return bool(headed(cells, _NAMES) and headed(cells, _TERMS))


def _affirmed(
    grid: Grid, rows: Iterable[Row], is_negated: Callable[[list[str]], object]
) -> Iterator[Row]:
    negated = 0
    for row in rows:
        if is_negated(row.cells):
            negated += 1
        else:
            yield row
    if negated:
        grid.source.change(f"Dropped {negated:,} NOT rows of {grid.source.name}.")


def _standard_rows(grid: Grid, width: int, term: int, qualifiers: slice) -> Iterator[list[str]]:
    rows = grid.rows(int(not any(map(GO_ID.search, grid.head[0].cells))), width)
    for line, cells in _affirmed(
        grid, rows, lambda cells: any(map(_TRUE.search, cells[qualifiers]))
    ):
        if not GO_ID.fullmatch(cells[term].strip()):
            raise grid.source.error(f"column {term + 1} needs a GO id. Fix this row.", line)
        yield cells


def _gaf(grid: Grid) -> Iterator[Record]:
    for cells in _standard_rows(grid, 11, 4, slice(3, 4)):
        yield Record(cells[1], cells[2], cells[10], [cells[4].strip()], cells[8])


def _gpad(grid: Grid) -> Iterator[Record]:
    """Version 2 joins the database to the identifier, and gives negation the second column."""
    joined = ":" in grid.head[-1].cells[0]
    for cells in _standard_rows(grid, 6, 3, slice(1, 3) if joined else slice(2, 3)):
        yield Record(cells[0].partition(":")[2] if joined else cells[1], "", "", [cells[3].strip()])


def gmt_rows(source: Source) -> Iterator[Row]:
    """A name, a description and the members. The format knows no quotes."""
    for number, line in enumerate(source.text.split("\n"), 1):
        cells = line.split("\t")
        if len(cells) > 2 and any(map(str.strip, cells[2:])):
            yield Row(number, cells)
        elif line.strip() and not line.startswith("#"):
            raise source.error("GMT needs a name, a description and members, between tabs.", number)


def _gmt(source: Source) -> Iterator[Record]:
    for _, (term, about, *proteins) in gmt_rows(source):
        # Reactome gives the name first, and then an id.
        is_id = " " in term and " " not in about
        name = "" if is_id or re.match(r"(?i)https?:|na$", about) else about
        yield from (Record(protein, "", "", [clean_name(term)], "", name) for protein in proteins)


def _slim(grid: Grid) -> Iterator[Record]:
    for _, cells in grid.rows(width=6):
        if cells[0].startswith("CPX-"):
            grid.source.change(f"Dropped the rows of complexes (CPX-) in {grid.source.name}.")
        else:
            yield Record(cells[0], cells[1], cells[2], GO_ID.findall(cells[5]), cells[3], cells[4])


class _Columns(NamedTuple):
    names: int
    terms: list[int] | None
    """None where they run on along the row."""
    termless: list[int]
    """The names, and measurements such as scores."""
    listed: bool
    """Whether a cell of names holds several."""


def _plain(grid: Grid, options: ReadAnnotations) -> Iterator[Record]:
    """A protein and its terms on each row, or a term and its proteins."""
    given = as_headings(options.name_column, options.term_column)

    def is_standard(cells: list[str]) -> bool:
        return bool(headed(cells, [*_NAMES, *_TERMS, "id", *given]))

    has_go = any(GO_ID.search(" ".join(cells)) for cells in grid.sample())
    skip: bool | None
    if has_go and options.header is None:  # Text above GO ids is a header.
        skip = not GO_ID.search(" ".join(grid.top)) and len(grid.top) > 1 and all(grid.top[1:])
    else:
        skip = grid.has_header(is_standard)
    if skip is None and options.term_column is None:
        raise grid.doubt_of_header("term_column")
    skip = bool(skip)
    header = grid.headings(skip, is_standard)
    columns = _columns(grid, header, skip, options)
    denials = dict.fromkeys(headed(header, _QUALIFIERS), _NOT)
    denials |= dict.fromkeys(headed(header, _NEGATIONS), _TRUE)
    only_go = has_go and not options.term_column
    about = headed(header, _TERM_NAMES) if has_go else []
    aspects = [
        c
        for c in range(len(grid.top))
        if has_go
        and c != columns.names
        and all(aspect_of(cell_at(x, c)) for x in grid.sample(skip))
    ]

    def is_negated(cells: list[str]) -> bool:
        others = ((i, cell) for i, cell in enumerate(cells) if i != columns.names)
        return any(denials.get(i, _NOT_ANYWHERE).search(x) for i, x in others)

    def fitting(row: Row) -> Row:
        if header and len(trimmed(row.cells)) > len(header) and columns.terms is not None:
            raise grid.source.error("this row has more cells than the header. Fix it.", row.line)
        if header and trimmed(row.cells) == header:
            raise grid.source.error("the header comes again. Remove it.", row.line)
        return row

    for line, cells in _affirmed(grid, map(fitting, grid.rows(skip)), is_negated):
        places = columns.terms or [c for c in range(len(cells)) if c not in columns.termless]
        text = "|".join(cell_at(cells, place) for place in places)
        terms = GO_ID.findall(text) if only_go else split_terms(clean_name(text))
        name = cell_at(cells, columns.names)
        if (terms and not name.strip()) or GO_ID.search(name):
            problem = f"column {columns.names + 1} needs a protein. Fix this row."
            raise grid.source.error(problem, line)
        known = ["".join(cell_at(cells, c) for c in each[:1]) for each in (aspects, about)]
        for identifier in re.split(r"[|;,/]", name) if columns.listed else [name]:
            yield Record(identifier, "", "", terms, *known)


def _columns(grid: Grid, header: list[str], skip: bool, options: ReadAnnotations) -> _Columns:
    sample = grid.sample(skip) or [[]]
    width = max(len(header), *map(len, sample))
    name, term = (
        None if wanted is None else find_column(wanted, header, width, keyword, grid.source)
        for keyword, wanted in (
            ("name_column", options.name_column),
            ("term_column", options.term_column),
        )
    )
    filled = [[cells[c] for cells in sample if cell_at(cells, c)] for c in range(width)]
    with_go = [
        c for c, cells in enumerate(filled) if 2 * sum("GO:" in x for x in cells) > len(cells)
    ]
    standard = [c for c in headed(header, _TERMS) if c in with_go or not with_go]
    terms = [term] if term is not None else [c for c in standard[:1] or with_go if c != name]
    free = [c for c, cells in enumerate(filled) if cells and c not in terms and c not in with_go]
    if name is None:
        usual = [c for c in headed(header, _NAMES) if c in free]
        after_terms = bool(free) and min(terms, default=width) < free[0]
        if not free or width < 2 or (after_terms and not usual and free[1:]):
            raise grid.source.question(
                f"which columns hold the proteins and their terms? Give {option('name_column')} "
                f"and {option('term_column')}.",
                "name_column",
                header or map(str, range(1, width + 1)),
                grid.sample(),
            )
        name = (usual or free)[0]
        if free[1:] and not usual:
            grid.source.note(f"Proteins come from column {name + 1} of {grid.source.name}.")
    if name in terms:
        raise grid.source.error(f"{option('name_column')} and {option('term_column')} must differ.")
    listed = min(terms, default=width) < name or name in headed(header, _LISTS)
    runs_on = not terms or (term is None and not header and len(set(map(len, sample))) > 1)
    numeric = [c for c in free if all(is_number(x) or x in GAPS for x in filled[c])]
    scores = [c for c in numeric if c != name and any(map(is_measured, filled[c]))]
    termless = [name, *scores]
    if runs_on and scores:
        grid.source.change(f"Column {scores[0] + 1} of {grid.source.name} holds scores, not terms.")
    if runs_on and len(mixed := [x for x in free if x < len(header) and x not in termless]) > 1:
        grid.source.change(
            f"The terms in {grid.source.name} come from {len(mixed)} columns; "
            f"{option('term_column')} picks one."
        )
    return _Columns(name, None if runs_on else terms, termless, listed)
