"""Makes the shipped styles of the ordered model again, from the real paintings: `python -m stijl.shipped`."""

import stijl
from stijl.engine.style import DEFAULT_STYLE, SHIPPED, Style
from stijl.files.atomic import whole_file
from stijl.grammar.batch import Batch

LATE = 1937
PERIODS = {
    DEFAULT_STYLE: None,
    "early": (1920, 1921),
    "peripheral": (1922, 1925),
    "classic": (1926, 1932),
    "double-line": (1933, 1936),
    "late": (LATE, 1944),
}


def period_style(name: str, paintings: Batch) -> Style:
    """A painting that was begun earlier and finished in the late years is only late."""
    years = PERIODS[name]
    if years and years[1] < LATE:
        paintings = paintings[[not (work.info.year or LATE) < LATE <= (work.info.finished or 0) for work in paintings]]
    return stijl.fit(paintings, years=years, name=name)


def main() -> None:
    paintings = stijl.datasets.paintings()
    for name in PERIODS:
        style = period_style(name, paintings)
        with whole_file(SHIPPED / f"{name}.json") as file:
            file.write(style.to_json().encode())
        print(f"{name}: {style.about['works']} paintings", flush=True)


if __name__ == "__main__":
    main()
