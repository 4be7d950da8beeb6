"""Keeps the ids in a file unique."""

import re
from collections import defaultdict

_PAGE = 4096


class Ids:
    """The ids met so far. Numbered ones, such as a long run's, take one bit each."""

    def __init__(self) -> None:
        self._pages: defaultdict[tuple[str, int], int] = defaultdict(int)
        self._last_suffix: dict[str, int] = {}

    def claim(self, id: str) -> bool:
        """Take an id, and answer with whether it was free. Any number of works may have none."""
        stem, dash, digits = id.rpartition("-")
        if dash and len(digits) < 19 and digits.isdecimal() and str(number := int(digits)) == digits:
            page, bit = (stem, number // _PAGE), 1 << number % _PAGE
        else:
            page, bit = (id, -1), 1
        taken = self._pages[page]
        self._pages[page] = taken | bit
        return not (id and taken & bit)

    def claim_like(self, id: str) -> str:
        """Take this id or, failing that, the first of `id-2`, `id-3`... that is free."""
        free = id
        while not self.claim(free):
            self._last_suffix[id] = self._last_suffix.get(id, 1) + 1
            free = f"{id}-{self._last_suffix[id]}"
        return free


def id_from_title(title: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", title.lower()))[:60].rstrip("-") or "untitled"
