"""From the rows of a graph file to its edges: direction, weights and repeated rows."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from swarm_nx.errors import option
from swarm_nx_adapters.inputs.edge_options import EdgeOptions
from swarm_nx_adapters.inputs.edges import (
    LAYER,
    ROUNDING,
    EdgeList,
    as_indices,
    check_weights,
    reading_line,
    with_signs,
)
from swarm_nx_adapters.inputs.headings import SIGN, layer_heading, plain_word
from swarm_nx_adapters.inputs.origin import Origin

DIRECTIONS = {"directed": True, "undirected": False, "mutual": False}
TRUTHS = {"true": True, "false": False, "1": True, "0": False}
_UNWEIGHTED, _MIN_SCORE = option("unweighted", True), option("min_score")


@dataclass(frozen=True)
class RawGraph:
    """A file's edges as it lists them, unchecked."""

    names: Sequence[str]
    sources: Any
    targets: Any
    weights: Any = None
    weights_from: str = "its numbers"
    directed: bool = False
    lines: Any = None
    """The line of each edge, where the parser knows it."""
    attributes: dict[str, Sequence[Any]] = field(default_factory=dict)
    repeats_are_reports: bool = False
    """Whether rows of one pair report the same interaction, so that the highest weight stands."""
    filtered: bool = False
    """Whether the parser has applied `min_score` already."""
    edge_attributes: dict[str, Sequence[Any]] = field(default_factory=dict)
    """In the order of the edges."""
    declares_edges: bool = False
    """Whether the format says what each edge is, so that a repeated one is no mere copy."""
    one_way: Any = ()
    """Whether each edge is an arc, where the file says so edge by edge."""
    has_layers: bool = False
    """Whether the parser has set the edge attribute `LAYER`."""
    read_from: str = ""
    """The columns or the kind of matrix that a table's edges were found in."""

    def take(self, rows: np.ndarray) -> "RawGraph":
        def of(values: Any) -> Any:
            if values is None:
                return None
            return (values if hasattr(values, "dtype") else np.fromiter(values, object))[rows]

        per_edge = {x: of(getattr(self, x)) for x in ("sources", "targets", "weights", "lines")}
        attributes = {name: of(values) for name, values in self.edge_attributes.items()}
        return replace(self, **per_edge, edge_attributes=attributes)


def normalise_edges(raw: RawGraph, origin: Origin, options: EdgeOptions) -> EdgeList:
    raw = replace(raw, sources=as_indices(raw.sources), targets=as_indices(raw.targets))
    if len(raw.one_way):
        raw = _with_one_direction(raw, origin, options)
    if options.min_score is not None and not raw.filtered:
        raw = _above_min_score(raw, origin, options.min_score, options.signed)
    ignored = raw.weights is None or options.unweighted
    raw = replace(raw, weights=None if ignored else _checked(raw, origin, options.signed))
    signs = [name for name in raw.edge_attributes if plain_word(name) == SIGN]
    if options.signed and signs:
        weights, words = with_signs(raw.weights, raw.edge_attributes[signs[0]], raw.weights_from)
        raw = replace(raw, weights=weights, weights_from=words)
    directed = raw.directed if options.directed is None else options.directed
    backward = (raw.sources > raw.targets) & (not directed)
    sources, targets = raw.sources, raw.targets
    if options.layered:
        raw = _with_layers(raw, origin, options)
        sources, targets = _copies(raw)
    keys = np.where(backward, targets, sources).astype(np.int64) << 32
    keys |= np.where(backward, sources, targets)
    if raw.repeats_are_reports:
        raw = raw.take(_best_reports(keys, raw.weights, origin))
    elif not raw.declares_edges or directed != raw.directed:
        kept = _without_copies(keys, backward, (sources, targets), raw, origin)
        raw = raw if kept is None else raw.take(kept)
    weighted_by = None if raw.weights is None else raw.weights_from
    line = reading_line(len(raw.sources), directed, raw.read_from or origin.name, weighted_by)
    return EdgeList(
        raw.names,
        raw.sources,
        raw.targets,
        raw.weights,
        directed,
        attributes=raw.attributes,
        notes=(line, *origin.notes),
        edge_attributes=raw.edge_attributes,
    )


def _with_layers(raw: RawGraph, origin: Origin, options: EdgeOptions) -> RawGraph:
    """A table's parser has found the column already."""
    names = list(raw.edge_attributes)
    name = LAYER if raw.has_layers else options.layer_column or layer_heading(names)
    if name not in names:
        raise origin.question(
            f"which attribute holds each edge's layer or time? The edges have {names or 'none'}. "
            f"Give {option(options.layer_keyword)}.",
            options.layer_keyword,
            names,
        )
    return replace(raw, edge_attributes={LAYER: raw.edge_attributes[name]})


def _copies(raw: RawGraph) -> np.ndarray:
    """The ends, numbered anew in each layer, since a pair that returns in another is no repeat."""
    import pandas as pd

    layer = pd.factorize(pd.Series(raw.edge_attributes[LAYER]))[0] + 1
    ends = layer * len(raw.names) + [raw.sources, raw.targets]
    return pd.factorize(ends.ravel())[0].reshape(2, -1)


