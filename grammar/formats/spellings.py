"""The words of a file, in any letter case and spelling."""

import re
from collections.abc import Sequence

from stijl.grammar.errors import StijlError, nearest_hint


def code_of(text: str, known: Sequence[str], kind: str) -> int:
    """Which of the known words this is. `kind` says what they are, in an error."""
    if (word := re.sub(r"[ _]", "-", text.strip().lower()).replace("grey", "gray")) not in known:
        raise StijlError(f"{text[:40]!r} is no {kind}", nearest_hint(text, known))
    return known.index(word)
