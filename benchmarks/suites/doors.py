"""Every method through every door, on generated inputs that nothing was tuned to.

Each door runs once, on one thread, with one seed and the default effort.
"""

import subprocess
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

import anyio
import igraph
import numpy as np
import pandas as pd
from mcp import Client
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs, make_regression
from sklearn.linear_model import LassoCV, LogisticRegression
from threadpoolctl import threadpool_limits

import swarm_nx
from benchmarks import graphs
from benchmarks.bicluster_data import factor_matrix
from benchmarks.harness import print_table, timed
from benchmarks.proteins import scratch_file
from benchmarks.suites.communities import leiden
from benchmarks.suites.startup import PROGRAM
from swarm_nx_adapters.examples.complexes import planted_complexes
from swarm_nx_adapters.examples.graphs import planted_drift
from swarm_nx_tools.server import build_server

SEED = 7
# The peak is read inside the process, since the one that its parent is told includes the parent's.
MEASURED_PROGRAM = """import atexit, sys
atexit.register(lambda: print(open("/proc/self/status").read(), file=sys.stderr))
import swarm_nx_tools.__main__"""

FRAGMENTS = (
    *("C", "CC", "C(C)", "CO", "CN", "C(F)(F)", "C(=O)N", "CS(=O)(=O)", "C(Cl)"),
    *("c1ccc(cc1)", "c1ccc(nc1)", "c1ccc(s1)", "C1CCN(CC1)", "c1cc2ccccc2c(c1)"),
)


class Job(NamedTuple):
    data: igraph.Graph | pd.DataFrame
    call: Callable[..., Any]
    options: dict[str, Any]
    """Of the command."""
    peer: Callable[[], Any] | None = None


def _communities(n: int) -> Job:
    graph = graphs.lfr(n, 0.6, SEED)
    return Job(graph, swarm_nx.bat_communities, {}, partial(leiden, graph, 0))


def _on_clear_graph(call: Callable[..., Any], n: int, **options: Any) -> Job:
    graph = graphs.lfr(n, 0.3, SEED)
    return Job(graph, partial(call, **options), options, partial(leiden, graph, 0))


def _signed(n: int) -> Job:
    """Edges between the planted communities are negative, and a tenth of the signs are flipped."""
    graph = graphs.lfr(n, 0.4, SEED).copy()
    homes = np.array(graph.vs["planted"])[graph.get_edgelist()]
    flipped = np.random.default_rng(SEED).random(len(homes)) < 0.1
    graph.es["weight"] = np.where((homes[:, 0] == homes[:, 1]) != flipped, 1, -1).tolist()
    return Job(graph, partial(swarm_nx.bat_communities, signed=True), {"signed": True})


def _two_sides(n: int) -> Job:
    """The edges between the even and the odd nodes of a graph with communities."""
    ends = np.array(graphs.lfr(n, 0.3, SEED).get_edgelist())
    ends = ends[ends.sum(axis=1) % 2 == 1]
    ends = np.where(ends[:, :1] % 2, ends[:, ::-1], ends)
    graph = igraph.Graph(n, ends.tolist(), directed=True)
    options = {"bipartite": True, "resolution": "auto"}
    return Job(graph, partial(swarm_nx.bat_communities, **options), options)


def _update(n: int) -> Job:
    """The earlier hierarchy lacks one edge in a hundred."""
    graph = graphs.lfr(n, 0.3, SEED)
    earlier = graph.copy()
    earlier.delete_edges(range(0, graph.ecount(), 100))
    old = swarm_nx.bat_hierarchy(earlier, seed=SEED)
    swarm_nx.save(old, path := scratch_file(f"hierarchy-{n}.json"), overwrite=True)
    return Job(graph, partial(swarm_nx.bat_hierarchy, update=old), {"update": str(path)})


