"""What `stijl report` says of each work: one `Entry`, from which both the page and the table are made."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from stijl import datasets
from stijl.api.checking import check
from stijl.api.comparing import Ranking, nearest
from stijl.api.likelihood import Surprise, most_surprising
from stijl.api.scoring import Scores, score
from stijl.engine.extraction.doubts import Doubt, open_doubts
from stijl.engine.style import Style
from stijl.grammar.batch import Batch, Composition
from stijl.grammar.errors import OutOfScopeError, StijlError
from stijl.grammar.sketch import Sketch
from stijl.grammar.violations import Violation

MOST_NEAR = 3


class Checked(NamedTuple):
    """A statement of the user's sketch, or a rule that was added to it."""

    text: str
    failure: str = ""


@dataclass
class Entry:
    """A work or, if there is none, a file that gave none."""

    file: str
    work: Composition | None = None
    verdict: str = ""  # legal, unsure, illegal, out-of-scope or unreadable
    reason: str = ""  # why it has no work, or its work no score
    photograph: bytes = b""  # a JPEG, as is the overlay
    overlay: bytes = b""
    confidence: float | None = None  # of a reading
    doubts: Sequence[Doubt] = ()
    violations: list[Violation] = field(default_factory=list)
    rules: Sequence[Checked] = ()
    scores: dict[str, Any] = field(default_factory=dict)  # a row of `stijl.score`
    facts: dict[str, list[str]] = field(default_factory=dict)  # the same in words
    surprises: Sequence[Surprise] = ()
    nearest: Ranking | None = None

    @staticmethod
    def failed(file: str, error: StijlError, photograph: bytes = b"") -> "Entry":
        verdict = "out-of-scope" if isinstance(error, OutOfScopeError) else "unreadable"
        line = f"line {error.place.line}: " if error.place and error.place.line else ""
        return Entry(file, None, verdict, line + error.message, photograph)

    @property
    def failed_rules(self) -> list[Checked]:
        return [rule for rule in self.rules if rule.failure]


def real_paintings() -> Batch | None:
    """If they are at hand."""
    return datasets.catalogue() if (datasets.folder() / datasets.CATALOGUE).is_file() else None


def judge(entries: Sequence[Entry], sketch: Sketch, style: Style, paintings: Batch | None) -> None:
    """Fill in all that follows from each entry's work."""
    entries = [entry for entry in entries if entry.work]
    works = Batch.join(entry.work for entry in entries if entry.work)
    _check(entries, works, sketch)
    _apart_on_error(entries, works, lambda some, theirs: _score(some, theirs, style))
    for entry, work in zip(entries, works, strict=True):
        entry.doubts = open_doubts(work)
        with contextlib.suppress(StijlError):  # one that cannot be compared has no nearest
            entry.nearest = nearest(work, paintings, MOST_NEAR) if paintings else None


def _check(entries: Sequence[Entry], works: Batch, sketch: Sketch) -> None:
    checked = check(works, sketch)
    failures = {(failure.work, id(failure.rule)): failure.message for failure in checked.failed_rules}
    for row, (entry, verdict) in enumerate(zip(entries, checked.verdicts, strict=True)):
        entry.verdict = verdict
        entry.rules = [Checked(rule.text, failures.get((row, id(rule)), "")) for rule in checked.rules]
    for violation in checked.violations:
        entries[violation.work].violations.append(violation)


def _score(entries: Sequence[Entry], works: Batch, style: Style) -> None:
    scores = score(works, style=style)
    assert isinstance(scores, Scores)
    for row, (entry, surprises) in enumerate(zip(entries, _surprises(works, style), strict=True)):
        entry.reason = scores["unjudged"][row]
        if not entry.reason:
            entry.scores, entry.facts, entry.surprises = scores.row(row), scores.facts(row), surprises


def _surprises(works: Batch, style: Style) -> Iterator[list[Surprise]]:
    terms = style.likelihood.terms(works) if style.model == "ordered" else [[]] * len(works)
    return map(most_surprising, terms, works.geometry.canvas.tolist())


def _apart_on_error(entries: Sequence[Entry], works: Batch, fill: Callable[[Sequence[Entry], Batch], None]) -> None:
    """A work that cannot be scored must not cost the others theirs."""
    try:
        fill(entries, works)
    except StijlError as error:
        if len(entries) == 1:
            entries[0].reason = error.message
        for half in (slice(len(entries) // 2), slice(len(entries) // 2, None)) if len(entries) > 1 else ():
            _apart_on_error(entries[half], works[half], fill)
