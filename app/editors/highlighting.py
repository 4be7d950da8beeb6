"""What to highlight, as patterns that both Python and TextMate's Oniguruma read alike.

`python -m stijl.editors.highlighting` prints the TextMate grammar.
"""

import json
from collections.abc import Iterable
from typing import Any, NamedTuple

from stijl.grammar.language.expressions import FUNCTIONS, RULE_WORDS
from stijl.grammar.language.literals import SPELLINGS
from stijl.grammar.language.settings import TEXT_FIELDS
from stijl.grammar.language.vocabulary import CLAUSES, CONNECTIVES, POSITIONS, STATEMENTS
from stijl.grammar.words import COLORS, MILLIMETRES


class Kind(NamedTuple):
    scope: str  # TextMate's name for it
    token: str  # Pygments's


KEYWORD, STRING = Kind("keyword.control", "Keyword"), Kind("string.unquoted", "String")
SPACE = Kind("meta.space", "Text.Whitespace")


def _any_of(words: Iterable[str]) -> str:
    known = set(words)
    known |= {spelling for spelling, word in SPELLINGS.items() if word in known}
    return r"\b(?:" + "|".join(sorted(known, key=lambda word: (-len(word), word))) + r")\b"


_QUOTED = r'"(?:[^"\\\n]|\\.)*"|[“„][^“”"\n]*[“”"]'
_BARE = r'[^\s"“„#}][^\s}]*(?:[ \t]+[^\s#}][^\s}]*)*'
# Each pattern, with the kind of each of its groups. The first to match wins.
PATTERNS: list[tuple[str, tuple[Kind, ...]]] = [
    (rf"^([ \t]*)({_any_of([*TEXT_FIELDS, 'style'])})([ \t]+)({_BARE})", (SPACE, KEYWORD, SPACE, STRING)),
    (rf'^([ \t]*)(meta)([ \t]+)([^\s"#}}]+[ \t]+{_BARE})', (SPACE, KEYWORD, SPACE, STRING)),
    (
        r"(#(?:[0-9a-f]{6}|[0-9a-f]{3})\b(?=[ \t]*(?:$|[,}#]|(?:from|clear|inset|over|width|segments)\b)))",
        (Kind("constant.other.color", "Number.Hex"),),
    ),
    (r"(#.*)", (Kind("comment.line.number-sign", "Comment.Single"),)),
    (f"({_QUOTED})", (Kind("string.quoted.double", "String.Double"),)),
    (
        rf"((?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:e[-+]?[0-9]+)?(?: ?(?:%|(?:{'|'.join(MILLIMETRES)})\b))?)",
        (Kind("constant.numeric", "Number"),),
    ),
    (rf"({_any_of(FUNCTIONS)}(?=\())", (Kind("support.function", "Name.Function"),)),
    (f"({_any_of([*COLORS, *POSITIONS])})", (Kind("constant.language", "Name.Constant"),)),
    (f"({_any_of(CONNECTIVES)})", (Kind("keyword.operator.word", "Operator.Word"),)),
    (f"({_any_of([*STATEMENTS, *CLAUSES])})", (KEYWORD,)),
    (f"({_any_of(RULE_WORDS)})", (Kind("support.variable", "Name.Builtin"),)),
    (r"([^\W\d]\w*)", (Kind("variable.other", "Name.Variable"),)),
    (r"(\.\.|[-+*/<>=!|?≤≥≠×−…])", (Kind("keyword.operator", "Operator"),)),
    (r"([{}(),:])", (Kind("punctuation", "Punctuation"),)),
]


def textmate_grammar() -> dict[str, Any]:
    def captures(kinds: tuple[Kind, ...]) -> dict[str, dict[str, str]]:
        return {str(group): {"name": f"{kind.scope}.stijl"} for group, kind in enumerate(kinds, 1) if kind != SPACE}

    patterns = [{"match": f"(?i){pattern}", "captures": captures(kinds)} for pattern, kinds in PATTERNS]
    return {"name": "Stijl", "scopeName": "source.stijl", "fileTypes": ["stijl"], "patterns": patterns}


if __name__ == "__main__":
    print(json.dumps(textmate_grammar(), indent=2))
