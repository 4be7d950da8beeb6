"""A wrong argument gets an error that names it, from every function of the API."""

import inspect
import pickle

import numpy as np
import pytest

import stijl

FUNCTIONS = [name for name in stijl.__all__ if inspect.isfunction(getattr(stijl, name))]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_argument_refuses_a_stray_object(name):
    function = getattr(stijl, name)
    parameters = [p for p in inspect.signature(function).parameters.values() if p.kind != p.VAR_KEYWORD]
    required = {p.name: object() for p in parameters if p.default is p.empty}
    for parameter in parameters:
        with pytest.raises(stijl.StijlError, match=f"{name}: {parameter.name} must be "):
            function(**{parameter.name: object()} | required)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: stijl.generate_to("x.png", size=64), "generate_to has no argument 'size'"),
        (lambda: stijl.generate(sed=1), "did you mean 'seed'"),
        (lambda: stijl.generate(require=3), "require must be a text or a function or a list of items.*, not 3"),
        (lambda: stijl.generate(require=["count(red) == 1", 3]), "require must be"),
        (lambda: stijl.generate(filter="no"), "filter must be True or False, not 'no'"),
        (lambda: stijl.generate(min_score="0.5"), "min_score must be a number"),
        (lambda: stijl.save([], "x.png", {"size": 64}), "drawing must be a Drawing"),
        (lambda: stijl.save([]), "missing a required argument: 'out'"),
        (lambda: stijl.describe("works.stijl"), "stijl.load"),
        (lambda: stijl.describe(iter([3])), "works are wanted here, not 3"),
        (lambda: stijl.fit([], years=(1920, 1925, 1930)), "years must be a list of 2 items"),
        (lambda: stijl.draw([], sise=64), "did you mean 'size'"),
        (lambda: stijl.to_arrays([], palette=3), "palette must be"),
        (lambda: stijl.Drawing(dpi="300"), "dpi must be a number"),
    ],
)
def test_the_message_names_the_cause(call, message):
    with pytest.raises(stijl.StijlError, match=message):
        call()


def test_what_stands_in_for_a_type_is_taken():
    plain = stijl.generate(n=2, seed=1, filter=False, require=["count(red) == 1"])
    assert stijl.generate(n=np.int64(2), seed=np.uint8(1), filter=np.False_, require={"count(red) == 1"}) == plain
    assert stijl.generate(seed=1, require=None) == stijl.generate(seed=1)


def test_a_function_can_be_sent_to_another_process():
    assert pickle.loads(pickle.dumps(stijl.generate)) is stijl.generate
