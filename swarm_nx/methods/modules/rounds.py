"""What the rounds of both variants share."""


def n_replaced(n_bats: int, generation: int) -> int:
    """How many of the worst bats give way to copies of the best: 0.05 M + 0.2 M / t."""
    return n_bats * (generation + 4) // (20 * generation)
