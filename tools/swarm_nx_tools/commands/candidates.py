"""`swarm-nx candidates`."""

from math import isnan
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, Field

import swarm_nx_adapters
from swarm_nx.errors import option
from swarm_nx_adapters.candidates.options import CandidateOptions
from swarm_nx_tools.reading import MatrixInput
from swarm_nx_tools.replies import LISTING_BYTES, LONGEST_NAME, SearchReply
from swarm_nx_tools.request import InputFile, Outcome, PaperRequest, explained, with_method_options

if TYPE_CHECKING:
    from swarm_nx_adapters.formats.matrices import MatrixFile
    from swarm_nx_adapters.results.candidates import Candidates


@with_method_options(CandidateOptions)
class CandidatesRequest(MatrixInput, PaperRequest):
    control: str = explained(
        ..., "The name of the control group. Every other group is a stage of the disease."
    )
    groups: InputFile = explained(None, "A table that gives each sample's group.")
    group_by: str | None = explained(
        None,
        "Instead of a table: the sample annotation of a GEO or GCT file that holds the groups.",
    )
    group_column: str | None = explained(
        None, "The column that holds the groups in that table.", "Give it if the table has several."
    )

    def read_groups(self, read: "MatrixFile") -> dict[str, str]:
        from swarm_nx_adapters.formats.matrices.lookups import annotated_groups, read_sample_groups

        column = self.group_column or self.group_by
        if self.groups is None:
            return annotated_groups(read, column, self.control)
        groups, notes = read_sample_groups(self.groups, list(read.frame), column, self.control)
        read.notes += notes
        return groups


class Gene(BaseModel):
    gene: str
    symbol: str | None
    score: float
    stability: float | None = Field(description="The share of repeats with it in the top 30.")
    fdr: float | None = Field(description="The estimated false-discovery rate down to this gene.")
    log2fc: float | None = Field(description="Of the stage that differs most from the controls.")
    anova_fdr: float = Field(description="The rate of an ordinary test.")


class CandidatesReply(SearchReply):
    verdict: str
    n_genes: int
    n_significant: int | None = Field(description="With a false-discovery rate below 0.05.")
    n_differential: int = Field(description="The same by an ordinary test, one-way ANOVA.")
    permutations: int = Field(description="Completed.")
    log2: bool = Field(description="Whether it was applied.")
    groups: dict[str, int] = Field(description="Samples in each, controls first.")
    genes: list[Gene] = Field(description="Best first.")


def candidates(request: CandidatesRequest) -> Outcome[CandidatesReply]:
    """Rank genes that cluster with others in controls but stand alone in every disease stage."""
    remedy = f"drop such rows with {option('drop_missing', True)}"
    read = request.read_numbers(None if request.keywords()["drop_missing"] else remedy)
    read.frame = read.frame.rename(columns=str)
    found = swarm_nx_adapters.candidate_genes(
        read.frame,
        request.read_groups(read),
        control=request.control,
        symbols=request.read_symbols(read) or None,
        settings=request.settings(swarm_nx_adapters.ParticleSettings),
        **request.search_keywords(),
    )
    found.notes = list(dict.fromkeys([*found.notes, *read.notes]))
    return CandidatesReply.of(
        found,
        None,
        found.summary(),
        request,
        True,
        verdict=found.verdict(),
        n_genes=len(found.table),
        n_significant=len(found.significant) if found.permutations else None,
        n_differential=len(found.differential),
        groups={name[:LONGEST_NAME]: size for name, size in list(found.groups.items())[:12]},
        genes=_top_genes(found),
    )


def _top_genes(found: "Candidates") -> list[Gene]:
    genes, room = [], LISTING_BYTES
    for row in found.leading_genes().to_dict("records"):
        values = {x: row[x] for x in ("score", "stability", "fdr", "anova_fdr", "log2fc")}
        figures: dict[str, Any] = {
            key: None if isnan(x) else round(x, 4) for key, x in values.items()
        }
        symbol = row.get("symbol", "")[:LONGEST_NAME] or None
        gene = Gene(gene=str(row["gene"])[:LONGEST_NAME], symbol=symbol, **figures)
        if (room := room - len(gene.model_dump_json().encode())) < 0:
            break
        genes.append(gene)
    return genes
