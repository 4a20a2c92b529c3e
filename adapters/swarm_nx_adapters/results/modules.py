"""The result of `bat_modules`."""

from collections.abc import Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

from swarm_nx.record import RunRecord
from swarm_nx_adapters.results.base import Groups, restore_names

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
    run : RunRecord
    """

    kind = "modules"

    def __init__(
        self,
        nodes: Sequence[Hashable],
        modules: Iterable[set[Any]],
        scores: Any,
        run: RunRecord,
        *,
        terms: list[list[Term]],
        names: list[str],
        n_annotated: int | None,
        guide_terms: list[str],
    ) -> None:
        super().__init__(modules)
        self.nodes, self.scores, self.run = nodes, np.asarray(scores, float), run
        self.terms, self.names = terms, names
        self.n_annotated, self.guide_terms = n_annotated, guide_terms

    @property
    def coverage(self) -> float:
        return len(set().union(*self)) / max(len(self.nodes), 1)

    def __repr__(self) -> str:
        return self._describe(coverage=self.coverage)

    def to_frame(self) -> "pd.DataFrame":
        """One row for each member of each module, with the columns `node` and `community`."""
        import pandas as pd

        rows = [(self.nodes[i], number) for number, row in enumerate(self._places()) for i in row]
        return pd.DataFrame(rows, columns=["node", "community"])

    def to_dict(self) -> dict[str, Any]:
        return {
            "nodes": list(self.nodes),
            "modules": self._places(),
            "scores": self.scores.tolist(),
            "names": self.names,
            "terms": [[term._asdict() for term in terms] for terms in self.terms],
            "n_annotated": self.n_annotated,
            "guide_terms": self.guide_terms,
        }

    @classmethod
    def from_dict(cls, saved: dict[str, Any], run: RunRecord) -> Self:
        nodes = restore_names(saved["nodes"])
        if len({len(saved[name]) for name in ("modules", "scores", "names", "terms")}) > 1:
            raise ValueError("its scores and names do not fit its modules")
        modules = [{nodes[place] for place in row} for row in saved["modules"]]
        terms = [[Term(**term) for term in row] for row in saved["terms"]]
        rest = {name: saved[name] for name in ("names", "n_annotated", "guide_terms")}
        return cls(nodes, modules, saved["scores"], run, terms=terms, **rest)

    def _places(self) -> list[list[int]]:
        place = {node: number for number, node in enumerate(self.nodes)}
        return [sorted(place[node] for node in module) for module in self]
