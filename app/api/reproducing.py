"""Both papers' results, computed afresh."""

from pathlib import Path
from typing import TYPE_CHECKING

from stijl import datasets
from stijl.files.atomic import PathLike, together, whole_file
from stijl.files.authorship import require_replaceable
from stijl.grammar.errors import StijlError

if TYPE_CHECKING:
    from stijl.reports.report import Report

PAGE, NUMBERS = "report.html", "numbers.json"
MAX_REPEATS = 1000


def reproduce(out: PathLike | None = None, *, seed: int = 0, repeats: int = 10) -> "Report":
    """Run both papers' experiments on the real paintings, and write the report and its numbers into the folder `out`.

    `repeats` is how often each cross-validation is run; the 2010 paper's is 10.
    """
    if not (1 <= repeats <= MAX_REPEATS and 0 <= seed < 2**63):
        raise StijlError(f"the repeats must be from 1 to {MAX_REPEATS:,}, and the seed from 0 to below 2^63")
    paper, catalogue = datasets.paper(), datasets.catalogue()

    from stijl.reports.report import make_report  # loads scikit-learn
    from stijl.reports.study import Study

    study = Study(paper, catalogue, seed, repeats)
    if out is None:
        return make_report(study)
    for name in (PAGE, NUMBERS):
        require_replaceable(Path(out) / name)
    # Opened first, so that a folder that cannot be written fails at once.
    with together(), whole_file(Path(out) / PAGE) as page, whole_file(Path(out) / NUMBERS) as numbers:
        report = make_report(study)
        page.write(report.html.encode())
        numbers.write(report.to_json().encode())
    return report
