"""What a file holds, as the reader for its kind finds it."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from swarm_nx.errors import InputError, Message, Question, notes_only, option
from swarm_nx_adapters.examples import PREFIX, is_example
from swarm_nx_adapters.formats.aliases import read_aliases
from swarm_nx_adapters.formats.annotations import read_annotations
from swarm_nx_adapters.formats.biclusters import read_biclusters
from swarm_nx_adapters.formats.graphs import GraphOptions, read_edges
from swarm_nx_adapters.formats.groups import read_groups
from swarm_nx_adapters.formats.kinds import EXAMPLES, Kind, kind_of
from swarm_nx_adapters.formats.matrices import MatrixOptions, read_matrix_file
from swarm_nx_adapters.formats.matrices.lookups import read_symbols
from swarm_nx_adapters.formats.ontology import apply_ontology
from swarm_nx_adapters.formats.options import FileOptions
from swarm_nx_adapters.formats.saved import load
from swarm_nx_adapters.formats.signatures import format_of_bytes
from swarm_nx_adapters.formats.source import open_source
from swarm_nx_adapters.inputs.annotations import Annotations
from swarm_nx_adapters.inputs.bipartite import as_network
from swarm_nx_adapters.inputs.headings import layer_heading
from swarm_nx_adapters.inputs.matrices import Matrix
from swarm_nx_adapters.inputs.scaling import as_levels, looks_unlogged
from swarm_nx_adapters.inputs.smiles import structure_column
from swarm_nx_adapters.layers.inputs.times import cut_layers

MOST_LEVELS, MOST_SUGGESTED_LAYERS = 12, 200


@dataclass
class Survey:
    path: str
    options: FileOptions
    kind: Kind = "table"
    facts: dict[str, Any] = field(default_factory=dict)
    columns: list[str] = field(default_factory=list)
    """A table's columns of numbers, or a network's node attributes."""
    text_columns: list[str] = field(default_factory=list)
    samples: dict[str, dict[str, int]] = field(default_factory=dict)
    """For each annotation that sorts samples into a few groups, the size of each."""
    names: list[str] = field(default_factory=list)
    """The first few of its nodes, rows or members."""
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    readable: bool = True
    layers: dict[str, Any] = field(default_factory=dict)
    """The options that cut it into layers, if any do."""
    assumed: dict[str, Any] = field(default_factory=dict)
    """The options with which it was read after all, where its reader had a question."""


def survey(path: str, kind: Kind | None, options: FileOptions) -> Survey:
    """A file that cannot be opened is an error; one that its reader refuses has a problem."""
    found, text = Survey(path, options), {}
    if is_example(path):
        if (name := path.removeprefix(PREFIX).lower()) not in EXAMPLES:
            raise InputError(f"There is no {path:.80}. Choose from {', '.join(EXAMPLES)}.")
        found.kind = kind or EXAMPLES[name]
    else:
        source = open_source(path, options.encoding, options.format)
        found.kind = kind or kind_of(source, options)
        if not format_of_bytes(source.data, source.suffix):
            text = {"encoding": source.decoded.encoding}
        del source  # The reader opens it again, and it may be large.
    try:
        with notes_only():
            _SURVEYS[found.kind](found)
    except InputError as error:
        found.problems.append(error.message)
        found.readable = False
    if kind is None and _is_scatter(found):
        return survey(path, "table", options)
    found.facts |= text
    return found


def _is_scatter(found: Survey) -> bool:
    """Points with whole coordinates read as edges too, but as edges that hardly ever meet."""
    facts = found.facts
    if found.kind != "network" or not found.readable or is_example(found.path):
        return False
    numbered = all(name.lstrip("-").isdecimal() for name in found.names)
    return numbered and not facts["isolated_nodes"] and facts["nodes"] > 1.5 * facts["edges"] > 30


def _network(found: Survey) -> None:
    options = GraphOptions(**vars(found.options), signed=True)
    try:
        edges = read_edges(found.path, options)
    except Question as asked:
        if asked.option != "weight_column":
            raise
        found.problems.append(asked.message)
        found.assumed["unweighted"] = True
        edges = read_edges(found.path, replace(options, unweighted=True, signed=False))
    n, ends = len(edges.nodes), (edges.sources, edges.targets)
    links = sparse.coo_array((np.ones(len(edges.sources)), ends), (n, n))
    sizes = np.bincount(connected_components(links, directed=False)[1])
    found.facts |= {
        "nodes": n,
        "edges": len(edges.sources),
        "directed": edges.directed,
        "weighted": edges.weights is not None,
        "components": len(sizes),
        "largest_component": int(sizes.max(initial=0)),
        "isolated_nodes": int((sizes == 1).sum()),
        "self_loops": int((edges.sources == edges.targets).sum()),
        "two_sided": n > 2 and not np.isin(edges.sources, edges.targets, kind="table").any(),
    }
    if as_network(edges, None, False, None).sides is not None:
        found.facts["declares_sides"] = True
    if column := layer_heading(list(edges.edge_attributes)):
        found.facts["layer_column"] = column
        found.layers = _layer_options(column, edges.edge_attributes[column])
    if not len(edges.sources):
        found.problems.append("It has no edges.")
    elif edges.weights is not None:
        found.facts |= _range_of(edges.weights, "weight")
        if negative := (edges.weights < 0).sum():
            found.problems.append(
                Message(
                    f"{negative:,} weights are negative; {option('signed', True)} keeps those, "
                    f"and {option('min_score', 0)} drops them."
                )
            )
    found.columns, found.notes = list(edges.attributes), list(edges.notes)
    found.names = list(map(str, edges.nodes[:5]))


def _layer_options(column: str, cells: Any) -> dict[str, Any]:
    options: dict[str, Any] = {"layer_column": column}
    try:
        count = len(cut_layers(cells, None, ordered=False)[1])
        cut_layers(cells, None)
    except Question as asked:
        options[asked.option] = asked.choices[0]
    except InputError:
        return {}
    if count > MOST_SUGGESTED_LAYERS:
        options["window"] = "LENGTH"
    return options if count > 1 and "" not in cells else {}


def _table(found: Survey) -> None:
    read = read_matrix_file(found.path, MatrixOptions(**vars(found.options)))
    frame, values = read.frame, read.frame.to_numpy()
    found.columns, found.text_columns = list(map(str, frame)), list(map(str, read.text))
    found.names, found.notes = list(map(str, frame.index[:5])), read.notes
    gaps = ~np.isfinite(values)
    found.facts |= {
        "rows": len(frame),
        "columns": frame.shape[1],
        "gaps": int(gaps.sum()),
        "rows_with_gaps": int(gaps.any(axis=1).sum()),
    }
    if gaps.all():
        raise InputError(
            f"{read.name}: no column holds numbers. Give {option('kind')} if it is no table."
        )
    if (structures := structure_column(read.text)) is not None:
        found.facts["structures"] = str(structures)
    found.facts |= _range_of(values[~gaps], "value")
    found.facts["constant_columns"] = int((frame.min() == frame.max()).sum())
    found.facts["looks_unlogged"] = looks_unlogged(values)
    found.facts["stray_columns"] = len(read.stray)
    try:
        as_levels(Matrix(values, frame.index, frame.columns, bare=False), None, None)
    except Question as asked:
        found.problems.append(asked.message)
        found.assumed[asked.option] = False
    found.problems += [f"{cell}." for cell in read.stray[:3]]
    if repeats := frame.index.duplicated().sum():
        found.problems.append(f"{repeats:,} row names repeat, and will be numbered.")
    lowest, others = found.facts["min_value"], values[~gaps]
    if lowest in (-1, -99, -999, -9999) and not ((others > lowest) & (others < 0)).any():
        found.problems.append(
            Message(f"If {lowest:g} marks a gap, give {option('missing', int(lowest))}.")
        )
    for name, cells in read.samples.items():
        if 1 < cells.nunique() <= min(MOST_LEVELS, len(cells) - 1):
            found.samples[str(name)] = cells.value_counts(sort=False).to_dict()


def _range_of(values: np.ndarray, word: str) -> dict[str, float]:
    return {f"min_{word}": float(values.min()), f"max_{word}": float(values.max())}


def _count_sets(found: Survey, sets: Collection[Collection[Any]]) -> None:
    sizes, members = list(map(len, sets)), set().union(*sets)
    found.facts |= {"groups": len(sizes), "members": len(members)}
    found.facts |= {"smallest": min(sizes, default=0), "largest": max(sizes, default=0)}
    found.facts["overlapping"] = sum(sizes) > len(members)
    found.names = sorted(map(str, members))[:5]


def _groups(found: Survey) -> None:
    groups = read_groups(found.path, **vars(found.options))
    if not (isinstance(groups, list) and all(isinstance(group, set) for group in groups)):
        raise InputError(
            f"It holds a result that is not a list of groups. Leave out {option('kind')}."
        )
    _count_sets(found, groups)
    found.notes = list(getattr(groups, "notes", ()))


def _result(found: Survey) -> None:
    result = load(found.path)
    frame = result.to_frame()
    found.columns = list(map(str, frame))
    found.facts |= {"of": result.kind, "seed": result.run.seed, "rows": len(frame)}
    found.facts["predicts"] = hasattr(result, "predict")
    found.facts["has_groups"] = isinstance(result, list) and not found.facts["predicts"]


def _annotations(found: Survey) -> None:
    terms = read_annotations(found.path, **vars(found.options))
    found.facts |= {"names": len(terms), "terms": len(set().union(*terms.values()))}
    found.names, found.notes = list(terms)[:5], terms.notes


def _ontology(found: Survey) -> None:
    apply_ontology(terms := Annotations(), found.path)
    found.facts["terms"] = len(terms.parents)


def _count_names(found: Survey, lookup: dict[str, Any]) -> None:
    found.facts["names"], found.names = len(lookup), list(lookup)[:5]


def _biclusters(found: Survey) -> None:
    found.facts["biclusters"] = len(read_biclusters(found.path, **vars(found.options)))


_SURVEYS: dict[Kind, Callable[[Survey], None]] = {
    "network": _network,
    "table": _table,
    "groups": _groups,
    "annotations": _annotations,
    "ontology": _ontology,
    "aliases": lambda found: _count_names(found, read_aliases(found.path).shown),
    "symbols": lambda found: _count_names(found, read_symbols(found.path, found.options.encoding)),
    "biclusters": _biclusters,
    "result": _result,
}
