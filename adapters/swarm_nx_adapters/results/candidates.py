"""The result of `candidate_genes`."""

from collections.abc import Hashable
from typing import Any, Self

import numpy as np
import pandas as pd

from swarm_nx.methods.candidates import SIGNIFICANCE
from swarm_nx.record import RunRecord, Variant
from swarm_nx_adapters.results.base import Result, Tested
from swarm_nx_adapters.results.plain import restored
from swarm_nx_adapters.results.summary import Table, counted

SHOWN_GENES = 30


class Candidates(Result):
    """Genes ranked by how much more isolated they are in disease than in controls.

    Attributes
    ----------
    table : pandas.DataFrame
        By gene, best first: `score`, `stability`, `fdr`, the isolation in each group, the `log2fc`
        of each stage, and `anova_fdr`. `fdr` is NaN if no permutation was completed, and
        `stability` is for the published variant.
    significant : list
        The genes whose `fdr` is below 0.05. The others are hypotheses, not findings.
    differential : list
        The genes whose `anova_fdr` is below 0.05, lowest first: what an ordinary test finds.
    groups : dict
        The number of samples in each group, controls first.
    variant : str
    log2 : bool
        Whether logarithms were taken.
    permutations : int
        How many were completed.
    run, notes
        As in every result.
    """

    kind = "candidates"
    of_a_network = False
    unsaved = ("table",)

    table: pd.DataFrame
    groups: dict[str, int]
    variant: Variant
    log2: bool
    permutations: int

    @property
    def significant(self) -> list[Hashable]:
        return list(self.table.index[self.table["fdr"] < SIGNIFICANCE])

    @property
    def differential(self) -> list[Hashable]:
        rates = self.table.get("anova_fdr", pd.Series(dtype=float)).sort_values(kind="stable")
        return list(rates.index[rates < SIGNIFICANCE])

    def tested_sets(self) -> list[Tested]:
        return [Tested([set(self.significant)], self.table.index.tolist())]

    def doubts(self) -> list[str]:
        return [] if self.significant else [self.verdict()]

    def findings(self) -> list[str]:
        sizes = ", ".join(f"{size} {name:.40}" for name, size in list(self.groups.items())[:12])
        ranked = f"Ranked {counted(len(self.table), 'gene')}; samples: {sizes}."
        return [self.verdict(), ranked] if self.significant else [ranked]

    def tables(self, groups: None) -> list[Table]:
        leading = self.leading_genes()
        brief = "score", "stability", "fdr", "log2fc", "anova_fdr", "gene", "symbol"
        formats = dict.fromkeys(("stability", "fdr", "anova_fdr"), ".3f")
        formats |= {"score": ".2f", "log2fc": "+.2f"}
        title = "Genes, the best first"
        columns = self.to_frame().assign(log2fc=self.largest_changes()).to_dict("list")
        return [Table(title, columns, brief, len(leading), formats)]

    def leading_genes(self) -> pd.DataFrame:
        """The top of `to_frame`, with `log2fc`; in the published variant, those that it names."""
        table = self.to_frame().assign(log2fc=self.largest_changes())
        return (table[table["score"] == 1] if self.variant == "published" else table)[:SHOWN_GENES]

    def largest_changes(self) -> np.ndarray:
        """For each gene, the `log2fc` of the stage that differs most from the controls."""
        changes = self.table.filter(regex="^log2fc ").to_numpy()
        if not changes.size:  # Format 1 has none.
            return np.full(len(changes), np.nan)
        return changes[np.arange(len(changes)), np.nan_to_num(abs(changes)).argmax(axis=1)]

    def verdict(self) -> str:
        """Whether any gene is significant, beside what an ordinary test finds."""
        rate = f"a false-discovery rate below 0.05, by {self.permutations} permutations"
        if not self.permutations:
            verdict = "No permutation finished in time, so no gene can be called significant."
        elif self.significant:
            verdict = f"{len(self.significant):,} genes are significant, at {rate}."
        else:
            verdict = f"No gene is significant by isolation: none has {rate}. "
            verdict += "Any listed are hypotheses only."
        if self.variant == "published":
            verdict += f" The published rule names {(self.table['score'] == 1).sum():,}."
        if differential := self.differential:
            verdict += f" An ordinary test (ANOVA) finds {len(differential):,} genes that differ"
            if self.significant:
                shared = len(set(self.significant).intersection(differential))
                verdict += f", {shared:,} of these among them."
            else:
                leaders = ", ".join(f"{gene!s:.60}" for gene in differential[:3])
                verdict += (
                    f", led by {leaders}. So the groups do differ, but isolation does not show it: "
                    "rank the genes by anova_fdr instead."
                )
        return verdict

    def to_frame(self) -> pd.DataFrame:
        """`table`, with the genes as its first column."""
        return self.table.reset_index()

    def to_dict(self) -> dict[str, Any]:
        cells = self.table.astype(object).where(self.table.notna(), None)
        return super().to_dict() | {"genes": list(cells.index), "columns": cells.to_dict("list")}

    @classmethod
    def from_dict(cls, saved: dict[str, Any], run: RunRecord, **own: Any) -> Self:
        table = gene_table(restored(saved["genes"], list[Hashable]), saved["columns"])
        return super().from_dict(saved, run, table=table)


def gene_table(genes: list[Hashable], columns: dict[str, Any]) -> pd.DataFrame:
    table = pd.DataFrame(columns, pd.Index(genes, name="gene", tupleize_cols=False))
    return table.astype({name: float for name in columns if name != "symbol"})
