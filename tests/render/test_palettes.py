import pytest

import stijl
from stijl.grammar.batch import Composition, Paint, Piece
from stijl.grammar.errors import StijlError
from stijl.grammar.formats.shades import PALETTE_NAMES
from stijl.grammar.info import Info
from stijl.grammar.words import BLUE, RED, VERTICAL
from stijl.render.palettes import PAINTERLY, Swatch, read_palette

from support.pictures import pixels, shades

WHITE_PAINT, _, RED_PAINT, _, BLUE_PAINT, _, LINE_PAINT = PAINTERLY
WORK = Composition.build(
    (5, 1),
    [Piece(VERTICAL, 5, 0, 1, 1)],
    [Paint(RED, 0, 0, 1, 1, 0xAA0001), Paint(RED, 1, 0, 2, 1), Paint(BLUE, 2, 0, 3, 1)],
    Info(palette={"red": 0xBB0002, "lines": 0x222222}),
)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, [0xAA0001, 0xBB0002, BLUE_PAINT, WHITE_PAINT, 0x222222]),
        ({"palette": "painterly"}, [RED_PAINT, RED_PAINT, BLUE_PAINT, WHITE_PAINT, LINE_PAINT]),
        ({"palette": "Primary"}, [0xFF0000, 0xFF0000, 0x0000FF, 0xFFFFFF, 0]),
        ({"palette": {"red": "#c03"}}, [0xCC0033, 0xCC0033, BLUE_PAINT, WHITE_PAINT, 0x222222]),
    ],
)
def test_which_shade_counts(settings, expected):
    assert shades(pixels(stijl.draw(WORK, size=5, **settings)))[0].tolist() == expected


@pytest.mark.parametrize(
    "text",
    [
        "red=#e4002b,gray=#999,blue=#003399/cmyk(100,70,0,10)",
        "palette red #E4002B, grey #999999, blue #039 CMYK(100%, 70%, 0%, 10%)",
        "\ufeff# Our brand\r\n\r\nRed: rgb(228, 0, 43)  # logo\r\ngray\t999999\r\nblue = #039 cmyk(100 70 0 10)\r\n",
        'Colour,Hex code\nred,#e4002b\ngray,#999\nblue,"#039 cmyk(100,70,0,10)"',
        'red;#e4002b\n"gray","#999"\nblue,"#039 cmyk(100,70,0,10)"',
        '{"red": "#e4002b", "gray": "#999", "blue": "rgb(0,51,153) cmyk(100,70,0,10)"}',
    ],
)
def test_palettes_as_people_write_them(text, tmp_path):
    (tmp_path / "brand.txt").write_bytes(text.encode())
    palette = read_palette(str(tmp_path / "brand.txt"))
    given = {name: swatch for name, swatch in zip(PALETTE_NAMES, palette.swatches, strict=True) if swatch}
    assert given == {"red": Swatch(0xE4002B), "gray": Swatch(0x999999), "blue": Swatch(0x003399, (100, 70, 0, 10))}
    assert text[0] in "{\ufeff" or read_palette(text) == palette


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("painterley", "did you mean 'painterly'"),
        ("missing.json", "No such file"),
        ("yelow=#ff0", "did you mean 'yellow'"),
        ("red=#12345", "no shade for red"),
        ("red=", "no shade for red"),
        ("red=cmyk(0,200,0,0)", "no shade for red"),
        ("red=cmyk(0,1,0.8,0)", "fractions or per cent"),
        ("red=#f00,red=#e00", "twice"),
        ("#f00,#00f", "no colours"),
    ],
)
def test_bad_palettes_are_explained(text, words):
    with pytest.raises(StijlError, match=words):
        read_palette(text)
