"""Learning a style from works."""

from dataclasses import replace

import stijl
from stijl.api.files import Works
from stijl.engine.style import MODELS, Style
from stijl.grammar.batch import Batch
from stijl.grammar.errors import StijlError, nearest_hint
from stijl.grammar.violations import require_legal

FEWEST_WORKS = 10
MOST_LISTED = 10_000  # ids of the works that a style was fitted on


def fit(works: Works, model: str = "ordered", years: tuple[int, int] | None = None, name: str = "custom") -> Style:
    """A style learned from legal works; its `to_json` is the text of a style file.

    With `years`, it is the style of the works of those years. The ordered model still learns from the others
    what the periods have in common, and comes with a judge, for the filter and for `score`, unless some works are
    lozenges or have coloured lines or insets.
    """
    if model not in MODELS:
        raise StijlError(f"there is no model '{model}'", nearest_hint(model, MODELS))
    given = Batch.join(works)
    require_legal(given)
    if model == "paper":
        given.require_plain("the paper model", "leave such works out")
    chosen = of_years(given, years)
    if len(chosen) < FEWEST_WORKS:
        which = f"{len(chosen)} of the {len(given)} works are of {years[0]}-{years[1]}" if years else ""
        which = which or f"there {'is' if len(chosen) == 1 else 'are'} only {len(chosen)}"
        raise StijlError(f"a style needs at least {FEWEST_WORKS} works, and {which}: {', '.join(chosen.ids) or 'none'}")
    about = {"stijl": stijl.__version__, "works": len(chosen), "years": list(years) if years else None}
    about["ids"] = given.ids if model == "ordered" and len(given) <= MOST_LISTED else chosen.ids[:MOST_LISTED]
    if model == "paper":
        from stijl.engine.paper import fitting as paper

        return Style(name, model, paper.fit(chosen), about=about)
    from threadpoolctl import threadpool_limits

    from stijl.engine.judge.fitting import fit_judge
    from stijl.engine.ordered.fitting import fit as ordered

    with threadpool_limits(1):  # the products are small, and on a busy machine threads wait on each other for minutes
        style = Style(name, model, ordered.fit(given, years), about=about)
        if not chosen.is_plain.all():  # a judge's foils are all plain
            return replace(style, about=about | {"traits": traits_of(chosen)})
        return replace(style, judge=fit_judge(chosen, style.sampler(), stijl.datasets.groups(chosen)))


def traits_of(works: Batch) -> list[str]:
    """What a style of these works can make. It makes lozenges if most of them are, and else rectangles."""
    other_canvas = "rectangle" if works.geometry.lozenge.mean() > 0.5 else "lozenge"
    return [trait for trait, has in works.traits.items() if has.any() and trait != other_canvas]


def fit_report(style: Style, works: Works) -> str:
    """A self-contained web page that plots the works that a style was fitted on against its faux works."""
    from stijl.reports import fitting

    return fitting.fit_report(style, of_years(Batch.join(works), style.about.get("years")))


def of_years(works: Batch, years: tuple[int, int] | None) -> Batch:
    if years is None:
        return works
    return works[[i for i, work in enumerate(works) if years[0] <= (work.info.date or 0) <= years[1]]]
