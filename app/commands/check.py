import json
from collections import Counter
from typing import TYPE_CHECKING, Annotated, Any

import typer

import stijl
from stijl.commands._options import Inputs

if TYPE_CHECKING:
    from stijl.api.checking import FailedRule, Report
    from stijl.grammar.violations import Violation


def check(
    inputs: Inputs,
    rules: Annotated[str | None, typer.Option(metavar="SKETCH", help="Also check this sketch's rules.")] = None,
    require: Annotated[list[str] | None, typer.Option(metavar="RULE", help="Also check this rule.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Write a line of JSON for each work.")] = False,
) -> None:
    """Check works against the grammar, and list every violation.

    The status is 0 if all pass, 1 if any does not, and 2 if a file cannot be read.

    \b
    stijl check painting.stijl
    stijl check faux.parquet --require "count(red) == 1"
    """
    from stijl.api.rules import sketch_with

    with inputs:
        sketch, counts = sketch_with(rules, require or ()), Counter[str]()
        for batch in inputs.batches("Checking"):
            report = stijl.check(batch, sketch)
            counts.update(works=len(batch), legal=int(report.legal.sum()), passed=int(report.passed.sum()))
            for entry in map(json.dumps, _records(report)) if as_json else report.problems:
                print(entry)
        if counts["works"] and not as_json:
            print(_summary(counts, with_rules=bool(sketch.rules)))
        if counts["passed"] < counts["works"]:
            raise typer.Exit(1)


def _summary(counts: Counter[str], with_rules: bool) -> str:
    summary = f"{counts['legal']:,} of {counts['works']:,} work{'s' * (counts['works'] != 1)} legal"
    return f"{summary}; {counts['passed']:,} legal and within the rules" if with_rules else summary


def _records(report: "Report") -> list[dict[str, Any]]:
    records = [
        {"id": name, "legal": legal, "passed": passed, "violations": [], "failed_rules": []}
        for name, legal, passed in zip(report.ids, report.legal.tolist(), report.passed.tolist(), strict=True)
    ]
    for violation in report.violations:
        records[violation.work]["violations"].append(_violation(violation))
    for failure in report.failed_rules:
        records[failure.work]["failed_rules"].append(_failure(failure))
    return records


def _violation(violation: "Violation") -> dict[str, Any]:
    record = {key: getattr(violation, key) for key in ("code", "message", "hint", "x", "y")}
    return record | {"source": violation.source._asdict() if violation.source else None}


def _failure(failure: "FailedRule") -> dict[str, Any]:
    return {"rule": failure.rule.text, "measured": failure.measured, "source": failure.rule.place._asdict()}
