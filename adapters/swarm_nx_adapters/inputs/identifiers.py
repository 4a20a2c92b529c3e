"""Which columns of a table measure its rows, and which name them."""

import re
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from swarm_nx.errors import Change, option
from swarm_nx.kernels.jit import Floats
from swarm_nx_adapters.inputs.headings import genome_positions, heads_identifiers, is_blank
from swarm_nx_adapters.inputs.table import Column, Table

# Fewer rows could count by chance: in any order and any column, and in order in the first.
FEWEST_COUNTED, FEWEST_IN_ORDER = 10, 5
# More columns than this that number the rows are ranks.
MOST_COUNTERS = 2
# Typing errors and marks for a missing value are few, or come in few kinds.
MOST_STRAY_WORDS, MOST_STRAY_SHARE = 4, 0.02
# Text, since no number is written so.
_PADDED = re.compile(r"0\d+")


class Roles(NamedTuple):
    measured: list[int]
    naming: int | None
    others: list[int]
    """Text, and identifiers that do not name the rows."""
    notes: list[str]


def column_roles(
    table: Table,
    row_names: bool | None = None,
    as_text: Collection[str] = (),
    has_names: bool = False,
) -> Roles:
    """`row_names` is the user's word on the first column. An index `has_names` already."""
    numeric = [c for c in number_columns(table) if table.heading(c) not in as_text]
    identifiers = _whole_identifiers(table, numeric) | set(genome_positions(table.header))
    if not table.parsed[0] and any(map(_PADDED.fullmatch, table[0].names)):
        identifiers.add(0)
    if row_names is not None:
        identifiers = identifiers | {0} if row_names else identifiers - {0}
    elif identifiers.issuperset(numeric) and not _has_categories(table, numeric):
        identifiers = set()  # With nothing else to measure, they are the measurements.
    measured = [c for c in numeric if c not in identifiers]
    others = sorted(set(range(table.width)) - set(measured))
    naming = None
    if row_names is not False and not has_names:
        naming = 0 if row_names else _naming_column(table, others)
    notes: list[str] = []
    if naming in numeric and not row_names and not is_blank(table.heading(naming)):
        remedy = option("row_names", False) if naming == 0 else "another heading"
        notes.append(
            Change(
                f"The numbers under {table.named(naming)} name the rows in the result, and are no "
                f"feature. To keep them as one, give {remedy} when you read a file, or list a "
                "DataFrame's features."
            )
        )
    # pandas' and R's row numbers say nothing.
    unsaid = {naming, 0} if 0 in identifiers and is_blank(table.heading(0)) else {naming}
    return Roles(measured, naming, [c for c in others if c not in unsaid], notes)


def number_columns(table: Table) -> list[int]:
    """Without those that mix numbers and words, as codes such as `17599` and `PC 17599` do."""
    return [c for c in table.numeric_columns() if table.parsed[c] or not _is_mixed(table[c])]


def _is_mixed(column: Column) -> bool:
    worded = column.by_row([name[:1].isalpha() for name in column.names], bool) & column.is_text
    words = set(np.asarray(column.texts(), object)[worded])
    return bool(len(words) > MOST_STRAY_WORDS and worded.mean() > MOST_STRAY_SHARE)


def counts_rows(values: Floats) -> np.ndarray:
    """For each column, whether it holds 0, 1, 2, ... or 1, 2, 3, ... in any order."""
    ordered = np.sort(values, axis=0)
    return np.isin(ordered[0], (0, 1)) & (np.diff(ordered, axis=0) == 1).all(axis=0)


def _whole_identifiers(table: Table, numeric: list[int]) -> set[int]:
    values = table.numbers(numeric)
    is_whole = ~(values > np.floor(values)).any(axis=0) & np.isfinite(values).any(axis=0)
    whole, values = np.array(numeric, int)[is_whole], values[:, is_whole]
    counters = whole[counts_rows(values)].tolist()
    if len(counters) > MOST_COUNTERS:
        counters = []
    elif len(table) < FEWEST_COUNTED:
        in_order = len(table) >= FEWEST_IN_ORDER and (np.diff(values[:, :1], axis=0) == 1).all()
        counters = [0] if 0 in counters and in_order else []
    return {*counters, *_under_id(table, whole.tolist())}


def _under_id(table: Table, columns: list[int]) -> list[int]:
    return [c for c in columns if table.header and heads_identifiers(table.header[c])]


def _naming_column(table: Table, identifiers: list[int]) -> int | None:
    """The first column, else the first under an `id`, else the only one without repeats.

    Values that repeat as classes do name no rows, and a row counter gives way to names after it.
    """
    positions = genome_positions(table.header)
    fitting = [c for c in identifiers if c not in positions and not _holds_classes(table[c])]
    unique = [c for c in fitting if len(set(table[c].names) - {""}) == len(table)]
    if 0 in fitting:
        counter = bool(table.header) and is_blank(table.heading(0)) and table[0].is_whole
        return 1 if counter and 1 in unique else 0
    by_heading = _under_id(table, fitting)
    found = [c for c in by_heading if c in unique] or by_heading or unique
    return found[0] if by_heading or len(found) == 1 else None


def _has_categories(table: Table, numeric: list[int]) -> bool:
    return any(_holds_classes(table[c]) for c in range(table.width) if c not in numeric)


def _holds_classes(column: Column) -> bool:
    filled = column.by_row(list(map(bool, column.names)), bool).sum()
    return bool(2 * len(set(column.names) - {""}) <= filled or not filled)
