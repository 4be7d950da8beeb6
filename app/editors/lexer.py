"""The Pygments lexer, which installing Stijl registers under the name `stijl`."""

import re
from typing import Any

from pygments.lexer import RegexLexer, bygroups
from pygments.token import Text, Whitespace, string_to_tokentype

from stijl.editors.highlighting import PATTERNS, Kind


def _by_groups(kinds: tuple[Kind, ...]) -> Any:
    return bygroups(*(string_to_tokentype(kind.token) for kind in kinds))  # type: ignore[no-untyped-call]


class StijlLexer(RegexLexer):
    name = "Stijl"
    aliases = ("stijl",)
    filenames = ("*.stijl",)
    flags = re.IGNORECASE | re.MULTILINE
    tokens = {  # noqa: RUF012 (as Pygments wants it)
        "root": [
            *((pattern, _by_groups(kinds)) for pattern, kinds in PATTERNS),
            (r"\n|[^\S\n]+", Whitespace),
            (r".", Text),
        ]
    }
