"""Which columns of an edge table hold the nodes, the weights and the layers."""

import re
from itertools import combinations
from typing import NamedTuple

import numpy as np

from swarm_nx.errors import Question, option
from swarm_nx_adapters.inputs import headings
from swarm_nx_adapters.inputs.edge_options import EdgeOptions
from swarm_nx_adapters.inputs.identifiers import FEWEST_IN_ORDER, counts_rows
from swarm_nx_adapters.inputs.numerals import GAPS, UNIX_SECONDS
from swarm_nx_adapters.inputs.table import Column, Table

NAME_ENDS = f"{option('source_column')} and {option('target_column')}"
AS_TABLE = f"A table of measurements becomes a network with {option('neighbors')}."
# Pairs are sought among so many columns; a wider table must name its nodes.
MOST_COMPARED = 12
# Up to so many different numbers, such as ratings, are node numbers too by chance.
FEW_NUMBERS = 10
_DATE_OR_CLOCK = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}\b|\d\d?:\d\d\b")


class Roles(NamedTuple):
    ends: list[int]
    weight: int | None
    layer: int | None


def edge_roles(table: Table, options: EdgeOptions) -> Roles:
    if table.width < 2:
        raise table.origin.error(
            f"{table.row(0)[0]!r:.60} is not an edge. Each row needs two names. If something other "
            f"than a tab, comma, semicolon, bar or space parts them, give {option('sep')}.",
            table.frame.index[0],
        )
    keywords = "source_column", "target_column", "weight_column", options.layer_keyword
    wanted = options.source_column, options.target_column, options.weight_column
    given = [
        None if name in (None, "") else table.find(name, keyword)
        for name, keyword in zip([*wanted, options.layer_column], keywords, strict=True)
    ]
    if options.layered and given[3] is None:
        given[3] = _layer_column(table, options.layer_keyword)
    for one, other in combinations(range(4), 2):
        if given[one] is not None and given[one] == given[other]:
            both = f"{option(keywords[one])} and {option(keywords[other])}"
            raise table.origin.error(f"{both} name the same column. Give each its own.")
    source, target, weight, layer = given
    ends = _node_columns(table, [source, target], [weight, layer])
    if options.unweighted and options.min_score is None:
        return Roles(ends, None, layer)
    if weight is None:
        weight = _weight_column(table, [*ends, layer], options)
    return Roles(ends, weight, layer)


def _layer_column(table: Table, keyword: str) -> int:
    if name := headings.layer_heading(table.header):
        return table.header.index(name)
    problem = f"which column holds each edge's layer or time? Give {option(keyword)}."
    raise table.question(problem, keyword, table.titles)


def _node_columns(table: Table, given: list[int | None], taken: list[int | None]) -> list[int]:
    ends = [end for end in given if end is not None]
    if len(ends) == 2:
        return ends
    pair = headings.node_pair(table.header)
    if pair and all(c not in taken and x in (None, c) for c, x in zip(pair, given, strict=True)):
        # Apart or reversed, as in `drug,target,source`, one may mean something else.
        in_order = pair[1] == pair[0] + 1 and not _has_fractions(table[pair[1]])
        if in_order or _overlap(table, *pair):
            return pair
    free = [c for c in _could_hold_nodes(table) if c not in (*ends, *taken)]
    if len(free) < given.count(None):
        raise _which_nodes(table, "which columns hold the nodes?")
    if ends:
        partners = [c for c in free if _overlap(table, ends[0], c)][:1] or free
        if partners[1:] and not all(table[c].is_numeric for c in partners[1:]):
            raise _which_nodes(table, "which column holds the other nodes?")
        return [partners[0] if end is None else end for end in given]
    return _pair_by_values(table, free, in_doubt=pair is not None)


def _could_hold_nodes(table: Table) -> list[int]:
    """Without row numbers, and the columns whose standard heading says that they hold no nodes."""
    columns = [c for c in range(min(table.width, MOST_COMPARED)) if not table[c].is_empty]
    if table.header and len(columns) > 2:
        aside = headings.headed(table.header, [*headings.WEIGHTS, headings.SIGN, *headings.TIMES])
        aside += [0] if headings.is_blank(table.heading(0)) else []
        if headings.plain_word(table.heading(0)) == "id" and len(table[0].names) == len(table):
            aside += [0] if _overlap(table, *columns[1:3]) else []
        columns = [c for c in columns if c not in aside]
    return columns


