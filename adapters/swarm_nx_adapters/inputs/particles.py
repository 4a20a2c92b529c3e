"""Checks that only particle clustering and candidate genes need."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

from swarm_nx.errors import InputError
from swarm_nx.methods.clusters.published import ParticleSettings
from swarm_nx.record import Variant
from swarm_nx_adapters.inputs.options import check_choice, check_count, check_number, check_variant

# Merging centres takes time that grows with the square of their number.
MAX_CLUSTERS = 5000


def check_cluster_count(n_clusters: int | None) -> int | None:
    if n_clusters is not None and check_count("n_clusters", n_clusters) > MAX_CLUSTERS:
        raise InputError(f"n_clusters is {n_clusters:,}; ask for at most {MAX_CLUSTERS:,}.")
    return None if n_clusters is None else int(n_clusters)


def check_settings(variant: Variant, given: ParticleSettings | None) -> ParticleSettings | None:
    if (settings := check_variant(variant, given, ParticleSettings)) is None:
        return None
    check_count("swarms", settings.swarms)
    check_count("particles", settings.particles)
    check_count("iterations", settings.iterations, at_least=0)
    for name in ("first_inertia", "last_inertia", "max_velocity"):
        check_number(name, getattr(settings, name), at_least=0)
    check_choice("inertia", settings.inertia, ("concave", "linear"))
    check_choice("learning", settings.learning, ("crossing", "constant"))
    if settings.threshold is not None:
        check_number("threshold", settings.threshold, above=0)
    return settings


def match_groups(
    samples: Sequence[Hashable], groups: Any, control: Hashable
) -> tuple[dict[Hashable, list[int]], list[str]]:
    """Each group's columns, controls first, in an order that only names decide; and notes."""
    group_of = _as_mapping(groups)
    if len(set(samples)) < len(samples):
        repeated = next(name for name in samples if samples.count(name) > 1)
        raise InputError(f"Two samples are called {repeated!r}. Give each its own name.")
    ungrouped = [name for name in samples if name not in group_of]
    absent = [name for name in group_of if name not in samples]
    if ungrouped and absent:
        raise InputError(
            f"Sample {ungrouped[0]!r:.80} has no group, and {absent[0]!r:.80} has a group but is "
            "not a column of the matrix. Samples are matched by name: mend the spelling, or give "
            "a sample that is to be left out an empty group."
        )
    columns: dict[Hashable, list[int]] = {}
    for column, name in sorted(enumerate(samples), key=lambda pair: str(pair[1])):
        group = group_of.get(name)
        if group is not None and group != "":
            columns.setdefault(group, []).append(column)
    names = sorted(columns, key=lambda group: (group != control, str(group)))
    if control not in names or len(names) < 2:
        raise InputError(
            f"The control is {control!r}, and the groups are {names[:20]}. Name one of them as "
            "the control; there must be at least one other."
        )
    for group in names:
        if len(columns[group]) < 2:
            raise InputError(f"Group {group!r:.80} has one sample. Add more, or leave it out.")
    left_out = len(samples) - sum(map(len, columns.values()))
    notes = [f"Left out {left_out:,} samples that have no group."] * bool(left_out)
    notes += [f"{len(absent):,} samples of the groups are not in the matrix."] * bool(absent)
    return {group: columns[group] for group in names}, notes


def _as_mapping(groups: Any) -> dict[Hashable, Any]:
    import pandas as pd

    if not isinstance(groups, Mapping | pd.Series):
        raise InputError(
            f"groups is a {type(groups).__name__}; pass a dict or Series from sample name to "
            "group. Samples are never matched by position."
        )
    if isinstance(groups, pd.Series) and not groups.index.is_unique:
        raise InputError("groups lists a sample twice. Keep one entry for each.")
    return {name: None if pd.isna(group) is True else group for name, group in groups.items()}
