"""RDKit's work on each molecule. It imports little, since worker processes load it."""

import re
from collections.abc import Hashable, Sequence
from math import nan
from typing import Any, NamedTuple

MOST_ATOMS = 500  # the time of some descriptors grows with the fourth power of the atoms
# A block between bars belongs to the structure, as in CXSMILES.
STRUCTURE = r"\S+(?:[ \t]+\|[^|\n]*\|)?"
NOT_SMILES = SPACE_INSIDE, UNPARSED = "a space inside the SMILES", "SMILES that does not parse"


class Parent(NamedTuple):
    """A structure without its salts and charges."""

    smiles: str = ""
    skeleton: str = ""
    """The same for a compound's repeats, salts and stereoisomers."""
    stripped: bool = False
    """Whether it differs from what was written."""
    fault: str | None = None


def parents_of(texts: Sequence[str]) -> list[Parent]:
    from rdkit import rdBase

    with rdBase.BlockLogs():
        return list(map(_parent, texts))


def descriptors_of(parents: Sequence[str], names: Sequence[Hashable]) -> list[list[float]]:
    """A row for each SMILES. A descriptor that cannot be computed is a gap."""
    import numpy as np
    from rdkit import Chem, rdBase
    from rdkit.Chem.Descriptors import descList

    functions = list(map(dict(descList).get, names))
    with rdBase.BlockLogs(), np.errstate(all="ignore"):
        molecules = map(Chem.MolFromSmiles, parents)
        return [[_computed(function, one) for function in functions] for one in molecules]


def _parent(text: str) -> Parent:
    from rdkit import Chem
    from rdkit.Chem.MolStandardize import rdMolStandardize as standard

    if not text:
        return Parent(fault="no structure")
    if not re.fullmatch(STRUCTURE, text):  # RDKit would take the rest for a name.
        return Parent(fault=SPACE_INSIDE)
    # RDKit skips some letters outside ASCII, and would read another molecule.
    if not text.isascii() or (written := Chem.MolFromSmiles(text)) is None:
        return Parent(fault=UNPARSED)
    if written.GetNumAtoms() > MOST_ATOMS:
        return Parent(fault=f"over {MOST_ATOMS} atoms")
    try:
        parts = Chem.GetMolFrags(standard.Cleanup(written), asMols=True)
        parent = standard.Uncharger().uncharge(max(parts, key=_claim_to_be_parent))
    except (ValueError, RuntimeError):
        parent = written
    # Canonical, since the last digits of some descriptors follow the order of the atoms.
    if (parent := Chem.MolFromSmiles(smiles := Chem.MolToSmiles(parent))) is None:
        parent, smiles = written, text
    before, after = ((one.GetNumAtoms(), Chem.GetFormalCharge(one)) for one in (written, parent))
    return Parent(smiles, Chem.MolToSmiles(parent, isomericSmiles=False), before != after)


def _claim_to_be_parent(part: Any) -> tuple[bool, int, float]:
    """Heavy atoms, since by all atoms a counterion such as meglumine can outweigh its drug."""
    atoms = part.GetAtoms()
    is_organic = any(atom.GetAtomicNum() == 6 for atom in atoms)
    return is_organic, part.GetNumHeavyAtoms(), sum(atom.GetMass() for atom in atoms)


def _computed(function: Any, molecule: Any) -> float:
    try:
        return float(function(molecule))
    except (ArithmeticError, LookupError, ValueError, RuntimeError):
        return nan
