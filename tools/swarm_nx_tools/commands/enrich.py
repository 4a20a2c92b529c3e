"""`swarm-nx enrich`."""

import json
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field

import swarm_nx_adapters
from swarm_nx.errors import InputError, Question, option
from swarm_nx_adapters.examples import is_example
from swarm_nx_adapters.formats.options import ReadAnnotations
from swarm_nx_tools.reading import (
    ALIASES_HELP,
    ONTOLOGY_HELP,
    GraphInput,
    MatrixInput,
    TextOptions,
    read_like,
)
from swarm_nx_tools.replies import LISTING_BYTES, Reply, fitting_names, shortened, wrote
from swarm_nx_tools.request import FileRequest, InputFile, Outcome, Role, explained, with_fields

SIGNIFICANT_FDR = 0.05
SHOWN_TERMS = 20
TERMS_A_GROUP, TERMS_OF_A_LIST = 3, 25
NAME_LIST_BYTES = 400


@with_fields(ReadAnnotations)
class EnrichRequest(TextOptions, FileRequest):
    path: Annotated[InputFile, Role.OPTIONAL] = explained(
        None, "A result, any file of groups, or a list with one gene on each line."
    )
    annotations: InputFile = explained(
        None,
        "A file of genes and their terms, such as a GAF or GMT file, or a list with one gene on "
        "each line.",
    )
    genes: list[str] = explained(
        [],
        "Genes by which to rank the groups. Without a path, the genes themselves are tested for "
        "terms.",
        "Separate them by commas.",
    )
    attribute: str | None = explained(
        None, "Test the groups against this node attribute or column, instead of annotations."
    )
    data: InputFile = explained(
        None, "The network, table or sample sheet that holds the attribute."
    )
    ontology: InputFile = explained(None, *ONTOLOGY_HELP)
    aliases: InputFile = explained(None, *ALIASES_HELP)
    background: InputFile = explained(
        None,
        "A file that lists the genes which could have been found.",
        "The default is those that were searched, and for a plain list all annotated genes. "
        "Give it if only some genes were measured.",
    )
    group_column: str | None = explained(
        None, "The column that holds the groups in path.", "Give it if the file has several."
    )
    top: int | None = explained(None, "Show at most this many terms for each group.", ge=1)


class Finding(BaseModel):
    group: int
    term: str
    name: str
    hits: int
    background: int = Field(description="Names with the term, in the whole background.")
    p_value: float | None
    fdr: float | None
    part: str | None = Field(None, description="Of a bicluster's columns: all, high or low.")
    members: list[str] = Field(description="The first of its hits.")


class EnrichReply(Reply):
    n_significant: int | None = Field(description="Groups with a term at an FDR below 0.05.")
    terms: list[Finding] = Field(description="Each group's best term first, the strongest first.")
    not_found: list[str] = Field(description="The first listed genes that could not be tested.")
    finding: str
    output: str | None

    def summary(self) -> list[str]:
        from swarm_nx_adapters.results.summary import Summary, Table

        shown = "group", "part", "hits", "background", "fdr", "name"
        columns = {name: [vars(term)[name] for term in self.terms] for name in shown}
        members = {"members": lambda row: self.terms[row].members}
        table = Table("Terms", columns, None, SHOWN_TERMS, {"fdr": ".2g"}, members)
        return Summary([], [self.finding], self.notes, [table], wrote(self.output)).lines()


