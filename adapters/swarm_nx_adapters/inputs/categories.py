"""Columns of categories, as columns of 0 and 1."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from swarm_nx.errors import InputError, option
from swarm_nx_adapters.inputs.graphs import is_instance
from swarm_nx_adapters.inputs.matrices import AnyMatrix, Features, is_graph, listed, node_attributes
from swarm_nx_adapters.inputs.origin import Origin

# Each value becomes a column. Text with more values than this names rows, and does not class them.
MOST_CATEGORIES = 50


class Encoded(NamedTuple):
    data: AnyMatrix
    features: Features
    exclude: Features
    categories: list[Hashable]
    """The columns that were encoded."""
    notes: Sequence[str] = ()


def with_indicators(data: AnyMatrix, features: Features, exclude: Features) -> Encoded:
    """Encode the categories that `features` names, or all of them if a table has no numbers."""
    if isinstance(features, Iterable):
        features = listed(features)  # An iterator can be read only once.
    unchanged = Encoded(data, features, exclude, [])
    frame = node_attributes(data) if is_graph(data) and features is not None else data
    if not is_instance(frame, "pandas", "DataFrame") or frame.empty:
        return unchanged
    unwanted = [] if exclude is None else listed(exclude)
    text, numbers = _text_and_numbers(frame)
    if features is not None:
        wanted = [name for name in listed(features) if name not in unwanted]
    elif any(name not in unwanted for name in numbers):
        return unchanged
    else:
        wanted = [name for name in text if name not in unwanted and _holds_classes(frame[name])]
    categories = [name for name in wanted if name in text]
    if not categories:
        return unchanged
    made = {name: indicators(frame[name]) for name in categories}
    columns = [column for name in wanted for column in made.get(name, [name])]
    names = ", ".join(f"{name!s:.40}" for name in categories[:10])
    note = f"Used categories as columns of 0 and 1: {names}{', ...' * (len(categories) > 10)}."
    return Encoded(joined(frame, made.values()), columns, None, categories, [note])


def _text_and_numbers(frame: Any) -> tuple[list[Hashable], list[Hashable]]:
    """The names of the columns of text, and of those that measure something."""
    from swarm_nx_adapters.inputs.identifiers import column_roles, number_columns
    from swarm_nx_adapters.inputs.table import table_of

    table, names = table_of(frame, Origin("The DataFrame", unit="row")), list(frame)
    numeric = set(number_columns(table))
    if len(numeric) == len(names):
        return [], names
    text = [name for c, name in enumerate(names) if c not in numeric and names.count(name) == 1]
    return text, [names[c] for c in column_roles(table).measured]


def indicators(column: Any) -> dict[str, np.ndarray]:
    """A column for each value, called `name=value`. Of two values, one says it all."""
    cells = _cells(column)
    values = sorted(set(cells) - {""})
    if len(values) > MOST_CATEGORIES:
        raise InputError(
            f"Column {column.name!r:.60} holds {len(values):,} different texts, and categories may "
            f"have {MOST_CATEGORIES}. Leave it out of {option('features', bare=True)}."
        )
    return {
        f"{column.name}={value}": np.where(cells == "", np.nan, cells == value)
        for value in (values[1:] if len(values) == 2 else values)
    }


def joined(frame: Any, made: Iterable[dict[str, np.ndarray]]) -> Any:
    import pandas as pd

    columns = {name: values for each in made for name, values in each.items()}
    whole = pd.concat([frame, pd.DataFrame(columns, frame.index)], axis=1)
    whole.attrs = frame.attrs
    return whole


def _cells(column: Any) -> np.ndarray:
    """As text, which is empty for a gap."""
    from swarm_nx_adapters.inputs.numerals import GAPS

    texts = np.array([str(cell).strip() for cell in column], object)
    return np.where(column.isna().to_numpy() | np.isin(texts, list(GAPS)), "", texts)


def _holds_classes(column: Any) -> bool:
    return 1 < len(set(_cells(column)) - {""}) <= min(MOST_CATEGORIES, len(column) // 2)
