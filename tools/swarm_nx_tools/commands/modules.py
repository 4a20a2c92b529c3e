"""`swarm-nx modules`."""

from typing import TYPE_CHECKING

from pydantic import Field

import swarm_nx_adapters
from swarm_nx.errors import InputError
from swarm_nx_tools.options import (
    GraphInput,
    InputFile,
    OutputOptions,
    SearchOptions,
    VariantOptions,
)
from swarm_nx_tools.replies import (
    SHOWN_GROUPS,
    SHOWN_MEMBERS,
    GraphFacts,
    Group,
    SearchReply,
    first_names,
    graph_fields,
    list_groups,
    search_fields,
    shortened,
)

if TYPE_CHECKING:
    from swarm_nx_adapters.inputs.annotations import Annotations
    from swarm_nx_adapters.results.modules import Modules

LISTED_MODULES, MEMBER_BYTES = 15, 2200


class ModulesRequest(GraphInput, OutputOptions, SearchOptions, VariantOptions):
    annotations: InputFile = Field(
        None, description="GO terms: a GAF, SGD's slim mapping, or a table of protein and terms."
    )
    ontology: InputFile = Field(None, description="go-basic.obo, for term names and ancestors.")
    aliases: InputFile = Field(
        None, description="STRING's protein.info or protein.aliases, or two columns: id and name."
    )
    overlap: bool = Field(True, description="Whether a protein may lie in two modules.")
    min_quality: float | None = Field(
        None, ge=0, description="Lower covers more proteins. Default: 0.4; 0.25 without overlap."
    )
    min_size: int = Field(2, ge=2, description="The fewest proteins in a module.")
    guide: bool = Field(
        True, description="Let annotations guide the search. Only without it are terms tested."
    )


class Module(Group):
    score: float
    name: str = Field(description="From its terms; empty where none fits.")
    term: str | None = Field(description="The term that names it.")
    fdr: float | None = Field(description="Of that term. None where annotations guided the search.")

    def line(self) -> str:
        members = first_names(self.members[:SHOWN_MEMBERS], self.size)
        tested = "" if self.fdr is None else f" (FDR {self.fdr:.2g})"
        name = f"{self.name}{tested}: " if self.name else ""
        return f"  {self.id:>3}  {self.size:>5,}  {self.score:>5.2f}  {name}{members}"


class ModulesReply(SearchReply, GraphFacts):
    n_modules: int
    coverage: float = Field(description="The share of proteins that lie in a module.")
    n_annotated: int | None = Field(description="Proteins of the network that have a term.")
    modules: list[Module] = Field(description="Best first.")

    def summary(self) -> list[str]:
        annotated = "" if self.n_annotated is None else f" {self.n_annotated:,} are annotated."
        rows = [module.line() for module in self.modules[:SHOWN_GROUPS]]
        more = self.n_modules - len(rows)
        return [
            f"{self.n_modules:,} modules, covering {self.coverage:.0%} of the proteins.{annotated}",
            self.graph_line(),
            *["   id   size  score  members"] * bool(rows),
            *rows,
            *[f"  and {more:,} more"] * bool(more),
            *self.closing_lines(),
        ]


def modules(request: ModulesRequest) -> ModulesReply:
    """Find protein complexes in an interaction network, and name them from GO annotations.

    Modules may overlap and leave proteins out. Try example:complexes as path and annotations.
    """
    from swarm_nx_adapters.formats.aliases import read_aliases

    request.check_output(of_graph=True)
    variant = request.variant_keywords(swarm_nx_adapters.ModuleSettings)
    if request.ontology and not request.annotations:
        raise InputError("--ontology describes the terms of annotations. Add --annotations FILE.")
    aliases = read_aliases(request.aliases) if request.aliases else None
    annotations = None
    if request.annotations:
        annotations = swarm_nx_adapters.read_annotations(
            request.annotations, ontology=request.ontology, aliases=aliases
        )
    graph = aliases.rename(request.read_graph()) if aliases else request.read_graph()
    found = swarm_nx_adapters.bat_modules(
        graph,
        annotations,
        **request.model_dump(include={"overlap", "min_quality", "min_size", "guide"}),
        **variant,
        **request.search_keywords(),
    )
    request.save(found, graph)
    listed, abridged = list_groups(found[:LISTED_MODULES], MEMBER_BYTES)
    notes = [*graph.notes, *_remarks(found, annotations, request.guide)]
    return ModulesReply(
        n_modules=len(found),
        coverage=found.coverage,
        n_annotated=found.n_annotated,
        modules=[_described(group, found) for group in listed],
        **graph_fields(graph),
        **search_fields(found.run, request.output, notes, abridged or len(listed) < len(found)),
    )


def _described(group: Group, found: "Modules") -> Module:
    name = found.names[group.id]
    term = found.terms[group.id][0] if name else None
    return Module(
        **vars(group),
        score=round(found.scores[group.id], 4),
        name=shortened(name),
        term=shortened(term.term) if term else None,
        fdr=term.fdr if term else None,
    )


def _remarks(found: "Modules", annotations: "Annotations | None", guide: bool) -> list[str]:
    if annotations is None:
        return []
    notes = list(annotations.notes)
    if found.guide_terms:
        notes.append(
            "The annotations guided the search, so terms are labels and have no p-values; "
            "--no-guide tests them."
        )
    elif guide:
        notes.append("No process or function term applies, so the network alone was searched.")
    if not annotations.names and any(term.startswith("GO:") for term in found.guide_terms):
        aspects = "" if annotations.aspects else ", and keeps components out of the search"
        notes.append(f"--ontology go-basic.obo gives the terms their names{aspects}.")
    return notes
