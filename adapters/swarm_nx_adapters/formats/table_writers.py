"""A table as TSV, which is exact, or for spreadsheets, in which no name may run as a formula."""

import io
import re
from typing import TYPE_CHECKING, Any

from swarm_nx.errors import InputError
from swarm_nx_adapters.formats.graph_writers import NOT_XML
from swarm_nx_adapters.formats.group_writers import checked_name

if TYPE_CHECKING:
    import pandas as pd

# What a spreadsheet would run. A signed number is harmless.
_FORMULA = re.compile(r"(?![-+]\d+(\.\d*)?\Z)\s*[-+=@]|[\t\r]")
SHEET_ROWS, SHEET_COLUMNS, CELL_LENGTH = 2**20 - 1, 2**14, 2**15 - 1


def to_tsv(frame: "pd.DataFrame") -> bytes:
    return bytes(frame.to_csv(sep="\t", index=False, lineterminator="\n").encode())


def to_csv(frame: "pd.DataFrame") -> bytes:
    def as_text(cell: Any) -> Any:
        return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell

    guarded = frame.rename(columns=as_text)
    for name in guarded.select_dtypes(exclude="number"):
        guarded[name] = guarded[name].map(as_text)
    return bytes(guarded.to_csv(index=False, lineterminator="\n").encode())


def unguarded(cell: str) -> str:
    """A name as it was before `to_csv`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell[1:]) else cell


def to_xlsx(frame: "pd.DataFrame") -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    rows = [list(frame), *frame.astype(object).where(frame.notna(), None).to_numpy().tolist()]
    texts = {str(cell) for row in rows for cell in row if not _is_plain(cell)}
    longest = max((len(checked_name(text, NOT_XML, "xlsx")) for text in texts), default=0)
    if len(frame) > SHEET_ROWS or frame.shape[1] > SHEET_COLUMNS or longest > CELL_LENGTH:
        raise InputError("The table, or a cell of it, is too large for a sheet. Write .tsv.")
    book = Workbook(write_only=True)
    sheet = book.create_sheet("result")

    def typed(value: Any) -> Any:
        if _is_plain(value):
            return value
        cell = WriteOnlyCell(sheet, str(value))
        cell.data_type = "s"  # or openpyxl takes a leading = for a formula
        return cell

    for row in rows:
        sheet.append(list(map(typed, row)))
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def _is_plain(value: Any) -> bool:
    """Excel would round a longer whole number."""
    return (
        value is None or isinstance(value, float) or (isinstance(value, int) and abs(value) < 1e15)
    )
