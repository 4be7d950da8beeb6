"""Runs each section, and binds them into one page."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

import stijl
from stijl.files.progress import progress
from stijl.reports import color_weights, decision_trees, generative_model, periods, states, systems
from stijl.reports.markup import Html, page, paragraph, tag
from stijl.reports.study import Numbers, Study

FORMAT, VERSION = "stijl-reproduction", 1
DECIMALS = 6
TITLE = "Two papers on Mondrian, run again"
SOURCES = (
    "Andrzejewski, Stork, Zhu and Spronk (2010). Inferring compositional style in the neo-plastic paintings of Piet"
    " Mondrian by machine learning. SPIE Electronic Imaging. The finished works and earlier states are their data.",
    "Colagrossi, Sciarrone and Seccaroni (2003). A methodology for automating the classification of works of art using"
    " neural networks. Leonardo 36(1).",
    "The catalogue is the “Art as Data” set, which its authors extracted from the RKD's catalogue raisonné.",
)


class Section(Protocol):
    """A module of this package."""

    TITLE: str

    def compute(self, study: Study) -> Numbers: ...
    def headline(self, numbers: Numbers) -> str: ...
    def show(self, numbers: Numbers, study: Study) -> Iterator[Html]: ...


SECTIONS: dict[str, Section] = {
    "table_1": generative_model,
    "table_2": decision_trees,
    "states": states,
    "color_weights": color_weights,
    "systems": systems,
    "periods": periods,
}


@dataclass(frozen=True, repr=False)
class Report:
    numbers: Numbers
    html: str

    @property
    def headlines(self) -> list[str]:
        return [section.headline(self.numbers[key]) for key, section in SECTIONS.items()]

    def to_json(self) -> str:
        return json.dumps(self.numbers, indent=1, ensure_ascii=False) + "\n"

    def __repr__(self) -> str:
        return "\n".join(self.headlines)


def make_report(study: Study) -> Report:
    numbers: Numbers = {"format": FORMAT, "version": VERSION, "stijl": stijl.__version__}
    numbers |= {"seed": study.seed, "repeats": study.repeats}
    with progress("Reproducing", len(SECTIONS)) as advance:
        for key, section in SECTIONS.items():
            plain = json.dumps(section.compute(study), allow_nan=False)
            numbers[key] = json.loads(plain, parse_float=lambda digits: round(float(digits), DECIMALS))
            advance(1)
    return Report(numbers, _page(numbers, study))


def _page(numbers: Numbers, study: Study) -> str:
    command = f"stijl reproduce --seed {study.seed} --repeats {study.repeats}"
    made = paragraph(f"Made by Stijl {stijl.__version__} with ", tag("code", command), ". Nothing is tuned to match.")
    contents = (
        tag("li", tag("a", section.TITLE, href=f"#{key}"), tag("span", section.headline(numbers[key])))
        for key, section in SECTIONS.items()
    )
    sections = (
        tag("section", tag("h2", section.TITLE), *section.show(numbers[key], study), id=key)
        for key, section in SECTIONS.items()
    )
    sources = tag("footer", tag("h2", "Sources"), *map(paragraph, SOURCES))
    return page(TITLE, made, tag("nav", tag("ul", *contents)), tag("main", *sections), sources)
