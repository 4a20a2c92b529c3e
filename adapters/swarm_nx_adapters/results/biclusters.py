"""The result of `bat_biclusters`."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

from swarm_nx.record import RunRecord
from swarm_nx_adapters.results.base import Result, restore_names

if TYPE_CHECKING:
    import pandas as pd

_FACTS = "shape", "mode", "variant", "delta", "bar", "asked", "figures", "notes"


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
        In the significant mode, the nats that the block saves; for the published variant, its
        fitness, of which less is better.
    profile : list of float
        Each column's mean over the rows, for plots; None where it has no value.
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

    def __repr__(self) -> str:
        return f"<Bicluster: {len(self.rows)} x {len(self.columns)}, msr={self.msr:.6g}>"


class Biclusters(list[Bicluster], Result):
    """A list of `Bicluster`, in the order found.

    Attributes
    ----------
    figures : dict
        What `evaluate_biclusters` gives for them on the input: volume, coverage, overlap and more.
    delta : float or None
        The limit on the residue, as given or chosen. None in the significant mode.
    bar : float or None
        In the significant mode, the score to exceed, from shuffled copies of the input.
    asked : int or None
        The number of biclusters wanted.
    notes : list of str
        What was left out of the input, and why fewer were found than asked for.
    shape, mode, variant
        Of the input and of the search.
    run : RunRecord
        The seed, history, seconds and reason for stopping.
    """

    kind = "biclusters"

    def __init__(
        self,
        items: Iterable[Bicluster],
        run: RunRecord,
        *,
        shape: Iterable[int],
        mode: str,
        variant: str,
        delta: float | None,
        bar: float | None,
        asked: int | None,
        figures: dict[str, Any],
        notes: Iterable[str],
    ) -> None:
        super().__init__(items)
        self.run, self.shape, self.mode, self.variant = run, tuple(shape), mode, variant
        self.delta, self.bar, self.asked = delta, bar, asked
        self.figures, self.notes = figures, list(notes)

    def __repr__(self) -> str:
        short = f" of {self.asked} asked for" if len(self) < (self.asked or 0) else ""
        figures = {name: self.figures[name] for name in ("mean_volume", "coverage", "max_overlap")}
        shown = "".join(f", {name}={x:.4g}" for name, x in figures.items() if x is not None)
        return f"<Biclusters: {len(self)}{short}{shown}, seed={self.run.seed}>"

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
        return {name: getattr(self, name) for name in _FACTS} | {"items": list(map(vars, self))}

    @classmethod
    def from_dict(cls, saved: dict[str, Any], run: RunRecord) -> Self:
        items = [
            Bicluster(**item | {axis: restore_names(item[axis]) for axis in ("rows", "columns")})
            for item in saved["items"]
        ]
        for item in items:
            sizes = len(item.row_indices), len(item.column_indices)
            if (len(item.rows), len(item.columns)) != sizes:
                raise ValueError("its names do not fit its positions")
        return cls(items, run, **{name: saved[name] for name in _FACTS})
