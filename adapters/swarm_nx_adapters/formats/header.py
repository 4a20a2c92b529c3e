"""Whether a table's first row is a header. Every reader of tables asks here."""

from collections.abc import Callable
from itertools import zip_longest

import numpy as np

from swarm_nx_adapters.inputs.numerals import GAPS, any_number, is_number

# Columns enough to judge by, and the rows without which no row is unlike the others.
SAMPLE_COLUMNS, FEWEST_ROWS = 200, 8
# A column of numbers may hold some stray text.
LEAST_NUMERIC = 0.8
# A cell of the first row, and the filled cells below it.
Stack = tuple[str, list[str]]


def is_header(top: list[str], body: list[list[str]], recurs: Callable[[str], bool]) -> bool | None:
    """None where it could be either. `recurs` says whether a cell is found in any later row."""
    columns = zip_longest(*(cells[:SAMPLE_COLUMNS] for cells in body), fillvalue="")
    stacks = [
        (cell, [x for x in below if x not in GAPS])
        for cell, below in zip(top, columns, strict=False)
    ]
    words: list[Stack] = []
    numbers: list[Stack] = []
    names: list[Stack] = []
    for cell, below in stacks:
        if cell not in GAPS and below:
            numeric = sum(map(is_number, below)) > LEAST_NUMERIC * len(below) and cell not in below
            same_kind = is_number(cell) and 2 * sum(map(is_number, below)) > len(below)
            (numbers if same_kind else words if numeric else names).append((cell, below))
    if not body or (len(top) < 2 and not words):
        return False
    counted = top[1:] if not is_number(top[0]) else top
    if counted == list(map(str, range(max(len(counted), 2 - (top[0] == ""))))):
        return _is_pandas_header(top, body, stacks[len(top) - len(counted) :], recurs)
    named_below = any(recurs(cell) for cell, _ in names)
    if not top[0] and all(cells[0] for cells in body) and not _are_fractions(stacks[0][1]):
        return None if named_below else True  # the empty corner above the names of the rows
    odd_numbers = len(numbers) + len(names) > 1 and _are_unlike(numbers, bool(names))
    if words:
        in_doubt = named_below or (len(numbers) >= len(words) and not odd_numbers)
        return None if in_doubt else True
    if named_below:
        return False
    odd_names = 2 * sum(map(_differs_in_case_style, names)) > len(names)
    if numbers:
        return True if odd_names and odd_numbers else None if odd_names or odd_numbers else False
    return True if odd_names else False if all(map(_is_of_a_series, names)) else None


def _is_pandas_header(
    top: list[str], body: list[list[str]], stacks: list[Stack], recurs: Callable[[str], bool]
) -> bool | None:
    """`0,1,2` above other values. Above small whole numbers it could be a first edge."""
    if len(top) > 3 or not top[0].isdecimal():
        return True
    if not all(cell.isdecimal() for _, below in stacks for cell in below):
        return True
    absent = sum(not recurs(cell) for cell in top)
    if absent > 1 and len(top) > 2:
        return True
    return None if absent or top in body else False


def _are_fractions(cells: list[str]) -> bool:
    return sum(any_number(cell) % 1 > 0 for cell in cells) > 0.9 * len(cells)


def _are_unlike(numbers: list[Stack], beside_names: bool) -> bool:
    """As years, doses and wavelengths are unlike what was measured under them."""
    first = np.array([any_number(cell) for cell, _ in numbers])
    rows = [[*map(any_number, row)] for row in zip(*(below for _, below in numbers), strict=False)]
    if len(set(first)) < len(first) or len(rows) < 2:
        return False
    if numbers[1:] and all(cell.isdecimal() and _are_fractions(below) for cell, below in numbers):
        return True
    rest = np.ma.masked_invalid(rows)
    # A few rows show little of a column's range.
    margin = rest.std(0) if len(rows) >= FEWEST_ROWS else FEWEST_ROWS * abs(rest).max(0) + 1
    far = (first < rest.min(0) - margin) | (first > rest.max(0) + margin)
    series = _is_series(np.array([first, *rows]), beside_names)
    alone = len(rows) >= FEWEST_ROWS and series[0] and series[1:].mean() < 0.1
    return bool(alone or far.filled(False).mean() > 0.5)


def _is_series(rows: np.ndarray, beside_names: bool) -> np.ndarray:
    """For each row, whether it runs in order, or if it is short in even steps, as 2019 and 2020."""
    steps = np.diff(rows, axis=1)
    if rows.shape[1] > 6:
        return (steps > 0).all(axis=1) | (steps < 0).all(axis=1)
    if rows.shape[1] < (2 if beside_names else 4):  # as in the edge `1 2 3`
        return np.zeros(len(rows), bool)
    return np.isclose(steps, steps[:, :1] if rows.shape[1] > 2 else 1).all(axis=1)


def _differs_in_case_style(stack: Stack) -> bool:
    """As `Kinase` is above `AKT1` and `BAD`, or `giver` above `Ann Lee`."""
    cell, below = stack
    return (
        len(below) >= FEWEST_ROWS
        and not any(map(str.isdigit, cell[:-1]))
        and not _has_style(*stack)
    )


def _is_of_a_series(stack: Stack) -> bool:
    """As `gene1` is above `gene3`. Among a few rows, so is `a` above `c`."""
    cell, below = stack
    few = len(below) < 3 and len(cell) in map(len, below)
    return _has_style(cell, below) and (few or any(map(str.isdigit, cell)))


def _has_style(cell: str, below: list[str]) -> bool:
    return _style(cell) in map(_style, below)


def _style(name: str) -> tuple[bool, ...]:
    return name.isupper(), name.islower(), " " in name, any(map(str.isdigit, name))
