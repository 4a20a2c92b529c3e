"""The result of `bat_communities`."""

from collections.abc import Hashable, Iterable
from dataclasses import InitVar, field
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from swarm_nx.errors import Message, option
from swarm_nx.kernels.jit import Floats
from swarm_nx.methods.communities.evidence import CHANCE_BITS, DOUBT_BITS
from swarm_nx.record import RunRecord
from swarm_nx_adapters.inputs.bipartite import as_network
from swarm_nx_adapters.inputs.edges import EdgeList
from swarm_nx_adapters.inputs.graphs import as_edges
from swarm_nx_adapters.results.base import Labels, Partition, Result
from swarm_nx_adapters.results.origin import Origin
from swarm_nx_adapters.results.plain import restored
from swarm_nx_adapters.results.profiles import Columns, Profiles
from swarm_nx_adapters.results.summary import Table, counted, figure
from swarm_nx_adapters.rewiring import Significance

if TYPE_CHECKING:
    import pandas as pd

SHOWN_DOUBTS = 5


class Communities(Partition):
    """A partition as a list of sets of nodes, largest first.

    Attributes
    ----------
    score : float or None
        The objective's value on the caller's graph. Modularity is None without any weight.
    modularity : float or None
        Equal to `score` if modularity was maximised; otherwise modularity at resolution 1.
    objective, resolution
        What was maximised. If `automatic`, the evidence was, and `resolution` is the one that the
        partition implies.
    evidence : float or None
        The bits that it saves against one community for each component; negative if it costs
        more than it explains. None where the model does not apply, as to a table's neighbours.
    implied_resolution : float or None
        At which modularity is the likelihood of a partition with these inner and outer densities.
    may_be_merged : bool
        Whether a trial found that splitting some of the communities raises the evidence.
    nodes, labels
        The graph's nodes in its own order, and the position of each one's community.
    fixed : dict
        For each fixed label, the position of the community that carries it.
    confidence : ndarray or None
        With `stability`: for each of `nodes`, the mean Jaccard index of its community here and
        its community in each of `stability_runs` independent runs.
    consensus : Communities or None
        With `stability`: the partition that those runs vote for.
    significance : Significance or None
        With `rewirings`: ``.gap``, ``.p_value`` and ``.significant``.
    signed, bipartite : bool
        Whether modularity is signed, and whether it is Barber's.
    frustration : float or None
        If signed: the share of the absolute weight that is negative within communities or
        positive between them.
    sides : ndarray or None
        If bipartite: 0 or 1 for each of `nodes`.
    run, notes
        As in every result.
    """

    kind = "communities"
    unsaved = "confidence", "stability_runs", "consensus"

    modularity: float | None
    score: float | None
    objective: str
    resolution: float
    fixed: dict[Hashable, int] = field(default_factory=dict)
    confidence: Floats | None = None
    stability_runs: int = 0
    consensus: "Communities | None" = None
    significance: Significance | None = None
    signed: bool = False
    sides: Labels | None = None
    evidence: float | None = None
    implied_resolution: float | None = None
    automatic: bool = False
    frustration: float | None = None
    may_be_merged: bool = False

    @property
    def bipartite(self) -> bool:
        return self.sides is not None

    def remember(self, origin: Origin) -> None:
        super().remember(origin)
        if self.consensus is not None:
            self.consensus = self.consensus.copied()
            self.consensus.remember(origin)

    def network(self, data: Any) -> EdgeList:
        if self.bipartite:
            return as_network(data, self.origin.weight, self.signed, True)
        return as_edges(data, self.origin.weight, self.signed)

    def reading_options(self) -> dict[str, Any]:
        return signs_and_sides(self.signed, self.bipartite)

    def doubts(self) -> list[str]:
        test = self.significance
        if test and not test.significant:
            return [f"Nothing shown beyond chance: {_against_rewirings(test)}."]
        if not test and (unproven := self.unproven()):
            return [unproven]
        if self.may_be_merged:
            return [
                Message(
                    "Communities may be merged: their densities imply a resolution of "
                    f"{self.implied_resolution:.2g}. Try {option('resolution', 'auto')}."
                )
            ]
        return []

    def unproven(self) -> str:
        """Why the evidence shows nothing beyond chance; empty where it does."""
        if self.automatic and self.evidence == 0:
            return "No communities: no split is shown beyond chance, so each component stays whole."
        if self.evidence is None or self.evidence >= -CHANCE_BITS:
            return ""
        retry = f" {option('resolution', 'auto')} looks for communities that do."
        return Message(
            "Nothing shown beyond chance: these communities do not explain the edges well enough "
            f"to rule out a random graph (evidence {self.evidence:,.0f} bits)."
            + ("" if self.automatic else retry)
        )

    def findings(self) -> list[str]:
        lines = [f"{counted(len(self), *self.group_word)}, {self._scores()}.", *self.support()]
        if len(self) > 1:
            sizes = " to ".join(f"{size:,}" for size in sorted({len(self[-1]), len(self[0])}))
            lines.append(f"Each holds {sizes} of the {len(self.nodes):,} nodes.")
        if self.automatic:
            lines.append(f"The evidence chose them. They imply resolution {self.resolution:g}.")
        lines += frustration_in_words(self.frustration)
        if self.confidence is not None and self.consensus is not None and self:
            lines.append(
                f"Over {self.stability_runs} runs the mean confidence is "
                f"{self.confidence.mean():.2f}, and the consensus has "
                f"{counted(len(self.consensus), *self.group_word)}."
            )
        return lines

    def _scores(self) -> str:
        kind = ("signed " if self.signed else "") + ("Barber " if self.bipartite else "")
        modularity, at = f"{kind}modularity {figure(self.modularity)}", ""
        # Under auto, modularity is the ordinary one, and so differs from the score.
        if self.resolution != 1 and (self.objective == "cpm" or self.modularity == self.score):
            at = f" at resolution {self.resolution:g}"
        if self.objective == "cpm":
            return f"Potts score {figure(self.score)}{at}, and ordinary {modularity}"
        return modularity + at

    def support(self) -> list[str]:
        """How far to trust it, where no verdict has said so."""
        if test := self.significance:
            return [f"Significant: {_against_rewirings(test)}."] if test.significant else []
        if self.evidence is None or self.unproven():
            return []
        words = "Strong evidence: a random graph with these degrees would not split this well"
        if self.evidence < DOUBT_BITS:
            words = "Weak evidence: a random graph with these degrees could split almost as well"
        return [f"{words} ({self.evidence:,.0f} bits)."]

    def tables(self, groups: Profiles) -> list[Table]:
        fixed: Columns = {
            "label": list(map(str, self.fixed)),
            "community": list(self.fixed.values()),
        }
        return [
            groups.table("Communities", "size"),
            groups.connector_table(),
            Table("Fixed labels", fixed, colours=list(self.fixed.values())),
            Table("Nodes whose place is least sure", self.least_confident(), shown=SHOWN_DOUBTS),
        ]

    def least_confident(self) -> dict[str, list[Any]]:
        """The columns `node`, `community` and `confidence`, for the nodes that some run moved."""
        confidence = np.ones(0) if self.confidence is None else self.confidence
        places = confidence.argsort(kind="stable")[: (confidence < 1).sum()]
        return {
            "node": [str(self.nodes[place]) for place in places.tolist()],
            "community": self.labels[places].tolist(),
            "confidence": confidence[places].tolist(),
        }

    def to_frame(self) -> "pd.DataFrame":
        """`node` and `community`; if there are any, `side`, `label`, `confidence`, `consensus`."""
        frame = super().to_frame()
        if self.sides is not None:
            frame["side"] = self.sides
        if self.fixed:
            label_of = {community: label for label, community in self.fixed.items()}
            frame["label"] = np.fromiter(map(label_of.get, self.labels.tolist()), object)
        if self.consensus is not None:
            frame["confidence"], frame["consensus"] = self.confidence, self.consensus.labels
        return frame

    def to_dict(self) -> dict[str, Any]:
        saved = super().to_dict()
        if self.consensus is not None and self.confidence is not None:
            saved["stability"] = {
                "runs": self.stability_runs,
                "confidence": self.confidence.tolist(),
                "consensus": self.consensus.partition_dict(),
            }
        return saved

    def partition_dict(self) -> dict[str, Any]:
        """Without what belongs to the whole, for saving several partitions of the same nodes."""
        whole = "nodes", "caveats", "origin", "portrait"
        return {name: value for name, value in self.to_dict().items() if name not in whole}

    @classmethod
    def from_dict(cls, saved: dict[str, Any], run: RunRecord, **own: Any) -> Self:
        if runs := saved.get("stability"):
            own["stability_runs"], own["confidence"] = runs["runs"], np.array(runs["confidence"])
            own["consensus"] = cls.from_dict(runs["consensus"] | {"nodes": saved["nodes"]}, run)
        found = super().from_dict(saved, run, **own)
        found.remember(found.origin)
        return found


