"""A sketch's works, a page at a time."""

import threading

import stijl
from stijl.api.generating import prepare, whole_number
from stijl.engine.search.run import NUMBERS
from stijl.grammar.batch import Batch, Composition
from stijl.grammar.errors import BudgetError, StijlError
from stijl.grammar.language.writing import write_each
from stijl.grammar.sketch import Sketch
from stijl.render.pictures import draw_each
from stijl.runs.best import likeliest
from stijl.studio import problems
from stijl.studio.styles import Styles
from stijl.studio.views import Answer, document_of

GALLERY = 24  # works
SEARCHES_AT_ONCE = 2  # one may be winding down while the next begins


class Galleries:
    def __init__(self, styles: Styles) -> None:
        self._styles, self._turn = styles, threading.Semaphore(SEARCHES_AT_ONCE)

    def gallery(
        self,
        halt: threading.Event,
        text: str,
        seed: int,
        style: str = "",
        filter: bool | None = None,
        min_score: float | None = None,
        page: int = 0,
    ) -> Answer:
        """The works that `stijl generate` gives for these settings. Setting `halt` ends the search.

        Of a sketch with something unknown, they are the likeliest completions.
        """
        sketch, start = _sketch_of(text), GALLERY * whole_number("the page", page, 0, NUMBERS // GALLERY - 1)
        chosen, found, shortfall = self._styles.for_sketch(sketch, style), list[Batch](), []
        with self._turn:
            if halt.is_set():
                return {}
            run = prepare(sketch, style=chosen, seed=seed, filter=filter, min_score=min_score)
            try:
                if sketch.unknowns:
                    found.append(likeliest((), run, start + GALLERY)[start:])
                else:
                    for batch in run.batches(start, start + GALLERY, halt=halt):
                        found.append(batch)
            except BudgetError as error:
                shortfall = problems.of_error(error)
        works = Batch.join(found)
        return {
            "works": list(map(_hung, works, write_each(works), draw_each(works, "svg", stijl.Drawing()))),
            "first": start,
            "isRanked": bool(sketch.unknowns),
            "style": run.record["style"],
            "filtered": run.filtered,
            "problems": shortfall,
        }


def _hung(work: Composition, text: str, svg: bytes) -> Answer:
    shape = {"canvas": work.canvas, "lozenge": work.lozenge}
    return {"id": work.id, **shape, "chance": work.info.meta.get("chance"), "text": text, "svg": svg.decode()}


def _sketch_of(text: str) -> Sketch:
    """With no text, the style has a free hand."""
    content = document_of(text).content if text.strip() else Sketch()
    if isinstance(content, Batch):
        raise StijlError("this holds compositions, where a sketch is needed", "change 'composition' to 'sketch'")
    return content
