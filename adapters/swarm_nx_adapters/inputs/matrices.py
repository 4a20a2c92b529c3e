"""DataFrames, arrays and node attributes, as one checked array with its labels."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Any, Literal

import numpy as np

from swarm_nx.errors import Change, InputError, Message, option
from swarm_nx.kernels.jit import Floats
from swarm_nx_adapters.inputs.edges import EdgeList, float_or_nan, is_missing
from swarm_nx_adapters.inputs.graphs import is_instance, is_sparse, node_columns
from swarm_nx_adapters.inputs.headings import node_pair
from swarm_nx_adapters.inputs.origin import Origin

# A DataFrame, anything that numpy reads as a table, or a graph with node attributes.
AnyMatrix = Any
Features = Hashable | Iterable[Hashable] | None
Gaps = Literal["refuse", "allow", "drop", "blank"]

# Sums of squares of larger values would overflow.
LARGEST_VALUE = 1e140
DROP_ROWS = f"Fill it in, or drop such rows with {option('drop_missing', True)}."
# A sparse table is made dense up to 2 GB.
MAX_DENSE_CELLS = 250_000_000


@dataclass(frozen=True)
class Matrix:
    values: Floats
    """C-ordered. It may be the caller's own memory, or read-only, so it is never written to."""
    rows: Sequence[Hashable]
    """Distinct, so that results can hold them in sets."""
    columns: Sequence[Hashable]
    notes: tuple[str, ...] = ()
    bare: bool = True
    """Whether it came as a plain array, whose values are meant as they are."""


def is_graph(data: object) -> bool:
    hosts = "networkx", "igraph"
    return isinstance(data, EdgeList) or any(is_instance(data, host, "Graph") for host in hosts)


def is_network(data: Any) -> bool:
    """Whether a function that takes a table or a graph has been given a graph."""
    if is_instance(data, "pandas", "DataFrame"):
        return node_pair(list(map(str, data))) is not None
    return is_graph(data) or (is_sparse(data) and data.shape[0] == data.shape[-1])


def as_matrix(
    data: AnyMatrix,
    features: Features = None,
    *,
    exclude: Features = None,
    gaps: Gaps = "refuse",
    remedy: str = DROP_ROWS,
) -> Matrix:
    """Check a table, or the columns or node attributes of it that `features` names.

    A gap is NaN or None. It is refused with `remedy`, kept as NaN, or dropped with its row.
    Text and infinities are refused unless rows are dropped, or `blank` makes gaps of them.
    `data` may be a `Matrix` already.
    """
    notes = list(data.notes) if isinstance(data, Matrix | EdgeList) else []
    whole, framed = data, is_instance(data, "pandas", "DataFrame")
    if framed:
        data, notes = _measurements(data, features)
    cells, rows, columns = _labelled_cells(data, features)
    if exclude is not None and cells.ndim == 2:
        cells, columns = _without(exclude, cells, columns or range(cells.shape[1]), whole)
    bare = data.bare if isinstance(data, Matrix) else not (framed or is_graph(data))
    if cells.ndim != 2 or 0 in cells.shape:
        raise InputError(
            f"Expected a table with rows and columns, not {type(data).__name__} of shape "
            f"{cells.shape}. Open a file with swarm_nx.read_matrix(path), and give a single "
            "feature as one column, with reshape(-1, 1)."
        )
    rows = range(len(cells)) if rows is None else rows
    columns = range(cells.shape[1]) if columns is None else columns
    values = _as_floats(cells)
    if not isinstance(data, Matrix):
        line = table_line(cells.shape, data.index.name if framed else None)
        notes = [line, *(notes[1:] if isinstance(data, EdgeList) else notes)]
    if len(distinct := numbered_repeats(rows)) and distinct is not rows:
        notes.append(Change("Some row names repeat, so the repeats are numbered."))
    if not (values.min() >= -LARGEST_VALUE and values.max() <= LARGEST_VALUE):
        unusable = ~(np.abs(values) <= LARGEST_VALUE)
        if gaps == "blank":
            return Matrix(np.where(unusable, np.nan, values), distinct, columns, tuple(notes), bare)
        if gaps == "drop":
            kept = np.flatnonzero(~unusable.any(axis=1))
            if len(kept):
                names = [distinct[row] for row in kept.tolist()]
                notes.append(Change(f"Dropped {len(rows) - len(kept):,} rows with gaps or text."))
                return Matrix(values[kept], names, columns, tuple(notes), bare)
            remedy = "Every row has such a cell. Leave out the columns that hold them."
        elif gaps == "allow":
            unusable &= (
                ~np.isnan(values) if cells.dtype != object else ~np.vectorize(is_missing)(cells)
            )
        if unusable.any():
            row, column = np.unravel_index(unusable.argmax(), unusable.shape)
            place = _place(whole, rows[row], columns[column])
            raise InputError(f"{place} {_complaint(cells[row, column], gaps, remedy)}")
    return Matrix(values, distinct, columns, tuple(notes), bare)


