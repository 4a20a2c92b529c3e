"""Genes that have close neighbours among the controls, and none in any stage of a disease."""

from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.special import fdtrc

from swarm_nx.blas import one_blas_thread
from swarm_nx.centres import Points, kmeans, merged_seeds, nearest_two, scatter
from swarm_nx.independent import run_independently
from swarm_nx.kernels.jit import Floats
from swarm_nx.methods.clusters.colouring import members_of
from swarm_nx.methods.clusters.count import distinct_rows
from swarm_nx.methods.clusters.fit import fit
from swarm_nx.methods.clusters.published import ParticleSettings
from swarm_nx.methods.clusters.search import check_precision, with_enough_precision
from swarm_nx.metrics.discovery import benjamini_hochberg
from swarm_nx.record import Effort
from swarm_nx.run import Run, Stream

# Clusterings of each group in a batch. A shuffle gets one batch, and the true groups several.
REPEATS: dict[Effort, int] = {"fast": 4, "normal": 12, "thorough": 30}
BATCHES = 6
PERMUTATIONS: dict[Effort, int] = {"fast": 10, "normal": 20, "thorough": 60}
# Each costs as much as the paper's whole experiment.
PUBLISHED_PERMUTATIONS = 5
SIGNIFICANCE = 0.05
STABLE_TOP = 30  # about as many genes as one would follow up
SMALLEST_CLUSTER = 5  # a smaller one has no usual distance
# A sample is outlying if its nearest one is this many times as far as is usual.
OUTLYING = 1.6
# A gene's most extreme value is alone if it deviates this many times as far as the next. With
# less, genes that are erratic in only a few samples are missed.
LONE = 2
FEWEST_COMPARED = 6  # Among fewer samples, none can be called the odd one.


@dataclass(frozen=True)
class Study:
    values: Floats
    """Genes by samples, with the controls first and then each stage."""
    sizes: list[int]
    k: int
    settings: ParticleSettings | None
    repeats: int

    def groups(self) -> list[Floats]:
        parts = np.split(self.values, np.cumsum(self.sizes)[:-1], axis=1)
        return [np.ascontiguousarray(part) for part in parts]


class Ranking(NamedTuple):
    score: Floats
    isolation: Floats
    """Groups by genes."""
    stability: Floats | None
    fdr: Floats | None
    permutations: int


def outlying_samples(values: Floats) -> np.ndarray:
    """For each column, whether it lies far from every other one, whatever their groups."""
    if values.shape[1] < FEWEST_COMPARED:
        return np.zeros(values.shape[1], bool)
    centred = values - values.mean(axis=0)
    centred -= centred.mean(axis=1, keepdims=True)
    with one_blas_thread():
        products = centred.T @ centred
    squares = products.diagonal() + products.diagonal()[:, None] - 2 * products
    np.fill_diagonal(squares, np.inf)
    nearest = np.sqrt(squares.min(axis=0).clip(0))
    usual = np.quantile(nearest, 0.75)  # Replicates of some samples would lower the median.
    return (nearest > OUTLYING * usual) & (usual > 0)


def without_lone_values(values: Floats) -> Floats:
    """Draw in what one sample alone says of a gene. Groups play no part, so shuffles stay fair."""
    if values.shape[1] < FEWEST_COMPARED:
        return values
    outlying, tamed = outlying_samples(values), values - np.median(values, axis=0)
    if outlying.any():
        low, high = np.quantile(tamed[:, ~outlying], [0.25, 0.75], axis=1, keepdims=True)
        tamed[:, outlying] = tamed[:, outlying].clip(low, high)
    middle = np.median(tamed, axis=1, keepdims=True)
    second, first = np.hsplit(np.partition(np.abs(tamed - middle), -2, axis=1)[:, -2:], 2)
    reach = np.where(first > LONE * second, second, first)
    return tamed.clip(middle - reach, middle + reach)


def rank(study: Study, permutations: int, run: Run) -> Ranking:
    share = BATCHES / (permutations + BATCHES)
    if study.settings is None:
        study = replace(study, values=without_lone_values(study.values))
        repeats, span = range(BATCHES * study.repeats), (0, share)
        each = run_independently(run, _isolation, study, repeats, Stream.OBSERVED_GENES, span)
    else:
        each = [_isolation(study, 0, run)]
    isolation = np.mean(each, axis=0)
    score, stability = _score(isolation), None
    if study.settings is None:
        tops = [np.argsort(-_score(one), kind="stable")[:STABLE_TOP] for one in each]
        stability = np.bincount(np.concatenate(tops), minlength=len(score)) / len(each)
    shuffles = range(permutations)
    null = run_independently(run, _shuffled, study, shuffles, Stream.SHUFFLED_GENES, (share, 1))
    run.budget_spent()
    if not null:
        return Ranking(score, isolation, stability, None, 0)
    comparable = _as_of_one_batch(score, each)
    # A gene with a real signal scores high in some shuffles too, and is no false discovery there.
    unproven = false_discovery_rates(comparable, null) >= SIGNIFICANCE
    fdr = false_discovery_rates(comparable, [shuffle[unproven] for shuffle in null])
    return Ranking(score, isolation, stability, fdr, len(null))