def _layers(n: int) -> Job:
    edges, layer, _ = planted_drift(n, n // 40, seed=SEED)
    pairs = np.column_stack([edges.sources, edges.targets]).tolist()
    graph = igraph.Graph(n, pairs, edge_attrs={"layer": layer.tolist()})
    return Job(graph, partial(swarm_nx.bat_layers, layer="layer"), {"layer_column": "layer"})


def _modules(n: int) -> Job:
    edges = planted_complexes(n, 20 * n, SEED).network
    pairs = np.column_stack([edges.sources, edges.targets]).tolist()
    graph = igraph.Graph(n, pairs, edge_attrs={"weight": edges.weights.tolist()})
    peer = partial(leiden, graph, 0, "CPM", weights="weight", resolution=0.2)
    return Job(graph, swarm_nx.bat_modules, {}, peer)


def _named(values: np.ndarray) -> pd.DataFrame:
    frame = pd.DataFrame(values.round(4)).add_prefix("c")
    return frame.set_axis(pd.Index([f"r{row}" for row in frame.index], name="id"))


def _clusters(n: int) -> Job:
    table = _named(make_blobs(n, 12, centers=60, cluster_std=4, random_state=SEED)[0])
    call = partial(swarm_nx.particle_clusters, n_clusters=40)
    return Job(table, call, {"n_clusters": 40}, partial(KMeans(40, n_init=10).fit, table))


def _with_gaps(n: int) -> Job:
    """Long, tilted clusters, of which a twentieth of the cells are missing."""
    rng = np.random.default_rng(SEED)
    values = make_blobs(n, 10, centers=5, random_state=SEED)[0] @ rng.normal(size=(10, 10))
    return Job(_named(values).mask(rng.random((n, 10)) < 0.05), swarm_nx.particle_clusters, {})


def _counts(n: int) -> Job:
    rng = np.random.default_rng(SEED)
    means = rng.lognormal(0, 1.2, (9, 200))[rng.integers(9, size=n)] * rng.uniform(0.5, 2, (n, 1))
    return Job(_named(rng.poisson(means)), swarm_nx.particle_clusters, {})


def _biclusters(n: int) -> Job:
    return Job(_named(factor_matrix(n, 25)), swarm_nx.bat_biclusters, {})


def _candidates(n: int) -> Job:
    table = _named(factor_matrix(n, 16))
    groups = pd.Series(["control", "ill"] * 8, table.columns, name="group").rename_axis("sample")
    groups.to_csv(path := scratch_file("groups.csv"))
    call = partial(swarm_nx.candidate_genes, groups=groups.to_dict(), control="control")
    return Job(table, call, {"groups": str(path), "control": "control"})


def _select(n: int, classes: bool = False) -> Job:
    x, y = make_regression(n, 200, effective_rank=30, noise=0.5, random_state=SEED)
    if classes:
        y = np.where(y > 0, "active", "inactive")
    peer = partial((LogisticRegression if classes else LassoCV)().fit, x, y)
    call = partial(swarm_nx.butterfly_features, target="y")
    return Job(_named(x).assign(y=y), call, {"target": "y"}, peer)


def _structures(n: int) -> Job:
    """Chains of fragments, as large as drugs. Each fragment has its own effect on the IC50."""
    rng = np.random.default_rng(SEED)
    chains = rng.integers(len(FRAGMENTS), size=(n, 7))
    potency = rng.normal(size=len(FRAGMENTS))[chains].sum(axis=1) + rng.normal(size=n)
    smiles = ["".join(chain) for chain in np.array(FRAGMENTS)[chains]]
    table = _named(10 ** (4 + potency[:, None] / 2)).assign(smiles=smiles)
    options = {"target": "c0", "smiles": "smiles"}
    return Job(table, partial(swarm_nx.butterfly_features, **options), options)


_auto = partial(_on_clear_graph, swarm_nx.bat_communities, resolution="auto")
METHODS = {
    "`communities`": (_communities, 1000, 10_000, 50_000),
    "`communities`, resolution auto": (_auto, 500, 3000, 20_000),
    "`communities`, signed": (_signed, 500, 3000, 20_000),
    "`communities`, two sides, auto": (_two_sides, 1000, 6000, 40_000),
    "`hierarchy`": (partial(_on_clear_graph, swarm_nx.bat_hierarchy), 500, 3000, 20_000),
    "`hierarchy`, updated": (_update, 500, 3000, 20_000),
    "`layers`, 12 of them": (_layers, 200, 800, 3200),
    "`fuzzy`": (partial(_on_clear_graph, swarm_nx.chemotaxis_communities), 500, 3000, 20_000),
    "`modules`": (_modules, 300, 1500, 6000),
    "`clusters`, k = 40": (_clusters, 1000, 10_000, 100_000),
    "`clusters`, gaps, k chosen": (_with_gaps, 500, 10_000, 200_000),
    "`clusters`, counts, k chosen": (_counts, 300, 2000, 10_000),
    "`biclusters`": (_biclusters, 100, 600, 4000),
    "`candidates`": (_candidates, 300, 1500, 5000),
    "`select`": (_select, 60, 400, 4000),
    "`select`, two classes": (partial(_select, classes=True), 60, 400, 4000),
    "`select`, from structures": (_structures, 60, 400, 2000),
}


def _on_command_line(command: str, options: dict[str, Any]) -> tuple[float, float]:
    """Seconds, and the peak in GB."""
    words = [
        f"--{name.replace('_', '-')}{'' if value is True else f'={value}'}"
        for name, value in options.items()
        if name not in ("path", "overwrite")
    ]
    arguments = [PROGRAM[0], "-c", MEASURED_PROGRAM, command, options["path"], *words]
    seconds, done = timed(subprocess.run, arguments, capture_output=True, text=True, check=True)
    return seconds, int(done.stderr.split("VmHWM:")[1].split()[0]) * 1024 / 1e9


def _over_mcp(command: str, options: dict[str, Any]) -> float:
    """A running server, which has made a call before."""
    server = build_server(Path(options["path"]).parent)

    async def call() -> float:
        async with Client(server) as client:
            start = perf_counter()
            reply = await client.call_tool(command, options)
            seconds = perf_counter() - start
        if reply.is_error:
            raise RuntimeError(reply.content)
        return seconds

    return anyio.run(call)


def _objects(data: igraph.Graph | pd.DataFrame) -> dict[str, Any]:
    if isinstance(data, pd.DataFrame):
        return {"DataFrame": data}
    return {"igraph": data, "networkx": data.to_networkx(), "DataFrame": data.get_edge_dataframe()}


def _measure(command: str, job: Job, on_command_line: bool = True) -> dict[str, float]:
    objects, path = _objects(job.data), scratch_file("input.csv")
    objects["DataFrame"].to_csv(path, index=isinstance(job.data, pd.DataFrame))
    found = {door: timed(job.call, data, seed=SEED).seconds for door, data in objects.items()}
    options = job.options | {"path": str(path), "seed": SEED, "n_jobs": 1, "time_limit": 3600}
    found["MCP"] = _over_mcp(command, options)
    if on_command_line:
        found["CLI"], found["GB"] = _on_command_line(command, options)
    if job.peer:
        found["peer"] = timed(job.peer).seconds
    return found


def every_door() -> None:
    """Each cell has the seconds at three sizes. The memory is the CLI's, at the largest."""
    doors = "igraph", "networkx", "DataFrame", "CLI", "MCP", "peer"

    def rows() -> Iterator[list[object]]:
        for title, (make, *sizes) in METHODS.items():
            command, jobs = title.split("`")[1], list(map(make, sizes))
            _measure(command, jobs[0], on_command_line=False)  # compiles, and imports
            runs = [_measure(command, job) for job in jobs]
            if isinstance(jobs[0].data, pd.DataFrame):
                counts, unit = sizes, f"x {jobs[0].data.shape[1]}"
            else:
                counts, unit = [job.data.ecount() for job in jobs], "edges"
            size = " / ".join(f"{float(f'{count:.2g}'):,.0f}" for count in counts)
            cells = [" / ".join(f"{run[x]:.2f}" for run in runs if x in run) for x in doors]
            yield [title, f"{size} {unit}", *cells, f"{runs[-1]['GB']:.2f}"]

    with threadpool_limits(1):
        print_table(["method", "input", *doors, "GB"], rows())


class FollowUp(NamedTuple):
    call: Callable[[], Any]
    command: str
    options: dict[str, Any]


def _follow_ups(n: int) -> dict[str, FollowUp]:
    """What users ask next, of the communities of n nodes and of a model for n / 20 compounds."""
    graph = graphs.lfr(n, 0.4, SEED)
    truth = {node: f"term {label}" for node, label in enumerate(graph.vs["planted"])}
    names = "edges.csv", "terms.csv", "found.json", "report.html", "compounds.csv", "model.json"
    edges, terms, saved, page, new, model_file = (str(scratch_file(name)) for name in names)
    graph.get_edge_dataframe().to_csv(edges, index=False)
    pd.Series(truth, name="term").to_csv(terms, index_label="gene")
    swarm_nx.save(found := swarm_nx.bat_communities(graph, seed=SEED), saved)
    training, compounds = _structures(200), _structures(n // 20).data
    swarm_nx.save(model := training.call(training.data, seed=SEED), model_file)
    compounds.to_csv(new)
    of_result = {"path": saved, "data": edges}
    return {
        "`inspect`": FollowUp(partial(swarm_nx.read_graph, edges), "inspect", {"path": edges}),
        "`describe`, by node": FollowUp(
            partial(swarm_nx.describe, found, graph, by="node"),
            "result",
            of_result | {"by": "node"},
        ),
        "report": FollowUp(
            partial(swarm_nx.save, found, page, graph),
            "result",
            of_result | {"output": page, "overwrite": True},
        ),
        "`evaluate`": FollowUp(
            partial(swarm_nx.evaluate, found, truth, graph=graph),
            "evaluate",
            {"path": saved, "graph": edges, "reference": terms},
        ),
        "`enrich`": FollowUp(
            partial(swarm_nx.enrich, found, truth), "enrich", {"path": saved, "annotations": terms}
        ),
        "`predict`": FollowUp(
            partial(model.assess, compounds),
            "predict",
            {"path": new, "model": model_file, "n_jobs": 1},
        ),
    }


def after_the_search() -> None:
    """Seconds at 10,000, 100,000 and a million edges, or at 50, 500 and 5,000 structures.

    Python is given objects, while the command and the tool read files.
    """

    def measure(n: int) -> dict[str, tuple[float, float, float]]:
        return {
            name: (
                timed(step.call).seconds,
                _on_command_line(step.command, step.options)[0],
                _over_mcp(step.command, step.options),
            )
            for name, step in _follow_ups(n).items()
        }

    with threadpool_limits(1):
        _, *runs = map(measure, (1000, 1000, 10_000, 100_000))  # The first compiles, and imports.
    rows = (
        [name, *(" / ".join(f"{run[name][door]:.2f}" for run in runs) for door in range(3))]
        for name in runs[0]
    )
    print_table(["step", "Python", "CLI", "MCP"], rows)


TABLES = [every_door, after_the_search]
