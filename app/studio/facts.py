"""What the page says of a work: its measures, its score, and how surprising its parts are."""

from typing import Any

import stijl
from stijl.api.scoring import CAVEAT, judged
from stijl.engine.judge.verdicts import Judge
from stijl.render.surprise import LISTED_FROM, MOST_LISTED, rarity
from stijl.studio.styles import Styles
from stijl.studio.views import Answer, work_of


def facts(styles: Styles, text: str, index: int = 0) -> Answer:
    """The standard measures and, if the style can judge the work, the score."""
    work = work_of(text, index)
    style = styles.judging(work)
    measures = _first_row(stijl.describe(work))
    if not style.can_make(work.batch)[0]:
        return {
            "measures": measures,
            "unjudged": f"no style here can judge a work with {work.traits_beyond(style.traits)}",
        }
    verdict = _first_row(judged(work.batch, Judge(style), None, explain=True)) | {"style": style.name}
    return {"measures": measures, "verdict": verdict, "caveat": CAVEAT}


def surprises(styles: Styles, text: str, index: int = 0) -> Answer:
    """The rarest choice of each part, and the few rarest of all, as `stijl score` draws them."""
    work = work_of(text, index)
    style = styles.explaining(work)
    found = stijl.surprises(work, style)
    rarest = {each.sides: each for each in reversed(found) if each.sides}
    return {
        "style": style.name,
        "parts": [{"box": box, "rarity": rarity(each.commonness), "label": str(each)} for box, each in rarest.items()],
        "listed": [
            {"box": each.sides, "label": str(each)} for each in found[:MOST_LISTED] if each.commonness < LISTED_FROM
        ],
    }


def _first_row(columns: dict[str, Any]) -> Answer:
    return {name: column.tolist()[0] for name, column in columns.items()}