def _against_rewirings(test: Significance) -> str:
    side = "above" if test.gap >= 0 else "below"
    return (
        f"the score lies {abs(test.gap):.3g} {side} the mean of {len(test.rewired)} randomly "
        f"rewired graphs (p = {test.p_value:.2g})"
    )


def signs_and_sides(signed: bool, bipartite: bool) -> dict[str, Any]:
    return {name: True for name, given in [("signed", signed), ("bipartite", bipartite)] if given}


def frustration_in_words(share: float | None) -> list[str]:
    meaning = "negative within communities, or positive between them"
    return [] if share is None else [f"{share:.1%} of the weight is frustrated: {meaning}."]


class Partitions(Result, list[Communities]):
    """Several partitions of the same nodes, which are saved once."""

    method = "communities"

    partitions: InitVar[Iterable[Communities]]

    def __post_init__(self, partitions: Iterable[Communities]) -> None:
        self[:] = partitions

    def n_names(self) -> int:
        return sum(partition.n_names() for partition in self)

    def remember(self, origin: Origin) -> None:
        super().remember(origin)
        self[:] = [partition.copied() for partition in self]  # Copies of the whole share them.
        for partition in self:
            partition.remember(origin)

    def to_dict(self) -> dict[str, Any]:
        nodes, partitions = self[0].nodes if self else [], [each.partition_dict() for each in self]
        return super().to_dict() | {"nodes": list(nodes), "partitions": partitions}

    @classmethod
    def from_dict(cls, saved: dict[str, Any], run: RunRecord, **own: Any) -> Self:
        nodes = restored(saved["nodes"], list[Hashable])
        partitions = [Communities.from_dict(each, run, nodes=nodes) for each in saved["partitions"]]
        whole = super().from_dict(saved, run, partitions=partitions)
        whole.remember(whole.origin)
        return whole