def enrich(request: EnrichRequest) -> Outcome[EnrichReply]:
    """Which terms are over-represented in each group, or in a gene list? Which groups hold it?"""
    from swarm_nx_adapters.evaluation.names import read_gene_list
    from swarm_nx_adapters.output.saving import flat_cell

    groups, is_list = _groups(request)
    annotations, data = _annotations(request, groups)
    background = None if request.background is None else read_gene_list(request.background)
    top = request.top or (TERMS_OF_A_LIST if is_list else TERMS_A_GROUP)
    table = swarm_nx_adapters.enrich(groups, annotations, background=background, top=top, data=data)
    read = annotations.notes if isinstance(annotations, swarm_nx_adapters.Annotations) else []
    notes = [*read, *table.attrs["notes"]]
    ranked = table.assign(place=table.groupby("group").cumcount())
    ranked = ranked.sort_values(
        ["place", "p_value" if "p_value" in table else "group"], kind="stable"
    )
    terms, room = [], LISTING_BYTES
    for row in ranked.head(room // 50).to_dict("records"):
        texts = {name: shortened(row[name], 120) for name in ("term", "name")}
        tests = {
            name: float(f"{row[name]:.3g}") if name in row else None for name in ("p_value", "fdr")
        }
        members = {"members": fitting_names(row["members"], NAME_LIST_BYTES)}
        term = Finding.model_validate(row | texts | tests | members)
        if (room := room - len(json.dumps(term.model_dump()))) < 0:
            break
        terms.append(term)
    if len(table) > min(len(terms), SHOWN_TERMS) and request.output is None:
        notes.append(f"There are {len(table):,} rows; {option('output', 'FILE')} writes them all.")
    significant = table.group[table.fdr < SIGNIFICANT_FDR].nunique() if "fdr" in table else None
    reply = EnrichReply(
        finding=_finding(
            table, significant, top if is_list else None, ranks=isinstance(annotations, list)
        ),
        n_significant=significant,
        terms=terms,
        not_found=fitting_names(table.attrs["not_found"], 2 * NAME_LIST_BYTES),
        output=request.output,
        notes=notes,
    )
    return Outcome(reply, table=table.assign(members=table["members"].map(flat_cell)))


def _finding(table: Any, n_groups: int | None, most_terms: int | None, ranks: bool) -> str:
    """`most_terms` is given for a list of genes, and says where its table was cut."""
    from swarm_nx_adapters.results.summary import counted

    if n_groups is None:
        return "The terms are labels, not tests."
    rate = f"at a false-discovery rate below {SIGNIFICANT_FDR}"
    if most_terms:
        n_terms = int((table["fdr"] < SIGNIFICANT_FDR).sum())
        some = "At least " if n_terms == most_terms else ""
        return f"{some}{counted(n_terms, 'term is', 'terms are')} over-represented, {rate}."
    held = "more of the listed names than chance explains" if ranks else "a term"
    return f"{counted(n_groups, 'group has', 'groups have')} {held}, {rate}."


def _groups(request: EnrichRequest) -> tuple[Any, bool]:
    """The groups, and whether they are one list of genes."""
    from swarm_nx_adapters.evaluation.names import as_gene_list
    from swarm_nx_adapters.formats.biclusters import holds_biclusters

    path = request.path
    if path is None:
        if not (request.genes and request.annotations):
            raise InputError(
                f"Give a path, or a list to test as {option('genes')} with {option('annotations')}."
            )
        return as_gene_list(",".join(request.genes)), True
    if request.is_result(path):
        return request.earlier(path).result, False
    if not is_example(path) and holds_biclusters(path, None):
        return [set(rows) for rows, _ in swarm_nx_adapters.read_biclusters(path)], False
    try:
        groups = swarm_nx_adapters.read_groups(
            path,
            group_column=request.group_column,
            aliases=request.aliases,
            layout="lines" if _is_one_column(path) else "auto",
        )
    except Question as asked:
        instead = "To test genes as one list instead, give a file with only their names."
        raise Question(f"{asked.message.template} {instead}", asked.option, asked.choices) from None
    if len(groups) == 1 or all(len(group) == 1 for group in groups):
        return [name for group in groups for name in sorted(group)], True
    return groups, False


def _annotations(request: EnrichRequest, groups: Any) -> tuple[Any, Any]:
    """The `annotations` and the `data` of the function."""
    from swarm_nx_adapters.evaluation.names import read_gene_list

    path, genes = request.annotations, request.genes if request.path else []
    if sum(map(bool, (path, genes, request.attribute))) != 1:
        named = ", ".join(option(name) for name in ("annotations", "genes", "attribute"))
        raise InputError(f"Give one of {named}.")
    if path is None or _is_one_column(path):
        why = f"is for a table of {option('annotations', bare=True)}"
        request._refuse(*vars(ReadAnnotations()), "ontology", why=why)
    if request.attribute:
        return _attribute(request, request.attribute, groups)
    if request.data is not None:
        raise InputError(f"{option('data', bare=True)} is for {option('attribute')}. Leave it out.")
    if path is None:
        return genes, None
    if _is_one_column(path):
        return read_gene_list(path), None
    read = swarm_nx_adapters.read_annotations
    options = vars(ReadAnnotations.among(vars(request)))
    return read(path, ontology=request.ontology, aliases=request.aliases, **options), None


def _attribute(request: EnrichRequest, name: str, groups: Any) -> tuple[Any, Any]:
    from swarm_nx_adapters.formats.labels import Wanted, read_labels
    from swarm_nx_adapters.results.base import Result, Tested

    path = request.data
    if path is None:
        return name, request.searched(request.path)
    if MatrixInput.model_validate({"path": path}).holds_network(by_rows=False):
        return name, GraphInput.model_validate({"path": path}).read_graph()
    sides = groups.tested_sets() if isinstance(groups, Result) else [Tested(groups, [])]
    if isinstance(groups, Result) and Path(path).name == groups.origin.name and not sides[1:]:
        return name, read_like(groups, path)
    known = {str(each) for side in sides for each in side.names}
    return read_labels(path, Wanted(name, sorted(known), keyword="attribute"))[0], None


def _is_one_column(path: str) -> bool:
    from swarm_nx_adapters.formats.grid import open_grid
    from swarm_nx_adapters.formats.source import open_source

    return (
        not is_example(path)
        and max(map(len, open_grid(open_source(path), ragged=True).sample())) == 1
    )
