"""HTML and SVG from Python values. Whatever is not yet `Html` is text, and is escaped."""

import html
from collections.abc import Iterable, Sequence
from importlib import resources


class Html(str):
    """Markup, which is never escaped again."""


def tag(name: str, *children: object, **attributes: object) -> Html:
    """An element. In an attribute's name, `_` stands for `-`; one at the end is dropped, as in `class_`."""
    texts = {key: f"{value:.5g}" if isinstance(value, float) else str(value) for key, value in attributes.items()}
    pairs = "".join(f' {key.rstrip("_").replace("_", "-")}="{html.escape(text)}"' for key, text in texts.items())
    inner = "".join(child if isinstance(child, Html) else html.escape(str(child)) for child in children)
    return Html(f"<{name}{pairs}>" if name in ("img", "meta") else f"<{name}{pairs}>{inner}</{name}>")


def page(title: str, byline: Html, *content: Html, sheets: Sequence[str] = ("report.css",)) -> str:
    """A whole document, with its style sheets inside."""
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        Html('<meta name="viewport" content="width=device-width, initial-scale=1">'),
        tag("title", title),
        tag("style", *(Html(resources.files(__package__).joinpath(sheet).read_text("utf-8")) for sheet in sheets)),
    )
    blocks = (tag("i", class_=color) for color in ("red", "yellow", "blue"))
    body = tag("body", tag("header", tag("div", tag("h1", title), byline), *blocks), *content)
    return f"<!doctype html>\n{tag('html', head, body, lang='en')}\n"


def paragraph(*children: object) -> Html:
    return tag("p", *children)


def finding(*children: object) -> Html:
    """A paragraph that stands out: what a section found."""
    return tag("p", *children, class_="finding")


def figure(content: Html, caption: str) -> Html:
    return tag("figure", content, tag("figcaption", caption))


def table(head: Sequence[object], rows: Iterable[Sequence[object]], caption: str, words: int = 1) -> Html:
    """The first `words` columns are text, and the rest numbers."""

    def row_of(cells: Sequence[object], name: str) -> Html:
        return tag("tr", *(tag(name, cell, class_="word" if i < words else "number") for i, cell in enumerate(cells)))

    body = tag("table", tag("thead", row_of(head, "th")), tag("tbody", *(row_of(row, "td") for row in rows)))
    return figure(tag("div", body, class_="scroll"), caption)


def with_spread(result: dict[str, float]) -> Html:
    return tag("span", f"{result['accuracy']:.3f}", tag("small", f" ± {result['spread']:.3f}"))


def verdict(agrees: bool, words: str = "") -> Html:
    return tag("span", words or ("agrees" if agrees else "differs"), class_="agrees" if agrees else "differs")
