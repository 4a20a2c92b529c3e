"""The result of `bat_modules`."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from swarm_nx.kernels.jit import Floats
from swarm_nx.record import RunRecord
from swarm_nx_adapters.results.base import Groups
from swarm_nx_adapters.results.plain import restored
from swarm_nx_adapters.results.profiles import Columns, Profiles
from swarm_nx_adapters.results.summary import Table, counted

if TYPE_CHECKING:
    import pandas as pd


class Term(NamedTuple):
    """A term that is over-represented in a group."""

    term: str
    name: str
    aspect: str | None
    hits: int
    """How many of the group's members have it."""
    background: int
    """How many proteins of the whole background have it."""
    p_value: float | None
    """None where the annotations guided the search, so that a test would be circular."""
    fdr: float | None


class Modules(Groups):
    """Protein modules as a list of sets, best first. They may overlap, and leave proteins out.

    Attributes
    ----------
    scores : ndarray of float
        Each module's quality, from the density and the cohesion of its evidence.
    names : list of str
        Each module's name, from its terms; empty where none fits.
    terms : list of lists of Term
        Each module's most over-represented terms, the one that names it first.
    nodes : sequence
        The graph's nodes, in its own order.
    coverage : float
        The share of them that lie in a module.
    n_annotated : int or None
        How many of them have a term; None without annotations.
    guide_terms : list of str
        The terms that guided the search.
    run, notes
        As in every result.
    """

    kind = "modules"
    unsaved = ("modules",)
    are_complexes = True
    group_word = "module", "modules"

    modules: Sequence[frozenset[Any]] = ()
    scores: Floats
    terms: list[list[Term]]
    names: list[str]
    n_annotated: int | None
    guide_terms: list[str]

    def __post_init__(self) -> None:
        super().__post_init__()
        if not len(self) == len(self.scores) == len(self.names) == len(self.terms):
            raise ValueError("its scores and names do not fit its modules")

    def as_found(self) -> list[set[Any]]:
        # A pickle of format 1 has only the list.
        return list(map(set, self.modules)) or self[: len(self.scores)]

    @property
    def coverage(self) -> float:
        return len(set().union(*self)) / max(len(self.nodes), 1)

    def group_names(self) -> list[str]:
        return self.names

    def guiding_terms(self) -> list[str]:
        return self.guide_terms

    def own_columns(self) -> Columns:
        own = {"module": range(len(self)), "name": self.names, "score": self.scores}
        return own | super().own_columns()

    def member_columns(self) -> Columns:
        columns = super().member_columns()
        if any(self.terms):
            columns["terms"] = [[term.term for term in row] for row in self.terms]
        if any(term.fdr is not None for row in self.terms for term in row):
            columns["fdr"] = [row[0].fdr if row else None for row in self.terms]
        return columns

    def findings(self) -> list[str]:
        proteins = counted(len(self.nodes), "protein")
        lines = [f"{counted(len(self), 'module')}, covering {self.coverage:.0%} of {proteins}."]
        if self.n_annotated is not None:
            named = f"{sum(map(bool, self.names)):,} of the modules a name"
            lines.append(f"{self.n_annotated:,} proteins have annotations, which give {named}.")
        return lines

    def tables(self, groups: Profiles) -> list[Table]:
        def terms(module: int) -> list[str]:
            return [
                f"{term.name} ({term.hits} of {term.background}"
                + (")" if term.fdr is None else f", FDR {term.fdr:.2g})")
                for term in self.terms[module]
            ]

        table = groups.table("Modules, the best first", "size", "score", "name", "FDR")
        naming = zip(self.names, self.terms, strict=True)
        rates = [row[0].fdr if name else None for name, row in naming]
        leading = {name: table.columns[name] for name in ("id", "name")} | {"FDR": rates}
        return [
            replace(
                table,
                columns={**leading, **table.columns},
                formats={"score": ".2f", "FDR": ".2g"},
                lists={**table.lists, "terms": terms},
            )
        ]

    def to_frame(self) -> "pd.DataFrame":
        """One row for each member of each module, with the columns `node` and `community`."""
        import pandas as pd

        rows = [(self.nodes[i], number) for number, row in enumerate(self._places()) for i in row]
        return pd.DataFrame(rows, columns=["node", "community"])

    def to_dict(self) -> dict[str, Any]:
        terms = [[term._asdict() for term in row] for row in self.terms]
        return super().to_dict() | {"modules": self._places(), "terms": terms}

    @classmethod
    def from_dict(cls, saved: dict[str, Any], run: RunRecord, **own: Any) -> Self:
        nodes = restored(saved["nodes"], list[Hashable])
        modules = [frozenset(nodes[place] for place in row) for row in saved["modules"]]
        return super().from_dict(saved, run, nodes=nodes, modules=modules)

    def _places(self) -> list[list[int]]:
        place = {node: number for number, node in enumerate(self.nodes)}
        return [sorted(place[node] for node in module) for module in self]
