import itertools
import json
import sys
from collections import Counter, deque
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import stijl
from stijl.commands._options import Inputs, Output, Table
from stijl.grammar.errors import StijlError

if TYPE_CHECKING:
    from stijl.api.checking import FailedRule, Pin, Report
    from stijl.api.fixing import Fixed
    from stijl.grammar.batch import Batch
    from stijl.grammar.rules import Rule
    from stijl.grammar.violations import Violation


def check(
    inputs: Inputs,
    rules: Annotated[
        str | None, typer.Option(metavar="SKETCH", help="Also check this sketch's pins and rules.")
    ] = None,
    require: Annotated[list[str] | None, typer.Option(metavar="RULE", help="Also check this rule.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Write a line of JSON for each work.")] = False,
    fix: Annotated[bool, typer.Option("--fix", help="Write the works mended, by the fewest changes.")] = False,
    out: Output = None,
    table: Table = None,
) -> None:
    """Check works against the grammar, and list every violation.

    The status is 0 if all pass, 1 if any does not, and 2 if a file cannot be read. With --fix, the changes are listed,
    and it is the mended works that must pass. With several works, the share that keeps each rule comes last.

    \b
    stijl check painting.stijl
    stijl check faux.parquet --require "count(red) == 1"
    stijl check painting.stijl --fix -o mended.stijl
    """
    from stijl.api.rules import sketch_with

    if (out or table) and not fix:
        raise StijlError("without --fix there are no works to write", "add --fix, or leave out -o and --table")
    listing = sys.stderr if fix and out in (None, "-") else sys.stdout
    counts, passes = Counter[str](), Counter["Rule | Pin"]()

    def checked(batch: "Batch") -> "Batch":
        fixed = stijl.fix(batch) if fix else None
        report = stijl.check(fixed.works if fixed else batch, sketch)
        counts.update(works=len(batch), legal=int(report.legal.sum()), passed=int(report.passed.sum()))
        passes.update(report.passes)
        counts.update(mended=len({change.work for change in fixed.changes}) if fixed else 0)
        counts.update(unsure=len(report.unsure))
        doubts = [f"{report.ids[row]}: unsure: look {doubt}" for row, own in report.unsure.items() for doubt in own]
        entries = [*_changes(fixed), *report.problems, *doubts]
        for entry in map(json.dumps, _records(report, fixed)) if as_json else entries:
            print(entry, file=listing)
        return fixed.works if fixed else batch

    with inputs:
        sketch = sketch_with(rules, require or ())
        if fix and _is_one_document(inputs, out):
            _rewrite(inputs, out, table, checked)
        elif fix:
            stijl.save(map(checked, inputs.batches("Mending")), out, table=table)
        else:
            deque(map(checked, inputs.batches("Checking")), maxlen=0)
        if counts["works"] and not as_json:
            print(_summary(counts, with_rules=bool(rules or require)), file=listing)
            for rule, count in passes.items() if counts["works"] > 1 else ():
                print(_pass_rate(rule, count, counts["works"]), file=listing)
        if counts["passed"] < counts["works"]:
            raise typer.Exit(1)


def _is_one_document(inputs: Inputs, out: str | None) -> bool:
    names = [*inputs.paths, *([] if out in (None, "-") else [out])]
    is_text = all(name and name.lower().endswith(".stijl") for name in names) and "{" not in (out or "")
    return is_text and len(inputs.paths) == 1 and not inputs.select and Path(inputs.paths[0]).is_file()


def _rewrite(inputs: Inputs, out: str | None, table: str | None, mend: Callable[["Batch"], "Batch"]) -> None:
    """Only the statements that change are touched, so comments and names stay."""
    from stijl.api.language import read_source
    from stijl.files.atomic import together, whole_file
    from stijl.grammar.language.document import Document

    document = Document(read_source(inputs.paths[0]), inputs.paths[0])
    inputs.overrides.require_used()
    with together(), whole_file(out) as file:
        file.write(document.rewritten(works := mend(document.works)).text.encode())
        if table:
            from stijl.files.listing import list_works

            list_works(works, out or "-", table)


def _changes(fixed: "Fixed | None") -> Iterator[object]:
    for work, changes in itertools.groupby(fixed.changes if fixed else (), lambda change: change.work):
        yield from (listed := list(changes))
        if fixed and not fixed.fewest[work]:
            yield replace(
                listed[0], message=f"the search was cut short, so {len(listed):,} changes may not be the fewest"
            )


def _summary(counts: Counter[str], with_rules: bool) -> str:
    summary = f"{counts['legal']:,} of {counts['works']:,} work{'s' * (counts['works'] != 1)} legal"
    summary += f", {counts['mended']:,} by mending" if counts["mended"] else ""
    summary += f", {counts['unsure']:,} unsure" if counts["unsure"] else ""
    return f"{summary}; {counts['passed']:,} legal and within the rules" if with_rules else summary


def _pass_rate(rule: "Rule | Pin", count: int, works: int) -> str:
    percentage = min(max(100 * count / works, 0.1), 99.9) if 0 < count < works else 100 * count / works
    digits = len(f"{works:,}")
    return f"{percentage:5.1f}%  {count:{digits},} of {works:,}  {rule.place._replace(column=0)}: {rule.text}"


def _records(report: "Report", fixed: "Fixed | None") -> list[dict[str, Any]]:
    records = [
        {"id": name, "legal": legal, "passed": passed, "violations": [], "failed_rules": []}
        for name, legal, passed in zip(report.ids, report.legal.tolist(), report.passed.tolist(), strict=True)
    ]
    for row, doubts in report.unsure.items():
        records[row]["unsure"] = [{"message": d.message, "confidence": d.confidence, "box": d.box} for d in doubts]
    for violation in report.violations:
        records[violation.work]["violations"].append(_violation(violation))
    for failure in report.failed_rules:
        records[failure.work]["failed_rules"].append(_failure(failure))
    if fixed:
        for record, fewest in zip(records, fixed.fewest, strict=True):
            record.update(changes=[], fewest=fewest)
        for change in fixed.changes:
            records[change.work]["changes"].append({key: getattr(change, key) for key in ("action", "message", "box")})
    return records


def _violation(violation: "Violation") -> dict[str, Any]:
    record = {key: getattr(violation, key) for key in ("code", "message", "hint", "x", "y")}
    return record | {"source": violation.source._asdict() if violation.source else None}


def _failure(failure: "FailedRule") -> dict[str, Any]:
    record = {key: getattr(failure, key) for key in ("code", "message", "measured")}
    return {"rule": failure.rule.text, **record, "source": failure.rule.place._asdict()}
