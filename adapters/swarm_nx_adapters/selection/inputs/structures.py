"""From SMILES to RDKit's descriptors and scaffolds. RDKit is an optional extra."""

import re
import warnings
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import partial
from hashlib import blake2b
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from swarm_nx.errors import Change, InputError, option
from swarm_nx.run import Run
from swarm_nx_adapters.selection.inputs.descriptors import find_column
from swarm_nx_adapters.selection.inputs.molecules import Parent, descriptors_of, parents_of

T = TypeVar("T")

LISTED_ROWS = 20
BATCH_STRUCTURES = 25  # about a tenth of a second, after which the run can be cancelled
STRUCTURES_A_PROCESS = 150  # Fewer do not repay the time that a process takes to start.
_NAMES = re.compile(r"(name|title|(^|[ _])id|^compound)$", re.IGNORECASE)


@dataclass(frozen=True)
class Structures:
    """One entry for each row of a table."""

    smiles: pd.Series
    """As given."""
    parents: list[Parent]
    names: pd.Series
    """What a note adds to a row's label where that is only a number."""

    def descriptors(self, names: Sequence[Hashable] | None, run: Run | None = None) -> pd.DataFrame:
        """All of RDKit's, or those named. A row with a fault has only gaps."""
        from rdkit.Chem.Descriptors import descList

        known = list(dict(descList))
        if absent := [name for name in names or () if name not in known]:
            raise InputError(
                f"RDKit {rdkit_version()} has no descriptor {absent[0]!r:.60}. Install the "
                "version that the model was made with."
            )
        names, sound = known if names is None else list(names), self.are_sound()
        parents = [parent.smiles for parent in self.parents if not parent.fault]
        rows = _each_once(partial(descriptors_of, names=names), parents, run)
        values = np.full((len(self.parents), len(names)), np.nan)
        values[sound] = np.reshape(rows, (len(parents), len(names)))
        return pd.DataFrame(values, self.smiles.index, names)

    def are_sound(self) -> np.ndarray:
        return np.array([parent.fault is None for parent in self.parents], bool)

    def skeletons(self) -> list[str]:
        return [parent.skeleton for parent in self.parents]

    def fingerprints(self) -> list[int]:
        """Numbers that tell whether a skeleton was seen before, and do not give it away."""
        digests = (blake2b(one.encode(), digest_size=6).digest() for one in self.skeletons())
        return list(map(int.from_bytes, digests))

    def scaffolds(self) -> list[str]:
        """Bemis and Murcko's. The compounds without a ring share one."""
        from rdkit.Chem.Scaffolds.MurckoScaffold import MurckoScaffoldSmiles

        parents = (parent.smiles for parent in self.parents)
        return [(one and MurckoScaffoldSmiles(one)) or "no ring" for one in parents]

    def rows_by_fault(self) -> dict[str, list[int]]:
        rows: dict[str, list[int]] = {}
        for row, parent in enumerate(self.parents):
            if parent.fault:
                rows.setdefault(parent.fault, []).append(row)
        return rows

    def notes(self) -> list[str]:
        notes: list[str] = [
            Change(f"Left out {self._listed(rows, fault)}")
            for fault, rows in self.rows_by_fault().items()
        ]
        if rows := [row for row, parent in enumerate(self.parents) if parent.stripped]:
            listed = self._listed(rows, "a salt, mixture or ion")
            notes.append(
                Change(f"Took the organic part with the most heavy atoms, uncharged, of {listed}")
            )
        return notes

    def _listed(self, rows: list[int], reason: str) -> str:
        names = [
            f"{label} {name!s:.40}".strip() if str(label).isdecimal() else f"{label!s:.60}"
            for label, name in self.names.iloc[rows[:LISTED_ROWS]].fillna("").items()
        ]
        plural, more = "s" if rows[1:] else "", ", ..." if rows[LISTED_ROWS:] else ""
        return f"{len(rows):,} row{plural} ({reason}): {', '.join(names)}{more}"


def rdkit_version() -> str:
    try:
        import rdkit
    except ImportError:
        raise InputError("Structures need RDKit. Run: pip install 'swarm-nx[rdkit]'") from None
    return str(rdkit.__version__)


def smiles_column(frame: pd.DataFrame, name: Hashable) -> pd.Series | None:
    """The column or index of that name, in any letter case."""
    for spelling in str, lambda text: str(text).casefold():
        if alike := [column for column in frame if spelling(column) == spelling(name)]:
            return find_column(frame, alike[0], option("smiles"))
        if frame.index.name is not None and spelling(frame.index.name) == spelling(name):
            return frame.index.to_series()
    return None


def read_structures(frame: pd.DataFrame, name: Hashable, run: Run | None = None) -> Structures:
    rdkit_version()
    if str(name) in frame.attrs.get("text_columns", ()) and name not in frame:
        raise InputError(
            f"read_matrix has left out the text of {name!r:.60}. Read the file with pandas."
        )
    column = smiles_column(frame, name)
    column = find_column(frame, name, option("smiles")) if column is None else column
    parents = _each_once(parents_of, list(map(_as_smiles, column.tolist())), run)
    headed = [place for place, name in enumerate(frame.columns) if _NAMES.search(str(name))]
    names = frame.iloc[:, headed[0]] if headed else column
    return Structures(column, parents, names.astype(object))


def _as_smiles(cell: Any) -> str:
    """A cell may hold one of RDKit's molecules, as after its `LoadSDF`."""
    from rdkit import Chem

    if isinstance(cell, Chem.Mol):
        return str(Chem.MolToSmiles(cell))
    return "" if pd.isna(cell) is True else str(cell).strip()


def _each_once(task: Callable[[list[str]], list[T]], texts: list[str], run: Run | None) -> list[T]:
    """Do the task for each distinct text. RDKit holds the GIL, so a run's jobs are processes."""
    from joblib import Parallel, delayed

    distinct = list(dict.fromkeys(texts))
    starts = range(0, len(distinct), BATCH_STRUCTURES)
    jobs = max(1, min(run.threads if run else 1, len(distinct) // STRUCTURES_A_PROCESS))
    batches = Parallel(jobs, return_as="generator", batch_size=1)(
        delayed(task)(distinct[start : start + BATCH_STRUCTURES]) for start in starts
    )
    found: list[T] = []
    try:
        for batch in batches:
            found += batch
            if run:
                run.poll()
    finally:
        with warnings.catch_warnings(action="ignore"):  # joblib remarks on unused results
            batches.close()
    return list(map(dict(zip(distinct, found, strict=True)).__getitem__, texts))