def _pair_by_values(table: Table, free: list[int], in_doubt: bool) -> list[int]:
    """The first two if they share names; else the one pair that does; else the first two."""
    first, others = free[:2], free[2:]
    named = [c for c in free if not _has_fractions(table[c])]
    rivals = {
        pair: share
        for pair in combinations(named, 2)
        if list(pair) != first and (share := _overlap(table, *pair)) and not _by_chance(table, pair)
    }
    shared = _overlap(table, *first) if set(first) <= set(named) else 0
    if shared:
        # A counter or a clock before the nodes shares some numbers with them too.
        if rivals and table[first[0]].is_numeric:
            counter = len(table) >= FEWEST_IN_ORDER and counts_rows(table.numbers(first[:1]))[0]
            for pair, share in rivals.items():
                if share > 2 * shared or (counter and pair == (first[1], others[0])):
                    raise _which_pair(table, first, pair)
        return first
    if others and (first[1], others[0]) in rivals and _holds_times(table[first[0]]):
        return [first[1], others[0]]
    if rivals:
        pair = max(rivals, key=rivals.__getitem__)
        # Two later columns, or two of numbers, may be attributes such as `start` and `end`.
        if len(rivals) == 1 and pair[0] in first and not table[pair[0]].is_numeric:
            return list(pair)
        raise _which_pair(table, first, pair)
    if not set(first) <= set(named):
        raise _which_nodes(table, f"fractions are no names of nodes. {AS_TABLE} Otherwise:")
    if in_doubt or not all(table[c].is_numeric for c in others):
        raise _which_nodes(table, "no two columns share names, so which hold the nodes?")
    if others and any(_holds_times(table[c]) for c in first):
        raise _which_nodes(table, "one of the first two columns may hold times, and not nodes.")
    return first


def _overlap(table: Table, one: int, other: int) -> float:
    """The share of their names that two columns have in common."""
    ones, others = (_values(table[c]) for c in (one, other))
    shared = len(ones & others)
    return shared and shared / (len(ones) + len(others) - shared)


def _values(column: Column) -> set[str]:
    """`7.0` is `7`, as where one column was saved as floats."""
    names = set(column.names) - GAPS
    return {name.removesuffix(".0") for name in names} if "." in "".join(names) else names


def _by_chance(table: Table, pair: tuple[int, int]) -> bool:
    few = [table[c].is_numeric and len(table[c].names) <= FEW_NUMBERS for c in pair]
    return any(few) and not (all(few) and _overlap(table, *pair) > 0.5)


def _has_fractions(column: Column) -> bool:
    return bool(2 * column.fractions.sum() >= len(column.cells))


def _holds_times(column: Column) -> bool:
    """Dates and clocks as text, or Unix times."""
    if not column.is_numeric:
        return all(map(_DATE_OR_CLOCK.match, column.names))
    least, most = UNIX_SECONDS
    low, high = column.numbers.min(), column.numbers.max()
    return any(least * unit <= low and high <= most * unit for unit in (1, 1000))


def _is_clock(column: Column) -> bool:
    """Many whole numbers that never fall, like the seconds since the start of a log."""
    steps = np.diff(column.numbers)
    return bool((steps >= 0).all() and (steps > 0).sum() > 2 * FEW_NUMBERS and column.is_whole)


def _which_nodes(table: Table, problem: str) -> Question:
    return table.question(f"{problem} Give {NAME_ENDS}.", "source_column", table.titles)


def _which_pair(table: Table, first: list[int], rival: tuple[int, int]) -> Question:
    pairs = (" and ".join(map(table.named, pair)) for pair in (first, rival))
    return _which_nodes(table, f"the nodes could be in {', or in '.join(pairs)}.")


def _weight_column(table: Table, taken: list[int | None], options: EdgeOptions) -> int | None:
    others = [c for c in range(table.width) if c not in taken]
    named = [c for c in headings.headed(table.header, ["weight"]) if c in others]
    named = named or [c for c in headings.headed(table.header, headings.WEIGHTS) if c in others]
    if len(named) == 1:
        return named[0]
    signs = headings.headed(table.header, [headings.SIGN]) if options.signed else []
    aside = {*signs, *headings.headed(table.header, headings.TIMES)}
    numeric = [
        c
        for c in others[: 2 * MOST_COMPARED]
        if c not in aside and not np.isnan(table[c].numbers).all()
    ]
    if not all(name.isdecimal() for name in filter(None, table.header)):  # pandas' say nothing
        doubtful = named or [c for c in numeric if _could_weigh(table, c)]
    else:
        after = [c for c in numeric if c > max(end for end in taken[:2] if end is not None)]
        untimed = [c for c in after if not (_holds_times(table[c]) or _is_clock(table[c]))]
        if len(untimed) == 1:
            return untimed[0]
        doubtful = untimed or after
    if not doubtful:
        return None
    choices = list(map(table.titles.__getitem__, doubtful))
    or_not = "" if options.needs_weights else f", or {option('unweighted', True)}"
    raise table.question(
        f"{table.named(doubtful[0])} holds numbers, which may or may not be weights. Give "
        f"{option('weight_column', choices[0])} to use them{or_not}."
        + (f" {AS_TABLE}" if doubtful[1:] else ""),
        "weight_column",
        choices,
    )


def _could_weigh(table: Table, column: int) -> bool:
    """Identifiers and truth values could not."""
    is_identifier = headings.heads_identifiers(table.heading(column)) and table[column].is_whole
    is_truth = table[column].names[0].lower() in ("true", "false")
    return table[column].is_numeric and not (is_identifier or is_truth)
