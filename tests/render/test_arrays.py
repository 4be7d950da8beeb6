import numpy as np
import pytest

import stijl
from stijl.grammar.batch import Batch, Composition, Paint, Piece
from stijl.grammar.errors import LimitError
from stijl.grammar.words import BLACK, HORIZONTAL, RED, VERTICAL

from support.pictures import assert_alike, pixels, poster, spelled

TEE = Composition.build(
    (80, 60),
    [Piece(VERTICAL, 30, 0, 60, 20), Piece(HORIZONTAL, 35, 30, 80, 10)],
    [Paint(RED, 0, 0, 30, 60), Paint(BLACK, 30, 35, 80, 60)],
)


def figures(mask):
    return ["".join(map(str, row)) for row in mask.tolist()]


def test_images_and_masks(both_ways):
    images, colors, orders = stijl.to_arrays([poster(), TEE], 8, masks=True, palette="primary")
    assert spelled(images[1]) == ["--------", *["rr##...."] * 3, *["rr######"] * 3, "--------"]
    assert figures(colors[1]) == ["77777777", *["22660000"] * 3, "22666666", *["22665555"] * 2, "77777777"]
    assert figures(orders[1]) == ["00000000", *["00110000"] * 3, "00112222", *["00110000"] * 2, "00000000"]


def test_stretching_fills_the_square():
    images, colors, _ = stijl.to_arrays(TEE, 24, masks=True, stretch=True)
    assert images.shape == (1, 24, 24, 3) and set(np.unique(colors)) == {0, 2, 5, 6}
    assert colors[0, :, -1].tolist().index(6) == pytest.approx(24 * 30 / 60, abs=1)


def test_arrays_are_the_png(tmp_path):
    png = pixels(stijl.draw(poster(), size=224))
    assert_alike(stijl.to_arrays(poster(), 224)[0, :, 33:191], png, tmp_path)


def test_blocks_and_threads_change_nothing():
    works = Batch.join([poster(), TEE, poster(palette={"red": 0x123456})])
    chosen = np.random.default_rng(0).integers(3, size=1300)
    many, few = stijl.to_arrays(works[chosen], masks=True, jobs=2), stijl.to_arrays(works, masks=True)
    assert all(np.array_equal(mine, theirs[chosen]) for mine, theirs in zip(many, few, strict=True))


def test_no_works_and_too_many():
    assert stijl.to_arrays([]).shape == (0, 64, 64, 3)
    with pytest.raises(LimitError, match="limit is 16 GiB"):
        stijl.to_arrays([TEE] * 100, 20_000)
