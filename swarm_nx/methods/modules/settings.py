"""The parameters of BA-FMD."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ModuleSettings:
    """The paper's parameters, for ``bat_modules(..., variant="published")``.

    Attributes
    ----------
    n_bats : int
        M.
    reach : float
        p: a random flight changes up to N**p links.
    alpha, gamma : float
        How fast loudness falls and the pulse rate rises.
    loudness, pulse_rate : float
        A0 and r0. The paper prints r0 = 100, with which no directed flight would ever run.
    min_frequency, max_frequency : float
        The range of the mutation's frequency.
    restart : float
        mu: a bat starts anew if its mutation would change more than this share of the links.
    patience : int
        Q: generations without a gain that end the search.
    min_similarity : float or None
        epsilon: a link below it is poor. None is the mean similarity of the edges.
    merge_threshold : float
        lambda.
    min_density : float
        delta: modules with a lower edge density are dropped.

    Examples
    --------
    >>> import swarm_nx
    >>> swarm_nx.ModuleSettings(n_bats=20).patience
    20
    """

    n_bats: int = 100
    reach: float = 0.62
    alpha: float = 0.95
    gamma: float = 0.95
    loudness: float = 1.0
    pulse_rate: float = 1.0
    min_frequency: float = 0.0
    max_frequency: float = 2.0
    restart: float = 0.95
    patience: int = 20
    min_similarity: float | None = None
    merge_threshold: float = 0.2
    min_density: float = 0.05
