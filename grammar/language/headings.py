"""The statements that open a written work: its title and all else that its `Info` holds."""

from stijl.grammar.formats.shades import shade_text
from stijl.grammar.info import Info
from stijl.grammar.language.blocks import split_lines
from stijl.grammar.language.literals import quoted, word_text

INDENT = "  "


def opening(kind: str, title: str) -> str:
    return f"{kind} {quoted(title)} {{" if title else f"{kind} {{"


def facts(info: Info) -> dict[str, str]:
    """The statements for all but the title, the id and the unit, each under a key of its own."""
    found = {}
    if info.year is not None or info.finished is not None:
        backwards = info.year is not None and info.finished is not None and info.finished < info.year
        finished = "" if info.finished is None else f"..{info.finished}"
        found["year"] = f"year {'?' if info.year is None else info.year}{finished}{' backwards' * backwards}"
    for word, text in (("state", info.state), ("parent", info.parent), ("change", info.change)):
        if text:
            found[word] = f"{word} {word_text(text)}"
    if info.palette:
        found["palette"] = "palette " + ", ".join(f"{key} {shade_text(shade)}" for key, shade in info.palette.items())
    return found | {f"meta {key}": f"meta {word_text(key)} {word_text(value)}" for key, value in info.meta.items()}


def comment(text: str) -> str:
    return "# " + " ".join("".join(letter if letter.isprintable() else " " for letter in text).split())


def remarks(info: Info) -> str:
    """The work's own comment, as lines."""
    lines = split_lines(info.comments.work) if info.comments else []
    return "".join(f"{INDENT}{comment(line)}\n" for line in lines if line.strip())
