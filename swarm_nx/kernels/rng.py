"""A xorshift generator whose whole state is a one-element array."""

import numpy as np
from numpy.typing import NDArray

from swarm_nx.kernels.jit import inline

State = NDArray[np.uint64]


def new_state(rng: np.random.Generator) -> State:
    """Seed a generator for kernels from a numpy one. The state must not be zero."""
    return rng.integers(1, 2**63, size=1, dtype=np.uint64)


@inline
def random_bits(state: State) -> int:
    """32 random bits."""
    x = state[0]
    x ^= x >> np.uint64(12)
    x ^= x << np.uint64(25)
    x ^= x >> np.uint64(27)
    state[0] = x
    return int(np.uint32((x * np.uint64(0x2545F4914F6CDD1D)) >> np.uint64(32)))


@inline
def random_below(state: State, bound: int) -> int:
    """An integer in [0, bound), for a bound under 2**31."""
    return (random_bits(state) * bound) >> 32


@inline
def random_unit(state: State) -> float:
    """A number in (0, 1), never at either end."""
    return (random_bits(state) + 0.5) / 2.0**32


@inline
def reseed(state: State, seed: int, item: int) -> None:
    """Start the draws of one item, which then do not depend on the items before it."""
    state[0] = (np.uint64(seed) + np.uint64(item)) * np.uint64(0x9E3779B97F4A7C15) | np.uint64(1)
