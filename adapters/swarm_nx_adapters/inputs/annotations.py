"""Terms of proteins, and what is known of the terms."""

import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from swarm_nx.errors import InputError
from swarm_nx_adapters.inputs.edges import EdgeList, is_missing
from swarm_nx_adapters.inputs.graphs import is_instance, node_columns
from swarm_nx_adapters.inputs.groups import check_names_meet, incidence
from swarm_nx_adapters.inputs.matrices import is_graph
from swarm_nx_adapters.inputs.numerals import GAPS

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# The three roots of the Gene Ontology. As annotations they mean "unknown".
ROOTS = frozenset({"GO:0008150", "GO:0003674", "GO:0005575"})
COMPONENT = "C"
GO_ID = re.compile(r"GO:\d{7}")


class Annotations(dict[Any, set[str]]):
    """A dict from each name of a protein to its terms, as `read_annotations` returns it.

    Attributes
    ----------
    names : dict
        A term's name, where known.
    aspects : dict
        ``"P"``, ``"F"`` or ``"C"`` for a term, where known.
    parents : dict
        The terms that a term is a kind or a part of, if an ontology was read.
    notes : list of str
        How the files were read.
    """

    namings: Sequence[Sequence[Hashable]] = ()
    """Where a file has several kinds of name: for each kind, every protein once."""

    def __init__(self, *terms: Any) -> None:
        super().__init__(*terms)
        self.names: dict[str, str] = {}
        self.aspects: dict[str, str] = {}
        self.parents: dict[str, list[str]] = {}
        self.notes: list[str] = []

    def __repr__(self) -> str:
        return f"<Annotations: {len(self):,} names, {len(set().union(*self.values())):,} terms>"

    def guiding(self, proteins: Sequence[Hashable]) -> tuple["csr_array", list[str]]:
        """Proteins by the terms that may guide a search: direct ones, other than components."""
        rows = [self.get(protein, ()) for protein in proteins]
        terms = sorted(t for t in set().union(*rows) - ROOTS if self.aspects.get(t) != COMPONENT)
        return incidence(rows, terms), terms

    def propagated(self, proteins: Sequence[Hashable]) -> tuple["csr_array", list[str]]:
        """Proteins by all their terms, ancestors included."""
        rows = [self.get(protein, ()) for protein in proteins]
        direct = sorted(set().union(*rows))
        lineages = [reached(term, self.parents) for term in direct]
        terms = sorted(set().union(*lineages) - ROOTS)
        return (incidence(rows, direct) @ incidence(lineages, terms)).sign(), terms


def reached(term: str, links: Mapping[str, Iterable[str]]) -> set[str]:
    """A term, and all that its links lead to."""
    found, waiting = {term}, [term]
    while waiting:
        new = set(links.get(waiting.pop(), ())) - found
        found |= new
        waiting += new
    return found


def as_annotations(given: Any, proteins: Sequence[Hashable]) -> Annotations:
    """Check a mapping from protein to terms, and that it speaks of these proteins."""
    if not (isinstance(given, Mapping) or is_instance(given, "pandas", "Series")):
        raise InputError(
            f"annotations is {given!r:.60}; pass a dict from protein to terms. "
            "swarm_nx.read_annotations(path) opens a file."
        )
    annotations = given
    if not isinstance(given, Annotations):
        annotations = Annotations()
        for protein, terms in given.items():
            annotations.setdefault(protein, set()).update(_as_terms(terms))
    if not any(annotations.values()):
        raise InputError("The annotations hold no terms. Leave them out, or give some.")
    check_names_meet(proteins, annotations, ("the network", "the annotations"))
    return annotations


def node_attribute(graph: Any, edges: EdgeList, name: str) -> dict[Hashable, Any]:
    """The value of an attribute at each node of any kind of graph."""
    nodes, columns = node_columns(graph if is_graph(graph) else edges)
    values = columns.get(name, ())
    if all(value is None for value in values):
        raise InputError(
            f"No node has the attribute {name!r}. Name one that exists, or open a file with "
            "swarm_nx.read_annotations(path)."
        )
    return dict(zip(nodes, values, strict=True))


def split_terms(text: str) -> list[str]:
    """The terms in one cell: its GO ids if it has any, else whatever bars or semicolons part.

    Commas part ids of one form, such as `ko00010,ko00020`, but not the words of a name.
    """
    if found := GO_ID.findall(text):
        return found
    terms = []
    for part in re.split(r"[|;]", text):
        pieces = [piece.strip() for piece in part.split(",")]
        are_ids = all(re.fullmatch(r"[^\W\d][\w:.-]*\d", piece) for piece in pieces)
        terms += pieces if are_ids else [part.strip()]
    return [term for term in terms if term not in GAPS]


def _as_terms(value: Any) -> Iterable[str]:
    if isinstance(value, str):
        return split_terms(value)
    if isinstance(value, Iterable):
        return [str(term) for term in value if not is_missing(term)]
    return () if is_missing(value) else [str(value)]
