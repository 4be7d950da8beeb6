"""The styles that the page may use. A text cannot name any other, since that would have a file read."""

from collections.abc import Callable, Iterable
from pathlib import PurePath

import stijl
from stijl.api.rules import UNIFORM
from stijl.engine.style import DEFAULT_STYLE, Style, shipped_styles
from stijl.grammar.batch import Composition
from stijl.grammar.errors import Place, StijlError, nearest_hint
from stijl.grammar.sketch import Sketch


class Styles:
    """The shipped styles, and those whose files were named on the command line."""

    def __init__(self, files: Iterable[str] = ()) -> None:
        self._given = {PurePath(file).name: stijl.load_style(file) for file in files}
        self.names = [*dict.fromkeys([DEFAULT_STYLE, *shipped_styles(), *self._given])]

    def named(self, name: str, place: Place | None = None) -> Style:
        if given := self._given.get(PurePath(name).name):
            return given
        if name.lower() in self.names:
            return stijl.load_style(name)
        if PurePath(name).suffix:
            hint = f"start it as 'stijl studio --style {name}'"
            raise StijlError("the studio reads no style's file but those that it was started with", hint, place)
        raise StijlError(f"there is no style '{name}'", nearest_hint(name, self.names), place)

    def for_sketch(self, sketch: Sketch, chosen: str) -> Style | str:
        name = chosen or sketch.style or DEFAULT_STYLE
        return UNIFORM if name.lower() == UNIFORM else self.named(name, None if chosen else sketch.places.get("style"))

    def name_for(self, work: Composition) -> str:
        """That of the style which a work was generated in, if it is offered here, or else the default's."""
        digest, recorded = (work.info.meta.get(key) for key in ("style-digest", "style"))
        same = (name for name in self.names if digest and self.named(name).digest == digest)
        return next(same, recorded if recorded in self.names else DEFAULT_STYLE)

    def judging(self, work: Composition) -> Style:
        return self._first_for(work, lambda style: bool(style.judge))

    def explaining(self, work: Composition) -> Style:
        """One that gives the work a likelihood."""
        return self._first_for(work, lambda style: style.model == "ordered")

    def _first_for(self, work: Composition, serves: Callable[[Style], bool]) -> Style:
        """The work's own style, or else the first that serves and can make it. Failing all, the default."""
        serving = filter(serves, map(self.named, [self.name_for(work), *self.names]))
        return next((style for style in serving if style.can_make(work.batch)[0]), self.named(DEFAULT_STYLE))