def table_line(shape: tuple[int, ...], named_by: Hashable) -> Message:
    """The first of the notes on any table."""
    by = "" if named_by in (None, "") else f", with the rows named by `{named_by!s:.40}`"
    return Message(f"Read as a table of {shape[0]:,} rows and {shape[1]:,} columns{by}.")


def _place(data: AnyMatrix, row: Hashable, column: Hashable) -> str:
    """A cell, with its line if the table was read from a file, and perhaps transposed since."""
    cell = f"{row!r:.80}, column {column!r:.80}"
    for *names, line in data.attrs.get("gaps", ()) if hasattr(data, "attrs") else ():
        if sorted(names) == sorted([str(row), str(column)]):
            return f"{line}: row {cell}"
    return f"Row {cell}"


def _without(
    exclude: Features, cells: np.ndarray, columns: Sequence[Hashable], whole: AnyMatrix
) -> tuple[np.ndarray, list[Hashable]]:
    """A column that is left out anyway, as text or as the rows' names, may be named too."""
    known = list(columns)
    if is_instance(whole, "pandas", "DataFrame"):
        known += [*whole.columns, whole.index.name, *whole.attrs.get("text_columns", ())]
    known = list(dict.fromkeys(name for name in known if name is not None))
    unwanted = {known[place] for place in _positions(exclude, known)}
    kept = [place for place, name in enumerate(columns) if name not in unwanted]
    if not kept:
        raise InputError(f"{option('exclude', bare=True)} leaves no column. Keep at least one.")
    return cells[:, kept], [columns[place] for place in kept]


def left_out(columns: Iterable[Hashable]) -> Change:
    names = list(map(str, columns))
    shown = ", ".join([*names[:5], "..."] if len(names) > 5 else names)
    return Change(f"Left out columns of text or identifiers: {shown}.")


def _measurements(frame: Any, features: Features) -> tuple[Any, list[str]]:
    """The columns to use, under the names of the rows, and the notes."""
    from swarm_nx_adapters.inputs.identifiers import column_roles
    from swarm_nx_adapters.inputs.table import table_of

    earlier = frame.attrs.get("notes")
    notes = list(earlier) if isinstance(earlier, list) else []
    table = table_of(frame, Origin("The DataFrame", unit="row"))
    if frame.empty or not table.header:
        return frame, notes  # an array in all but name
    has_names = frame.index.name is not None or frame.index.dtype.kind != "i"
    roles = column_roles(table, has_names=has_names)
    if roles.naming is not None:
        frame = frame.set_axis(frame.iloc[:, roles.naming])
    if features is not None or not roles.measured:
        return frame, notes
    if roles.others:
        notes.append(left_out(frame.columns[roles.others]))
    return frame.iloc[:, roles.measured], notes + roles.notes


def dense(data: Any) -> Any:
    """A sparse table as an array; any other as it is."""
    if not is_sparse(data):
        return data
    if np.prod(data.shape, dtype=float) > MAX_DENSE_CELLS:
        raise InputError(
            f"This sparse table of shape {data.shape} has over {MAX_DENSE_CELLS:,} cells. Reduce "
            "its columns first, as with TruncatedSVD, or call toarray() if memory allows."
        )
    return data.toarray()


def node_attributes(graph: Any) -> Any:
    """A graph's node attributes as a DataFrame, in its own order of nodes."""
    import pandas as pd

    nodes, columns = node_columns(graph)
    return pd.DataFrame(columns, pd.Index(nodes, dtype=object, tupleize_cols=False))


