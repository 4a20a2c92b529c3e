"""Terms of proteins: GAF 2.x, SGD's slim mapping, and plain tables."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from swarm_nx_adapters.examples import is_example, load_example
from swarm_nx_adapters.examples.complexes import ANNOTATIONS
from swarm_nx_adapters.formats.aliases import Aliases, read_aliases
from swarm_nx_adapters.formats.names import clean_name, plain_word
from swarm_nx_adapters.formats.ontology import apply_ontology, aspect_of
from swarm_nx_adapters.formats.source import FilePath, Source, open_source
from swarm_nx_adapters.formats.table import Table, open_table
from swarm_nx_adapters.inputs.annotations import Annotations, split_terms

_GO_ID = re.compile(r"GO:\d{7}")
_SGD_ID, _TAXON = re.compile(r"S\d{9}"), re.compile(r"(?i)taxon:\d")
_TERM_NAME = re.compile(r"(go|term|goterm)(name|label|description)|(go)?term")
_TERMS = re.compile(r"(go)?terms?(ids?|names?)?")
_PROTEIN = re.compile(r"(protein|gene|orf|node|entry)(stable)?(s|id|name|symbol)?|id|name|symbol")


class Record(NamedTuple):
    """A row of any of the formats."""

    identifier: str
    symbol: str
    synonyms: str
    terms: list[str]
    aspect: str = ""
    name: str = ""


def read_annotations(
    path: FilePath,
    *,
    ontology: FilePath | None = None,
    aliases: FilePath | Aliases | None = None,
    encoding: str | None = None,
) -> Annotations:
    """Read a GAF, SGD's slim mapping, or a table of proteins and their terms.

    Parameters
    ----------
    path : str or path
        A file, plain or gzipped, or ``"example:complexes"``.
    ontology : str, path or None
        An OBO file such as go-basic.obo, which gives terms their names, aspects and ancestors.
    aliases : str, path or None
        The file that was given to `read_graph`, so that both use the same names.
    encoding : str or None

    Returns
    -------
    Annotations
        A dict of sets, in which a protein's identifier, symbol and synonyms are all keys. Rows
        qualified with NOT are dropped.

    Examples
    --------
    >>> import swarm_nx
    >>> terms = swarm_nx.read_annotations("example:complexes")
    >>> sorted(terms.names[term] for term in terms["P0"])[0]
    'complex 0'
    """
    if is_example(path):
        annotations = load_example(str(path), ANNOTATIONS)
    else:
        source = open_source(path, encoding)
        annotations = _collect(_records(source), None if aliases is None else read_aliases(aliases))
        if not annotations:
            raise source.error("it holds no annotation. Each row needs a protein and a term.")
        annotations.notes = source.notes
    if ontology is not None:
        apply_ontology(annotations, ontology)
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
    return annotations


def _records(source: Source) -> Iterator[Record]:
    if b"!" in source.data:
        source.data = re.sub(rb'(^|\n)"?!.*', rb"\1", source.data)
    if any(spelling in source.data for spelling in (b"go:", b"Go:", b"gO:", b"GO_")):
        source.data = re.sub(rb"(?i)\bgo[:_](?=\d{7})", b"GO:", source.data)
    table = open_table(source, ragged=True)
    sample = [row.cells for row in table.head]

    def columns_of(test: Callable[[str], object]) -> list[int]:
        passed = Counter(i for cells in sample for i, cell in enumerate(cells[:50]) if test(cell))
        return [column for column, count in passed.items() if 2 * count >= len(sample)]

    aspects, sgd_ids = columns_of(aspect_of), columns_of(_SGD_ID.search)
    if 4 in columns_of(_GO_ID.fullmatch) and 8 in aspects:
        return _gaf(table)
    if (
        2 in sgd_ids
        and 3 in aspects
        and columns_of(_GO_ID.fullmatch) in ([5], [])
        and table.width > 6
    ):
        return _slim(table)
    standard = aspects and table.width > 5 and (sgd_ids or columns_of(_TAXON.match))
    table = open_table(source)
    if standard and not any(map(_PROTEIN.fullmatch, _header(table)[0])):
        raise source.error(
            "it looks like a GAF or SGD's slim mapping with its columns moved. Restore their "
            "order, or add a header that calls one column `protein`."
        )
    return _plain(table)


def _header(table: Table) -> tuple[list[str], int]:
    """The columns' names as plain words, and how many rows they take."""
    first = table.head[0].cells
    words = [plain_word(cell) for cell in first]
    if not any(map(_GO_ID.search, first)) and any(
        _PROTEIN.fullmatch(word) or _TERM_NAME.fullmatch(word) for word in words
    ):
        return words, 1
    return [plain_word(cell) for cell in table.remark], 0


def names_terms(cells: list[str]) -> bool:
    """Whether a header has a column of proteins and one of terms."""
    words = [plain_word(cell) for cell in cells]
    return any(map(_PROTEIN.fullmatch, words)) and any(map(_TERMS.fullmatch, words))


def _gaf(table: Table) -> Iterator[Record]:
    negated = 0
    for _, cells in table.rows(width=11):
        if "NOT" in cells[3].upper().strip().split("|"):
            negated += 1
        else:
            yield Record(cells[1], cells[2], cells[10], _GO_ID.findall(cells[4]), cells[8])
    if negated:
        table.source.notes.append(f"Dropped {negated:,} NOT rows of {table.source.name}.")


def _slim(table: Table) -> Iterator[Record]:
    for _, cells in table.rows(width=6):
        if not cells[0].startswith("CPX-"):  # complexes, not proteins
            yield Record(cells[0], cells[1], cells[2], _GO_ID.findall(cells[5]), cells[3], cells[4])


def _plain(table: Table) -> Iterator[Record]:
    """A protein, then its terms: the GO ids anywhere in the row, or else the later cells."""
    has_go = re.search(_GO_ID.pattern.encode(), table.source.data) is not None
    words, headed = _header(table)
    sample = [row.cells for row in table.head[headed:]]
    columns = [
        {cells[column] for cells in sample if len(cells) > column and cells[column]}
        for column in range(table.width)
    ]
    free = [i for i, cells in enumerate(columns) if cells and not any(map(_GO_ID.search, cells))]
    if not free or table.width < 2:
        raise table.source.error("it needs a column of proteins and one of terms.")
    protein = next((i for i in free if i < len(words) and _PROTEIN.fullmatch(words[i])), free[0])
    if len(free) > 1:
        table.source.note(f"Proteins come from column {protein + 1} of {table.source.name}.")
    aspects = (i for i in free if has_go and i != protein and all(map(aspect_of, columns[i])))
    aspect = next(aspects, None)
    name = next((i for i in free if i < len(words) and _TERM_NAME.fullmatch(words[i])), None)
    # Without GO ids to go by, any cell would pass for a term, so a heading narrows them down.
    named = [i for i in free if not has_go and i < len(words) and _TERMS.fullmatch(words[i])]
    if named and len(free) > len(named) + 1:
        listed = ", ".join(str(column + 1) for column in named)
        table.source.note(f"Terms come from column {listed} of {table.source.name}.")
    for _, cells in table.rows(headed):
        cells += [""] * (table.width - len(cells))
        identifier, cells[protein] = cells[protein], ""
        rest = "|".join(cells)
        if "NOT" in rest and "NOT" in rest.split("|"):
            continue
        if named:
            rest = "|".join(cells[column] for column in named)
        terms = _GO_ID.findall(rest) if has_go else split_terms(clean_name(rest))
        known = "" if aspect is None else cells[aspect], "" if name is None else cells[name]
        yield Record(identifier, "", "", terms, *known)
