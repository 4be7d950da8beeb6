"""A trained classifier of works, saved as versioned JSON and applied without scikit-learn."""

import functools
import hashlib
import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from stijl.engine.learning.features import UnknownFeatureError, feature_matrix, feature_names
from stijl.engine.learning.predictors import Predictor, Trees, from_plain, to_plain
from stijl.engine.learning.remainders import INPUTS, Encoding
from stijl.engine.learning.tree_rules import nested, rules_in_words
from stijl.engine.stored import read_stored
from stijl.grammar.batch import Batch, Composition
from stijl.grammar.errors import Place, StijlError, nearest_hint
from stijl.grammar.geometry import Floats
from stijl.grammar.measures import own_in
from stijl.grammar.rules import Own

FORMAT, VERSION = "stijl-model", 1
BLOCK = 2048  # works classified at a time
LARGEST, SMALLEST_SCALE = 1e15, 1e-20  # within these, no step of classifying overflows


class Scaling(NamedTuple):
    """Standardises each input. One that has no value becomes the mean."""

    mean: Floats
    scale: Floats

    @staticmethod
    def of(inputs: Floats) -> "Scaling":
        known = np.isfinite(inputs).sum(axis=0).clip(1)
        mean = np.nansum(inputs, axis=0) / known
        deviation = np.sqrt(np.nansum((inputs - mean) ** 2, axis=0) / known)
        return Scaling(mean, np.where(deviation > 1e-12 * np.abs(mean) + SMALLEST_SCALE, deviation, 1.0))

    def apply(self, inputs: Floats) -> Floats:
        return np.asarray(np.nan_to_num((inputs - self.mean) / self.scale))


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    label: str  # the metadata field that it predicts
    classes: tuple[str, ...]
    features: tuple[str, ...]
    encoding: Encoding | None
    kind: str
    scaling: Scaling
    predictor: Predictor
    validation: Mapping[str, Any]
    own: Mapping[str, Own] = field(init=False)  # the user's measures among its features; a file has only their names

    def __post_init__(self) -> None:
        object.__setattr__(self, "own", own_in(self.features))

    def probabilities(self, works: Batch | Composition) -> Floats:
        """[work, class]"""
        batch = Batch.join([works])
        inputs = feature_matrix(batch, self.features, self.own)
        inputs = self.scaling.apply(self.encoding.inputs(inputs, self.features) if self.encoding else inputs)
        return np.concatenate([self.predictor.probabilities(block) for block in _blocks(inputs)])

    def predict(self, works: Batch | Composition) -> list[str]:
        return [self.classes[likeliest] for likeliest in self.probabilities(works).argmax(axis=1)]

    def column(self, name: str | None) -> int:
        """Where a class stands in `classes`, and in the probabilities."""
        folded = [known.casefold() for known in self.classes]
        if name and name.strip().casefold() in folded:
            return folded.index(name.strip().casefold())
        if name:
            raise StijlError(f"the model has no class '{name}'", nearest_hint(name, self.classes))
        choices = ", ".join(self.classes)
        raise StijlError("name the class to keep", f"write MODEL.json:{self.classes[0]}; the classes are {choices}")

    def rules(self) -> list[str]:
        """A single tree's rules in words. Other kinds of model have none."""
        tree = self.predictor
        if not isinstance(tree, Trees) or len(tree.roots) > 1:
            return []
        thresholds = tree.threshold * self.scaling.scale[tree.feature] + self.scaling.mean[tree.feature]
        inputs = INPUTS if self.encoding else self.features
        return list(rules_in_words(nested(tree._replace(threshold=thresholds), inputs, self.classes)))

    @functools.cached_property
    def digest(self) -> str:
        """Names the content that decides the probabilities."""
        return hashlib.sha256(json.dumps(self._content()).encode()).hexdigest()[:12]

    def _content(self) -> dict[str, Any]:
        return {
            "classes": self.classes,
            "features": self.features,
            "moduli": self.encoding and self.encoding.moduli,
            "kind": self.kind,
            "mean": self.scaling.mean.tolist(),
            "scale": self.scaling.scale.tolist(),
            "parameters": to_plain(self.predictor),
        }

    def to_json(self) -> str:
        head = {"format": FORMAT, "version": VERSION, "label": self.label, "validation": self.validation}
        sections = {**head, **self._content()}.items()
        return (
            "{\n" + ",\n".join(f' "{key}": {json.dumps(value, allow_nan=False)}' for key, value in sections) + "\n}\n"
        )

    def __repr__(self) -> str:
        return f"<Model of {self.label!r}: {self.kind}, {len(self.features)} features, {len(self.classes)} classes>"


def _blocks(inputs: Floats) -> list[Floats]:
    return np.split(inputs, range(BLOCK, len(inputs), BLOCK))


def load_model(model: Model | str | os.PathLike[str]) -> Model:
    """A model from a file that `train` wrote."""
    if isinstance(model, Model):
        return model
    place, remake = Place(str(model)), "make a model with 'stijl train'"
    match stored := read_stored(Path(model), "model", VERSION, remake):
        case {"label": str(), "classes": list(), "features": list(), "validation": dict()}:
            try:
                return _checked(_model_of(stored))
            except UnknownFeatureError as error:
                hint = "if it was trained on a measure of your own, register that with @stijl.measure first"
                raise StijlError(f"this model cannot be used: {error.message}", hint, place) from None
            except (LookupError, ValueError, TypeError, OverflowError, StijlError) as error:
                cause = f"{error} is missing or unknown" if isinstance(error, KeyError) else str(error)
        case _:
            cause = "it lacks its label, classes, features or validation"
    raise StijlError(f"this model is damaged: {cause}", remake, place)


def _model_of(stored: Mapping[str, Any]) -> Model:
    features = feature_names(map(str, stored["features"]))
    return Model(
        stored["label"],
        tuple(map(str, stored["classes"])),
        features,
        Encoding.of(len(features), stored["moduli"]) if stored["moduli"] else None,
        stored["kind"],
        Scaling(*(np.asarray_chkfinite(stored[key], float) for key in Scaling._fields)),
        from_plain(stored["kind"], stored["parameters"]),
        stored["validation"],
    )


def _checked(model: Model) -> Model:
    """Try it on one row, so that arrays of the wrong shape fail now."""
    inputs = 2 if model.encoding else len(model.features)
    if isinstance(model.predictor, Trees):
        model.predictor.require_sound(inputs)
    too_large = any((np.abs(part) > LARGEST).any() for part in (*model.scaling, *model.predictor))
    if too_large or (model.scaling.scale < SMALLEST_SCALE).any():
        raise ValueError("a number in it is out of range")
    with np.errstate(all="ignore"):
        trial = model.predictor.probabilities(np.zeros((1, inputs)))
    shapes_fit = trial.shape == (1, len(model.classes)) and all(part.shape == (inputs,) for part in model.scaling)
    if not (shapes_fit and np.isclose(trial.sum(), 1)):
        raise ValueError("its arrays do not fit its features and classes")
    return model
