"""Checks of keyword options, and the run that the shared keywords describe."""

import os
import random
import secrets
from collections.abc import Sequence
from math import inf, isfinite
from numbers import Integral, Real
from typing import Any, TypeVar, get_args

import numpy as np

from swarm_nx.errors import InputError
from swarm_nx.record import Effort, Variant
from swarm_nx.run import Progress, Run

Settings = TypeVar("Settings")
Seed = int | random.Random | np.random.Generator | np.random.RandomState | None


def start_run(
    seed: Seed, effort: Effort, time_limit: float | None, n_jobs: int | None, progress: Progress
) -> Run:
    check_choice("effort", effort, get_args(Effort))
    if time_limit is not None:
        time_limit = check_number("time_limit", time_limit, above=0)
    if not (isinstance(progress, bool) or callable(progress)):
        raise InputError(f"progress is {progress!r}; pass True, False or a function of one step.")
    return Run(_seed_number(seed), effort, time_limit, _thread_count(n_jobs), progress)


def check_variant(
    variant: Variant, settings: Settings | None, kind: type[Settings]
) -> Settings | None:
    """The paper's parameters for the published variant, and None for the refined one."""
    check_choice("variant", variant, get_args(Variant))
    if settings is not None and not isinstance(settings, kind):
        raise InputError(f"settings is {settings!r}; pass a swarm_nx.{kind.__name__}.")
    if variant == "published":
        return settings or kind()
    if settings is not None:
        raise InputError('settings are for the paper\'s algorithm only. Add variant="published".')
    return None


def check_choice(name: str, value: object, choices: Sequence[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{name} is {value!r}; choose one of {', '.join(map(repr, choices))}.")


def check_number(
    name: str, value: Any, *, at_least: float = -inf, above: float = -inf, at_most: float = inf
) -> float:
    real = isinstance(value, Real) and not isinstance(value, bool) and isfinite(value)
    if not (real and at_least <= value <= at_most and value > above):
        bounds = {"of at least": at_least, "above": above, "of at most": at_most}
        wanted = " and".join(
            f" {word} {bound:g}" for word, bound in bounds.items() if isfinite(bound)
        )
        raise InputError(f"{name} is {value!r}; pass a finite number{wanted}.")
    return float(value)


def check_count(name: str, value: Any, *, at_least: int = 1, at_most: float = inf) -> int:
    whole = isinstance(value, Integral) and not isinstance(value, bool)
    if not (whole and at_least <= int(value) <= at_most):
        limit = f" and at most {at_most:,}" * isfinite(at_most)
        raise InputError(f"{name} is {value!r}; pass a whole number of at least {at_least}{limit}.")
    return int(value)


def _seed_number(seed: Seed) -> int:
    # Drawn seeds have 32 bits, since JavaScript clients would round longer ones.
    if seed is None:
        return secrets.randbits(32)
    if isinstance(seed, np.random.Generator | np.random.RandomState):
        return int.from_bytes(seed.bytes(4))
    if hasattr(seed, "randrange"):  # random.Random, the random module, or networkx's wrappers
        return int(seed.randrange(0, 2**32))
    return check_count("seed", seed, at_least=0)


def _thread_count(n_jobs: int | None) -> int:
    if n_jobs is not None and (not isinstance(n_jobs, Integral) or n_jobs == 0):
        raise InputError(f"n_jobs is {n_jobs!r}; pass a number of threads, or -1 for all cores.")
    if n_jobs is not None and n_jobs > 0:
        # Far more threads than cores would only cost memory.
        return min(int(n_jobs), 4 * (os.cpu_count() or 1))
    import joblib

    if n_jobs is None:
        # A cluster's backend counts its workers, which are not this machine's threads.
        return min(joblib.effective_n_jobs(None), os.cpu_count() or 1)
    return max(joblib.cpu_count() + 1 + n_jobs, 1)
