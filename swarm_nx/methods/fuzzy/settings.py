"""The parameters of BCC-FCM."""

from dataclasses import dataclass

from swarm_nx.options import declare, documented


@documented
@dataclass(frozen=True)
class ChemotaxisSettings:
    """The paper's parameters, for ``chemotaxis_communities(..., variant="published")``.

    Examples
    --------
    >>> import swarm_nx
    >>> swarm_nx.ChemotaxisSettings(steps=50).fuzzifier
    2.0
    """

    n_bacteria: int = declare(10, "The number of bacteria in the colony.", at_least=1)
    steps: int = declare(
        20,
        "The number of steps that each bacterium takes. With none, c-means starts from the best "
        "random nodes.",
        at_least=0,
    )
    precision: float = declare(
        0.01,
        "The paper's epsilon, from which its constants T0, b and tau_c follow.",
        at_least=1e-30,
        at_most=1,
    )
    colony: bool = declare(
        True, "Whether a bacterium tries the centre of those that are better than it."
    )
    elite: bool = declare(True, "Whether the worst bacterium jumps towards the best.")
    fuzzifier: float = declare(
        2.0,
        "The exponent m of c-means. A higher one spreads memberships more evenly.",
        at_least=1.01,
        at_most=10,
    )
    patience: int = declare(
        4,
        "The search for the number of communities ends after this many numbers without a gain.",
        at_least=1,
    )
    overlap: float = declare(
        0.8,
        "A node also belongs to each community in which it has this share of its largest "
        "membership.",
        above=0,
        at_most=1,
    )
