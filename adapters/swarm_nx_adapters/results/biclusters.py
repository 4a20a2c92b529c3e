"""The result of `bat_biclusters`."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import InitVar, dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from swarm_nx.errors import Message, option
from swarm_nx.record import RunRecord
from swarm_nx_adapters.inputs.counts import Axis
from swarm_nx_adapters.results.base import SUMMARY_SAMPLE, Result, Tested
from swarm_nx_adapters.results.plain import restored
from swarm_nx_adapters.results.profiles import LEADING_FACTS, LEADING_MEMBERS, Columns, Profiles
from swarm_nx_adapters.results.summary import Table, counted, figure

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False)
class Bicluster:
    """Rows that follow one pattern over some columns.

    Attributes
    ----------
    rows, columns : list
        The input's own labels, in its order.
    row_indices, column_indices : list of int
        Their positions in the input.
    msr, volume, row_variance
        The mean squared residue, the number of observed cells, and the rows' mean variance.
    pattern : {"shift", "scale"}
        Whether rows differ by an offset, or by a factor too. A scaled block may have a high `msr`.
    score : float or None
        The evidence against chance, in nats; None in the residue mode. For the published variant,
        its fitness, of which less is better.
    profile : list of float
        Each column's mean over the rows, for plots; None where it has no value.
    correlation : float or None
        The median Pearson correlation of two rows over the columns; of 200 rows in a taller block.
    chance_share : float or None
        In the coexpression mode, the share of its rows that would match the pattern by chance.
    """

    rows: list[Hashable]
    columns: list[Hashable]
    row_indices: list[int]
    column_indices: list[int]
    msr: float
    volume: int
    row_variance: float
    pattern: str
    score: float | None
    profile: list[float | None]
    correlation: float | None = None
    chance_share: float | None = None

    def __post_init__(self) -> None:
        if (len(self.rows), len(self.columns)) != (len(self.row_indices), len(self.column_indices)):
            raise ValueError("its names do not fit its positions")

    def __repr__(self) -> str:
        return f"<Bicluster: {len(self.rows)} x {len(self.columns)}, msr={self.msr:.6g}>"

    def centred_profile(self) -> np.ndarray:
        """`profile` less its mean, with 0 for a gap."""
        profile = np.array(self.profile, float)
        return np.nan_to_num(profile - np.nanmean(profile))

    def columns_from_low_to_high(self) -> list[Hashable]:
        return [self.columns[place] for place in self.centred_profile().argsort(kind="stable")]


class Biclusters(Result, list[Bicluster]):
    """A list of `Bicluster`, in the order found; in the coexpression mode, the best first.

    Attributes
    ----------
    figures : dict
        What `evaluate_biclusters` gives for them on the input: volume, coverage, overlap and more.
    delta : float or None
        The limit on the residue, as given or chosen. None outside the residue mode.
    bar : float or None
        Outside the residue mode, the score to exceed, from shuffled copies of the input.
    asked : int or None
        The number of biclusters wanted.
    counts, log2
        As in `Clusters`. The figures and profiles are of the values after those.
    nodes, all_columns : sequence
        The rows and the columns that were searched, which are the background of `enrich`.
    shape, mode, variant
        Of the input and of the search.
    run, notes
        As in every result.
    """

    kind = "biclusters"
    of_a_network = False

    items: InitVar[Iterable[Bicluster]]
    shape: tuple[int, int]
    mode: str
    variant: str
    delta: float | None
    bar: float | None
    asked: int | None
    counts: Axis | None = None
    log2: bool = False
    figures: dict[str, Any]
    nodes: Sequence[Hashable] = ()
    all_columns: Sequence[Hashable] = ()

    def __post_init__(self, items: Iterable[Bicluster]) -> None:
        self[:] = items

    def doubts(self) -> list[str]:
        if not (self and self.mode == "residue"):
            return []
        remedy = f"{option('mode', 'significant')} tests against chance"
        if self.variant == "published":
            remedy = f"in the refined variant, {remedy}"
        return [Message(f"Noise has such biclusters too; {remedy}.")]

    def findings(self) -> list[str]:
        found = counted(len(self), "bicluster")
        if len(self) < (self.asked or 0):
            found += f" ({len(self)} of {self.asked} asked for)"
        limit = "" if self.delta is None else f", delta {figure(self.delta)}"
        lines = [f"{found} in {self.shape[0]:,} rows by {self.shape[1]:,} columns{limit}."]
        if not self:
            return lines
        known = self.figures
        overlap = f"{known['mean_overlap'] or 0:.2f} (at most {known['max_overlap'] or 0:.2f})"
        if self.bar is not None:
            lines.append("Each scores above what shuffled copies of the matrix reach.")
        return [
            *lines,
            f"Mean volume {figure(known['mean_volume'])}, coverage {known['coverage']:.1%}, "
            f"mean overlap {overlap}.",
            f"Mean squared residue {figure(known['mean_msr'])} (at most "
            f"{figure(known['max_msr'])}), row variance {figure(known['mean_row_variance'])}.",
        ]

    def tables(self, groups: Profiles) -> list[Table]:
        return [
            groups.table(
                "Biclusters",
                *("n_rows", "n_columns", "correlation", "chance_share", "msr"),
                formats={"correlation": ".2f", "chance_share": ".0%"},
                lists={"rows": groups.members, "columns": lambda number: self[number].columns},
                colours=None,
            )
        ]

    def profiles(self, data: Any, sample: int = SUMMARY_SAMPLE) -> Profiles:
        from swarm_nx_adapters.inputs.biclusters import as_named, as_searched, locate
        from swarm_nx_adapters.results.profiles.tables import strongest_rows

        members = [item.rows for item in self]
        if data is not None and self:
            matrix = as_searched(data, self.origin.weight, self)
            blocks = locate(as_named(self), matrix.rows, matrix.columns)
            members = [strongest_rows(matrix, *block) for block in blocks]
        columns: Columns = {"bicluster": range(len(self))}
        columns["n_rows"] = [len(item.rows) for item in self]
        columns["n_columns"] = [len(item.columns) for item in self]
        for name in "correlation", "msr", "score", "chance_share":
            columns[name] = np.array([vars(item).get(name) for item in self], float)
        if data is not None:
            columns["strongest_rows"] = [rows[:LEADING_MEMBERS] for rows in members]
        orders = [item.columns_from_low_to_high() for item in self]
        ends = [(order, min(LEADING_FACTS, len(order) // 2)) for order in orders]
        columns["high_columns"] = [order[::-1][:count] for order, count in ends]
        columns["low_columns"] = [order[:count] for order, count in ends]
        return Profiles(columns, members.__getitem__)

    def member_columns(self) -> Columns:
        return {
            "rows": [set(item.rows) for item in self],
            "columns": [set(item.columns) for item in self],
        }

    def tested_sets(self) -> list[Tested]:
        """The rows; and the columns, with those where the pattern is high and low apart.

        A block may span most samples and yet tell two conditions apart, by its level in them.
        """
        rows = Tested([set(item.rows) for item in self], list(self.nodes))
        parts: dict[tuple[int, str], set[Any]] = {}
        for number, item in enumerate(self):
            levels = list(zip(item.columns, item.centred_profile(), strict=True))
            parts[number, "all"] = set(item.columns)
            parts[number, "high"] = {name for name, level in levels if level > 0}
            parts[number, "low"] = {name for name, level in levels if level < 0}
        return [rows, Tested(list(parts.values()), list(self.all_columns), list(parts))]

    def to_frame(self) -> "pd.DataFrame":
        """One line for each row and column of each: `bicluster`, `axis` and `name`."""
        import pandas as pd

        lines = [
            (number, axis, name)
            for number, item in enumerate(self)
            for axis, names in (("row", item.rows), ("column", item.columns))
            for name in names
        ]
        frame = pd.DataFrame(lines, columns=["bicluster", "axis", "name"], dtype=object)
        return frame.astype({"bicluster": int})

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"items": list(map(vars, self))}

    @classmethod
    def from_dict(cls, saved: dict[str, Any], run: RunRecord, **own: Any) -> Self:
        return super().from_dict(saved, run, items=restored(saved["items"], list[Bicluster]))
