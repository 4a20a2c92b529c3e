"""The values of node attributes and of text columns that tell a group apart."""

from typing import TYPE_CHECKING, Any

import numpy as np

from swarm_nx.metrics.profiles import Memberships
from swarm_nx_adapters.results.profiles import LEADING_FACTS

if TYPE_CHECKING:
    import pandas as pd

ATTRIBUTE_FDR = 0.01
MOST_CODES = 100  # whole numbers with more values are measurements, not categories


def telling_values(table: "pd.DataFrame", held: Memberships) -> list[list[str]]:
    """Each group's over-represented categories, such as ``club=Officer (16 of 17)``."""
    said: list[list[tuple[float, str]]] = [[] for _ in range(held.n_groups)]
    sizes = np.bincount(held.group, minlength=held.n_groups)
    for name, column in table.items():
        codes, values = _categories(column)
        if len(values) < 2:
            continue
        from scipy.sparse import csr_array

        from swarm_nx.metrics.enrichment import over_represented

        known = np.flatnonzero(codes >= 0)
        terms = csr_array((np.ones(len(known)), (known, codes[known])), (len(codes), len(values)))
        groups = csr_array(
            (np.ones(len(held.node)), (held.group, held.node)), (held.n_groups, held.n_nodes)
        )
        found = over_represented(groups, terms, lambda: None)
        for row in np.flatnonzero(found.fdr <= ATTRIBUTE_FDR):
            group = found.group[row]
            text = f"{name}={values[found.term[row]]} ({found.hits[row]:,} of {sizes[group]:,})"
            said[group].append((found.p_value[row], text))
    return [[text for _, text in sorted(own)[:LEADING_FACTS]] for own in said]


def _categories(column: "pd.Series") -> tuple[np.ndarray, list[Any]]:
    """Codes, with -1 for gaps, and their values. There are none for names or measurements."""
    import pandas as pd

    try:
        codes, values = pd.factorize(column.where(column != ""))
    except (TypeError, ValueError):  # lists, positions and the like
        return np.full(len(column), -1), []
    listed = [int(x) if isinstance(x, float) and x.is_integer() else x for x in values.tolist()]
    numeric = not any(isinstance(value, str) for value in listed)
    measured = numeric and (len(listed) > MOST_CODES or any(isinstance(x, float) for x in listed))
    return codes, [] if measured or 2 * len(listed) > (codes >= 0).sum() + 2 else listed
