"""An SD file as a table: each record's structure as SMILES, its title, and its data fields."""

import io

import pandas as pd

from swarm_nx_adapters.formats.source import Source

STRUCTURES, TITLE = "smiles", "title"


def read_sdf(source: Source) -> pd.DataFrame:
    """One row a record, numbered from 1. A structure that RDKit refuses is left empty."""
    try:
        from rdkit import Chem, rdBase
    except ImportError:
        raise source.error("an SD file needs RDKit. Run: pip install 'swarm-nx[rdkit]'") from None
    records: list[dict[str, str]] = []
    with rdBase.BlockLogs():
        for written in Chem.ForwardSDMolSupplier(io.BytesIO(source.text.encode()), sanitize=False):
            record = {STRUCTURES: "", TITLE: f"record {len(records) + 1}"}
            if written is not None:
                record[TITLE] = written.GetProp("_Name").strip() or record[TITLE]
                for name in written.GetPropNames():
                    record[f"{name} field" if name in record else name] = written.GetProp(name)
                if not Chem.SanitizeMol(written, catchErrors=True):
                    Chem.AssignStereochemistry(written, cleanIt=True)
                    written = Chem.RemoveHs(written)
                record[STRUCTURES] = Chem.MolToSmiles(written)
            records.append(record)
    if not any(record[STRUCTURES] for record in records):
        raise source.error("RDKit finds no structure in it. Check that it is an SD file.")
    return pd.DataFrame(records, range(1, len(records) + 1), dtype=object)
