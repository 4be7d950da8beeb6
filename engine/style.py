"""Styles: a model's learned parameters and the judge that filters its works, saved as versioned JSON."""

import functools
import hashlib
import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from stijl.engine.sampler import Sampler
from stijl.engine.stored import read_stored
from stijl.grammar.batch import PLAIN, Batch, Composition
from stijl.grammar.errors import Place, StijlError, nearest_hint
from stijl.grammar.formats.shades import PALETTE_NAMES
from stijl.grammar.geometry import Bools, Floats
from stijl.grammar.sketch import Sketch
from stijl.grammar.words import MILLIMETRES

if TYPE_CHECKING:
    from stijl.engine.judge.filter import Filter
    from stijl.engine.ordered.density.likelihood import Likelihood
    from stijl.engine.ordered.parameters import Parameters

FORMAT, VERSION = "stijl-style", 2
DEFAULT_STYLE = "mondrian"
SHIPPED = Path(__file__).with_name("styles")
MODELS = ("ordered", "paper")


@dataclass(frozen=True, repr=False)
class Style:
    name: str
    model: str
    parameters: Mapping[str, Any]
    judge: Mapping[str, Any] | None = None
    about: Mapping[str, Any] = field(default_factory=dict)  # what it was fitted on

    def sampler(self, sketch: Sketch | None = None) -> Sampler:
        if self.model == "paper":
            from stijl.engine.paper.sampler import PaperSampler

            return PaperSampler(self.parameters, sketch or Sketch())
        from stijl.engine.finishing import FinishingSampler, asks_for_finishing
        from stijl.engine.ordered.sampler import OrderedSampler

        if sketch and asks_for_finishing(sketch):
            return FinishingSampler(functools.partial(OrderedSampler, self.ordered), sketch)
        return OrderedSampler(self.ordered, sketch or Sketch())

    @functools.cached_property
    def ordered(self) -> "Parameters":
        from stijl.engine.ordered.parameters import read_parameters

        if self.model != "ordered":
            raise StijlError(
                f"the style '{self.name}' is of the {self.model} model, which has no likelihood",
                f"use one such as '{DEFAULT_STYLE}'",
            )
        return read_parameters(self.parameters)

    @functools.cached_property
    def likelihood(self) -> "Likelihood":
        from stijl.engine.ordered.density.likelihood import Likelihood

        return Likelihood(self.ordered, self.can_make)

    @property
    def traits(self) -> Sequence[str]:
        """Those of the works that it was fitted on."""
        traits = self.about.get("traits")
        return traits if isinstance(traits, list) else PLAIN

    def can_make(self, works: Batch) -> Bools:
        """A style judges no work with a trait that none of its own has."""
        return np.asarray(
            ~np.any(
                [np.zeros(len(works)), *(own for name, own in works.traits.items() if name not in self.traits)], axis=0
            )
        )

    def why_not(self, work: Composition) -> str:
        """Of a work that it cannot make."""
        others = [name for name in shipped_styles() if load_style(name).can_make(work.batch)[0]]
        reason = f"it has {work.traits_beyond(self.traits)}, which no work of the style '{self.name}' has"
        return f"{reason}; try --style {DEFAULT_STYLE if DEFAULT_STYLE in others else others[0]}" if others else reason

    def require_makeable(self, works: Batch) -> None:
        for row in np.flatnonzero(~self.can_make(works)).tolist():
            raise StijlError(f"{works[row].id or 'this work'} cannot be judged: {self.why_not(works[row])}")

    def like(self, works: Batch) -> "Style":
        """The same style, with each kind in the share that it likely has among these works."""
        self.require_makeable(works)
        shares = self.likelihood.kinds_of(works).mean(axis=0).round(6).clip(1e-6)
        return replace(self, parameters={**self.parameters, "shares": shares.tolist()})

    def __reduce__(self) -> tuple[Any, ...]:
        return Style, (self.name, self.model, self.parameters, self.judge, self.about)  # and none of the tables

    @functools.cached_property
    def filter(self) -> "Filter":
        from stijl.engine.judge.filter import Filter

        if not self.judge:
            raise StijlError(f"the style '{self.name}' has no judge", f"use a style such as '{DEFAULT_STYLE}'")
        return Filter(self.judge)

    def scorer(self, works: Batch) -> Floats:
        """How like the style each work is, from 0 to 1: the `score` of rules. It is NaN for one that it cannot make."""
        return np.where(self.can_make(works), self.filter.score(works), np.nan)

    @functools.cached_property
    def digest(self) -> str:
        """Names the content that decides what is generated."""
        content = json.dumps([self.model, self.parameters, self.judge], sort_keys=True)
        return hashlib.sha256(content.encode()).hexdigest()[:12]

    def to_json(self) -> str:
        sections = {"format": FORMAT, "version": VERSION, **asdict(self)}
        lines = (f' "{key}": {json.dumps(value, allow_nan=False)}' for key, value in sections.items())
        return "{\n" + ",\n".join(lines) + "\n}\n"

    def __repr__(self) -> str:
        return f"<Style {self.name!r}, {self.model} model>"


def shipped_styles() -> list[str]:
    return sorted(path.stem for path in SHIPPED.glob("*.json"))


def load_style(style: Style | str | os.PathLike[str] = DEFAULT_STYLE) -> Style:
    """A shipped style by name, or one from a file that `fit` wrote."""
    if isinstance(style, Style):
        return style
    if isinstance(style, str) and style.lower() in shipped_styles():
        return _shipped(style.lower())
    if not Path(style).suffix and not os.access(style, os.F_OK):
        raise StijlError(f"there is no style '{style}'", nearest_hint(str(style), [*shipped_styles(), "uniform"]))
    return _read(Path(style))


@functools.cache
def _shipped(name: str) -> Style:
    return _read(SHIPPED / f"{name}.json")


def _has_sound_palette(parameters: Mapping[str, Any]) -> bool:
    palette = parameters.get("palette", {})
    return isinstance(palette, dict) and all(
        name in PALETTE_NAMES and isinstance(shade, int) and 0 <= shade <= 0xFFFFFF for name, shade in palette.items()
    )


def _read(path: Path) -> Style:
    remake = "make a style with 'stijl fit'"
    match stored := read_stored(path, "style", VERSION, remake):
        case {
            "name": str(name),
            "model": str(model),
            "parameters": dict(parameters),
            "judge": dict() | None as judge,
            "about": dict(about),
        } if model in MODELS and parameters.get("unit", "") in ("", *MILLIMETRES) and _has_sound_palette(parameters):
            if model == "ordered" and stored.get("version") == 1:
                from stijl.engine.ordered.version_1 import migrated

                parameters = migrated(parameters)
            return Style(name, model, parameters, judge, about)
    raise StijlError("this style is damaged or incomplete", remake, Place(str(path)))
