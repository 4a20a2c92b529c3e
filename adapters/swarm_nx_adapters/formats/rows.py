"""Delimited text as rows of cells: its separator, its comments and its quotes."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from swarm_nx.errors import InputError, option
from swarm_nx_adapters.inputs.numerals import SPREADSHEET_ERROR, is_number
from swarm_nx_adapters.inputs.origin import Origin

# In order of preference. A space stands for any run of spaces and tabs.
SEPARATORS = "\t", ";", ",", "|", " "
SAMPLE_ROWS = 200
FILLER = ' \t\n,;|"'
_SEPARATOR_WORDS = {"tab": "\t", r"\t": "\t", "space": " ", r"\s+": " "}
_MARK = rf"[ \t]*(?!{SPREADSHEET_ERROR.pattern})[#%]"
# Excel's line that names the separator, and Markdown's fences and rules.
_NO_ROW = r'"?sep=.?"?|```\w*|\|?(?: *:?-{3,}:? *\|)+(?: *:?-{3,}:?)?'


class Row(NamedTuple):
    line: int
    cells: list[str]


def trimmed(cells: Iterable[str]) -> list[str]:
    """Stripped, and without the empty ones at the end."""
    kept = list(map(str.strip, cells))
    del kept[filled_width(kept) :]
    return kept


def filled_width(cells: Sequence[str]) -> int:
    return next((width for width in range(len(cells), 0, -1) if cells[width - 1].strip()), 0)


def cell_at(cells: Sequence[str], column: int) -> str:
    """Empty where the row ends before it."""
    return cells[column] if column < len(cells) else ""


def usual_width(rows: Iterable[list[str]]) -> int:
    widths = Counter(map(len, rows))
    return max(widths, key=lambda width: (widths[width], width))


def lines_of(text: str) -> Iterator[str]:
    """One at a time, without a copy of the whole text."""
    return (found[0] for found in re.finditer(r".*\n|.+", text))


def split_line(line: str, separator: str, quoted: bool = True) -> list[str]:
    line = _spaced(line, separator).rstrip("\n")
    if quoted and '"' in line:
        return next(_reader([line], len(line), separator, strict=False))
    return list(filter(None, line.split(" "))) if separator == " " else line.split(separator)


def split_rows(
    text: str, separator: str, quoted: bool, origin: Origin, first: int = 1
) -> Iterator[Row]:
    """Every row, the empty ones too, with the line that it starts on."""
    if not (quoted and '"' in text):
        for number, line in enumerate(lines_of(text), first):
            yield Row(number, split_line(line, separator, quoted=False))
        return
    lines = (_spaced(line, separator) for line in lines_of(text))
    reader, number = _reader(lines, len(text), separator, strict=True), first
    try:
        for cells in reader:
            if reader.line_num + first - 1 > number and _swallows_rows(cells, separator):
                raise csv.Error
            yield Row(number, cells)
            number = reader.line_num + first
    except csv.Error:
        raise origin.error(
            "the quote in this row does not close at the end of its cell. Remove it, or double it "
            "and put quotes round the cell.",
            number,
        ) from None


def _spaced(line: str, separator: str) -> str:
    return line.replace("\t", " ").strip(" \n") + "\n" if separator == " " else line


def _reader(lines: Iterable[str], longest: int, separator: str, strict: bool) -> Any:
    # A list of members may pass the module's limit, which guards nothing here.
    csv.field_size_limit(max(csv.field_size_limit(), min(longest, 2**31 - 1)))
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _swallows_rows(cells: list[str], separator: str) -> bool:
    """Whether all the lines that a row spans are whole rows, as between two ditto marks."""
    lines = "\0".join(cells).split("\n")
    widths = [line.count("\0") + line.count(separator) + 1 for line in lines]
    return len(cells) > 1 and all(width == len(cells) for width in widths)


def first_lines(text: str) -> list[str]:
    """Those that are surely rows. If hardly any is, those too that start as a hashtag does."""
    for mark in _MARK, rf"{_MARK}(?:[\s#%]|$)":
        no_row = re.compile(rf"{mark}|(?:{_NO_ROW}) *$")
        lines = (line for line in lines_of(text) if line.strip(FILLER) and not no_row.match(line))
        if len(found := list(islice(lines, SAMPLE_ROWS))) > 1:
            break
    return found


def separator_named(given: str) -> str:
    separator = _SEPARATOR_WORDS.get(given, given)
    if not (isinstance(separator, str) and len(separator.encode()) == 1) or separator in '"\r\n\0':
        raise InputError(
            f"{option('sep', bare=True)} is {given!r:.40}; pass one character, tab or space."
        )
    return separator


def find_separator(text: str, lines: list[str], ragged: bool) -> str:
    """The one that cuts the most lines into the same number of cells, two or more."""
    if declared := re.match(r'\s*"?sep=([\t;,| ])"?\n', text):
        return declared[1]
    if between_quotes := re.match(r'"[^"]*"([\t;,|])"', lines[0]):
        return between_quotes[1]

    def agreement(separator: str) -> int:
        widths = Counter(len(split_line(line, separator)) for line in lines)
        counts = [count for width, count in widths.items() if width > 1]
        fitting = sum(counts) if ragged else max(counts, default=0)
        if separator != " " and _spaces_part_cells(separator, lines, fitting == len(lines)):
            return 0
        # Names may hold spaces, so any other separator wins if it fits most lines.
        return fitting if separator == " " else 2 * fitting

    scores = {separator: agreement(separator) for separator in SEPARATORS}
    return max(scores, key=scores.__getitem__)


def _spaces_part_cells(mark: str, lines: list[str], fits_all: bool) -> bool:
    """Whether the mark only aligns columns, or lies within words: `1,5` or `sp|P04637|P53`."""
    if mark == "\t":
        return all(re.search(r"\S  +\S", line) for line in lines)
    rows = [line.split(maxsplit=20) for line in lines[1:] or lines]
    if len(set(map(len, rows))) > 1 or len(rows[0]) < 2:
        return False
    marked = [word for words in rows for word in words[:20] if mark in word]
    if any(word.strip(mark) != word or '"' in word for word in marked):
        return False
    weighted = all(len(words) > 2 and is_number(words[-1]) for words in rows)
    if mark == "|":
        return weighted or all(mark in word for words in rows for word in words[:2])
    return (weighted and not fits_all) or (len(rows[0]) > 2 and all(map(is_number, marked)))


def without_comments(text: str, separator: str, lines: list[str]) -> tuple[str, dict[int, str]]:
    """The text with empty lines for its comments, and those by their line numbers.

    A line that starts with `#` or `%` is a row if a name follows at once, and if it has as many
    cells as one of the `lines`.
    """
    last = max(map(text.rfind, ("#", "%", "```", "---", "sep=")))
    if last < 0:
        return text, {}
    widths = {len(split_line(line, separator)) for line in lines} - {1}
    top = "\n" + text[: text.find("\n", last) + 1 or len(text)]
    comments: dict[int, str] = {}
    counted = number = 0

    def blanked(found: re.Match[str]) -> str:
        nonlocal counted, number
        number, counted = number + top.count("\n", counted, found.end()), found.end()
        if line := found["marked"]:
            named = re.match(r"[ \t]*[#%][^\s#%]|\t", line) or line[1:2] == separator != " "
            if named and len(split_line(line, separator)) in widths:
                return found[0]
            comments[number] = line
        return "\n"

    kept = re.sub(rf"\n(?:(?P<marked>{_MARK}.*)|(?:{_NO_ROW}) *(?=\n|\Z))", blanked, top)
    if separator == " ":
        kept = re.sub(r'(?m) # [^"\n]*$', "", kept)
    return (text if kept == top else kept[1:] + text[len(top) - 1 :]), comments
