"""Made-up compounds, whose activity follows three of their 120 correlated descriptors."""

import numpy as np
import pandas as pd

PLANTED = {"d7": 0.8, "d42": -0.6, "d99": 0.5}


def _series(numbers: range) -> pd.DataFrame:
    rng, n = np.random.default_rng(numbers.start), len(numbers)
    values = np.tile(rng.normal(size=(n, 8)), 15) * 0.6 + rng.normal(size=(n, 120))
    names = pd.Index([f"C{number:03}" for number in numbers], name="id")
    frame = pd.DataFrame(values, names, [f"d{column}" for column in range(120)])
    signal = sum(weight * frame[name] for name, weight in PLANTED.items())
    return frame.assign(activity=6 + signal + rng.normal(0, 0.4, n)).round(4)


def compounds() -> pd.DataFrame:
    """80 to train on."""
    return _series(range(1, 81))


def new_compounds() -> pd.DataFrame:
    """20 more, to predict."""
    return _series(range(81, 101))
