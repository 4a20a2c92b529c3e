"""BIBA's parameters. Standard library only."""

from dataclasses import dataclass


@dataclass(frozen=True)
class BiclusterSettings:
    """The parameters of ``bat_biclusters(variant="published")``; the defaults are the paper's.

    Attributes
    ----------
    bats, iterations : int
        For each bicluster.
    loudness, pulse_rate, alpha, gamma : float
        A bat's starting loudness and pulse rate, and how fast the one falls and the other rises.
    frequency_min, frequency_max : float
    inertia_max, inertia_min : float
        The weight of the last velocity at the start and at the end.
    mutation : float
        The chance of flipping each bit of the best string. The paper's value is lost.
    residue_weight, volume_weight : float
        The two terms of the fitness.
    row_clusters, column_clusters : int
        For the K-means start. The paper states neither.
    kmeans_start : bool
        False starts from random strings.
    plain : bool
        The paper's baseline, the plain binary bat: random strings, an inertia of 1, and bits
        copied from the best string in place of the bit-flip search.

    Examples
    --------
    >>> import swarm_nx
    >>> swarm_nx.BiclusterSettings(iterations=500).bats
    100
    """

    bats: int = 100
    iterations: int = 2500
    loudness: float = 0.6
    pulse_rate: float = 0.5
    alpha: float = 0.9
    gamma: float = 0.9
    frequency_min: float = 0.0
    frequency_max: float = 1.0
    inertia_max: float = 0.9
    inertia_min: float = 0.42
    mutation: float = 0.001
    residue_weight: float = 0.95
    volume_weight: float = 0.05
    row_clusters: int = 50
    column_clusters: int = 3
    kmeans_start: bool = True
    plain: bool = False
