"""From SMILES to RDKit's descriptors and scaffolds. RDKit is an optional extra."""

import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from typing import Any

import numpy as np
import pandas as pd

from swarm_nx.errors import Change, InputError, option
from swarm_nx_adapters.selection.inputs.descriptors import find_column

MOST_ATOMS = 500  # the time of some descriptors grows with the fourth power of the atoms
LISTED_ROWS = 20
# A block between bars belongs to the structure, as in CXSMILES.
STRUCTURE = r"\S+(?:[ \t]+\|[^|\n]*\|)?"
_ONE_STRUCTURE = re.compile(STRUCTURE)
_NAMES = re.compile(r"(name|title|(^|[ _])id|^compound)$", re.IGNORECASE)


@dataclass(frozen=True)
class Structures:
    """One entry for each row of a table."""

    smiles: pd.Series
    """As given."""
    parents: list[Any]
    """RDKit's molecules without salts and charges, or None where there is a fault."""
    faults: list[str | None]
    stripped: np.ndarray
    names: pd.Series
    """What a note adds to a row's label where that is only a number."""

    def descriptors(
        self, names: Sequence[Hashable] | None, poll: Callable[[], object] = tuple
    ) -> pd.DataFrame:
        """All of RDKit's, or those named. One that cannot be computed is a gap."""
        from rdkit import rdBase
        from rdkit.Chem.Descriptors import descList

        known = dict(descList)
        if absent := [name for name in names or () if name not in known]:
            raise InputError(
                f"RDKit {rdkit_version()} has no descriptor {absent[0]!r:.60}. Install the "
                "version that the model was made with."
            )
        functions = {name: known[name] for name in (known if names is None else names)}
        values = np.full((len(self.parents), len(functions)), np.nan)
        with rdBase.BlockLogs(), np.errstate(all="ignore"):
            for row, parent in enumerate(self.parents):
                if parent is not None:
                    values[row] = [_computed(function, parent) for function in functions.values()]
                poll()
        return pd.DataFrame(values, self.smiles.index, list(functions))

    def skeletons(self) -> list[str]:
        """The same for a compound's repeats, salts and stereoisomers."""
        from rdkit.Chem import MolToSmiles

        return [MolToSmiles(one, isomericSmiles=False) if one else "" for one in self.parents]

    def fingerprints(self) -> list[int]:
        """Numbers that tell whether a skeleton was seen before, and do not give it away."""
        digests = (blake2b(one.encode(), digest_size=6).digest() for one in self.skeletons())
        return list(map(int.from_bytes, digests))

    def scaffolds(self) -> list[str]:
        """Bemis and Murcko's. The compounds without a ring share one."""
        from rdkit.Chem.Scaffolds.MurckoScaffold import MurckoScaffoldSmiles

        return [(one and MurckoScaffoldSmiles(mol=one)) or "no ring" for one in self.parents]

    def rows_by_fault(self) -> dict[str, list[int]]:
        rows: dict[str, list[int]] = {}
        for row, fault in enumerate(self.faults):
            if fault:
                rows.setdefault(fault, []).append(row)
        return rows

    def notes(self) -> list[str]:
        notes: list[str] = [
            Change(f"Left out {self._listed(rows, fault)}")
            for fault, rows in self.rows_by_fault().items()
        ]
        if len(rows := np.flatnonzero(self.stripped).tolist()):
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


def read_structures(
    frame: pd.DataFrame, name: Hashable, poll: Callable[[], object] = tuple
) -> Structures:
    rdkit_version()
    if str(name) in frame.attrs.get("text_columns", ()) and name not in frame:
        raise InputError(
            f"read_matrix has left out the text of {name!r:.60}. Read the file with pandas."
        )
    column = smiles_column(frame, name)
    column = find_column(frame, name, option("smiles")) if column is None else column
    read: list[Any] = []
    for text in column.tolist():
        read.append(_parent(_as_smiles(text)))
        poll()
    parents, faults, stripped = ([row[place] for row in read] for place in range(3))
    headed = [place for place, name in enumerate(frame.columns) if _NAMES.search(str(name))]
    names = frame.iloc[:, headed[0]] if headed else column
    return Structures(column, parents, faults, np.array(stripped, bool), names.astype(object))


def _as_smiles(cell: Any) -> str:
    """A cell may hold one of RDKit's molecules, as after its `LoadSDF`."""
    from rdkit import Chem

    if isinstance(cell, Chem.Mol):
        return str(Chem.MolToSmiles(cell))
    return "" if pd.isna(cell) is True else str(cell).strip()


def _parent(text: str) -> tuple[Any, str | None, bool]:
    """The molecule or else the fault, and whether it differs from what was written."""
    from rdkit import Chem, rdBase
    from rdkit.Chem.MolStandardize import rdMolStandardize as standard

    if not text:
        return None, "no structure", False
    with rdBase.BlockLogs():
        if not _ONE_STRUCTURE.fullmatch(text):  # RDKit would take the rest for a name.
            return None, "a space inside the SMILES", False
        # RDKit skips some letters outside ASCII, and would read another molecule.
        if not text.isascii() or (written := Chem.MolFromSmiles(text)) is None:
            return None, "SMILES that does not parse", False
        if written.GetNumAtoms() > MOST_ATOMS:
            return None, f"over {MOST_ATOMS} atoms", False
        try:
            parts = Chem.GetMolFrags(standard.Cleanup(written), asMols=True)
            parent = standard.Uncharger().uncharge(max(parts, key=_claim_to_be_parent))
        except (ValueError, RuntimeError):
            parent = written
        # Read again, since the last digits of some descriptors follow the order of the atoms.
        parent = Chem.MolFromSmiles(Chem.MolToSmiles(parent)) or written
    before, after = ((one.GetNumAtoms(), Chem.GetFormalCharge(one)) for one in (written, parent))
    return parent, None, before != after


def _claim_to_be_parent(part: Any) -> tuple[bool, int, float]:
    """Heavy atoms, since by all atoms a counterion such as meglumine can outweigh its drug."""
    atoms = part.GetAtoms()
    is_organic = any(atom.GetAtomicNum() == 6 for atom in atoms)
    return is_organic, part.GetNumHeavyAtoms(), sum(atom.GetMass() for atom in atoms)


def _computed(function: Callable[[Any], float], molecule: Any) -> float:
    try:
        return float(function(molecule))
    except (ArithmeticError, LookupError, ValueError, RuntimeError):
        return np.nan
