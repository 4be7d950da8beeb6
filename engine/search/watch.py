"""Keeping track of a search: when to give up, and what to tell whoever waits for it."""

import logging
import math
import time
from collections.abc import Sequence
from dataclasses import dataclass
from threading import Event

PINS = "the pins, with a legal work around them"
PATIENCE = 2.0  # seconds of searching in vain, after which the unmet rules are named


class Stopped(Exception):
    """The budget is spent, or the works are no longer wanted."""


class Watch:
    """The nearest that any search of a run has come to meeting its requirements."""

    def __init__(self) -> None:
        self.distance = math.inf
        self.unmet: Sequence[str] = [PINS]
        self._due: float | None = None

    def note(self, distance: float, unmet: Sequence[str]) -> None:
        if distance < self.distance:
            self.distance, self.unmet = distance, unmet

    def tell_if_stuck(self) -> None:
        self._due = self._due or time.monotonic() + PATIENCE
        if self.unmet and time.monotonic() >= self._due:
            self._due = math.inf
            logging.getLogger("stijl").info("Still searching. Not yet met: %s", "; ".join(self.unmet))


@dataclass
class Effort:
    """The attempts of one search."""

    budget: int  # that may fail in a row
    stop: Event
    watch: Watch
    attempts: int = 0
    failed_in_a_row: int = 0

    def spend(self, attempts: int) -> None:
        """Call this before making them. They count as failed until `succeed`."""
        if self.failed_in_a_row >= self.budget or self.stop.is_set():
            raise Stopped
        if self.attempts:
            self.watch.tell_if_stuck()
        self.attempts += attempts
        self.failed_in_a_row += attempts

    def succeed(self, needless: int = 0) -> None:
        """`needless` attempts were made after one that passed, and are not counted."""
        self.attempts, self.failed_in_a_row = self.attempts - needless, 0
        self.watch.note(0.0, [])
