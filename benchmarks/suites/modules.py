"""`bat_modules` beside MCL, Leiden's constant Potts model, ClusterONE and EWCA."""

from collections.abc import Iterator
from functools import cache
from itertools import combinations
from pathlib import Path

import numpy as np

import swarm_nx
from benchmarks.harness import alternate, median_seconds, print_table, timed, with_peak_memory
from benchmarks.proteins import HAS_MCL, Case, cases, leiden_cpm, mcl, scratch_file, write_files
from swarm_nx_adapters.examples.complexes import Interactome, planted_complexes
from swarm_nx_tools.commands.modules import ModulesRequest, modules

Rows = Iterator[list[object]]
METRICS = "f_measure", "paired_f", "accuracy", "composite"
SEEDS = 3
# Java programs, measured separately on the same files and in the same convention.
QUOTED = {
    "ClusterONE 1.0": {
        "Collins": (0.681, 0.612, 0.766, 2.21),
        "Gavin": (0.702, 0.619, 0.749, 2.13),
        "Krogan core": (0.471, 0.356, 0.756, 2.00),
        "BioGRID": (0.456, 0.381, 0.682, 1.62),
    },
    "EWCA": {
        "Collins": (0.787, 0.321, 0.703, 2.25),
        "Gavin": (0.693, 0.242, 0.738, 2.23),
        "Krogan core": (0.715, 0.307, 0.666, 1.96),
        "BioGRID": (0.672, 0.237, 0.666, 1.92),
    },
}


def figures(case: Case, *runs: list[set[str]]) -> np.ndarray:
    return np.mean([[scores[m] for m in METRICS] for scores in map(case.score, runs)], axis=0)


@cache
def ours(place: int, with_go: bool, overlap: bool = True) -> list[swarm_nx.Modules]:
    case = cases()[place]
    terms = case.terms if with_go else None
    return [swarm_nx.bat_modules(case.graph, terms, overlap=overlap, seed=s) for s in range(SEEDS)]


@cache
def peers(place: int) -> dict[str, np.ndarray]:
    """Each metric's best value over a peer's settings, which no single run need reach."""
    case = cases()[place]
    runs = {"Leiden CPM": [leiden_cpm(case, r) for r in (0.05, 0.1, 0.2, 0.3, 0.5)]}
    if HAS_MCL:
        runs["MCL"] = [mcl(case, inflation) for inflation in (2, 3, 4)]
    best = {
        f"{name}, best setting for each metric": np.max([figures(case, run) for run in found], 0)
        for name, found in runs.items()
    }
    return best | {
        f"{name} (measured separately)": np.array(by_network[case.name])
        for name, by_network in QUOTED.items()
        if case.name in by_network
    }


def quality() -> None:
    def rows() -> Rows:
        for place, case in enumerate(cases()):
            sides = {
                "bat_modules, GO": figures(case, *ours(place, True)),
                "bat_modules, no GO": figures(case, *ours(place, False)),
                "bat_modules, GO, disjoint": figures(case, *ours(place, True, False)),
            }
            for name, values in (sides | peers(place)).items():
                yield [case.name, name, *values.tolist()]

    print_table(["network", "method", "F", "paired F", "Acc", "composite"], rows())


def margins() -> None:
    def rows() -> Rows:
        for place, case in enumerate(cases()):
            go, bare = figures(case, *ours(place, True)), figures(case, *ours(place, False))
            best = np.max(list(peers(place).values()), axis=0)
            one = np.array(QUOTED["ClusterONE 1.0"].get(case.name, [np.nan] * 4))
            same = min(
                sum(module in b for module in a) / max(len(a), len(b))
                for a, b in combinations(ours(place, True), 2)
            )
            ratios = [*(go / one)[[0, 3]], *(go / best)[[0, 3, 1]], *(bare / one)[[0, 3]], same]
            yield [case.name, *("-" if np.isnan(x) else f"{x:.3f}" for x in ratios)]

    header = [
        "network",
        "F / ClusterONE (1.15)",
        "composite / ClusterONE (1.05)",
        "F / best peer (1)",
        "composite / best peer (1)",
        "paired F / best peer (1)",
        "no GO: F / ClusterONE (1)",
        "no GO: composite / ClusterONE (1.03)",
        "identical between seeds (0.95)",
    ]
    print_table(header, rows())


