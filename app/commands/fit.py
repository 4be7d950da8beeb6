import contextlib
import re
from pathlib import Path
from typing import Annotated

import typer

import stijl
from stijl.commands._options import Inputs
from stijl.grammar.errors import StijlError


def fit(
    inputs: Inputs,
    out: Annotated[str, typer.Option("--output", "-o", metavar="STYLE.json", help="Where to write the style.")],
    model: Annotated[str, typer.Option(metavar="ordered|paper", help="The generative model.")] = "ordered",
    years: Annotated[str | None, typer.Option(metavar="A-B", help="Learn the style of these years.")] = None,
    first: Annotated[int | None, typer.Option(metavar="N", min=1, help="Use only the first N works.")] = None,
    report: Annotated[str | None, typer.Option(metavar="PAGE.html", help="Also plot real against faux.")] = None,
) -> None:
    """Learn a style from ten or more legal works.

    \b
    stijl fit my-works/ -o mine.json
    stijl fit MondriansAndTransatlantics.mat --first 45 --model paper -o paper.json
    """
    from stijl.files.atomic import whole_file

    if Path(out).suffix.lower() != ".json":
        raise StijlError(f"a style is saved as JSON, and '{out}' is not a .json file", "end the name in .json")
    if report and Path(report).suffix.lower() not in (".html", ".htm"):
        raise StijlError(f"the report is a web page, and '{report}' is not an .html file", "end the name in .html")
    span = _span(years) if years else None
    with inputs:
        works = inputs.load()[:first]
        if inputs.status:
            raise StijlError("no style was fitted, since it would lack the works that could not be read")
        with whole_file(out) as file, whole_file(report) if report else contextlib.nullcontext() as page:
            style = stijl.fit(works, model.lower(), span, name=Path(out).stem)
            file.write(style.to_json().encode())
            if page:
                page.write(stijl.fit_report(style, works).encode())
    print(f"Fitted the {style.model} model on {style.about['works']:,} works.")
    if style.model == "paper":
        from stijl.engine.paper.fitting import summary

        for name, value in summary(style.parameters):
            print(f"  {name:<28}{value:>8.3f}")


def _span(years: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d{4})(?:\s*(?:-|–|\.\.)\s*(\d{4}))?", years.strip())
    if not found or found[1] > (found[2] or found[1]):
        raise StijlError(f"'{years}' is not a range of years", "write both in full, the earlier first, as in 1926-1932")
    return int(found[1]), int(found[2] or found[1])
