"""`bat_biclusters` as a scikit-learn estimator."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import BiclusterMixin
from sklearn.utils.validation import check_array, validate_data

from swarm_nx.methods.biclusters.blocks import Mode
from swarm_nx_adapters.biclusters.api import bat_biclusters
from swarm_nx_adapters.biclusters.options import DEFAULT_OVERLAP
from swarm_nx_adapters.estimators import SearchEstimator

_CHECKS: dict[str, Any] = {"dtype": float, "ensure_all_finite": "allow-nan"}


@dataclass(eq=False, repr=False)
class BatBiclustering(BiclusterMixin, SearchEstimator):
    """Biclustering by bat swarm. The parameters are `bat_biclusters`'s; `random_state` is `seed`.

    Attributes
    ----------
    rows_, columns_ : ndarray of bool
        One line a bicluster. ``biclusters_`` is the pair, for `sklearn.metrics.consensus_score`.
    result_ : Biclusters
        The whole result, with positions for labels.

    Examples
    --------
    >>> import swarm_nx
    >>> X = swarm_nx.read_matrix("example:blocks")
    >>> model = swarm_nx.BatBiclustering(mode="significant", random_state=0).fit(X)
    >>> model.get_submatrix(0, X).shape
    (30, 10)
    """

    n_biclusters: int | None = None
    _: KW_ONLY
    delta: float | None = None
    mode: Mode | None = None
    max_overlap: float = DEFAULT_OVERLAP
    flat_rows: bool = False

    def fit(self, X: Any, y: None = None) -> Self:
        """Find the biclusters of X, in which NaN marks a missing cell."""
        values = validate_data(self, X, ensure_min_samples=2, ensure_min_features=2, **_CHECKS)
        self.result_ = bat_biclusters(values, **self._keywords())
        self.rows_, self.columns_ = (np.zeros((len(self.result_), n), bool) for n in values.shape)
        for number, item in enumerate(self.result_):
            self.rows_[number, item.row_indices] = self.columns_[number, item.column_indices] = True
        return self

    def get_submatrix(self, i: int, data: Any) -> np.ndarray:
        """The cells of bicluster `i`. Unlike scikit-learn's own, this allows missing cells."""
        return check_array(data, **_CHECKS)[np.ix_(*self.get_indices(i))]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
