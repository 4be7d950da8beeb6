"""The measures and the Chinese-remainder encoding, as scikit-learn transformers."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from stijl.engine.learning.features import DEFAULT_FEATURES, feature_matrix, feature_names
from stijl.engine.learning.model import Scaling
from stijl.engine.learning.remainders import INPUTS, Encoding
from stijl.grammar.batch import Batch, Composition
from stijl.grammar.geometry import Floats, Ints, Table
from stijl.grammar.measures import OWN, each_asked, own_in
from stijl.grammar.rules import Own


class Measures(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """From a `Batch`, or a list of compositions, to a matrix. `features` is as for `stijl train --features`.

    Where a work has no value, as for the `balance` of one with no colour, it gets the mean that `fit` found. Before
    that, or without `fill`, it gets NaN.
    """

    _own: Mapping[str, Own] = OWN  # in another process, those of the user's measures that came with this object

    def __init__(self, features: str | Sequence[str] = DEFAULT_FEATURES, fill: bool = True) -> None:
        self.features, self.fill = features, fill

    def fit(self, X: Batch | Iterable[Composition], y: Any = None) -> Self:
        self._fitted_on(X)
        return self

    def fit_transform(self, X: Batch | Iterable[Composition], y: Any = None) -> Floats:
        return self._filled(self._fitted_on(X))

    def transform(self, X: Batch | Iterable[Composition]) -> Floats:
        return self._filled(self._matrix(X))

    def _fitted_on(self, works: Batch | Iterable[Composition]) -> Floats:
        matrix = self._matrix(works)
        self.means_ = Scaling.of(matrix).mean
        return matrix

    def _matrix(self, works: Batch | Iterable[Composition]) -> Floats:
        return feature_matrix(Batch.join(works), feature_names(self.features, self._own), self._own)

    def _filled(self, matrix: Floats) -> Floats:
        return np.where(np.isnan(matrix), self.means_, matrix) if hasattr(self, "means_") and self.fill else matrix

    def get_feature_names_out(self, input_features: Any = None) -> Table:
        return np.array(feature_names(self.features, self._own), object)

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "_own": own_in(each_asked(self.features), self._own)}

    def __sklearn_clone__(self) -> Any:
        clone = super().__sklearn_clone__()
        clone._own = self._own
        return clone

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = tags.input_tags.two_d_array = False
        return tags


class ChineseRemainder(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """From counts to two inputs between 0 and 1, and back without loss.

    The inputs are exact fractions, since a float holds only about seven counts. Estimators convert them as they read.
    """

    def __init__(self, moduli: Sequence[int] | None = None) -> None:
        self.moduli = moduli

    def fit(self, X: Any, y: Any = None) -> Self:
        self.encoding_ = Encoding.of(validate_data(self, X).shape[1], self.moduli)
        return self

    def transform(self, X: Any) -> Table:
        check_is_fitted(self)
        return self.encoding_.to_shares(self.encoding_.encode(validate_data(self, X, reset=False)))

    def inverse_transform(self, X: Any) -> Ints:
        check_is_fitted(self)
        return self.encoding_.decode(self.encoding_.from_shares(X))

    def get_feature_names_out(self, input_features: Any = None) -> Table:
        return np.array(INPUTS, object)
