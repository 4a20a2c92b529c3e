"""Cluster the cells of an AnnData, as scanpy's Leiden does. Neither library is imported."""

import re
from collections.abc import Sequence
from inspect import signature
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from swarm_nx.errors import Change, InputError, announce
from swarm_nx.options import check
from swarm_nx.record import Effort
from swarm_nx_adapters.communities.api import bat_communities
from swarm_nx_adapters.communities.sweep import resolution_sweep
from swarm_nx_adapters.inputs.options import Seed
from swarm_nx_adapters.results.communities import Communities

SCRAP_CELLS = 5  # a whole neighbour graph has no smaller piece, since each cell has more neighbours
SCRAP_SHARE = 0.25  # of the clusters; a stray cell or two is not worth a warning
_OF_THE_SWEEP = "weight", "objective", "seed", "effort", "time_limit", "n_jobs", "progress"
_NOTHING_STABLE = (
    "No range of resolutions gives stable clusters, so a middling one was used. The cells may "
    "form a continuum rather than separate types."
)

# These choose among scanpy's Leiden programs, so a call that has them needs no other change.
_LEIDENS_OWN = "flavor", "n_iterations", "directed"
# What scanpy, leidenalg and igraph call the options of `bat_communities`.
_OUR_NAMES = {
    "rng": "seed",
    "initial_membership": "initial",
    "max_comm_size": "max_size",
    "objective_function": "objective",
    "partition_type": "objective",
}
_OBJECTIVES = {
    "modularity": "modularity",
    "modularityvertexpartition": "modularity",
    "rbconfigurationvertexpartition": "modularity",
    "cpm": "cpm",
    "cpmvertexpartition": "cpm",
}


def cluster_cells(
    adata: Any,
    resolution: float | Literal["auto"] | None = 1.0,
    *,
    key_added: str | None = None,
    restrict_to: tuple[str, Sequence[str]] | None = None,
    random_state: Seed = 0,
    adjacency: Any = None,
    use_weights: bool = True,
    neighbors_key: str | None = None,
    obsp: str | None = None,
    copy: bool = False,
    effort: Effort = "fast",
    **options: Any,
) -> Any:
    """Cluster cells by the modularity of their neighbour graph, in place of ``sc.tl.leiden``.

    Parameters
    ----------
    adata : AnnData
        After ``sc.pp.neighbors``.
    resolution : float or "auto"
        Higher gives smaller clusters. "auto" tries 20 resolutions from 0.1 to 10, and takes the
        middle of the widest range over which the clusters stay the same.
    key_added : str or None
        The column of ``adata.obs`` for the clusters, ``"0"`` being the largest, and the key of
        ``adata.uns`` for their ``params`` and ``modularity``. The default is ``"swarm"``.
    restrict_to : (str, list of str) or None
        A column of ``adata.obs`` and some of its values. Only those cells are clustered, under
        names such as ``"3,0"``, and the others keep theirs. The default key is then ``"swarm_R"``,
        and a key that would overwrite the column gets ``_R`` too.
    random_state : int, random generator or None
    adjacency, neighbors_key, obsp
        At most one: the graph itself, the key given to ``sc.pp.neighbors``, or the graph's key.
    use_weights : bool
    copy : bool
        Write to a copy and return it.
    effort, **options
        As for `bat_communities`. `initial` may name a column of ``adata.obs``, and `stability`
        adds the column ``KEY_confidence``. scanpy's `rng`, `partition_type`, `objective_function`,
        `initial_membership` and `max_comm_size` are translated. Its `flavor`, `n_iterations` and
        `directed` change nothing, and its other keywords are refused by name.

    Returns
    -------
    AnnData or None

    See Also
    --------
    bat_communities : The search and its formula.
    resolution_sweep : Choose a resolution.
    """
    if not all(hasattr(adata, part) for part in ("obs", "obsp", "uns")):
        raise InputError(f"Expected an AnnData, not {type(adata).__name__}.")
    key_added = "swarm" if key_added is None else check("key_added", key_added, str)
    graph, cells = _graph(adata, adjacency, neighbors_key, obsp), np.ones(len(adata.obs), bool)
    if restrict_to is not None:
        cells, prefix = _restricted(adata.obs, restrict_to)
        graph = graph[cells][:, cells]
        key_added += "_R" if key_added in ("swarm", restrict_to[0]) else ""
    options = _in_our_words(options)
    if isinstance(options.get("initial"), str):
        options["initial"] = _column(adata.obs, options["initial"])[cells].tolist()
    options |= {"resolution": 1.0 if resolution is None else resolution, "effort": effort}
    options["weight"] = "weight" if check("use_weights", use_weights, bool) else None
    options.setdefault("seed", random_state)
    found, doubts = _cluster(graph, options)
    announce(map(Change, doubts))
    names = [str(number) for number in range(len(found))]
    labels = pd.Categorical.from_codes(found.labels, names)
    if restrict_to is not None:
        others = adata.obs[restrict_to[0]].astype(object).map(str, na_action="ignore")
        others[cells] = [prefix + name for name in labels]
        labels = pd.Categorical(others, sorted(others.dropna().unique(), key=_naturally))
    adata = adata.copy() if check("copy", copy, bool) else adata
    adata.obs[key_added] = labels
    if found.confidence is not None:
        confidence = np.full(len(cells), np.nan)
        confidence[cells] = found.confidence
        adata.obs[f"{key_added}_confidence"] = confidence
    elif f"{key_added}_confidence" in adata.obs:  # It belongs to the clusters just replaced.
        del adata.obs[f"{key_added}_confidence"]
    params = {"resolution": found.resolution, "random_state": found.run.seed, "effort": effort}
    modularity = np.nan if found.modularity is None else found.modularity
    adata.uns[key_added] = {"params": params, "modularity": modularity}
    return adata if copy else None


