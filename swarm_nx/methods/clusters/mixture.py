"""Elliptical clusters: k-means partitions refined into mixtures, of which the likeliest wins."""

from math import lgamma, log, pi
from typing import NamedTuple

import numpy as np

from swarm_nx.centres import Points, kmeans, merged_seeds
from swarm_nx.kernels.clusters import mixture
from swarm_nx.kernels.clusters.mixture import OWN, ROUND, SHARED, Model, Rows
from swarm_nx.kernels.jit import Floats, Indices
from swarm_nx.methods.clusters.gaps import Links
from swarm_nx.record import Effort
from swarm_nx.run import Run, Stream

# A covariance needs the square of its width in parameters, so wider tables give their leading
# principal components, and each of those needs some rows.
MOST_AXES, ROWS_AN_AXIS = 15, 8
# Of Student's t. With heavier tails, one cluster swallows its small neighbours.
FREEDOM = 30
# The prior chance that a row is wild, and lies anywhere in the table's range. With a higher one,
# the long tails of real clusters are written off too.
WILD_CHANCE = 1e-10
# Starts and axes are found with so much of each tail drawn in, where wild rows would decide them.
TAIL = 0.01
# A cluster under this share of the rows has only gathered wild ones. In rows, that is kept within
# these bounds.
LEAST_SHARE, FEWEST_ROWS, AMPLE_ROWS = 0.03, 3, 30
# A cluster's own covariance is drawn towards the common one, so its entries are not wholly free.
OWN_FREEDOM = 0.8
# k rises until so many in a row have brought no gain.
PATIENCE = 3
# The most that are tried in turn, and that are fitted at all.
MOST_CLUSTERS, MOST_ELLIPSES = 30, 100
# A fit ends once a step gains less log likelihood than this for each row. Gaps shorten the steps.
STEPS, TOLERANCE = 40, 2e-3
BATCH_ROWS = 4096


class Budget(NamedTuple):
    rows: int
    """The size of the sample that is fitted. The other rows are then assigned."""
    starts: int
    """For each k."""


BUDGETS: dict[Effort, Budget] = {
    "fast": Budget(1000, 1),
    "normal": Budget(2000, 1),
    "thorough": Budget(10_000, 4),
}


class Fit(NamedTuple):
    score: float
    """The integrated completed likelihood of Biernacki, Celeux and Govaert (2000)."""
    form: int
    model: Model
    sound: bool
    """Whether every cluster has enough rows."""

    @property
    def k(self) -> int:
        return len(self.model.weights)

    @property
    def merit(self) -> tuple[bool, float]:
        return self.sound, self.score


