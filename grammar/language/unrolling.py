"""Writing out some turns of a loop, so that an edit can change them. The other turns stay a loop."""

import itertools
from collections.abc import Collection, Iterator, Mapping

from stijl.grammar.language.blocks import Body, Loop
from stijl.grammar.language.expansion import Expansion, Series
from stijl.grammar.language.headings import INDENT
from stijl.grammar.language.literals import unit_of
from stijl.grammar.language.resolver import Resolver
from stijl.grammar.language.statements import parse_line


def unrolled(lines: list[str], resolver: Resolver, turns: Mapping[Loop, Collection[int]]) -> list[str]:
    """A block's lines, with these turns of its outermost loops written out."""
    assert isinstance(resolver.body, Expansion)
    lines = list(lines)
    for loop, _, series in reversed(resolver.body.series):
        if loop in turns:
            own = slice(loop.place.line - 1, loop.last_line)
            lines[own] = _split(lines[own], loop, series, turns[loop], resolver.body)
    return lines


def _split(lines: list[str], loop: Loop, series: Series, chosen: Collection[int], expansion: Expansion) -> list[str]:
    header, *body, brace = lines
    values, indent = loop.header.values, header[: loop.place.column - 1]
    assert values.low and values.high, "a loop that was read has a range"
    opening, closing = comment_of(header), comment_of(brace)
    written = [indent + opening] if opening else []
    for is_chosen, run in itertools.groupby(range(series.turns), chosen.__contains__):
        numbers = list(run)
        if is_chosen:
            for number in numbers:
                names = _names_in_turn(loop, number, series, expansion)
                written += [_substituted(line, names).removeprefix(INDENT) for line in body]
        else:
            low, high = (series.value(number).spelled() for number in (numbers[0], numbers[-1]))
            if not (values.high.is_literal and unit_of(header[values.high.span])):  # which the low end might take on
                low = header[values.low.span] if numbers[0] == 0 else low
                high = header[values.high.span] if numbers[-1] == series.turns - 1 else high
            step = f" step {header[values.step.span]}" if values.step else ""
            written += [f"{header[: values.span.start]}{low}..{high}{step} {{", *body, indent + "}"]
    remarks = [] if series.turns else [indent + remark for remark in map(comment_of, body) if remark]
    return [*written, *remarks, *([indent + closing] if closing else [])]


def _names_in_turn(loop: Loop, number: int, series: Series, expansion: Expansion) -> dict[str, str]:
    turn = expansion.outermost[loop, number]
    inner = {name: name + turn.suffix for nested in loop.loops for name in _declared_in(nested)}
    return {**inner, **turn.keys, loop.place.text[loop.header.name]: series.value(number).spelled()}


def _declared_in(body: Body) -> Iterator[str]:
    yield from (place.text[let.name] for let, place, _ in body.lets)
    yield from (place.text[point.name] for point, place, _ in body.points if point.name)
    for loop in body.loops:
        yield from _declared_in(loop)


def _substituted(line: str, names: Mapping[str, str]) -> str:
    for before, word in reversed(list(itertools.pairwise(parse_line(line, "", 0).words))):
        if word.kind == "NAME" and before.kind not in ("FILL", "FOR") and line[word.span] in names:
            line = line[: word.span.start] + names[line[word.span]] + line[word.span.stop :]
    return line


def comment_of(line: str) -> str:
    return "".join(line[word.span] for word in parse_line(line, "", 0).words if word.kind == "COMMENT")
