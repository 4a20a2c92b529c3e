"""What a search is given: the screened descriptors, the target, and the rows kept together."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from swarm_nx.errors import Change, InputError, Message, option
from swarm_nx.run import Run
from swarm_nx_adapters.inputs.classes import Classes
from swarm_nx_adapters.inputs.matrices import AnyMatrix, table_line
from swarm_nx_adapters.selection.folds import check_folds, repeats
from swarm_nx_adapters.selection.inputs import descriptors
from swarm_nx_adapters.selection.inputs.descriptors import Descriptors, by_row, find_column, is_name
from swarm_nx_adapters.selection.inputs.structures import Structures, read_structures
from swarm_nx_adapters.selection.inputs.targets import check_sizes, read_target

LISTED_NAMES = 5

Names = Hashable | Iterable[Hashable]


@dataclass(frozen=True)
class Request:
    """As `butterfly_features` takes them."""

    target: Any
    smiles: Hashable
    exclude: Names
    keep: Names
    folds: Any
    groups: Any


@dataclass(frozen=True)
class Compounds:
    frame: pd.DataFrame
    table: Descriptors
    target: Hashable
    classes: Classes | None
    computed: list[Hashable]
    """The descriptors that come from structures."""
    folds: int | np.ndarray
    groups: np.ndarray | None
    grouping: str | None
    notes: list[str]


def prepare(data: AnyMatrix, asked: Request, run: Run) -> Compounds:
    frame, target = descriptors.as_frame(data), asked.target
    if isinstance(target, pd.Series) and not (data is frame or descriptors.is_graph(data)):
        target = target.to_numpy()  # an array has no labels to join by
    measured = by_row(frame, target, "the target")
    observed, classes, notes = read_target(measured)
    notes = [
        table_line(frame.shape, frame.index.name),
        *map(Message, frame.attrs.get("notes", ())),
        *notes,
    ]
    by_scaffold = _by_scaffold(frame, asked)
    roles = target, None if by_scaffold else asked.groups, asked.folds
    used = {find_column(frame, x, role).name for x, role in _named(roles)}
    if asked.smiles is None:
        structures, computed = None, list[Hashable]()
        skipped, keep = _names(frame, asked.exclude, "exclude"), _names(frame, asked.keep, "keep")
        table = run.offload(descriptors.screen, frame, observed, skipped | used, keep)
        notes += _dropped(table.dropped_rows)
        notes += [Change(_set_aside(reason, names)) for reason, names in table.set_aside.items()]
    else:
        structures = read_structures(frame, asked.smiles, run.poll)
        table, computed, said = _from_structures(frame, structures, observed, used, asked, run)
        notes += said
    if classes:
        check_sizes(classes, table.target)
    groups = structures.scaffolds() if structures and by_scaffold else asked.groups
    folds, members = check_folds(frame, table, asked.folds, groups)
    grouping = None if groups is None else str(asked.groups) if is_name(asked.groups) else "given"
    if groups is None and isinstance(folds, int):
        members = repeats(table, structures.skeletons() if structures else None, folds)
        grouping = None if members is None else "structure" if structures else "equal descriptors"
    # A Series that happens to be called 0 does not make column 0 the target of new data.
    name = measured.name if is_name(target) or isinstance(measured.name, str) else None
    return Compounds(frame, table, name, classes, computed, folds, members, grouping, notes)


def _named(roles: tuple[Any, Any, Any]) -> Iterator[tuple[Hashable, str]]:
    for given, role in zip(roles, ("the target", "the groups", "the folds"), strict=True):
        if isinstance(given, str) or (is_name(given) and role != "the folds"):
            yield given, role


def _by_scaffold(frame: pd.DataFrame, asked: Request) -> bool:
    """A column of that name comes first."""
    if not isinstance(asked.groups, str) or asked.groups != "scaffold" or "scaffold" in frame:
        return False
    if asked.smiles is None:
        raise InputError(f"Scaffolds need structures. Name their column with {option('smiles')}.")
    return True


def _names(frame: pd.DataFrame, given: Names, role: str) -> set[Hashable]:
    """The columns of these names, even where several share one."""
    names = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    distinct = frame.iloc[:0, ~frame.columns.duplicated()]
    return {find_column(distinct, name, role).name for name in names if name is not None}


def _from_structures(
    frame: pd.DataFrame,
    structures: Structures,
    observed: np.ndarray,
    used: set[Hashable],
    asked: Request,
    run: Run,
) -> tuple[Descriptors, list[Hashable], list[str]]:
    """RDKit's descriptors and the columns to keep, so that a prediction needs no others."""
    faults = structures.rows_by_fault()
    if 2 * len(faults.get("SMILES that does not parse", ())) > len(frame):
        raise InputError(
            f"Most of {asked.smiles!r:.60} is not SMILES, such as "
            f"{structures.smiles.iloc[faults['SMILES that does not parse'][0]]!r:.60}. Give "
            f"{option('smiles')} the column of structures."
        )
    values = structures.descriptors(None, run.poll)
    headings = pd.DataFrame(columns=[*frame.columns, *values.columns])
    skipped, keep = _names(headings, asked.exclude, "exclude"), _names(headings, asked.keep, "keep")
    own = [name for name in dict.fromkeys(frame) if name in keep - used]
    values = values.drop(columns=[*own, *used], errors="ignore")
    parsed = np.array([fault is None for fault in structures.faults])
    both = values.assign(**{str(n): find_column(frame, n, "keep").to_numpy() for n in own})
    # No descriptor of a structure is a leak, even where it rises with the target.
    table = run.offload(descriptors.screen, both[parsed], observed[parsed], skipped, set(both))
    notes = [*structures.notes(), *_dropped(table.dropped_rows)]
    for reason, names in table.set_aside.items():
        kind = Change if set(names) & set(map(str, own)) else Message
        notes.append(kind(_set_aside(reason, names)))
    others = frame.loc[:, ~frame.columns.isin([*own, *used, *skipped])].select_dtypes("number")
    if unused := list(others):
        listed = _set_aside("not from the structure", unused)
        notes.append(Change(f"{listed}. To use one, name it with {option('keep')}."))
    table = replace(
        table,
        kept_rows=np.flatnonzero(parsed)[table.kept_rows],
        dropped_rows={why: frame.index[rows].tolist() for why, rows in faults.items()}
        | table.dropped_rows,
        set_aside=table.set_aside | ({"not from the structure": unused} if unused else {}),
    )
    return table, list(values), notes


def _dropped(rows: dict[str, list[Hashable]]) -> list[Change]:
    return [Change(f"Dropped {_listed('row', why, names)}") for why, names in rows.items()]


def _set_aside(reason: str, columns: list[Hashable]) -> str:
    return f"Set aside {_listed('column', reason, columns)}"


def _listed(noun: str, reason: str, names: list[Hashable]) -> str:
    first = ", ".join(f"{name!s:.60}" for name in names[:LISTED_NAMES])
    plural, more = "s" if len(names) > 1 else "", ", ..." if names[LISTED_NAMES:] else ""
    return f"{len(names):,} {noun}{plural} ({reason}): {first}{more}"
