"""Example tables. Annotations of the columns, if any, are in `attrs["samples"]`."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from swarm_nx_adapters.examples.blocks import blocks
from swarm_nx_adapters.examples.compounds import compounds, new_compounds


def iris() -> pd.DataFrame:
    """Four measurements of 150 flowers (Fisher 1936), as scikit-learn ships them."""
    from sklearn.datasets import load_iris

    return load_iris(as_frame=True).data


def blobs() -> pd.DataFrame:
    """1,200 points round the 12 nodes of a grid; row i belongs to node i % 12."""
    node = np.arange(1200) % 12
    points = np.random.default_rng(0).normal(np.column_stack(np.divmod(node, 4)), 0.1)
    return pd.DataFrame(points, columns=["x", "y"])


def expression() -> pd.DataFrame:
    """Log2 levels of 1,500 genes in three groups; `planted0` to `planted9` scatter in disease."""
    rng = np.random.default_rng(0)
    groups = {f"{group}{i}": group for group in ("control", "early", "late") for i in range(1, 9)}
    levels = rng.normal(rng.uniform(4, 12, (1500, 1)), 0.3, (1500, len(groups)))
    levels[:10, 8:] += rng.normal(0, 1.5, (10, 16))
    genes = [f"planted{i}" if i < 10 else f"gene{i}" for i in range(1500)]
    frame = pd.DataFrame(levels, genes, list(groups))
    frame.attrs["samples"] = {"group": groups}
    return frame


TABLES: dict[str, Callable[[], pd.DataFrame]] = {
    "iris": iris,
    "blobs": blobs,
    "blocks": blocks,
    "expression": expression,
    "compounds": compounds,
    "new-compounds": new_compounds,
}