def _with_one_direction(raw: RawGraph, origin: Origin, options: EdgeOptions) -> RawGraph:
    """One arc makes the graph directed. Each undirected edge of it is then two arcs."""
    arcs = np.asarray(raw.one_way, bool)
    raw = replace(raw, directed=bool(arcs.any()))
    both = np.flatnonzero(~arcs & (raw.sources != raw.targets))
    if not raw.directed or options.directed is False or not len(both):
        return raw
    origin.note(f"{origin.name} has arcs too, so {len(both):,} edges became an arc each way.")
    ends = np.r_[raw.sources, raw.targets[both]], np.r_[raw.targets, raw.sources[both]]
    return replace(raw.take(np.r_[: len(arcs), both]), sources=ends[0], targets=ends[1])


def _checked(raw: RawGraph, origin: Origin, signed: bool) -> np.ndarray:
    def name_edge(edge: int) -> str:
        place = origin.place(None if raw.lines is None else raw.lines[edge])
        return f"{place}: edge {raw.names[raw.sources[edge]], raw.names[raw.targets[edge]]}"

    drop = "" if signed else f". To drop the negative ones, give {option('min_score', 0)}"
    return check_weights(raw.weights, name_edge, _UNWEIGHTED + drop, signed)


def _above_min_score(raw: RawGraph, origin: Origin, min_score: float, signed: bool) -> RawGraph:
    if raw.weights is None:
        raise origin.error(f"it has no weights for {_MIN_SCORE} to act on. Leave that option out.")
    weights = _checked(raw, origin, signed=True)
    kept = (np.abs(weights) if signed else weights) >= min_score
    note_min_score(origin, min_score, int(kept.sum()), len(kept))
    return raw.take(kept)


def note_min_score(origin: Origin, min_score: float, kept: int, rows: int) -> None:
    if not kept:
        raise origin.error(f"no row has a score of {min_score:g} or more. Lower {_MIN_SCORE}.")
    tell = origin.change if kept < rows else origin.note
    tell(
        f"Kept the {kept:,} of {rows:,} rows with a score of at least {min_score:g}; "
        f"{_MIN_SCORE} changes that."
    )


def _best_reports(keys: np.ndarray, weights: np.ndarray | None, origin: Origin) -> np.ndarray:
    """One row for each pair: the one with the highest weight."""
    order = np.lexsort([keys] if weights is None else [-weights, keys])
    kept = np.sort(order[np.diff(keys[order], prepend=-1) > 0])
    if len(kept) < len(keys):
        origin.change(f"{len(keys) - len(kept):,} rows repeat an interaction, which counts once.")
    return kept


def _without_copies(
    keys: np.ndarray, backward: np.ndarray, ends: tuple[Any, Any], raw: RawGraph, origin: Origin
) -> np.ndarray | None:
    """The rows to keep, if not all. A repeat is a parallel edge, unless each has its mirror."""
    ordered = np.sort(keys)
    repeats = int((ordered[1:] == ordered[:-1]).sum())
    if not repeats:
        return None
    # A table's repeated rows are events. Elsewhere, each edge twice is a careless conversion.
    if not raw.read_from and 2 * repeats == len(keys) > 4:
        amounts = np.ones(len(keys)) if raw.weights is None else raw.weights
        first, second = np.argsort(keys, kind="stable").reshape(-1, 2).T
        if (keys[first] == keys[second]).all() and (amounts[first] == amounts[second]).all():
            origin.change("Every edge is listed twice, and counts once.")
            return np.sort(first)
    mirrors = int(backward.sum())
    if mirrors == (ends[0] < ends[1]).sum() > 0 and are_mirrored(*ends, raw.weights):
        origin.change(
            "Every edge is listed in both directions, and counts once; "
            f"{option('directed', True)} keeps them apart."
        )
        if repeats > mirrors:
            origin.change(f"{repeats - mirrors:,} edges repeat a pair, and add to its weight.")
        return np.flatnonzero(~backward)
    arcs = np.sort(keys << 1 | backward)
    replies = repeats - int((arcs[1:] == arcs[:-1]).sum())
    apart = f" {replies:,} pairs go both ways; {option('directed', True)} keeps those apart."
    origin.change(
        f"{repeats:,} rows repeat a pair, and add to its weight.{apart if replies else ''}"
    )
    return None


def are_mirrored(sources: np.ndarray, targets: np.ndarray, weights: Any = None) -> bool:
    """Whether each edge is listed as often from one end as from the other, at the same weight."""
    keys = np.minimum(sources, targets).astype(np.int64) << 32 | np.maximum(sources, targets)
    halves = np.flatnonzero(sources < targets), np.flatnonzero(sources > targets)
    if weights is None:
        return np.array_equal(*(np.sort(keys[rows]) for rows in halves))
    forth, back = (rows[np.lexsort([weights[rows], keys[rows]])] for rows in halves)
    same = np.array_equal(keys[forth], keys[back])
    return same and np.allclose(weights[forth], weights[back], ROUNDING, 0, equal_nan=True)


def side_attribute(n_first: int, n_second: int) -> dict[str, Sequence[Any]]:
    """For nodes that are listed one side after the other."""
    return {"bipartite": [0] * n_first + [1] * n_second}
