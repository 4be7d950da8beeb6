"""How a long wait is shown. The command line sets `progress`, since the grammar knows nothing of terminals."""

import contextlib
from collections.abc import Callable

Advance = Callable[[int], object]


def ignore(amount: int) -> object:
    return None


def _unseen(label: str) -> contextlib.AbstractContextManager[Advance]:
    return contextlib.nullcontext(ignore)


progress: Callable[[str], contextlib.AbstractContextManager[Advance]] = _unseen
