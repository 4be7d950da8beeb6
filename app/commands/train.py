import json
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

from typer import Option

import stijl
from stijl.commands._options import Inputs
from stijl.grammar.errors import StijlError

if TYPE_CHECKING:
    from stijl.engine.learning.model import Model

FEATURES_HELP = "A set (measures, orders, paper), a measure's name or a rule expression. Repeat it, or use commas."
LABEL_HELP = "What to predict: period, year, state, file, folder or any meta key."


def train(
    inputs: Inputs,
    label: Annotated[str, Option(metavar="FIELD", help=LABEL_HELP)],
    features: Annotated[list[str] | None, Option(metavar="NAME", help=f"{FEATURES_HELP} Default: measures.")] = None,
    model: Annotated[str, Option(metavar="KIND", help="tree, forest, mlp, rbf, pnn, or the best of them.")] = "best",
    encode: Annotated[bool, Option("--encode", help="Pack the counts into two Chinese-remainder inputs.")] = False,
    moduli: Annotated[str | None, Option(metavar="7,11,...", help="Encode with these, one for each count.")] = None,
    folds: Annotated[int, Option(metavar="K", min=2, help="Folds of the cross-validation.")] = 5,
    repeats: Annotated[
        int | None, Option(metavar="R", min=1, max=1000, help="Its rounds. Default: 3, or 1 past 1,000 works.")
    ] = None,
    seed: Annotated[int, Option(metavar="S", min=0, help="The same seed gives the same model.")] = 0,
    as_json: Annotated[bool, Option("--json", help="Print the results as JSON.")] = False,
    out: Annotated[str | None, Option("--output", "-o", metavar="MODEL.json", help="Where to save the model.")] = None,
) -> None:
    """Train a classifier of works, and cross-validate it.

    \b
    stijl train liked.stijl passed.stijl --label file -o taste.json
    stijl train works.csv --label period --features orders --features 'share(gray)' --model rbf
    """
    if out is not None and not out.lower().endswith(".json"):
        raise StijlError(f"a model is saved as JSON, not as '{out}'", "end the name in .json")
    with inputs:
        trained = stijl.train(
            inputs.load(),
            label,
            features or "measures",
            model,
            encode=encode,
            moduli=_whole_numbers(moduli),
            folds=folds,
            repeats=repeats,
            seed=seed,
            out=out,
        )
        head = {"label": trained.label, "classes": trained.classes, "model": trained.kind, "features": trained.features}
        print(json.dumps({**head, **trained.validation}) if as_json else "\n".join(_account(trained)))


def _whole_numbers(text: str | None) -> list[int] | None:
    try:
        return [int(part) for part in text.replace(",", " ").split()] if text else None
    except ValueError:
        raise StijlError(f"the moduli must be whole numbers, not '{text}'", "write for example 7,11,13") from None


def _account(model: "Model") -> Iterator[str]:
    results = model.validation
    count = len(model.features)
    features = f"{count} feature{'s' * (count > 1)}{', encoded as 2 inputs' if model.encoding else ''}"
    yield f"{model.label}: {results['works']:,} works, {len(model.classes)} classes, {features}"
    yield f"\nAccuracy on held-out works ({results['repeats']} × {results['folds']} folds)"
    rows = {**results["models"], "best": results} if len(results["models"]) > 1 else results["models"]
    for name, row in rows.items():
        spread = f" ± {row['spread']:.3f}" if results["repeats"] > 1 else ""
        note = f"  chosen inside each fold; on all works, {model.kind}" if name == "best" else ""
        yield f"  {name:<9}{row['accuracy']:.3f}{spread}{note}"
    yield f"  {'majority':<9}{results['majority']:.3f}"

    yield f"\nConfusion: a row for each true class (balanced accuracy {results['balanced_accuracy']:.3f})"
    names = ["".join(filter(str.isprintable, name)) for name in model.classes]
    counts = [[f"{count:.{int(results['repeats'] > 1)}f}" for count in row] for row in results["confusion"]]
    table = [["", *names], *([name, *row] for name, row in zip(names, counts, strict=True))]
    width = max(len(cell) for row in table for cell in row)
    yield from (f"  {row[0]:<{width}}" + "".join(f"  {cell:>{width}}" for cell in row[1:]) for row in table)
    if rules := model.rules():
        yield "\nThe tree"
        yield from (f"  {rule}" for rule in rules)
