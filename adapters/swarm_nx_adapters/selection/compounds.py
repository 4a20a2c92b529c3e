"""What a search is given: the screened descriptors, the target, and the rows kept together."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from swarm_nx.errors import Caveat, Change, InputError, Message, option
from swarm_nx.run import Run
from swarm_nx_adapters.inputs.classes import Classes
from swarm_nx_adapters.inputs.matrices import AnyMatrix, table_line
from swarm_nx_adapters.inputs.smiles import structure_column
from swarm_nx_adapters.selection.folds import check_folds, repeats
from swarm_nx_adapters.selection.inputs import descriptors
from swarm_nx_adapters.selection.inputs.assays import (
    Bounds,
    logarithms,
    split_bounds,
    wants_logarithm,
)
from swarm_nx_adapters.selection.inputs.descriptors import Descriptors, by_row, find_column, is_name
from swarm_nx_adapters.selection.inputs.leaks import NEAR_LEAK
from swarm_nx_adapters.selection.inputs.molecules import NOT_SMILES
from swarm_nx_adapters.selection.inputs.structures import Structures, read_structures
from swarm_nx_adapters.selection.inputs.targets import check_sizes, read_target
from swarm_nx_adapters.selection.inputs.units import Unit, commonest_unit, conversion

LISTED_NAMES = 5
_BOUNDED = "a bound such as <6, not a measurement"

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
    log_target: bool | None
    units: Hashable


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
    log_target: bool
    unit: Unit | None
    bounds: Bounds
    """On the scale of the model."""
    descriptors: pd.DataFrame
    """Of all the rows, those with a bound too."""
    fingerprints: list[int]
    """Of the structures that are fitted."""


class _Target(NamedTuple):
    """On the scale of the model, with a gap in each row that is not to be fitted."""

    values: np.ndarray
    classes: Classes | None
    bounds: Bounds
    logged: bool
    unfitted: dict[str, np.ndarray]
    """By reason, the rows whose value was given and has been made a gap."""
    notes: list[str]
    unit: Unit | None = None


def _as_modelled(frame: pd.DataFrame, measured: pd.Series, asked: Request) -> _Target:
    spelt = set(map(str, _listing(asked.exclude)))
    excluded = {name for name in frame if str(name) in spelt}
    exact, bounds = split_bounds(frame, measured, excluded)
    values, classes, notes = read_target(exact)
    if classes:
        for name in "log_target", "units":
            if getattr(asked, name):
                raise InputError(
                    f"Two classes have no logarithm or unit. Leave out {option(name)}."
                )
        return _Target(values, classes, bounds, False, {_BOUNDED: bounds.sides != 0}, notes)
    given = np.isfinite(bounds.limits)
    unit = commonest_unit(frame, given, asked.units, excluded)
    factors, on_units = conversion(frame, given, unit)
    values = values * factors
    bounds = Bounds(bounds.sides * np.isfinite(factors), bounds.limits * factors)
    logged, on_logarithm = wants_logarithm(values, asked.log_target)
    unfitted = {
        _BOUNDED: bounds.sides != 0,
        "another unit, or none": given & np.isnan(factors),
        "0 has no logarithm": logged & (values == 0),
    }
    if logged:
        values, bounds = logarithms(values), bounds._replace(limits=logarithms(bounds.limits))
    return _Target(values, None, bounds, logged, unfitted, [*notes, *on_units, *on_logarithm], unit)


def prepare(data: AnyMatrix, asked: Request, run: Run) -> Compounds:
    frame, target = descriptors.as_frame(data), asked.target
    if isinstance(target, pd.Series) and not (data is frame or descriptors.is_graph(data)):
        target = target.to_numpy()  # an array has no labels to join by
    measured = by_row(frame, target, "the target")
    asked = replace(asked, exclude=_listing(asked.exclude))  # It may be an iterator.
    observed, classes, bounds, logged, unfitted, said, unit = _as_modelled(frame, measured, asked)
    notes = [
        table_line(frame.shape, frame.index.name),
        *map(Message, frame.attrs.get("notes", ())),
        *said,
    ]
    by_scaffold = _by_scaffold(frame, asked)
    roles = target, None if by_scaffold else asked.groups, asked.folds, asked.units
    used = {find_column(frame, x, role).name for x, role in _named(roles)}
    if asked.smiles is None:
        structures, computed, values = None, list[Hashable](), frame
        skipped, keep = _names(frame, asked.exclude, "exclude"), _names(frame, asked.keep, "keep")
        notes += _unused_structures(frame, skipped | used)
        table = run.offload(descriptors.screen, frame, observed, skipped | used, keep, unfitted)
        notes += _dropped(table.dropped_rows)
        for reason, names in table.set_aside.items():
            remedy = f". If it is a true descriptor, name it with {option('keep')}."
            notes.append(Change(_set_aside(reason, names) + remedy * (reason == NEAR_LEAK)))
    else:
        structures = read_structures(frame, asked.smiles, run)
        table, computed, values, said = _from_structures(
            frame, structures, observed, unfitted, used, asked, run
        )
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
    known = np.take(structures.fingerprints(), table.kept_rows).tolist() if structures else []
    return Compounds(
        frame,
        table,
        name,
        classes,
        computed,
        folds,
        members,
        grouping,
        notes,
        logged,
        unit,
        bounds,
        values,
        known,
    )


def _unused_structures(frame: pd.DataFrame, skipped: set[Hashable]) -> list[str]:
    if (name := structure_column(frame)) is None or name in skipped:
        return []
    remedy = option("smiles", str(name))
    if len(frame.select_dtypes("number").columns.difference(list(skipped), sort=False)) == 0:
        raise InputError(
            f"The table has structures and no descriptors. Give {remedy} to compute them."
        )
    return [
        Caveat(f"The structures in {name!r:.60} were not used. Give {remedy} to model from them.")
    ]


def _named(roles: tuple[Any, ...]) -> Iterator[tuple[Hashable, str]]:
    for given, role in zip(
        roles, ("the target", "the groups", "the folds", "the units"), strict=True
    ):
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
    distinct = frame.iloc[:0, ~frame.columns.duplicated()]
    return {find_column(distinct, name, role).name for name in _listing(given)}


def _listing(given: Names) -> list[Hashable]:
    names = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    return [name for name in names if name is not None]


def _from_structures(
    frame: pd.DataFrame,
    structures: Structures,
    observed: np.ndarray,
    unfitted: dict[str, np.ndarray],
    used: set[Hashable],
    asked: Request,
    run: Run,
) -> tuple[Descriptors, list[Hashable], pd.DataFrame, list[str]]:
    """RDKit's descriptors and the columns to keep, so that a prediction needs no others."""
    faults = structures.rows_by_fault()
    unparsed = sorted(row for fault in NOT_SMILES for row in faults.get(fault, ()))
    if 2 * len(unparsed) > len(frame):
        raise InputError(
            f"Most of {asked.smiles!r:.60} is not SMILES, such as "
            f"{structures.smiles.iloc[unparsed[0]]!r:.60}. Give "
            f"{option('smiles')} the column of structures."
        )
    values = structures.descriptors(None, run)
    headings = pd.DataFrame(columns=[*frame.columns, *values.columns])
    skipped, keep = _names(headings, asked.exclude, "exclude"), _names(headings, asked.keep, "keep")
    own = [name for name in dict.fromkeys(frame) if name in keep - used]
    values = values.drop(columns=[*own, *used], errors="ignore")
    parsed = structures.are_sound()
    both = values.assign(**{str(n): find_column(frame, n, "keep").to_numpy() for n in own})
    # No descriptor of a structure is a leak, even where it rises with the target.
    unfitted = {reason: rows[parsed] for reason, rows in unfitted.items()}
    screened = both[parsed], observed[parsed], skipped, set(both), unfitted
    table = run.offload(descriptors.screen, *screened)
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
    return table, list(values), both, notes


def _dropped(rows: dict[str, list[Hashable]]) -> list[Change]:
    return [Change(f"Dropped {_listed('row', why, names)}") for why, names in rows.items()]


def _set_aside(reason: str, columns: list[Hashable]) -> str:
    return f"Set aside {_listed('column', reason, columns)}"


def _listed(noun: str, reason: str, names: list[Hashable]) -> str:
    first = ", ".join(f"{name!s:.60}" for name in names[:LISTED_NAMES])
    plural, more = "s" if len(names) > 1 else "", ", ..." if names[LISTED_NAMES:] else ""
    return f"{len(names):,} {noun}{plural} ({reason}): {first}{more}"
