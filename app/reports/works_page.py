"""The page of `stijl report`."""

import base64
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import stijl
from stijl.copies import SAME
from stijl.grammar.batch import Composition
from stijl.grammar.errors import StijlError
from stijl.reports.entries import Entry
from stijl.reports.markup import Html, page, paragraph, tag

CAVEAT = (
    "This report judges composition alone. It cannot authenticate a painting: it sees no paint, brushwork or"
    " provenance, and a faithful copy scores as the original does."
)
VERDICTS = {
    "legal": "It keeps the grammar of lines and cells.",
    "unsure": "The picture does not settle whether it keeps the grammar. Look at the doubts below.",
    "illegal": "It breaks the grammar of lines and cells.",
    "out-of-scope": "The grammar does not describe this picture.",
    "unreadable": "This file could not be read.",
}
KEPT = {  # what holds of a work that has no violation of this code
    "hanging-line": "no line hangs",
    "no-vertical": "there is a vertical line",
    "not-rectangular": "cells are rectangles",
    "color-conflict": "each cell has one colour",
    "outside-canvas": "all lies on the canvas",
    "overlapping-lines": "no lines overlap",
}
LEGEND = "Canvas in light blue, lines in green, doubts in orange, violations in magenta."
MOST_LISTED = 12  # doubts or violations of one work
DATED_FROM = 0.5  # the least score at which a date needs no warning beside it
DRAWN_SIDE = 480  # pixels


def works_page(entries: Sequence[Entry], style: str, has_paintings: bool) -> str:
    counts = Counter(entry.verdict for entry in entries)
    tally = ", ".join(f"{counts[verdict]:,} {verdict}" for verdict in VERDICTS if counts[verdict])
    byline = paragraph(f"{tally}. Made by Stijl {stijl.__version__}, with the style '{style}'.")
    notes = [
        "Positions are from the top left. A score is the chance, at even odds, that a work is one of the style's"
        " paintings and not a fake. '1 in 50' is how often the style makes so unlikely a choice there.",
        *([] if has_paintings else ["The real paintings were not at hand, so no nearest ones are given."]),
    ]
    return page(
        "Composition report",
        byline,
        tag("p", CAVEAT, class_="finding"),
        *([_summary(entries)] if len(entries) > 1 else []),
        tag("main", *(_article(entry, number) for number, entry in enumerate(entries, 1))),
        tag("footer", *map(paragraph, notes)),
        sheets=("report.css", "works.css"),
    )


def _name(entry: Entry) -> Html:
    return tag("bdi", (entry.work.info.title or entry.work.id) if entry.work else entry.file)


def _verdict(entry: Entry) -> Html:
    return tag("b", entry.verdict, class_=f"verdict {entry.verdict}")


def _summary(entries: Sequence[Entry]) -> Html:
    def row(number: int, entry: Entry) -> dict[str, object]:
        kept = len(entry.rules) - len(entry.failed_rules)
        return {
            "no.": number,
            "work": tag("a", _name(entry), href=f"#entry-{number}"),
            "verdict": _verdict(entry),
            "doubts": len(entry.doubts) or "",
            "rules passed": f"{kept} of {len(entry.rules)}" if entry.rules else "",
            "score": f"{entry.scores['score']:.2f}" if entry.scores else "",
            "likely begun": (entry.scores.get("score", 0) >= DATED_FROM and entry.scores["begun"]) or "",
            "nearest": entry.nearest.ids[0] if entry.nearest else "",
        }

    rows = [row(number, entry) for number, entry in enumerate(entries, 1)]
    names = [name for name in rows[0] if any(row[name] for row in rows)]
    head = tag("thead", tag("tr", *(tag("th", name) for name in names)))
    body = tag("tbody", *(tag("tr", *(tag("td", row[name]) for name in names)) for row in rows))
    return tag("div", tag("table", head, body), class_="scroll summary")


def _article(entry: Entry, number: int) -> Html:
    details = [entry.file]
    if work := entry.work:
        years = "–".join(str(year) for year in dict.fromkeys((work.info.year, work.info.finished)) if year)
        details += [
            work.id if work.info.title else "",
            years,
            "canvas {:g} × {:g} ".format(*work.canvas) + work.info.unit,
        ]
    topics = ((topic, [*items]) for topic, items in _topics(entry))
    return tag(
        "article",
        tag("h2", tag("span", f"{number}. ", _name(entry)), _verdict(entry)),
        tag("p", *(tag("bdi", detail) for detail in details if detail), class_="details"),
        tag("div", *_figures(entry), class_="pictures photographed" if entry.photograph else "pictures"),
        tag("dl", *(tag("div", tag("dt", topic), *items) for topic, items in topics if items)),
        tag("p", "Composition alone is judged here. This cannot authenticate a painting.", class_="caveat"),
        id=f"entry-{number}",
    )


