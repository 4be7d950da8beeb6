"""The lark parsers: built once for each machine, and run on one line at a time."""

import contextlib
import os
import sys
from pathlib import Path
from typing import Any

import lark

from stijl.grammar.errors import LimitError, Place
from stijl.grammar.kernel import cache_root
from stijl.grammar.language.limits import MAX_WORDS


def build_parser(name: str, transformer: lark.Transformer[lark.Token, Any] | None = None) -> lark.Lark:
    grammar = Path(__file__).with_name(f"{name}.lark").read_text(encoding="utf-8")
    return lark.Lark(grammar, parser="lalr", transformer=transformer, cache=_cache_file(name) or False)


def _cache_file(name: str) -> str | None:
    """Lark's cache is a pickle, so it is kept only in a folder that no other user can write to."""
    folder = cache_root() / "parsers"
    with contextlib.suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        status = folder.stat()
        if sys.platform == "win32" or (status.st_uid == os.getuid() and not status.st_mode & 0o022):
            return str(folder / f"{name}-{lark.__version__}-{sys.implementation.cache_tag}.pickle")
    return None


def run_parser(
    parser: lark.Lark, place: Place, start: int = 0, stop: int | None = None
) -> tuple[Any, list[lark.Token]]:
    """Parse part of a line, and answer with the result and the tokens, whose positions count from the line's start."""
    run, tokens = parser.parse_interactive(" " * start + place.text[start:stop]), []
    try:
        for token in run.iter_parse():
            tokens.append(token)
            if len(tokens) > MAX_WORDS:
                raise LimitError(
                    f"this statement is too long; the limit is {MAX_WORDS:,} words, numbers and signs",
                    "split it into several",
                    place._replace(column=span_of(token).start + 1),
                )
        return run.feed_eof(), tokens  # type: ignore[no-untyped-call]
    except lark.UnexpectedInput as error:
        from stijl.grammar.language.expectations import syntax_error

        if tokens and getattr(error, "token", None) is tokens[-1]:
            tokens.pop()
        done = span_of(tokens[-1]).stop if tokens else start
        raise syntax_error(place, slice(done, stop), tokens, run.accepts()) from None  # type: ignore[no-untyped-call]


def span_of(token: lark.Token) -> slice:
    return slice(token.start_pos, token.end_pos)
