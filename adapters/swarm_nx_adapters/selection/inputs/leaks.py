"""Columns that give the answer away: the target again, in another unit or cut into classes."""

from collections.abc import Collection, Hashable, Mapping
from math import acos, comb, pi

import numpy as np
import pandas as pd

from swarm_nx.kernels.jit import Floats

NEAR_LEAK = "near copy of the target"
FEWEST_VALUES = 10  # in a column or a class, below which chance could order them as the target
# More columns than this in the target's order are a calibration series, not copies of it.
MOST_COPIES = 5
WIDEST_CUT = 0.5  # of a column's deviation, between the two classes that it was cut into
UNLIKELY = 1e6  # ways to deal the classes, from which chance does not part them
RAREST_CLASS = 0.1  # of the rows; a rarer group may lie at one end of the target by its nature
# Both are shares of the pairs of rows that a column ranks against the target.
NEAR_COPY = 0.04  # a rank correlation of 0.99, or an AUC of 0.96
HONEST = 0.08  # every other column must be so far off, or the target is merely easy


def find_leaks(
    columns: Mapping[Hashable, Floats], target: Floats, keep: Collection[Hashable]
) -> dict[str, list[Hashable]]:
    """By reason. Those in `keep` are known to be true descriptors."""
    order = np.argsort(target, kind="stable")
    leaks = _was_cut_into_classes if len(np.unique(target)) == 2 else _is_copy
    copies = [n for n in columns if n not in keep and leaks(columns[n], target, order)]
    if len(copies) > MOST_COPIES:
        return {}
    others = {name: values for name, values in columns.items() if name not in copies}
    near = [] if set(keep) >= set(others) else _near_copies(others, target)
    found = {"copy of the target": copies, NEAR_LEAK: [n for n in near if n not in keep]}
    return {reason: names for reason, names in found.items() if names}


def _near_copies(columns: Mapping[Hashable, Floats], target: Floats) -> list[Hashable]:
    """Those that all but give the target, if no other column comes close to them."""
    if len(target) < 2 * FEWEST_VALUES:
        return []
    ranks, is_classes = _ranks(target), _has_two_values(target)
    near: list[Hashable] = []
    for name, values in columns.items():
        if is_classes:
            share = _across_classes(target, values)
        elif _has_two_values(values):
            share = _across_classes(values, target)
        else:
            share = acos(min(abs(np.corrcoef(_ranks(values), ranks)[0, 1]), 1.0)) / pi
        near += [name] if share <= NEAR_COPY else []
        if NEAR_COPY < share < HONEST or len(near) > MOST_COPIES:
            return []
    return near if len(near) < len(columns) else []


def _across_classes(classes: Floats, values: Floats) -> float:
    """The share of pairs across the classes that the values rank the wrong way; at most a half."""
    higher = classes == classes.max()
    ones, zeros = int(higher.sum()), int((~higher).sum())
    if min(ones, zeros) < max(FEWEST_VALUES, RAREST_CLASS * len(classes)):
        return 0.5
    auc = (_ranks(values)[higher].mean() - (ones + 1) / 2) / zeros
    share = min(auc, 1 - auc)
    # Classes with a wide gap between them were not cut by a threshold, and are simply distinct.
    return (
        0.5
        if share == 0 and not _was_cut_into_classes(values, classes, classes.argsort())
        else share
    )


def _has_two_values(values: Floats) -> bool:
    return bool(((values == values.min()) | (values == values.max())).all())


def _ranks(values: Floats) -> Floats:
    return np.asarray(pd.Series(values).rank())


def _was_cut_into_classes(values: Floats, target: Floats, order: np.ndarray) -> bool:
    """Whether it is the classes again, or a measurement that a threshold turned into them."""
    one, other = sorted((values[target == code] for code in target[order[[0, -1]]]), key=np.min)
    if (gap := other.min() - one.max()) <= 0:
        return False
    if np.ptp(one) == np.ptp(other) == 0:
        return True
    # A threshold leaves no wide gap, and with few rows a true descriptor may part them by chance.
    return bool(
        gap < WIDEST_CUT * values.std()
        and comb(len(values), min(len(one), len(other), 20)) > UNLIKELY
    )


def _is_copy(values: Floats, target: Floats, order: np.ndarray) -> bool:
    """Whether no two rows are ranked in opposite ways, with ties that rounding can explain."""
    values = values * np.sign(values[order[-1]] - values[order[0]])
    middle = order[len(order) // 2]
    if (np.sign(values - values[middle]) * np.sign(target - target[middle]) < 0).any():
        return False
    if (np.diff(values[np.lexsort((values, target))]) < 0).any():
        return False
    fewer, more = sorted(len(np.unique(side)) for side in (values, target))
    return (
        fewer == more
        or (fewer >= FEWEST_VALUES and 4 * fewer >= more)
        or fewer >= 3 * FEWEST_VALUES
    )
