"""`butterfly_features` as a scikit-learn estimator."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.base import RegressorMixin
from sklearn.feature_selection import SelectorMixin
from sklearn.metrics import accuracy_score
from sklearn.utils import ClassifierTags, Tags
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted, validate_data

from swarm_nx.kernels.jit import Floats
from swarm_nx_adapters.estimators import SearchEstimator
from swarm_nx_adapters.selection.api import butterfly_features
from swarm_nx_adapters.selection.inputs.descriptors import FEWEST_ROWS
from swarm_nx_adapters.selection.options import Search


@dataclass(eq=False, repr=False)
class ButterflySelector(SelectorMixin, RegressorMixin, SearchEstimator):
    """A feature selector that is a regressor too, or once fitted to two classes a classifier.

    Prefer its own `predict` to a fresh model after `transform`, which gives up the steadiness of
    the averaged coefficients. As is usual in scikit-learn, X holds finite numbers only, and y is
    fitted as it is: take the logarithm of a concentration first.

    Parameters
    ----------
    max_features, folds, search, nested, shuffles, variant, settings
    effort, time_limit, n_jobs, progress
        As for `butterfly_features`.
    screen_leaks : bool
        Set aside row counters and copies or near copies of y. Otherwise X is taken as it is.
    random_state : int, random generator or None
        Its `seed`.

    Attributes
    ----------
    coef_, intercept_
        With a zero for each column that was not chosen.
    q2_, auc_ : float or None
        Out of sample.
    classes_ : ndarray
        Only for two classes. `coef_` then gives the log-odds of the second.
    selection_ : Selection
        The whole result. Its features are column names where X had them.

    See Also
    --------
    butterfly_features : The method and its references; it also takes structures and gaps.

    Examples
    --------
    >>> import swarm_nx
    >>> X = swarm_nx.read_matrix("example:compounds")
    >>> y = X.pop("activity")
    >>> swarm_nx.ButterflySelector(3, random_state=0).fit(X, y).get_feature_names_out().tolist()
    ['d7', 'd42', 'd99']
    """

    max_features: int | None = None
    _: KW_ONLY
    folds: Any = 5
    search: Search = "ensemble"
    nested: bool | None = None
    shuffles: int = 0
    screen_leaks: bool = True

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        X, y = validate_data(self, X, y, dtype=np.float64, ensure_min_samples=FEWEST_ROWS)
        frame = pd.DataFrame(X, columns=getattr(self, "feature_names_in_", None), copy=False)
        options = self._keywords()
        options["keep"] = [] if options.pop("screen_leaks") else list(frame)
        options["groups"] = None if groups is None else np.asarray(groups)
        self.selection_ = found = butterfly_features(frame, y, log_target=False, **options)
        self._places = frame.columns.get_indexer(found.features)
        sign = -1 if found.coding and found.coding.in_order()[0] == found.coding.positive else 1
        self.coef_ = np.zeros(X.shape[1])
        self.coef_[self._places] = sign * found.model.coefficients
        self.intercept_, self.q2_, self.auc_ = sign * found.intercept, found.q2, found.auc
        self.__dict__.pop("classes_", None)
        if found.coding:
            self.classes_ = np.array(found.classes, y.dtype)
        return self

    def predict(self, X: Any) -> np.ndarray:
        """Values or classes. Descriptors far outside their training range are clipped first."""
        scores, coding = self._scores(X), self.selection_.coding
        return coding.called(expit(scores)).to_numpy(self.classes_.dtype) if coding else scores

    @available_if(lambda self: hasattr(self, "classes_") or not hasattr(self, "selection_"))
    def predict_proba(self, X: Any) -> Floats:
        """Calibrated probabilities, in a column for each of `classes_`."""
        positive, coding = expit(self._scores(X)), self.selection_.coding
        assert coding
        return np.column_stack(list(coding.probabilities(positive).values()))

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """R2, or for two classes the share that is predicted rightly."""
        if hasattr(self, "classes_"):
            return float(accuracy_score(y, self.predict(X), sample_weight=sample_weight))
        return float(super().score(X, y, sample_weight))

    def _scores(self, X: Any) -> Floats:
        check_is_fitted(self)
        X = validate_data(self, X, dtype=np.float64, reset=False)
        return self.selection_.model.predict(X[:, self._places])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        if hasattr(self, "classes_"):  # Scorers such as roc_auc ask the fitted estimator.
            tags.estimator_type, tags.regressor_tags = "classifier", None
            tags.classifier_tags = ClassifierTags(multi_class=False)
        return tags

    def _get_support_mask(self) -> np.ndarray:
        check_is_fitted(self)
        return np.isin(range(len(self.coef_)), self._places)
