"""The measures and the Chinese-remainder encoding, as scikit-learn transformers."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from stijl.engine.learning.features import DEFAULT_FEATURES, feature_matrix, feature_names
from stijl.engine.learning.remainders import INPUTS, Encoding
from stijl.grammar.batch import Batch, Composition
from stijl.grammar.geometry import Floats, Ints, Table


class Measures(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """From a `Batch`, or a list of compositions, to a matrix. `features` is as for `stijl train --features`."""

    def __init__(self, features: str | Sequence[str] = DEFAULT_FEATURES) -> None:
        self.features = features

    def fit(self, X: Any, y: Any = None) -> Self:
        feature_names(self.features)
        return self

    def transform(self, X: Batch | Iterable[Composition]) -> Floats:
        return feature_matrix(X if isinstance(X, Batch) else Batch.join(X), feature_names(self.features))

    def get_feature_names_out(self, input_features: Any = None) -> Table:
        return np.array(feature_names(self.features), object)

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
