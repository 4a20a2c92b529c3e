"""`swarm-nx enrich`."""

import json
from typing import Any

from pydantic import BaseModel, Field

import swarm_nx_adapters
from swarm_nx.errors import InputError, option
from swarm_nx_adapters.examples import is_example
from swarm_nx_tools.reading import read_like
from swarm_nx_tools.replies import LISTING_BYTES, Reply, shortened, wrote
from swarm_nx_tools.request import FileRequest, InputFile, Outcome

SIGNIFICANT_FDR = 0.05
SHOWN_TERMS = 20


class EnrichRequest(FileRequest):
    path: InputFile = Field(description="A result_id, or any file of groups.")
    annotations: InputFile = Field(None, description="GO terms, a GMT, or one gene a line.")
    genes: list[str] = Field([], description="Or rank the groups by these.")
    attribute: str | None = Field(None, description="Or test this node attribute or column.")
    data: InputFile = Field(None, description="What was searched, for attribute.")
    ontology: InputFile = Field(None, description="go-basic.obo.")
    aliases: InputFile = Field(None, description="As for modules.")
    background: InputFile = Field(None, description="A list of names. Default: those searched.")
    group_column: str | None = Field(None, description="Of path.")
    top: int = Field(3, ge=1, description="Terms a group.")


class Finding(BaseModel):
    group: int
    term: str
    name: str
    hits: int
    background: int = Field(description="Names with the term, in the whole background.")
    p_value: float | None
    fdr: float | None

    def line(self) -> str:
        tested = "-" if self.fdr is None else f"{self.fdr:.2g}"
        return (
            f"  {self.group:>5}  {self.hits:>5,}  {self.background:>7,}  {tested:>8}  {self.name}"
        )


class EnrichReply(Reply):
    n_significant: int | None = Field(description="Groups with a term at an FDR below 0.05.")
    terms: list[Finding] = Field(description="Each group's best term first, the strongest first.")
    output: str | None

    def summary(self) -> list[str]:
        headline = (
            f"{self.n_significant or 0:,} groups have a term at a false-discovery rate below 0.05."
        )
        lines = ["The terms are labels, not tests." if self.n_significant is None else headline]
        if self.terms:
            lines += [
                "  group   hits  overall       fdr  term",
                *map(Finding.line, self.terms[:SHOWN_TERMS]),
            ]
        return lines + self.notes + wrote(self.output)


def enrich(request: EnrichRequest) -> Outcome[EnrichReply]:
    """Which terms are over-represented in each group? Or which groups hold a list of genes?"""
    groups = _groups(request)
    annotations, data = _annotations(request), request.searched(request.path)
    if request.data is not None:
        data = read_like(groups, request.data)
    background = None if request.background is None else _names(request.background)
    table = swarm_nx_adapters.enrich(
        groups, annotations, background=background, top=request.top, data=data
    )
    notes = [*getattr(annotations, "notes", ()), *table.attrs["notes"]]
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
        term = Finding.model_validate(row | texts | tests)
        if (room := room - len(json.dumps(term.model_dump()))) < 0:
            break
        terms.append(term)
    if len(table) > min(len(terms), SHOWN_TERMS) and request.output is None:
        notes.append(f"There are {len(table):,} rows; {option('output', 'FILE')} writes them all.")
    significant = table.group[table.fdr < SIGNIFICANT_FDR].nunique() if "fdr" in table else None
    reply = EnrichReply(n_significant=significant, terms=terms, output=request.output, notes=notes)
    return Outcome(reply, table=table)


def _groups(request: EnrichRequest) -> Any:
    from swarm_nx_adapters.formats.biclusters import holds_biclusters

    path = str(request.path)
    if request.is_result(path):
        return request.earlier(path).result
    if not is_example(path) and holds_biclusters(path, None):
        return [set(rows) for rows, _ in swarm_nx_adapters.read_biclusters(path)]
    return swarm_nx_adapters.read_groups(
        path, group_column=request.group_column, aliases=request.aliases
    )


def _annotations(request: EnrichRequest) -> Any:
    from swarm_nx_adapters.formats.source import open_source
    from swarm_nx_adapters.formats.table import open_table

    path = request.annotations
    if sum(map(bool, (path, request.genes, request.attribute))) != 1:
        named = ", ".join(option(name) for name in ("annotations", "genes", "attribute"))
        raise InputError(f"Give one of {named}.")
    if path is None:
        return request.genes or request.attribute
    if not is_example(path) and open_table(open_source(path), ragged=True).width == 1:
        return _names(path)
    return swarm_nx_adapters.read_annotations(
        path, ontology=request.ontology, aliases=request.aliases
    )


def _names(path: str) -> list[str]:
    lines = swarm_nx_adapters.read_groups(path, layout="lines")
    if len(lines) > 1 and max(map(len, lines)) > 1:
        raise InputError(f"{path} has several names on a line. Give one a line.")
    return sorted(set().union(*lines))
