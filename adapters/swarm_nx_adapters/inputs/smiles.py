"""Whether a column holds chemical structures, judged by its values and without RDKit."""

import re
from collections import Counter
from collections.abc import Hashable
from itertools import islice

import pandas as pd

SAMPLED_CELLS = 50
LEAST_SHARE = 0.8  # of those cells; a download has the odd broken structure
_BRACKETED = re.compile(r"\[[^\]]+\]")
_SMILES = re.compile(r"(?:Br|Cl|[BCNOPSFIbcnops*]|[-=#$:/\\().%\d])+")


def structure_column(frame: pd.DataFrame) -> Hashable:
    """The name of the first column of SMILES, which may be the index; None if there is none."""
    columns = [(frame.index.name, frame.index), *frame.select_dtypes(exclude="number").items()]
    for name, column in columns:
        cells = [cell.strip() for cell in islice(column, SAMPLED_CELLS) if isinstance(cell, str)]
        # Different ones, since a column of classes may be spelt with the letters of atoms.
        structures = set(filter(_is_smiles, cells))
        many = len(structures) > 5 and sum(x in structures for x in cells) >= LEAST_SHARE * len(
            cells
        )
        if name is not None and many:
            return name
    return None


def _is_smiles(text: str) -> bool:
    """Atoms and bonds alone, with a carbon, and with every ring closed, as in C12 none is."""
    bare = _BRACKETED.sub("*", text)
    closed = not any(count % 2 for count in Counter(filter(str.isdigit, bare)).values())
    return bool(_SMILES.fullmatch(bare)) and closed and "c" in text.lower()
