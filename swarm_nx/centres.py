"""The steps of k-means, for every method that places centres."""

from dataclasses import dataclass
from math import frexp, ldexp

import numpy as np

from swarm_nx.interrupts import safe_interrupts
from swarm_nx.kernels.clusters import nearest
from swarm_nx.kernels.clusters.descent import Clustering, descend
from swarm_nx.kernels.clusters.nearest import Layout, Reals, add_offsets
from swarm_nx.kernels.clusters.seeding import draw_seeds, merge_cheapest
from swarm_nx.kernels.jit import NO_HALT, Flag, Floats, Indices
from swarm_nx.kernels.rng import new_state

# From this many columns on, dot products beat differences.
WIDE = 7


@dataclass(frozen=True)
class Points:
    """Rows, centred and scaled into [-1, 1]. Centres and sums of squares are in these units."""

    coordinates: Reals
    tiles: Reals
    norms: Reals
    origin: Floats
    scale: float
    resolution: float
    """A sum of squares below this is blurred by rounding, and calls for `exact` points."""

    def __len__(self) -> int:
        return len(self.coordinates)

    @classmethod
    def of(cls, values: Reals, exact: bool = False) -> "Points":
        """From finite values. `exact` keeps float64, at several times the cost."""
        values = read_only(values)
        sample = values[:: max(1, len(values) // 31)]
        origin, reach = np.sort(sample, axis=0)[len(sample) // 2], np.zeros(values.shape[1])
        nearest.measure_reach(values, origin, reach)
        scale = ldexp(1.0, max(frexp(reach.max())[1], -1000))
        coordinates = np.empty(values.shape, np.float64 if exact else np.float32)
        tiles = nearest.new_tiles(coordinates)
        nearest.rescale(values, origin, 1 / scale, coordinates, tiles)
        if exact:
            return cls(coordinates, tiles, np.empty(0), origin, scale, 0.0)
        norms = np.einsum("ij,ij->i", coordinates, coordinates)
        total = float(norms.sum(dtype=float))
        if values.shape[1] < WIDE:
            return cls(coordinates, tiles, norms[:0], origin, scale, 1e-8 * total)
        return cls(coordinates, tiles, norms, origin, scale, 1e-4 * total)

    def scaled(self, centres: Floats) -> Floats:
        return (centres - self.origin) / self.scale

    def restore(self, centres: Floats) -> Floats:
        """Centres in the caller's units."""
        return centres * self.scale + self.origin


def nearest_two(
    points: Points, centres: Floats, rows: Indices | None = None
) -> tuple[Indices, Reals]:
    """Each row's nearest and second-nearest centre, and the squared distances; both (2, n)."""
    tiles = points.tiles if rows is None else points.tiles[:0]
    rows = np.arange(len(points), dtype=np.uint32) if rows is None else rows
    which = np.empty((2, len(rows)), np.uint32)
    squares = np.empty((2, len(rows)), points.coordinates.dtype)
    centres = np.ascontiguousarray(centres, np.float64)
    nearest.two_nearest(
        Layout(points.coordinates, tiles, points.norms), rows, centres, which, squares
    )
    return which, squares


def seed_centres(points: Points, k: int, rng: np.random.Generator, halt: Flag = NO_HALT) -> Floats:
    """k-means++ seeds. They repeat if there are fewer than k distinct rows."""
    seeds, state = rng.integers(len(points), size=k, dtype=np.uint32), new_state(rng)
    squares, measured, drawn = np.full(len(points), np.inf), 0, 1
    while measured < drawn < k and not halt[0]:
        latest = nearest_two(points, points.coordinates[seeds[measured:drawn]])[1][0]
        np.minimum(squares, latest, out=squares)
        measured = drawn
        drawn += draw_seeds(points.coordinates, squares, state, seeds[drawn:])
    return points.coordinates[seeds].astype(np.float64)


def kmeans(
    points: Points,
    centres: Floats,
    steps: int,
    transfer_rounds: int = 0,
    tolerance: float = 1e-5,
    halt: Flag = NO_HALT,
) -> Clustering:
    """Assign rows and take means, then up to `steps` Lloyd steps and some Hartigan rounds."""
    centres = np.array(centres, np.float64, order="C")
    found = Clustering(centres, np.zeros(len(centres)), np.empty(len(points), np.uint32))
    layout = Layout(points.coordinates, points.tiles, points.norms)
    descend(layout, found, steps, transfer_rounds, tolerance, halt)
    return found


def merge(clustering: Clustering, k: int) -> Floats:
    """k centres, by Ward merges. Where too few hold rows, empty ones make up the number."""
    axes, counts = clustering.centres.T.copy(), clustering.counts.copy()
    merge_cheapest(axes, counts, k)
    return axes.T[np.argsort(counts == 0, kind="stable")[:k]]


def merged_seeds(points: Points, k: int, rng: np.random.Generator, halt: Flag = NO_HALT) -> Floats:
    """A far better start than k seeds: twice as many, briefly refined, and merged down to k."""
    seeds = seed_centres(points, min(2 * k, len(points)), rng, halt)
    return merge(kmeans(points, seeds, 2, halt=halt), k)


def scatter(points: Points, clustering: Clustering) -> Floats:
    """The sum of squares of each cluster along each axis."""
    sums = np.zeros_like(clustering.centres)
    add_offsets(points.coordinates, clustering.labels, clustering.centres, True, sums)
    return sums


@safe_interrupts()
def means_and_sse(values: Floats, labels: Indices) -> tuple[Floats, float]:
    """The clusters' means and the sum of squares, on the caller's own values."""
    values, counts = read_only(values), np.bincount(labels)
    # Offsets from one of its own rows keep a cluster's mean exact, however far out it lies.
    member = np.zeros(len(counts), np.intp)
    member[labels] = np.arange(len(labels))
    centres = values[member]
    offsets, squares = np.zeros_like(centres), np.zeros_like(centres)
    add_offsets(values, labels, centres, False, offsets)
    centres += offsets / np.maximum(counts, 1)[:, None]
    add_offsets(values, labels, centres, True, squares)
    return centres, float(squares.sum())


def read_only(values: Floats) -> Floats:
    """One array type for the kernels, whether or not the caller's can be written to."""
    view = np.ascontiguousarray(values, np.float64).view()
    view.flags.writeable = False
    return view
