import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import stijl
from stijl.commands._drawing import DrawingOptions
from stijl.commands._options import Inputs, Set, refuse_unused
from stijl.commands._tables import AsJson, if_few
from stijl.grammar.errors import Place, StijlError
from stijl.grammar.language.overrides import Overrides, constants_in

if TYPE_CHECKING:
    from stijl.api.comparing import Ranking
    from stijl.engine.comparing.comparison import Comparison
    from stijl.render.drawing import Drawing

PICTURES, TABLES = (".png", ".svg", ".pdf"), (".csv", ".json", ".txt")
USUAL_TOP = 10
TOLERANCE_HELP = "Leave out shifts within this share of a side. Default: 0 for an edited copy, and otherwise 2%."


def compare(
    a: Annotated[str, Argument(metavar="A", help="A work, or a photograph of one.")],
    b: Annotated[str, Argument(metavar="B", help="Another, or a collection to search.")],
    drawing: DrawingOptions,
    select: Annotated[str | None, Option(metavar="ID", help="The work of A with this id.")] = None,
    select_b: Annotated[list[str] | None, Option(metavar="ID", help="Only the work of B with this id.")] = None,
    top: Annotated[int | None, Option(metavar="N", help="Rank the N nearest works of B. Default: 10.")] = None,
    tolerance: Annotated[str | None, Option(metavar="2%", help=TOLERANCE_HELP)] = None,
    as_is: Annotated[bool, Option("--as-is", help="Never mirror or turn A to match.")] = False,
    set: Set = None,
    as_json: AsJson = False,
    out: Annotated[
        str | None, Option("--output", "-o", metavar="OUT", help="Also write a picture, or .json, .txt or .csv.")
    ] = None,
) -> None:
    """List what differs between two works, or find the nearest in a collection.

    The canvases are aligned whatever their scale. The lines added, removed, moved, widened or lengthened are listed,
    with the colours changed and the measures that differ. If B holds several works, the nearest are ranked, mirrored
    and turned ones too.

    \b
    stijl compare earlier.stijl finished.stijl -o changes.pdf
    stijl compare photo.jpg catalogue.csv --top 5
    stijl compare works.stijl works.stijl --select one --select-b another --json
    """
    share = None if tolerance is None else _share(tolerance)
    if Path(out or "").suffix.lower() in ("", *TABLES):
        refuse_unused("unless -o names a picture", drawing)
    overrides = Overrides(constants_in(set))
    with overrides.applied(), Inputs([a], [select] if select else None) as first, Inputs([b], select_b) as second:
        one, _ = if_few(first.batches(), 1)
        if one is None:
            raise StijlError(
                "A holds several works", "pick one with --select ID; 'stijl describe' lists the ids", Place(a)
            )
        other, batches = if_few(second.batches("Searching"), 1)
        overrides.require_used()
        if other is not None and top is None:
            _report(stijl.compare(one, other, tolerance=share, as_is=as_is), as_json, out, drawing.drawing())
        else:
            refuse_unused("on a ranking, which lists no edits", tolerance=tolerance)
            ranking = stijl.nearest(one, batches, USUAL_TOP if top is None else top, as_is=as_is)
            _rank(ranking, as_json, out, drawing.drawing())


def _share(percentage: str) -> float:
    try:
        return float(percentage.strip().removesuffix("%")) / 100
    except ValueError:
        raise StijlError(f"'{percentage}' is no tolerance", "write a share of the side, such as 2%") from None


def _report(comparison: "Comparison", as_json: bool, out: str | None, drawing: "Drawing") -> None:
    from stijl.api.comparing import draw_comparison
    from stijl.files.atomic import write_whole
    from stijl.files.tables import write_table

    texts = {".txt": str(comparison), ".json": json.dumps(comparison.to_dict(), ensure_ascii=False)}
    suffix = Path(out or "").suffix.lower()
    if suffix in PICTURES:
        write_whole(out, draw_comparison(comparison, suffix, drawing))
    elif suffix in texts:
        write_whole(out, texts[suffix] + "\n")
    elif suffix == ".csv":
        fields = "kind", "part", "name", "before", "after", "text"
        write_table({field: [getattr(edit, field) for edit in comparison.edits] for field in fields}, out)
    elif out not in (None, "-"):
        hint = f"end the name in {', '.join(PICTURES + TABLES)}"
        raise StijlError("a comparison cannot be written in this format", hint, Place(str(out)))
    print(texts[".json" if as_json else ".txt"])


def _rank(ranking: "Ranking", as_json: bool, out: str | None, drawing: "Drawing") -> None:
    from dataclasses import replace

    from stijl.files.tables import write_table

    suffix = Path(out or "").suffix.lower()
    if suffix in TABLES:
        write_table(ranking.table(), out)
    elif suffix in PICTURES and "{" not in str(out):
        stijl.save(ranking.captioned(), out, replace(drawing, sheet=True))
    elif out not in (None, "-"):
        stijl.save(ranking.works, out, drawing)
    write_table(ranking.table(), None, ".json" if as_json else None)
