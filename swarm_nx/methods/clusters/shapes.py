"""From a table to its clusters: their shape, their number and their rows."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from swarm_nx.blas import one_blas_thread
from swarm_nx.errors import InputError, option
from swarm_nx.kernels.clusters.mixture import ROUND
from swarm_nx.kernels.jit import Floats, Indices
from swarm_nx.methods.clusters.count import Choice, choose_count, distinct_rows
from swarm_nx.methods.clusters.fit import fit
from swarm_nx.methods.clusters.gaps import Links
from swarm_nx.methods.clusters.missing import by_known_values, first_guesses
from swarm_nx.methods.clusters.mixture import MOST_CLUSTERS, Fit, Mixtures, enough_rows, likeliest
from swarm_nx.methods.clusters.published import ParticleSettings
from swarm_nx.run import Run

Shape = Literal["round", "elliptical"]

# Fewer rows, in all or for each cluster, cannot show a shape.
FEWEST_ROWS, ROWS_A_CLUSTER = 20, 5
# Among more round clusters than this, a few may touch and the rest still settle the matter.
MANY_CLUSTERS = 12
# A fit with this share of the best one's gain over a single cluster is about as good.
NEARLY = 0.95


class Found(NamedTuple):
    labels: Indices
    shape: Shape
    separated: bool
    choice: Choice
    """Of the number of round clusters."""
    evidence: dict[int, float]
    """If the likelihood chose k: for each k, the score that it gains over one cluster."""


def find_clusters(
    values: Floats,
    k: int | None,
    shape: Shape | Literal["auto"],
    settings: ParticleSettings | None,
    run: Run,
) -> Found:
    """`values` may have gaps, but no row or column that is empty."""
    filled = first_guesses(values, run) if np.isnan(values).any() else values
    choice = Choice(k, {}) if k else choose_count(filled, run)
    table = _Table(values, filled, choice, settings, run)
    if len(distinct_rows(filled, (k or 1) + 1)) <= (k or 1):
        return table.round_clusters(choice.k)
    if shape == "round" or (shape == "auto" and table.is_plainly_round(k)):
        return table.round_clusters(choice.k)
    if shape == "auto" and k and table.has_clear_gaps(plain := table.round_clusters(k)):
        return plain
    with one_blas_thread():
        return table.likeliest_clusters(k, may_be_round=shape == "auto")


@dataclass(frozen=True)
class _Table:
    values: Floats
    filled: Floats
    """With first guesses in the gaps; the same array if there are none."""
    choice: Choice
    settings: ParticleSettings | None
    run: Run

    def round_clusters(self, k: int) -> Found:
        labels = fit(self.filled, k, None, self.settings, self.run)
        if self.filled is not self.values:
            labels = by_known_values(self.values, labels, self.run)
        separated = Links(self.filled, labels, self.run).show_a_gap()
        return Found(labels, "round", separated, self.choice, {})

    def has_clear_gaps(self, found: Found) -> bool:
        return _is_sound(found) and Links(self.filled, found.labels, self.run).all_have_gaps()

    def is_plainly_round(self, k: int | None) -> bool:
        """Whether mixtures would have too little to go by, or nothing to add."""
        if len(self.values) < max(FEWEST_ROWS, ROWS_A_CLUSTER * (k or 1)) or self.run.halt[0]:
            return True
        if k:
            return k > MOST_CLUSTERS
        links = self.choice.links
        return bool(links and self.choice.k > MANY_CLUSTERS and links.all_have_gaps(nearly=True))

    def likeliest_clusters(self, k: int | None, may_be_round: bool) -> Found:
        mixtures, round_k = Mixtures(self.filled, np.isnan(self.values), self.run), self.choice.k
        fits = [mixtures.best_of(k, more_starts=3)] if k else mixtures.scan(round_k)
        best, links = self._without_needless_cuts(mixtures, fits), self.choice.links
        if may_be_round and links and round_k > best.k and links.all_have_gaps():
            return self.round_clusters(round_k)
        gains = {each.k: each.score - fits[0].score for each in fits if each.sound}
        evidence = gains if len(fits) > 1 else {}
        if may_be_round and (best.form == ROUND or best.k == 1 or not best.sound):
            plain = self.round_clusters(best.k)
            if _is_sound(plain) or not best.sound:
                return plain._replace(evidence=evidence)
        labels = mixtures.labels(best)
        if k and len(np.unique(labels)) < k:
            raise InputError(
                f"The rows fill only {len(np.unique(labels))} of {k} elliptical clusters. Ask for "
                f"fewer, or give {option('shape', 'round')}."
            )
        separated = mixtures.links(best).show_a_gap()
        separated = separated or Links(self.filled, labels, self.run).show_a_gap()
        return Found(labels, "elliptical", separated, self.choice, evidence)

    def _without_needless_cuts(self, mixtures: Mixtures, fits: list[Fit]) -> Fit:
        """No real cluster is quite an ellipse, so cutting one up always gains a little.

        Of the fits that are nearly the best, the coarsest wins, unless gaps or the silhouette
        speak for a finer one.
        """
        best, one = likeliest(fits), fits[0].score
        bar = one + NEARLY * (best.score - one)
        near = [each for each in fits if each.sound and each.score >= bar and each.k <= best.k]
        for each in reversed(near[1:]):
            if each.k == self.choice.k or mixtures.links(each).all_have_gaps():
                return each
        return near[0] if near else best


def _is_sound(found: Found) -> bool:
    """k-means may have spent a cluster on a few wild rows."""
    return bool(np.bincount(found.labels).min() >= enough_rows(len(found.labels)))
