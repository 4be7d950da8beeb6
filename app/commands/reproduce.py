from pathlib import Path
from typing import Annotated

from typer import Option

import stijl


def reproduce(
    out: Annotated[Path, Option("--output", "-o", metavar="FOLDER", help="Where to write.")] = Path("reproduction"),
    seed: Annotated[int, Option(metavar="S", help="The same seed gives the same numbers.")] = 0,
    repeats: Annotated[int, Option(metavar="R", help="Rounds of each cross-validation.")] = 10,
) -> None:
    """Rerun the 2010 and 2003 papers on the real paintings, as an HTML report and JSON.

    \b
    STIJL_DATA=paintings stijl reproduce -o reproduction
    """
    from stijl.api.reproducing import NUMBERS, PAGE

    report = stijl.reproduce(out, seed=seed, repeats=repeats)
    print(*report.headlines, f"Wrote {out / PAGE} and {out / NUMBERS}", sep="\n")