def _labelled_cells(data: AnyMatrix, features: Features) -> tuple[np.ndarray, Any, Any]:
    if is_graph(data):
        data = node_attributes(data)
        if features is None:
            data = data.select_dtypes(["number", "bool"])
    if isinstance(data, Matrix):
        cells, rows, columns = data.values, data.rows, data.columns
    elif is_instance(data, "pandas", "DataFrame"):
        chosen = data if features is None else data.iloc[:, _positions(features, list(data))]
        rows = range(len(data)) if _counts_from_zero(data.index) else data.index.tolist()
        return chosen.to_numpy(), rows, chosen.columns.tolist()
    else:
        data = dense(data)
        try:
            cells, rows, columns = np.asarray(data), None, None
        except ValueError:
            raise InputError("The rows differ in length. Give each the same columns.") from None
        if cells.dtype.kind in "US":
            cells = np.asarray(data, object)
        if np.ma.is_masked(data):
            cells = np.where(data.mask, np.nan, cells)
    if features is None or cells.ndim != 2:
        return cells, rows, columns
    columns = columns or range(cells.shape[1])
    places = _positions(features, list(columns))
    return cells[:, places], rows, [columns[place] for place in places]


def _counts_from_zero(index: Any) -> bool:
    return is_instance(index, "pandas", "RangeIndex") and (index.start, index.step) == (0, 1)


def listed(features: Any) -> list[Hashable]:
    """One name or several, as a list."""
    single = isinstance(features, str) or not isinstance(features, Iterable)
    return [features] if single else list(features)


def _positions(features: Any, known: list[Hashable]) -> list[int]:
    wanted = listed(features)
    places: dict[Hashable, list[int]] = {}
    for place, name in enumerate(known):
        places.setdefault(name, []).append(place)
    wanted = [str(x) if isinstance(x, int) and x not in places else x for x in wanted]
    for name in wanted:
        if not isinstance(name, Hashable) or name not in places:
            several = " Give the option once for each column." if "," in str(name) else ""
            raise InputError(
                f"There is no column or node attribute {name!r}. Choose from {known[:30]}.{several}"
            )
    # A name that several columns share stands for each in turn.
    turns = {name: cycle(places[name]) for name in wanted}
    return [next(turns[name]) for name in wanted]


def _as_floats(cells: np.ndarray) -> Floats:
    """NaN for whatever is not a number. Text is never read as one."""
    if cells.dtype.kind in "biuf":
        return np.ascontiguousarray(cells, np.float64)
    return np.ascontiguousarray(np.frompyfunc(float_or_nan, 1, 1)(cells), np.float64)


def _complaint(cell: Any, gaps: Gaps, remedy: str) -> str:
    if is_missing(cell):
        return f"has no value. {remedy}"
    shown = cell.item() if isinstance(cell, np.generic) else cell
    wanted = f"holds {shown!r:.60}, not a number of a size up to {LARGEST_VALUE:g}."
    advice = "Fix the cell." if gaps == "allow" and remedy is DROP_ROWS else remedy
    return f"{wanted} {advice}" + (" Leave out a column of text." if isinstance(shown, str) else "")


def places_of(wanted: Sequence[Hashable], known: Sequence[Hashable]) -> list[int]:
    """Where a result's names lie in the data. Files hold names as text, so 3 and "3" are alike."""
    place = dict(zip(known, range(len(known)), strict=True))
    if strangers := [name for name in wanted if name not in place]:
        as_typed = {_as_typed(name): at for name, at in place.items()}
        for name in strangers:
            if _as_typed(name) not in as_typed:
                raise InputError(
                    f"{name!r:.60} is in the result but not in the data. Pass what was searched."
                )
            place[name] = as_typed[_as_typed(name)]
    return [place[name] for name in wanted]


def _as_typed(name: Hashable) -> Hashable:
    """A node in a layer is a pair, of which each half comes from a cell."""
    return tuple(map(str, name)) if isinstance(name, tuple) else str(name)


def numbered_repeats(rows: Sequence[Hashable]) -> Sequence[Hashable]:
    """Repeated names become `name (2)`, `name (3)`, ..."""
    if isinstance(rows, range) or len(taken := set(rows)) == len(rows):
        return rows
    seen: Counter[Hashable] = Counter()
    distinct = []
    for row in rows:
        name = row
        seen[row] += 1
        while seen[row] > 1 and (name := f"{row} ({seen[row]})") in taken:
            seen[row] += 1
        distinct.append(name)
    return distinct
