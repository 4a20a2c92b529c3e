"""The parameters of BA-FMD."""

from dataclasses import dataclass

from swarm_nx.options import declare, documented


@documented
@dataclass(frozen=True)
class ModuleSettings:
    """The paper's parameters, for ``bat_modules(..., variant="published")``.

    Examples
    --------
    >>> import swarm_nx
    >>> swarm_nx.ModuleSettings(n_bats=20).patience
    20
    """

    n_bats: int = declare(100, "The number of bats, M.", at_least=1)
    reach: float = declare(
        0.62, "The exponent p: a flight changes up to N**p links.", at_least=0, at_most=1
    )
    alpha: float = declare(
        0.95, "The factor by which a bat's loudness falls when it gains.", at_least=0, at_most=1
    )
    gamma: float = declare(0.95, "The speed at which the pulse rate rises to r0.", at_least=0)
    loudness: float = declare(
        1.0, "The chance, at the start, that a bat keeps a better position, A0.", at_least=0
    )
    pulse_rate: float = declare(
        1.0,
        "The chance, in the end, that a bat skips its directed flight, r0. The paper's value of "
        "100 allows no such flight.",
        at_least=0,
    )
    min_frequency: float = declare(
        0.0,
        "A mutation's length is a bat's distance from the best one, times a random frequency of "
        "at least this.",
        at_least=0,
    )
    max_frequency: float = declare(
        2.0, "The highest frequency, which gives the longest mutations.", at_least="min_frequency"
    )
    restart: float = declare(
        0.95,
        "A bat starts afresh when more than this share of its links has mutated, mu.",
        at_least=0,
    )
    patience: int = declare(
        20, "The search ends after this many generations without a gain, Q.", at_least=1
    )
    min_similarity: float | None = declare(
        None,
        "A link is poor if its ends are less similar than this, epsilon. None takes the edges' "
        "mean similarity.",
        at_least=0,
    )
    merge_threshold: float = declare(
        0.2, "Modules that are more similar than this are merged, lambda.", at_least=0
    )
    min_density: float = declare(
        0.05, "Modules that are sparser than this are dropped, delta.", at_least=0, at_most=1
    )
