"""The result of `resolution_sweep`."""

from typing import TYPE_CHECKING, Any

from swarm_nx.errors import Message, option
from swarm_nx.methods.communities.evidence import DOUBT_BITS
from swarm_nx.methods.communities.sweep import STABLE_AGREEMENT
from swarm_nx_adapters.results.communities import Communities, Partitions
from swarm_nx_adapters.results.summary import Table, counted

if TYPE_CHECKING:
    import pandas as pd

# Searches with other seeds differ by about this much evidence.
NEAR_BITS, NEAR_SHARE = 5.0, 0.01
SHOWN_STEPS, SHOWN_RANGES = 45, 10


class Sweep(Partitions):
    """A list of partitions, one for each resolution in ascending order.

    Attributes
    ----------
    stability : list of float
        At each resolution, how far independent searches agree, from 0 to 1.
    stable_ranges : list of (float, float)
        The stretches of resolution over which one repeatable partition persists.
    ranked_ranges : list of (float, float)
        The same by falling evidence, or without evidence the widest first.
    recommended : float or None
        The resolution to use; `best` is its partition. None if no split beats chance.
    steadiest : Communities or None
        The partition in the middle of the widest stable range, whatever its evidence.
    run, notes
        As in every result.
    """

    kind = "sweep"

    stability: list[float]
    stable_ranges: list[tuple[float, float]]

    @property
    def ranked_ranges(self) -> list[tuple[float, float]]:
        def merit(span: tuple[float, float]) -> tuple[float, int]:
            within = self._within(span)
            return max(found.evidence or 0 for found in within), len(within)

        return sorted(self.stable_ranges, key=merit, reverse=True)

    @property
    def best(self) -> Communities | None:
        """Of the stable steps with nearly the most evidence, the middle one: seeds agree on that.

        A step outside the stable ranges is chosen only where there are none.
        """
        if not self or self[0].evidence is None:
            return self.steadiest
        split = [found for found in self if found.evidence and found.evidence >= -DOUBT_BITS]
        if not split:
            return None
        steps = [found for span in self.stable_ranges for found in self._within(span)] or split
        most = max(found.evidence or 0 for found in steps)
        least = most - max(NEAR_BITS, NEAR_SHARE * most)
        return _middle([found for found in steps if (found.evidence or 0) >= least])

    @property
    def steadiest(self) -> Communities | None:
        """The middle of the widest stable range. For a graph of neighbours, this is the advice."""
        return _middle(max(map(self._within, self.stable_ranges), key=len, default=[]))

    @property
    def recommended(self) -> float | None:
        best = self.best
        return None if best is None else best.resolution

    def _within(self, span: tuple[float, float]) -> list[Communities]:
        return [found for found in self if span[0] <= found.resolution <= span[1]]

    def doubts(self) -> list[str]:
        if not self or self[0].evidence is None:
            return []
        if self.best is None:
            return ["No communities: at none of these resolutions is a split shown beyond chance."]
        *others, last = (found.evidence or 0 for found in self)
        # Where a range is stable, evidence that rises in unstable steps may only be locality.
        is_telling = not self.stable_ranges or self.stability[-1] >= STABLE_AGREEMENT
        if is_telling and others and last > max(others) + NEAR_BITS:
            auto = option("resolution", "auto")
            return [
                Message(f"The evidence still rises at the last step. Try communities with {auto}.")
            ]
        return []

    def findings(self) -> list[str]:
        tried, best = counted(len(self), "resolution"), self.best
        lines = [f"Of {tried}, none can be recommended."]
        if best is not None:
            found = counted(len(best), *best.group_word)
            lines = [f"Use resolution {best.resolution:g}, the best of {tried}. It gives {found}."]
            lines += best.support()
        spans = (f"{low:g} to {high:g}" for low, high in self.ranked_ranges[:SHOWN_RANGES])
        if ranges := "; ".join(spans):
            return [*lines, f"Stable resolutions, best first: {ranges}."]
        return [*lines, "No range of resolutions is stable."]

    def tables(self, groups: None) -> list[Table]:
        rows = self.rows()
        columns = {name: [row[name] for row in rows] for name in (rows[0] if rows else ())}
        formats = {"resolution": "g", "score": ".6g", "evidence": ",.0f", "stability": ".2f"}
        return [Table("Resolutions", columns, shown=SHOWN_STEPS, formats=formats)]

    def rows(self) -> list[dict[str, Any]]:
        recommended = self.recommended
        return [
            {
                "resolution": found.resolution,
                "n_communities": len(found),
                "score": found.score,
                "stability": stability,
                "stable": any(low <= found.resolution <= high for low, high in self.stable_ranges),
                "evidence": found.evidence,
                "recommended": found.resolution == recommended,
            }
            for found, stability in zip(self, self.stability, strict=True)
        ]

    def to_frame(self) -> "pd.DataFrame":
        """The columns `resolution`, `n_communities`, `score`, `stability`, `stable`, `evidence` and
        `recommended`."""
        import pandas as pd

        return pd.DataFrame(self.rows())


def _middle(steps: list[Communities]) -> Communities | None:
    return steps[(len(steps) - 1) // 2] if steps else None
