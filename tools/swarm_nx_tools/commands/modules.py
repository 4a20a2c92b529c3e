"""`swarm-nx modules`."""

from typing import TYPE_CHECKING

from pydantic import Field

import swarm_nx_adapters
from swarm_nx.errors import InputError, option
from swarm_nx_adapters.formats.options import AnnotationColumns
from swarm_nx_adapters.modules.options import ModuleOptions
from swarm_nx_tools.reading import ALIASES_HELP, ONTOLOGY_HELP, GraphInput
from swarm_nx_tools.replies import GraphFacts, Group, SearchReply, list_groups, shortened
from swarm_nx_tools.request import (
    InputFile,
    Outcome,
    PaperRequest,
    explained,
    with_fields,
    with_method_options,
)

if TYPE_CHECKING:
    from swarm_nx_adapters.results.modules import Modules

# These keep a reply under 8 kB.
LISTED_MODULES = 15
MEMBER_BYTES = 2600


@with_method_options(ModuleOptions)
@with_fields(AnnotationColumns)
class ModulesRequest(GraphInput, PaperRequest):
    annotations: InputFile = explained(
        None,
        "The proteins' GO terms: a GAF file, SGD's slim mapping, or a table of protein and terms.",
        "They improve the modules and name them.",
    )
    ontology: InputFile = explained(None, *ONTOLOGY_HELP)
    aliases: InputFile = explained(None, *ALIASES_HELP)


class Module(Group):
    score: float
    name: str = Field(description="From its terms; empty where none fits.")
    term: str | None = Field(description="The term that names it.")
    fdr: float | None = Field(description="Of that term. None where annotations guided the search.")


class ModulesReply(SearchReply, GraphFacts):
    n_modules: int
    coverage: float = Field(description="The share of proteins that lie in a module.")
    n_annotated: int | None = Field(description="Proteins of the network that have a term.")
    modules: list[Module] = Field(description="Best first.")


def modules(request: ModulesRequest) -> Outcome[ModulesReply]:
    """Find protein complexes in an interaction network, and name them from GO annotations.

    Modules may overlap and leave proteins out. Try example:complexes as path and annotations.
    """
    from swarm_nx_adapters.formats.aliases import read_aliases

    if request.ontology and not request.annotations:
        raise InputError(f"An ontology describes terms. Add {option('annotations', 'FILE')}.")
    if not request.annotations:
        request._refuse("name_column", "term_column", why=f"is for {option('annotations')}")
    aliases = read_aliases(request.aliases) if request.aliases else None
    annotations = None
    if request.annotations:
        annotations = swarm_nx_adapters.read_annotations(
            request.annotations,
            ontology=request.ontology,
            aliases=aliases,
            name_column=request.name_column,
            term_column=request.term_column,
        )
    graph = aliases.rename(request.read_graph()) if aliases else request.read_graph()
    settings = request.settings(swarm_nx_adapters.ModuleSettings)
    found = swarm_nx_adapters.bat_modules(
        graph, annotations, settings=settings, **request.search_keywords()
    )
    summary = found.summary(graph)
    listed, abridged = list_groups(summary.groups, MEMBER_BYTES, most_groups=LISTED_MODULES)
    return ModulesReply.of(
        found,
        graph,
        summary,
        request,
        abridged,
        n_modules=len(found),
        modules=[_described(group, found) for group in listed],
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
