"""Folds and groups, however they are given, as one number a row."""

from collections.abc import Iterable
from hashlib import sha1
from typing import Any

import numpy as np
import pandas as pd

from swarm_nx.errors import InputError
from swarm_nx.options import check
from swarm_nx_adapters.selection.inputs.descriptors import FEWEST_ROWS, Descriptors, by_row

# Every fold is a search of its own, and each evaluation advances all folds together.
MAX_FOLDS = 500
FEWEST_TRAINING_ROWS = 5


def check_folds(
    frame: pd.DataFrame, table: Descriptors, folds: Any, groups: Any
) -> tuple[int | np.ndarray, np.ndarray | None]:
    """A number of folds or each kept row's fold, and each kept row's group."""
    kept = table.kept_rows
    members = None if groups is None else _codes(by_row(frame, groups, "the groups"), kept, "group")
    if isinstance(folds, int | np.integer):
        units = len(kept) if members is None else int(members.max()) + 1
        folds = count = min(check("folds", folds, int, at_least=2), units)
        held = -(-len(kept) // count)
        held = held if members is None else max(held, int(np.bincount(members).max()))
    else:
        if hasattr(folds, "split") and not isinstance(folds, str):
            folds = _from_splitter(folds, table, members)
        else:
            folds = _codes(by_row(frame, _labels(folds, len(frame)), "the folds"), kept, "fold")
        count, held = folds.max() + 1, int(np.bincount(folds).max())
        if members is not None and len(np.unique(members * count + folds)) > members.max() + 1:
            raise InputError("The folds divide a group. Give either folds or groups.")
    if count > MAX_FOLDS:
        raise InputError(f"There are {count:,} folds; use at most {MAX_FOLDS}.")
    if len(kept) - held < FEWEST_TRAINING_ROWS:
        raise InputError(
            f"One fold or group holds {held:,} of the {len(kept):,} rows, which leaves too few to "
            "train on. Use more of them, of more even size."
        )
    return folds, members


def repeats(table: Descriptors, skeletons: list[str] | None, n_folds: int) -> np.ndarray | None:
    """A group for each kept row, where some compounds repeat and would predict one another.

    None too where a few kinds of row fill the table: those are a design's levels, not repeats.
    """
    if skeletons is None:
        keys: Any = [sha1(row.tobytes(), usedforsecurity=False).hexdigest() for row in table.values]
    else:
        keys = [skeletons[row] for row in table.kept_rows]
    members = pd.factorize(np.array(keys, object))[0]
    sizes = np.bincount(members)
    if len(sizes) < max(FEWEST_ROWS, n_folds) or not 1 < sizes.max() <= len(members) / 4:
        return None
    return np.asarray(members)


def _from_splitter(splitter: Any, table: Descriptors, members: np.ndarray | None) -> np.ndarray:
    try:
        pairs = list(splitter.split(table.values, table.target, members))
    except ValueError as error:
        raise InputError(f"folds cannot split these rows: {error}") from None
    return np.asarray(_labels(pairs, len(table.target)))


def _labels(folds: Any, n_rows: int) -> Any:
    """Pairs of training and test positions become a label a row; anything else is one already."""
    if isinstance(folds, str | np.ndarray | pd.Series | dict) or not isinstance(folds, Iterable):
        return folds
    folds = list(folds)
    if not (folds and all(isinstance(pair, tuple | list) and len(pair) == 2 for pair in folds)):
        return folds
    tested = np.concatenate([test for _, test in folds])
    whole = all(len(train) + len(test) == n_rows for train, test in folds)
    if not (whole and np.array_equal(np.sort(tested), np.arange(n_rows))):
        raise InputError(
            "The folds must test each row once, and train on all the others, as KFold and "
            "GroupKFold do. Or give a fold label for each row."
        )
    return np.repeat(range(len(folds)), [len(test) for _, test in folds])[np.argsort(tested)]


def _codes(labels: pd.Series, kept: np.ndarray, role: str) -> np.ndarray:
    labels = labels.iloc[kept]
    if (blank := labels.isna() | (labels.astype(str).str.strip() == "")).any():
        raise InputError(f"Row {labels.index[blank].tolist()[0]!r:.80} has no {role}. Give it one.")
    return np.asarray(pd.factorize(labels)[0])
