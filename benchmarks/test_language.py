import io

import stijl
from stijl.grammar.language.reading import read
from stijl.grammar.language.writing import encode


def faux(count):
    return stijl.generate(n=count, seed=1, filter=False, jobs=1)


def test_writing(versus):
    versus("sample and write .stijl text", lambda: encode(faux(20_000)), 20_000, target=1.5)


def test_reading(benchmark):
    text = encode(faux(5_000))
    assert benchmark.pedantic(lambda: sum(map(len, read(io.BytesIO(text), "faux.stijl"))), rounds=3) == 5_000
