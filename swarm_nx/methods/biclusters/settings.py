"""BIBA's parameters. Standard library only."""

from dataclasses import dataclass
from typing import Any

from swarm_nx.options import declare, documented

SHARE: dict[str, Any] = {"at_least": 0, "at_most": 1}
AMOUNT: dict[str, Any] = {"at_least": 0, "at_most": 1e6}


@documented
@dataclass(frozen=True)
class BiclusterSettings:
    """The parameters of ``bat_biclusters(variant="published")``; the defaults are the paper's.

    Examples
    --------
    >>> import swarm_nx
    >>> swarm_nx.BiclusterSettings(iterations=500).bats
    100
    """

    bats: int = declare(100, "The number of bats that search for each bicluster.", at_least=1)
    iterations: int = declare(
        2500, "The number of iterations for each bicluster.", at_least=1, at_most=10_000_000
    )
    loudness: float = declare(
        0.6, "The chance, at the start, that a bat keeps a better position.", **SHARE
    )
    pulse_rate: float = declare(
        0.5, "The chance that a bat skips the local search, at the start and in the end.", **SHARE
    )
    alpha: float = declare(0.9, "The factor by which a bat's loudness falls as it gains.", **SHARE)
    gamma: float = declare(0.9, "The speed at which the pulse rate rises to its end.", **AMOUNT)
    frequency_min: float = declare(
        0.0, "The best bat acts on the others with a random frequency of at least this.", **AMOUNT
    )
    frequency_max: float = declare(
        1.0, "The highest frequency, which moves a bat most.", at_least="frequency_min", at_most=1e6
    )
    inertia_max: float = declare(
        0.9, "The weight of a bat's last velocity at the start.", at_least="inertia_min", at_most=1
    )
    inertia_min: float = declare(0.42, "The weight of a bat's last velocity at the end.", **SHARE)
    mutation: float = declare(
        0.001, "The chance that a bit flips. Our copy of the paper lacks its value.", **SHARE
    )
    residue_weight: float = declare(0.95, "The weight of the residue in the fitness.", **AMOUNT)
    volume_weight: float = declare(0.05, "The weight of the volume in the fitness.", **AMOUNT)
    row_clusters: int = declare(
        50, "The number of row clusters in the K-means start. The paper gives none.", at_least=1
    )
    column_clusters: int = declare(
        3, "The number of column clusters in the K-means start. The paper gives none.", at_least=1
    )
    kmeans_start: bool = declare(
        True, "Whether bats start from K-means clusters, or else from random strings."
    )
    plain: bool = declare(
        False,
        "The paper's baseline, the plain binary bat: random strings, an inertia of 1, and bits "
        "copied from the best string in place of the bit-flip search.",
    )
