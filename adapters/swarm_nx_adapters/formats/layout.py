"""Where the table lies in a text: its separator, and the comments and titles round it."""

import csv
import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from swarm_nx_adapters.formats.numerals import is_number
from swarm_nx_adapters.formats.source import Source

# In order of preference. A space stands for any run of spaces and tabs.
SEPARATORS = "\t", ";", ",", "|", " "
MAX_TITLES = 10
SPREADSHEET_ERROR = re.compile(r"#(?:N/A\b|NAME\?|(?:REF|VALUE|DIV/0|NUM|NULL|SPILL|CALC)!)")


class Row(NamedTuple):
    line: int
    cells: list[str]
    """Stripped, and without the empty ones at the end."""


def split_line(line: str, separator: str) -> list[str]:
    line = line.replace("\t", " ").strip() if separator == " " else line.rstrip("\n")
    if '"' not in line:
        return (
            [cell for cell in line.split(" ") if cell]
            if separator == " "
            else line.split(separator)
        )
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:  # a cell beyond the csv module's length limit
        return line.split(separator)


def trimmed(cells: Iterable[str]) -> list[str]:
    kept = [cell.strip() for cell in cells]
    while kept and not kept[-1]:
        kept.pop()
    return kept


def blank_comments(source: Source) -> None:
    """Move the comments to `source.comments`. Their lines stay, empty, so line numbers hold."""
    last = max(source.data.rfind(b"#"), source.data.rfind(b"%"))
    if last < 0 or source.comments:
        return
    marks = rb"[#%](?!\w)" if _names_start_with_marks(source.data[:100_000]) else rb"[#%]"
    comment = rb"\n[ \t]*(?!%b)%b.*" % (SPREADSHEET_ERROR.pattern.encode(), marks)
    end = source.data.find(b"\n", last) + 1 or len(source.data)
    top, counted, line = b"\n" + source.data[:end], 0, 0

    def set_aside(found: re.Match[bytes]) -> bytes:
        nonlocal counted, line
        line, counted = line + top.count(b"\n", counted, found.end()), found.end()
        source.comments[line] = found[0].decode().strip("\n")
        return b"\n"

    blanked = re.sub(comment, set_aside, top)
    if source.comments:
        source.data = blanked[1:] + memoryview(source.data)[end:]


def _names_start_with_marks(start: bytes) -> bool:
    """Hashtags do, and samples `#1`, `#2`. Then only a mark and a space make a comment."""
    start = re.sub(SPREADSHEET_ERROR.pattern.encode(), b"error", start)
    lines = start.split(b"\n")
    if 2 * sum(bool(re.match(rb"#\d+[\t;,| ]", line)) for line in lines) > len(lines):
        return True
    return re.search(rb'(?m)^(?:[^#%\s]|[#%]\w)\S*[\t;,| ]"?[#%]\w', start) is not None


def find_separator(lines: list[str]) -> str:
    """The one that cuts the most lines into the same number of cells, two or more."""

    def agreement(separator: str) -> int:
        widths = Counter(len(split_line(line, separator)) for line in lines)
        usual = max((lines for width, lines in widths.items() if width > 1), default=0)
        if separator == "," and all(map(_has_only_decimal_commas, lines[1:] or lines)):
            return 0
        if separator == "\t" and all(map(_is_aligned, lines)):
            return 0
        # Names may hold spaces, so any other separator wins if it fits most lines.
        return usual if separator == " " else 2 * usual

    return max(SEPARATORS, key=agreement) if any(map(agreement, SEPARATORS)) else "\t"


def _is_aligned(line: str) -> bool:
    """Whether runs of spaces part columns too; a name has single ones."""
    return re.search(r"\S  +\S", line) is not None


def _has_only_decimal_commas(line: str) -> bool:
    words = line.split()
    return len(words) > 2 and all(is_number(word) for word in words if "," in word)


def count_titles(rows: list[Row]) -> int:
    """How many rows stand above the table: lone cells, or lines above an empty row or a header."""
    widths = Counter(len(row.cells) for row in rows)
    usual = max(widths, key=lambda width: (widths[width], width))
    titles = 0
    for count, (row, below) in enumerate(pairwise(rows[: MAX_TITLES + 1]), 1):
        if len(row.cells) == usual:
            break
        lone = len(row.cells) == 1
        if below.line > row.line + 1 or (lone and titles == count - 1):
            titles = count
    return titles


def has_wordy_title(rows: list[Row]) -> bool:
    """Whether the first row is a sentence, where spaces part words as they part cells.

    It is if it alone has another width, and is neither a header nor a row with a name of two words.
    """
    top, body = rows[0].cells, [row.cells for row in rows[1:]]
    if len(body) < 2 or {len(cells) for cells in body} != {len(body[0])} - {len(top)}:
        return False
    ends_like_rows = is_number(top[-1]) and all(is_number(cells[-1]) for cells in body)
    # R leaves out the corner above the row names.
    cornerless = len(top) == len(body[0]) - 1 and len({cells[0] for cells in body}) == len(body)
    words = {cell for cell in top if not is_number(cell)}
    names = {cell for cells in body[1:] for cell in cells}
    above_header = not any(map(is_number, body[0])) and is_number(body[-1][-1])
    header_like = cornerless and not above_header
    return len(words) > 1 and words.isdisjoint(names) and not (ends_like_rows or header_like)
