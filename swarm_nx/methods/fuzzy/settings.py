"""The parameters of BCC-FCM."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ChemotaxisSettings:
    """The paper's parameters, for ``chemotaxis_communities(..., variant="published")``.

    Attributes
    ----------
    n_bacteria, steps : int
        The colony's size and its moves. With no steps, c-means starts from the best random nodes.
    precision : float
        epsilon, from which follow the run time T0, the gradient's gain b and the memory tau_c.
    colony, elite : bool
        Whether bacteria try the centre of their betters, and the worst jumps towards the best.
    fuzzifier : float
        m, above 1.
    patience : int
        Values of k without a gain in modularity that end the sweep.
    overlap : float
        A node is also in each community that has this share of its largest membership.

    Examples
    --------
    >>> import swarm_nx
    >>> swarm_nx.ChemotaxisSettings(steps=50).fuzzifier
    2.0
    """

    n_bacteria: int = 10
    steps: int = 20
    precision: float = 0.01
    colony: bool = True
    elite: bool = True
    fuzzifier: float = 2.0
    patience: int = 4
    overlap: float = 0.8
