"""Drawing from the ordered model with no search, rules or filter."""

import numpy as np

from stijl.engine.measures.evaluator import Evaluator
from stijl.engine.style import load_style
from stijl.engine.tape import fresh_tapes
from stijl.grammar.batch import Batch
from stijl.grammar.info import Info
from stijl.grammar.language.reading import parse, parse_measure


def sampler_for(body="", style="mondrian"):
    return load_style(style).sampler(parse(f"sketch {{\n{body}\n}}".replace(";", "\n"), "test.stijl"))


def attempts(sampler, count, narrowing=None, seed=1, tapes=None):
    """Every attempt, and its weight."""
    drawn = sampler.sample(tapes or fresh_tapes(seed, np.arange(count)), narrowing)
    batch = Batch.sharing(drawn.geometry, Info("faux"), np.arange(count))
    return Batch(batch.geometry, batch.infos, batch.info_rows, batch.numbers, drawn.named), drawn.weights


def works(sampler, count, **options):
    batch, weights = attempts(sampler, count, **options)
    return batch[weights > 0]


def measure(batch, text):

    return Evaluator(batch).value(parse_measure(text))