def _cluster(graph: Any, options: dict[str, Any]) -> tuple[Communities, list[str]]:
    """Neighbours show evidence merely by being local, so it may doubt here but never choose."""
    doubts = []
    if options["resolution"] == "auto":
        shared = {name: options[name] for name in _OF_THE_SWEEP if name in options}
        sweep = resolution_sweep(graph, **shared)
        if (steadiest := sweep.steadiest) is None:
            steadiest = sweep[len(sweep) // 2] if sweep else None
            doubts.append(_NOTHING_STABLE)
        options = options | {"resolution": 1.0 if steadiest is None else steadiest.resolution}
        options.setdefault("initial", None if steadiest is None else steadiest.labels.tolist())
    found = bat_communities(graph, **options)
    found.may_be_merged = False
    return found, _barely_linked(graph, found) or [*doubts, *found.verdicts()]


def _barely_linked(graph: Any, found: Communities) -> list[str]:
    """A warning, if many of the clusters are scraps of the graph that no edge leaves."""
    if sum(len(cluster) < SCRAP_CELLS for cluster in found) < 2:
        return []
    sizes = np.bincount(connected_components(graph != 0, directed=False)[1])
    scraps = sizes[sizes < SCRAP_CELLS]
    if len(scraps) < max(2, SCRAP_SHARE * len(found)):
        return []
    return [
        f"The cells are barely linked: {scraps.sum():,} of {sizes.sum():,} lie in {len(scraps):,} "
        "tiny pieces of the neighbour graph, which no resolution can join. Run sc.pp.neighbors "
        "on just these cells, or with more neighbours, and cluster again."
    ]


def _in_our_words(given: dict[str, Any]) -> dict[str, Any]:
    """The options of `bat_communities` that a call written for scanpy asks for."""
    options: dict[str, Any] = {}
    for name, value in given.items():
        is_unset = value is None or (name in ("out", "max_comm_size") and not value)
        if is_unset or name in _LEIDENS_OWN:
            continue
        ours = _OUR_NAMES.get(name, name)
        if ours not in signature(bat_communities).parameters.keys() - {"G"}:
            raise InputError(
                f"cluster_cells does not take {name}=. Name the graph with neighbors_key= or obsp= "
                "and the column with key_added=; other options are those of bat_communities."
            )
        if ours in options:
            raise InputError(f"{name}= and another keyword both set the {ours}. Give only one.")
        if ours == "objective":
            spelt = str(getattr(value, "__name__", value))
            if (value := _OBJECTIVES.get(spelt.lower())) is None:
                raise InputError(f"{name}={spelt} is not offered. Choose modularity or CPM.")
        options[ours] = value
    return options


def _graph(adata: Any, adjacency: Any, neighbors_key: str | None, obsp: str | None) -> Any:
    if sum(given is not None for given in (adjacency, neighbors_key, obsp)) > 1:
        raise InputError("Give only one of adjacency=, neighbors_key= and obsp=.")
    if neighbors_key is not None:
        if neighbors_key not in adata.uns:
            raise InputError(
                f"adata.uns has no {neighbors_key!r}. Run sc.pp.neighbors(adata, "
                f"key_added={neighbors_key!r}) first."
            )
        obsp = adata.uns[neighbors_key].get("connectivities_key", "connectivities")
    if adjacency is None:
        if (obsp := obsp or "connectivities") not in adata.obsp:
            raise InputError(
                f"adata.obsp has no {obsp!r}; it has {list(adata.obsp) or 'nothing'}. Run "
                "sc.pp.neighbors(adata) first, or name a graph with obsp=."
            )
        adjacency = adata.obsp[obsp]
    if getattr(adjacency, "shape", None) != (len(adata.obs),) * 2:
        raise InputError(f"The graph must be a square matrix of the {len(adata.obs):,} cells.")
    return csr_array(adjacency)


def _restricted(obs: pd.DataFrame, restrict_to: Any) -> tuple[np.ndarray, str]:
    """Which cells are meant, and what their clusters' names start with."""
    if isinstance(restrict_to, str) or len(restrict_to) != 2:
        raise InputError(f"restrict_to is {restrict_to!r:.60}; pass (column, [its values]).")
    column, wanted = _column(obs, restrict_to[0]).astype(str), restrict_to[1]
    names = [str(wanted)] if np.isscalar(wanted) else list(map(str, wanted))
    known = sorted(column.dropna().unique(), key=_naturally)
    if not names or not {*names} <= {*known}:
        raise InputError(f"restrict_to names {names}; choose among {known[:30]}.")
    return column.isin(names).to_numpy(), "-".join(names) + ","


def _column(obs: pd.DataFrame, name: str) -> pd.Series:
    if name not in obs:
        raise InputError(f"adata.obs has no column {name!r:.60}; choose among {list(obs)[:30]}.")
    return obs[name]


def _naturally(name: str) -> list[Any]:
    return [int(part) if i % 2 else part for i, part in enumerate(re.split(r"(\d+)", name))]