class Mixtures:
    """Fits to a sample of one table. `values` hold a first guess wherever `missing` is true."""

    def __init__(self, values: Floats, missing: np.ndarray, run: Run) -> None:
        self.values, self.missing, self.run = values, missing, run
        self.budget, rng = BUDGETS[run.effort], run.rng(Stream.MIXTURE)
        self.sample = np.sort(rng.permutation(len(values))[: self.budget.rows])
        known = np.sort(np.where(missing[self.sample], np.nan, values[self.sample]), axis=0)
        steps, levels = _usual_steps(known)
        tame = _tamed(values[self.sample], steps)
        self.used = np.flatnonzero(levels > 1)
        tame, steps = tame[:, self.used], steps[self.used]
        self.origin, self.unit = tame.mean(axis=0), float(np.sqrt(tame.var(axis=0).mean()))
        tame = (tame - self.origin) / self.unit
        # A value is known to half a step, so that the steps of coded columns make no clusters.
        # The least blur keeps a covariance invertible where one column follows from others.
        blur = np.square(steps / self.unit / 2) + 1e-6 * tame.var(axis=0)
        self.axes = _leading_axes(tame)
        self.blur = np.diag(blur) if self.axes is None else (self.axes.T * blur) @ self.axes
        tame = tame if self.axes is None else tame @ self.axes
        spread = np.sqrt(tame.var(axis=0) + self.blur.diagonal())
        self.spaces = Points.of(tame), Points.of(tame / spread)
        placed = self.placed(self.sample)
        self.extents = np.ptp(placed, axis=0) + 2 * np.sqrt(self.blur.diagonal())
        self.is_tame = (np.abs(placed - tame) < 3 * spread).all(axis=1)
        self.rows, self.has_gaps = self._rows(self.sample), bool(missing.any())
        # Answers of yes or no have no shape: that they go together is what makes a class.
        self.has_shape = bool(levels.max() > 2)

    def placed(self, rows: np.ndarray) -> Floats:
        """The coordinates in which mixtures are fitted."""
        centred = (self.values[np.ix_(rows, self.used)] - self.origin) / self.unit
        centred = centred.clip(-1e6, 1e6)  # Farther out, densities would underflow.
        return centred if self.axes is None else centred @ self.axes

    def scan(self, round_k: int) -> list[Fit]:
        """The best fit of each k from 1, while more clusters gain; and of the k of round ones."""
        fits: list[Fit] = []
        most = max(1, len(self.sample) // FEWEST_ROWS)
        for k in range(1, min(MOST_CLUSTERS, most) + 1):
            fits.append(self.best_of(k, more_starts=int(k == round_k)))
            if k >= likeliest(fits).k + PATIENCE or self.run.out_of_time():
                break
        if len(fits) < round_k <= min(MOST_ELLIPSES, most) and not self.run.out_of_time():
            fits.append(self.best_of(round_k, more_starts=1))
        return fits

    def best_of(self, k: int, more_starts: int) -> Fit:
        """Starts are by turns in the table's own proportions, and with every axis equally wide."""
        fits: list[Fit] = []
        # A start that rests on guesses is less sure.
        starts = self.budget.starts + max(more_starts, int(self.has_gaps))
        for number in range(starts if k > 1 else 1):
            points, rng = self.spaces[number % 2], self.run.rng(Stream.MIXTURE, k, number)
            start = kmeans(points, merged_seeds(points, k, rng), 10, 2).labels
            fits += self._grown_from(start, k)
            self.run.poll()
            if self.run.out_of_time():
                break
        return likeliest(fits)

    def labels(self, fit: Fit) -> Indices:
        """The likeliest cluster of every row."""
        labels = np.empty(len(self.values), np.uint32)
        for start in range(0, len(labels), BATCH_ROWS):
            batch = np.arange(start, min(start + BATCH_ROWS, len(labels)))
            labels[batch] = _likeliest_clusters(self._rows(batch), fit)
            self.run.poll()
        return labels

    def links(self, fit: Fit) -> Links:
        """Between the sample's clusters, in coordinates that make the average one round."""
        common = np.tensordot(fit.model.weights, np.linalg.inv(fit.model.precisions), 1)
        rounded = np.linalg.solve(np.linalg.cholesky(common), self.rows.axes).T
        return Links(rounded, _likeliest_clusters(self.rows, fit), self.run)

    def _grown_from(self, labels: Indices, k: int) -> list[Fit]:
        """Where clusters cannot even share a covariance, they are not round."""
        if not self.has_shape:
            return [self._fit(labels, k, ROUND)]
        own, shared = self._fit(labels, k, OWN), self._fit(labels, k, SHARED)
        if k > 1 and own.merit > shared.merit:
            return [own]
        return [self._fit(labels, k, ROUND), shared, own]

    def _fit(self, labels: Indices, k: int, form: int) -> Fit:
        width, n = self.rows.axes.shape
        shares = np.zeros((k, n))
        shares[labels, np.arange(n)] = self.is_tame
        model = Model(np.empty(k), np.zeros((k, width)), np.empty((k, width, width)), np.empty(k))
        tolerance = TOLERANCE / 4 if len(self.rows.gap_columns) else TOLERANCE
        likelihood = mixture.refine(self.rows, model, shares, form, FREEDOM, STEPS, tolerance)
        in_clusters = shares.sum(axis=0)
        certainty = np.log(shares.max(axis=0) + (1 - in_clusters).clip(0)).sum()
        sizes = np.bincount(shares.argmax(axis=0), in_clusters > 0.5, k)
        entries = width * (width + 1) / 2
        own = entries * (1 + OWN_FREEDOM * (k - 1))
        parameters = k * (width + 1) + {ROUND: 1, SHARED: entries, OWN: own}[form]
        sound = k == 1 or bool(sizes.min() >= enough_rows(n))
        return Fit(float(likelihood + certainty - parameters * log(n) / 2), form, model, sound)

    def _rows(self, rows: np.ndarray) -> Rows:
        placed = self.placed(rows)
        missing = np.zeros(placed.shape, bool)
        if self.axes is None:  # Else so many columns go into an axis that first guesses will do.
            missing = self.missing[np.ix_(rows, self.used)]
        counts, width = missing.sum(axis=1), placed.shape[1]
        # The kernel leaves out the constant factor of the t density, so this is divided by it.
        constants = np.array([_log_t_constant(known) for known in range(width + 1)])
        density = -(~missing @ np.log(self.extents)) - constants[width - counts]
        return Rows(
            np.ascontiguousarray(placed.T),
            np.append(0, counts.cumsum()).astype(np.uint32),
            np.nonzero(missing)[1].astype(np.uint32),
            self.blur,
            WILD_CHANCE * np.exp(density),
        )


def likeliest(fits: list[Fit]) -> Fit:
    return max(fits, key=lambda fit: fit.merit)


def enough_rows(n_rows: int) -> float:
    """For one cluster."""
    return min(max(FEWEST_ROWS, LEAST_SHARE * n_rows), AMPLE_ROWS)


def _likeliest_clusters(rows: Rows, fit: Fit) -> Indices:
    shares = np.empty((fit.k, rows.axes.shape[1]))
    mixture.assign(rows, fit.model, shares, FREEDOM)
    return shares.argmax(axis=0).astype(np.uint32)


def _usual_steps(ranked: Floats) -> tuple[Floats, np.ndarray]:
    """For each sorted column, the median step between its distinct values, and their number."""
    steps = np.nan_to_num(np.diff(ranked, axis=0, prepend=ranked[:1]))
    count = (steps > 0).sum(axis=0)
    middle = np.minimum(len(steps) - 1 - count // 2, len(steps) - 1)
    return np.sort(steps, axis=0)[middle, np.arange(len(count))], count + 1


def _tamed(values: Floats, steps: Floats) -> Floats:
    ranked, tail = np.sort(values, axis=0), min(int(TAIL * len(values)) + 1, (len(values) - 1) // 2)
    return values.clip(ranked[tail] - steps, ranked[-1 - tail] + steps)


def _leading_axes(centred: Floats) -> Floats | None:
    """The principal axes, as columns; or None if the table is narrow enough as it is."""
    n, width = centred.shape
    if width <= (most := min(MOST_AXES, max(2, n // ROWS_AN_AXIS))):
        return None
    if width <= 10 * MOST_AXES:
        return np.linalg.eigh(centred.T @ centred)[1][:, : -most - 1 : -1]
    from sklearn.utils.extmath import randomized_svd

    return randomized_svd(centred, most, random_state=0)[2].T


def _log_t_constant(width: int) -> float:
    return lgamma((FREEDOM + width) / 2) - lgamma(FREEDOM / 2) - width / 2 * log(FREEDOM * pi)
