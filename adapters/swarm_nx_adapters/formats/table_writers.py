"""A table as TSV, which is exact, or for spreadsheets, in which no name may run as a formula."""

import csv
import io
import re
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from swarm_nx.errors import InputError
from swarm_nx_adapters.formats.group_writers import NOT_XML, checked_name
from swarm_nx_adapters.inputs.headings import MEANS, SUMS, plain_word
from swarm_nx_adapters.inputs.names import clean_name

if TYPE_CHECKING:
    import pandas as pd

# What a spreadsheet would run, or what we have kept it from running. A signed number is harmless.
_FORMULA = re.compile(r"'*(?:(?![-+]\d+(\.\d*)?\Z)\s*[-+=@]|[\t\r])")
SHEET_ROWS, SHEET_COLUMNS, CELL_LENGTH = 2**20 - 1, 2**14, 2**15 - 1


def to_tsv(frame: "pd.DataFrame") -> bytes:
    return _delimited(frame, "\t").encode()


def to_csv(frame: "pd.DataFrame") -> bytes:
    def as_text(cell: Any) -> Any:
        return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell

    guarded = frame.rename(columns=as_text)
    for name in guarded.select_dtypes(exclude="number"):
        guarded[name] = guarded[name].map(as_text)
    text = _delimited(guarded, ",")
    # Without a byte-order mark, Excel reads the system's code page.
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def _delimited(frame: "pd.DataFrame", separator: str) -> str:
    """Quotes mark where each text starts and ends, if some name needs that."""
    names = frame[frame.columns.intersection(["node", "name", "members", "rows", "columns"])]
    texts = {checked_name(cell, "\0\r", "A table") for cell in names.to_numpy().flat}
    quoting: Any = csv.QUOTE_MINIMAL if all(map(_is_bare, texts)) else csv.QUOTE_NONNUMERIC
    return str(frame.to_csv(sep=separator, index=False, lineterminator="\n", quoting=quoting))


def _is_bare(name: str) -> bool:
    """Whether no program takes it for a comment, padding, a rounded number or a total."""
    tidy = name[:1] not in "#%`" and clean_name(name) == name and not name.endswith(".0")
    return tidy and plain_word(name) not in SUMS + MEANS


def unguarded(cell: str) -> str:
    """A name as it was before `to_csv`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell[1:]) else cell


def check_parquet() -> None:
    if not find_spec("pyarrow"):
        raise InputError("Parquet needs an extra: pip install 'swarm-nx[parquet]'. Or write .tsv.")


def to_parquet(frame: "pd.DataFrame") -> bytes:
    """A column has one type, so names of several types, or tuples, become text."""
    typed = frame.infer_objects().rename(columns=str)
    for name in typed.columns[typed.dtypes == "O"]:
        typed[name] = typed[name].map(str, na_action="ignore")
    return bytes(typed.to_parquet(index=False))


def to_xlsx(frame: "pd.DataFrame") -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    rows = [list(frame), *frame.astype(object).where(frame.notna(), None).to_numpy().tolist()]
    texts = {str(cell) for row in rows for cell in row if not _is_plain(cell)}
    longest = max((len(checked_name(text, NOT_XML + "\r", "xlsx")) for text in texts), default=0)
    if len(frame) > SHEET_ROWS or frame.shape[1] > SHEET_COLUMNS or longest > CELL_LENGTH:
        raise InputError("The table, or a cell of it, is too large for a sheet. Write .tsv.")
    book = Workbook(write_only=True)
    book.properties.creator = "swarm-nx"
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
