"""Pictures as phones, scanners and museums give them."""

import io
import struct

import pillow_heif
import pytest
from PIL import Image

import stijl
from stijl.grammar.words import COLORS

from support.works import TEXT

ORIENTATION = 0x0112


def picture(color="red"):
    work = stijl.parse(TEXT.replace("red", color))
    return Image.open(io.BytesIO(stijl.draw(work, size=600))).convert("RGB")


def saved(image, format, **settings):
    pillow_heif.register_heif_opener()
    image.save(file := io.BytesIO(), format, **settings)
    return file.getvalue()


def assert_upright(work):
    assert work.canvas == pytest.approx((500, 600), abs=3)
    colored = [(COLORS[paint.color], *paint[1:5]) for paint in work.paints if paint.color]
    assert colored == [("red", 0, 0, pytest.approx(200, abs=3), pytest.approx(400, abs=3))]


def test_a_folder_gives_every_kind_of_picture(cli, tmp_path):
    (folder := tmp_path / "photos").mkdir()
    for name, format in {"a.HEIC": "HEIF", "b.avif": "AVIF", "c.gif": "GIF", "d.jfif": "JPEG", "e.bmp": "BMP"}.items():
        (folder / name).write_bytes(saved(picture(), format))
    (folder / "f.cr2").write_bytes(b"raw")
    for command in ("extract", "convert"):
        result = cli(command, "photos", "-o", "w.jsonl")
        assert (result.returncode, "photos/f.cr2 is left out" in result.stderr) == (0, True)
        works = stijl.load(tmp_path / "w.jsonl")
        assert works.ids == [*"abcde"]
        for work in works:
            assert_upright(work)


@pytest.mark.parametrize("format", ["JPEG", "HEIF", "AVIF", "TIFF", "WEBP", "PNG"])
def test_a_picture_is_set_upright_once(format):
    exif = Image.Exif()
    exif[ORIENTATION] = 6
    found = stijl.extract(saved(picture().rotate(90, expand=True), format, exif=exif.tobytes()))
    assert found.size == (500, 600)
    assert_upright(found.composition)


def test_a_resolution_stored_as_text_does_no_harm():
    entries = struct.pack("<HHIHH", ORIENTATION, 3, 1, 6, 0) + struct.pack("<HHI4s", 0x011A, 2, 3, b"72")
    exif = b"Exif\0\0II*\0" + struct.pack("<IH", 8, 2) + entries + bytes(4)
    assert_upright(stijl.extract(saved(picture().rotate(90, expand=True), "JPEG", exif=exif)).composition)


@pytest.mark.filterwarnings("ignore:.*EXIF")
@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP"])
@pytest.mark.parametrize("junk", [b"Exif\0\0not a TIFF header", b"Exif\0\0II*\0\xff\xff\xff\x7f", b"Exif\0\0II"])
def test_junk_exif_is_passed_over(format, junk):
    assert_upright(stijl.extract(saved(picture(), format, exif=junk)).composition)


@pytest.mark.parametrize("format", ["HEIF", "AVIF", "GIF", "BMP"])
def test_half_a_picture_is_refused(format):
    content = saved(picture(), format)
    with pytest.raises(stijl.StijlError, match="damaged"):
        stijl.extract(content[: len(content) * 2 // 3])


@pytest.mark.parametrize("format", ["PNG", "JPEG"])
def test_a_greyscale_picture_asserts_no_colour(format):
    content = saved(picture("yellow").convert("L"), format)
    with pytest.raises(stijl.StijlError, match=r"(?s)greyscale.*--lines-only"):
        stijl.extract(content)
    assert {doubt.confidence for doubt in stijl.extract(content, force=True).doubts} == {0.3}
    assert len(stijl.extract(content, lines_only=True).composition.pieces) == 2


def test_a_drawing_in_pure_grays_is_no_greyscale_picture():
    found = stijl.extract(stijl.draw(stijl.parse(TEXT.replace("red", "gray")), palette="primary"))
    assert (found.confidence, [COLORS[p.color] for p in found.composition.paints if p.color]) == (1, ["gray"])


def test_a_size_that_contradicts_the_picture_is_refused_with_the_cause(cli, tmp_path):
    picture().save(path := tmp_path / "p.png")
    result = cli("extract", "p.png", "--canvas", "60x50cm")
    assert (result.returncode, result.stdout, "height first: give 50 x 60" in result.stderr) == (2, "", True)
    with pytest.raises(stijl.StijlError, match=r"0\.83 times as wide as high"):
        stijl.extract(path, canvas="20x60cm")
    assert stijl.extract(path, canvas="60x50cm", turn=90).confidence == 1
    assert stijl.extract(path, canvas="51x60cm").confidence == 1
    assert "stretched by 44%" in stijl.extract(path, canvas="60x50cm", force=True).doubts[0].message
