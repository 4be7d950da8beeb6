"""Makes the shipped styles of the ordered model again, from the real paintings: `python -m stijl.shipped`."""

import sys

import numpy as np
from threadpoolctl import threadpool_limits

import stijl
from stijl.api.fitting import traits_of
from stijl.engine.ordered.fitting.fit import fit_to
from stijl.engine.style import DEFAULT_STYLE, SHIPPED, Style
from stijl.files.atomic import whole_file
from stijl.grammar.batch import Batch

PERIODS = {
    DEFAULT_STYLE: None,
    "early": (1920, 1921),
    "peripheral": (1922, 1925),
    "classic": (1926, 1932),
    "double-line": (1933, 1936),
    "late": (1937, 1944),
}
READINGS = SHIPPED / "readings"  # of paintings that the catalogue lacks, in a file for each style


def of_period(name: str) -> Style:
    """Each is fitted on the paintings that it lists, since the published catalogue has more."""
    return stijl.fit(stijl.datasets.paintings(stijl.load_style(name).about["ids"]), years=PERIODS[name], name=name)


def of_readings(name: str) -> Style:
    """The default style's paintings lend it strength. Its own are too few to teach a judge."""
    own, others = stijl.load(READINGS / f"{name}.stijl"), stijl.datasets.paintings(stijl.load_style().about["ids"])
    with threadpool_limits(1):
        parameters = fit_to(Batch.join([own, others]), np.arange(len(own) + len(others)) < len(own))
    about = {"stijl": stijl.__version__, "works": len(own), "years": None, "traits": traits_of(own), "ids": own.ids}
    return Style(name, "ordered", parameters, about=about)


def main() -> None:
    """Fits the styles that are named on the command line, or else all."""
    for name in sys.argv[1:] or [*PERIODS, *sorted(path.stem for path in READINGS.glob("*.stijl"))]:
        style = of_period(name) if name in PERIODS else of_readings(name)
        with whole_file(SHIPPED / f"{name}.json") as file:
            file.write(style.to_json().encode())
        print(f"{name}: {style.about['works']} paintings", flush=True)


if __name__ == "__main__":
    main()
