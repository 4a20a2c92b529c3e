"""The cells of an xlsx workbook's sheet, and of a Parquet file."""

import io
import warnings
import zipfile
from typing import Any, NamedTuple

import pandas as pd

from swarm_nx.errors import InputError, option
from swarm_nx_adapters.formats import source as files
from swarm_nx_adapters.formats.source import Source
from swarm_nx_adapters.inputs.table import find_column

# Excel's own limit, and how many more cells than bytes a sheet may span.
MAX_ROWS, MAX_EMPTY_CELLS = 2**20, 2**24


class Sheet(NamedTuple):
    rows: list[tuple[Any, ...]]
    verbatim: bool
    """Whether a program of ours saved it last, so that no space in it is a slip of the hand."""


def read_sheet(source: Source, wanted: str | None) -> Sheet:
    """The one that is `wanted`, or else the largest that a user can see."""
    from openpyxl import load_workbook

    try:
        unpacked = sum(
            part.file_size for part in zipfile.ZipFile(io.BytesIO(source.data)).infolist()
        )
        files.check_length(unpacked, files.expansion_limit(len(source.data)), source)
        with warnings.catch_warnings(action="ignore"):  # about styles, which we do not read
            book = load_workbook(io.BytesIO(source.data), read_only=True, data_only=True)
            sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            if wanted is not None:
                titles = [sheet.title for sheet in book.worksheets]
                sheets = [
                    book.worksheets[find_column(wanted, titles, len(titles), "sheet", source)]
                ]
            cells = {sheet.title: _rows(sheet, unpacked + MAX_EMPTY_CELLS) for sheet in sheets}
        sizes = {title: sum(map(len, rows)) for title, rows in cells.items()}
        largest = max(sizes, key=sizes.__getitem__)
    except InputError:
        raise
    except Exception as error:  # A damaged workbook surfaces as almost any exception.
        raise source.error(f"cannot read it as xlsx ({error}). Unpack or resave it.") from None
    if sum(map(bool, sizes.values())) > 1:
        source.change(
            f"Read only the largest sheet of {source.name}, {largest!r}; "
            f"{option('sheet')} picks another."
        )
    saved_by = book.properties.lastModifiedBy or book.properties.creator
    return Sheet(cells[largest], saved_by == "swarm-nx")


def _rows(sheet: Any, max_cells: int) -> list[tuple[Any, ...]]:
    sheet.reset_dimensions()  # Programs often declare them wrongly.
    rows, width = [], 0
    for number, values in enumerate(sheet.values, 1):
        width = max(width, len(values))
        if number > MAX_ROWS or number * width > max_cells:
            raise ValueError(f"a stray cell in or below row {number:,} puts it past the size limit")
        filled = [place for place, value in enumerate(values, 1) if value is not None]
        rows.append(tuple(values[: max(filled, default=0)]))
    return rows


def read_parquet(source: Source) -> pd.DataFrame:
    """With its index as first columns, unless that only counts the rows."""
    try:
        from pyarrow.parquet import read_metadata

        about = read_metadata(io.BytesIO(source.data))
        unpacked = sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups))
        size = max(unpacked, 8 * about.num_rows * about.num_columns)
        files.check_length(size, files.MAX_BYTES, source)
        frame = pd.read_parquet(io.BytesIO(source.data))
    except InputError:
        raise
    except ImportError:
        raise source.error("it is Parquet. Run: pip install 'swarm-nx[parquet]'") from None
    except Exception as error:  # pyarrow raises errors of many kinds.
        raise source.error(f"cannot read it as Parquet ({error}). Fetch it again.") from None
    if frame.index.names != [None] or not frame.index.equals(pd.RangeIndex(len(frame))):
        names = [name or "" for name in frame.index.names]
        frame = frame.reset_index(names=names, allow_duplicates=True)
    return frame.set_axis(range(1, len(frame) + 1))