def fold_changes(study: Study, logged: bool) -> list[Floats]:
    """For each stage, log2 of its level over the controls'. A ratio with 0 in it is NaN."""
    means = np.array([group.mean(axis=1) for group in study.groups()])
    if not logged:
        means = np.log2(np.where(means > 0, means, np.nan))
    return list(means[1:] - means[0])


def anova_rates(study: Study) -> Floats:
    """Benjamini and Hochberg's rates for a one-way ANOVA, which for two groups is the t-test."""
    groups = study.groups()
    overall = study.values.mean(axis=1)
    between = sum(group.shape[1] * np.square(group.mean(axis=1) - overall) for group in groups)
    within = sum(group.shape[1] * group.var(axis=1) for group in groups)
    freedom = len(groups) - 1, sum(group.shape[1] - 1 for group in groups)
    with np.errstate(divide="ignore", invalid="ignore"):
        chances = fdtrc(*freedom, between / within * freedom[1] / freedom[0])
    chances[np.isnan(chances) | (np.ptp(study.values, axis=1) == 0)] = 1
    return benjamini_hochberg(chances, len(chances))


def _as_of_one_batch(score: Floats, each: list[Floats]) -> Floats:
    """What a single batch scores at each gene's rank, to compare with the shuffles."""
    batches = np.array_split(each, min(BATCHES, len(each)))
    at_rank = np.mean([np.sort(_score(batch.mean(axis=0))) for batch in batches], axis=0)
    return at_rank[np.searchsorted(np.sort(score), score)]


def false_discovery_rates(score: Floats, null: list[Floats]) -> Floats:
    """For each gene, the lowest estimated rate of any top list that holds it.

    Shuffles cannot show a rate of 0, so the chance is added that the true groups, as one more
    shuffle, come first among them.
    """
    ranked, pooled = np.sort(score), np.sort(np.concatenate(null))
    called = len(ranked) - np.searchsorted(ranked, ranked)
    by_chance = (len(pooled) - np.searchsorted(pooled, ranked)) / len(null) + 1 / (len(null) + 1)
    rates = np.minimum.accumulate(np.minimum(by_chance / called, 1))
    return rates[np.searchsorted(ranked, score)]


def _score(isolation: Floats) -> Floats:
    """For yes-or-no isolation this is 1 exactly where the published rule names a candidate."""
    return isolation[1:].min(axis=0) - np.maximum(isolation[0], 0)


def _shuffled(study: Study, _: int, run: Run) -> Floats:
    shuffled = study.values[:, run.rng().permutation(study.values.shape[1])]
    return _score(_isolation(replace(study, values=shuffled), 0, run, study.repeats))


def _isolation(study: Study, _: int, run: Run, repeats: int = 1) -> Floats:
    isolation = []
    for number, group in enumerate(study.groups()):
        k = len(distinct_rows(group, study.k))
        if study.settings is None:
            task = partial(_graded, k=k, repeats=repeats, rng=run.rng(number), run=run)
            isolation.append(with_enough_precision(group, task))
        else:
            labels = fit(group, k, study.settings.threshold, study.settings, run)
            isolation.append(np.bincount(labels)[labels] == 1)
    return np.array(isolation, float)


def _graded(points: Points, k: int, repeats: int, rng: np.random.Generator, run: Run) -> Floats:
    total = np.zeros(len(points))
    for repeat in range(repeats):
        found = kmeans(points, merged_seeds(points, k, rng), 4)
        if repeat == 0:
            check_precision(points, scatter(points, found).sum())
        total += _remoteness(points, found.labels)
        run.poll()
    return total / repeats


def _remoteness(points: Points, labels: np.ndarray) -> Floats:
    """A robust z-score of the log distance to the nearest row of the cluster, over its median."""
    rows, neighbour = points.coordinates, np.arange(len(points))
    clusters = [members for members in members_of(labels) if len(members) >= SMALLEST_CLUSTER]
    for members in clusters:
        first, second = members[nearest_two(points, rows[members], members.astype(np.uint32))[0]]
        neighbour[members] = np.where(first == members, second, first)
    offsets = rows - rows.take(neighbour, axis=0)
    squares = np.einsum("ij,ij->i", offsets, offsets)
    # Copies of a row, such as genes at a detection floor, say nothing about the usual distance.
    apart = squares > 0
    if not apart.any():
        return np.zeros(len(points))
    logs = np.log(squares, out=np.zeros(len(points)), where=apart)
    small = np.ones(len(points), bool)
    for members in clusters:
        small[members] = False
        if len(members := members[apart[members]]):
            logs[members] -= _median(logs[members])
    usual = logs[apart]
    logs[~apart], logs[small] = usual.min(), usual.max()
    middle = _median(usual)
    return (logs - middle) / (1.4826 * _median(np.abs(usual - middle)) or 1.0)


def _median(values: Floats) -> float:
    """Ten times quicker than numpy's on short arrays."""
    ranked = np.sort(values)
    return float(ranked[len(ranked) // 2] + ranked[(len(ranked) - 1) // 2]) / 2
