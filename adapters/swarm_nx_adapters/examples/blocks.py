"""An example matrix with planted biclusters."""

import numpy as np
import pandas as pd


def blocks() -> pd.DataFrame:
    """300 genes by 40 conditions. The rows `a0`.., `b0`.. and `c0`.. form three 30 x 10 blocks."""
    rng = np.random.default_rng(0)
    values = rng.normal(size=(300, 40))
    for block in range(3):
        planted = rng.normal(size=(30, 1)) + rng.permutation(np.linspace(-2, 2, 10))
        values[30 * block : 30 * block + 30, 10 * block : 10 * block + 10] = rng.normal(
            planted, 0.1
        )
    genes = [f"{'abc'[i // 30]}{i % 30}" if i < 90 else f"gene{i}" for i in range(300)]
    frame = pd.DataFrame(values, genes, [f"condition{j}" for j in range(40)])
    return frame.iloc[rng.permutation(300), rng.permutation(40)]