def thin_annotations() -> None:
    """A quarter of the annotations: drawn as single rows, or as whole proteins."""

    def thinned(case: Case, seed: int, whole: bool) -> list[set[str]]:
        rng, terms = np.random.default_rng(seed), {}
        for protein, known in case.terms.items():
            usable = sorted(term for term in known if case.terms.aspects[term] != "C")
            draws = np.broadcast_to(rng.random(1 if whole else len(usable)), len(usable))
            terms[protein] = [t for t, draw in zip(usable, draws, strict=True) if draw < 0.25]
        return swarm_nx.bat_modules(case.graph, terms, seed=seed)

    composites = [
        [
            figures(case, *ours(place, False))[3],
            *(
                figures(case, *(thinned(case, s, w) for s in range(SEEDS)))[3]
                for w in (False, True)
            ),
        ]
        for place, case in enumerate(cases())
    ]
    names = [case.name for case in cases()] + ["mean"]
    table = zip(names, [*composites, np.mean(composites, axis=0)], strict=True)
    header = ["composite", "no GO", "a quarter of the rows", "a quarter of the proteins"]
    print_table(header, ([name, *(f"{x:.3f}" for x in row)] for name, row in table))


def from_files(path: Path, terms: Path | None, seed: int = 0, **options: object) -> object:
    annotations = None if terms is None else str(terms)
    request = ModulesRequest(
        path=str(path), annotations=annotations, seed=seed, n_jobs=1, **options
    )
    return modules(request).reply


def speed() -> None:
    """From files to named modules in a warm process, on one thread."""
    small, large = cases()[0], cases()[-1]
    for variant in "refined", "published":
        from_files(small.path, small.terms_path, variant=variant)
    sides = {
        "bat_modules, GO": lambda seed: from_files(large.path, large.terms_path, seed),
        "bat_modules, no GO": lambda seed: from_files(large.path, None, seed),
    }
    runs = alternate(2, **sides, **({"mcl": lambda _: mcl(large)} if HAS_MCL else {}))
    peer = median_seconds(runs["mcl"]) if HAS_MCL else np.nan
    rows = [[large.name, n, median_seconds(r), peer / median_seconds(r)] for n, r in runs.items()]
    published = [
        timed(from_files, small.path, small.terms_path, seed, variant="published")
        for seed in range(SEEDS)
    ]
    rows.append([small.name, "published variant, GO", median_seconds(published), "-"])
    print_table(["network", "method", "seconds", "times faster than mcl"], rows)


def write_string_file(planted: Interactome, n_rows: int) -> tuple[Path, Path]:
    """Every edge in both directions, among rows of low scores; and the protein.info file."""
    network, rng = planted.network, np.random.default_rng(0)
    ids = np.array([f"9606.ENSP{number:011} " for number in range(len(network.nodes))], "S")
    scores = np.array([f"{score}\n" for score in range(100, 1000)], "S")
    n_low = n_rows - 2 * len(network.sources)
    high = np.minimum(network.weights * 1000, 999).round().astype(int)
    first = np.concatenate([network.sources, network.targets, rng.integers(len(ids), size=n_low)])
    second = np.concatenate([network.targets, network.sources, rng.integers(len(ids), size=n_low)])
    score = np.concatenate([high, high, rng.integers(150, 400, n_low)]) - 100
    links, info = scratch_file("links.txt"), scratch_file("info.txt")
    with links.open("wb") as file:
        file.write(b"protein1 protein2 combined_score\n")
        for part in np.array_split(np.argsort(first, kind="stable"), 50):
            cells = [ids[first[part]], ids[second[part]], scores[score[part]]]
            file.write(np.rec.fromarrays(cells).tobytes())
    info.write_bytes(b"".join(b"%s\tP%d\n" % (name.strip(), i) for i, name in enumerate(ids)))
    return links, info


def scale() -> None:
    """20,000 proteins and a million edges, with hubs."""
    from_files(cases()[0].path, cases()[0].terms_path)
    planted = planted_complexes(20_000, 1_020_000)
    path, terms = write_files(planted, "large")
    links, info = write_string_file(planted, 14_000_000)

    def row(name: str, file: Path, **options: object) -> list[object]:
        run, memory = with_peak_memory(lambda: from_files(file, terms, **options))
        return [name, f"{run.value.edges:,}", run.value.n_modules, run.seconds, memory]

    rows = [row("edge list", path), row("STRING, 14M rows", links, aliases=str(info))]
    links.unlink()
    print_table(["file", "edges", "modules", "seconds", "GB"], rows)


TABLES = [quality, margins, thin_annotations, speed, scale]