def _topics(entry: Entry) -> Iterator[tuple[str, Iterable[Html]]]:
    sureness = [] if entry.confidence is None else [f"Confidence that all was read right: {entry.confidence:.0%}."]
    yield "Verdict", _items([" ".join([VERDICTS[entry.verdict], *sureness])])
    yield "Not scored" if entry.work else "Reason", _items(filter(None, [entry.reason]))
    doubts = sorted(entry.doubts, key=lambda doubt: (not doubt.decisive, doubt.confidence))
    yield "Doubts", _items(_first([f"{doubt}{'; the verdict turns on this' * doubt.decisive}" for doubt in doubts]))
    violations = [f"{violation.code}: {violation.message}" for violation in entry.violations]
    yield "Violations, if read right" if entry.verdict == "unsure" else "Violations", _items(_first(violations), "bad")
    broken = {violation.code for violation in entry.violations}
    grammar = ["; ".join(words for code, words in KEPT.items() if code not in broken)] if entry.work else []
    yield "Rules passed", _items([*grammar, *(rule.text for rule in entry.rules if not rule.failure)])
    yield "Rules failed", _items((rule.failure for rule in entry.failed_rules), "bad")
    yield "Score", _items(entry.facts.get("score", []))
    yield "For", _items(map(_plain, entry.facts.get("for", [])))
    yield "Against", _items(map(_plain, entry.facts.get("against", [])))
    if entry.facts:
        listed = [tag("dd", tag("i", number), each) for number, each in enumerate(entry.surprises, 1)]
        otherwise = "nothing" if entry.facts["log_prob"] else "not judged, since the style cannot make this work"
        yield "Surprising", listed or _items([otherwise])
    yield "Date", _items([*entry.facts.get("date", []), *map(_plain, entry.facts.get("year", []))])
    if near := entry.nearest:
        yield "Nearest paintings", _items(map(_neighbor, near.works, near.distances.tolist(), near.views))


def _plain(fact: str) -> str:
    """Without the name that its measure has in rules."""
    return fact.partition(" [")[0]


def _neighbor(painting: Composition, distance: float, view: str) -> str:
    notes = [f"distance {distance:.2f}", view and f"after {view}", "likely the same composition" * (distance < SAME)]
    return f"{painting.id}, {painting.info.title} ({painting.info.year}): {', '.join(filter(None, notes))}"


def _items(texts: Iterable[str], kind: str = "plain") -> list[Html]:
    return [tag("dd", text, class_=kind) for text in texts]


def _first(texts: list[str]) -> list[str]:
    more = len(texts) - MOST_LISTED
    return [*texts[:MOST_LISTED], f"and {more:,} more, which the table lists"] if more > 0 else texts


def _figures(entry: Entry) -> Iterator[Html]:
    for jpeg, caption in ((entry.photograph, "The photograph."), (entry.overlay, LEGEND)):
        yield from [_figure(tag("img", src=_address(jpeg, "jpeg"), alt=caption), caption)] if jpeg else ()
    if entry.work:
        caption = "As it was read." if entry.photograph else "The composition."
        yield from _drawn(
            entry.work, caption + " Numbers mark its surprising parts." * _is_marked(entry), _marks(entry)
        )
    if entry.nearest:
        yield from _drawn(entry.nearest.works[0], f"The nearest painting: {entry.nearest.ids[0]}.")


def _is_marked(entry: Entry) -> bool:
    return any(surprise.sides for surprise in entry.surprises)


def _drawn(work: Composition, caption: str, marks: Iterable[Html] = ()) -> Iterator[Html]:
    try:
        png = stijl.draw(work, size=DRAWN_SIDE)
    except StijlError:
        return  # its canvas has no size, as its violations say
    width, height = (DRAWN_SIDE * side / max(work.canvas) for side in work.canvas)
    image = tag("image", href=_address(png, "png"), width=width, height=height)
    rim = tag("rect", width=width, height=height, class_="rim") if not work.lozenge else ""
    shape = f"{(width - DRAWN_SIDE) / 2:g} {(height - DRAWN_SIDE) / 2:g} {DRAWN_SIDE} {DRAWN_SIDE}"
    yield _figure(tag("svg", image, rim, *marks, viewBox=shape, role="img", aria_label=caption), caption)


def _marks(entry: Entry) -> Iterator[Html]:
    """A frame round each doubt, a ring round each violation, and a number on each surprising part."""
    scale = DRAWN_SIDE / max(entry.work.canvas) if entry.work else 1.0
    for left, top, right, bottom in ([side * scale for side in doubt.box] for doubt in entry.doubts):
        yield tag("rect", x=left, y=top, width=right - left, height=bottom - top, class_="doubt")
    for violation in entry.violations[:MOST_LISTED]:
        yield tag("circle", cx=violation.x * scale, cy=violation.y * scale, r=22, class_="violation")
    for number, surprise in enumerate(entry.surprises):
        if surprise.sides:
            left, top, right, bottom = (side * scale for side in surprise.sides)
            aside = 42 * sum(other.sides == surprise.sides for other in entry.surprises[:number])
            x, y = (left + right) / 2 + aside * (1 if left + right < DRAWN_SIDE else -1), (top + bottom) / 2
            yield tag("g", tag("circle", cx=x, cy=y, r=20), tag("text", number + 1, x=x, y=y + 9), class_="badge")


def _figure(picture: Html, caption: str) -> Html:
    return tag("figure", picture, tag("figcaption", caption))


def _address(picture: bytes, kind: str) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(picture).decode()}"
