"""Every kind of picture file gives the same pixels, or a clear error."""

import io
import struct
import zlib

import cv2
import numpy as np
import pytest
from PIL import ExifTags, Image, ImageCms

from stijl.engine.extraction.pictures import WORKING_SIDE, decode
from stijl.grammar.errors import LimitError, StijlError

from support.photographs import PLAIN, encoded, rendered

PIXELS = rendered(PLAIN, 200)
IMAGE = Image.fromarray(PIXELS)


def decoded(content):
    return decode(io.BytesIO(content))


def distance(pixels, expected=PIXELS):
    assert pixels.shape == expected.shape
    return np.abs(pixels.astype(int) - expected).mean()


@pytest.mark.parametrize(
    ("format", "mode"),
    [
        *(("JPEG", mode) for mode in ("RGB", "CMYK")),
        *(("PNG", mode) for mode in ("RGB", "RGBA", "P")),
        *(("WEBP", mode) for mode in ("RGB", "RGBA")),
        *(("TIFF", mode) for mode in ("RGB", "RGBA", "CMYK", "P", "LAB")),
    ],
)
def test_formats_and_modes(format, mode):
    image = IMAGE.quantize() if mode == "P" else IMAGE.convert(mode)
    assert distance(decoded(encoded(image, format)).pixels) < 5


@pytest.mark.parametrize("format", ["PNG", "TIFF"])
def test_sixteen_bits(format):
    colored = cv2.imencode(f".{format.lower()}", PIXELS[..., ::-1].astype(np.uint16) * 257)[1].tobytes()
    assert distance(decoded(colored).pixels) < 1
    gray = np.array(IMAGE.convert("L"))
    gray[0, 0] = 255
    assert distance(decoded(encoded(gray.astype(np.uint16) * 257, format)).pixels[..., 0], gray) < 1


def test_what_is_transparent_is_white():
    assert (decoded(encoded(np.zeros((50, 50, 4), np.uint8))).pixels == 255).all()


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "TIFF"])
def test_exif_rotation(format):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    picture = decoded(encoded(IMAGE.transpose(Image.Transpose.ROTATE_90), format, exif=exif))
    assert picture.size == IMAGE.size
    assert distance(picture.pixels) < 5


def test_a_colour_profile_is_applied_and_a_broken_one_passed_over():
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    # With its red and blue primaries exchanged, the profile undoes an exchange of those channels.
    swapped = profile.replace(b"rXYZ", b"tXYZ").replace(b"bXYZ", b"rXYZ").replace(b"tXYZ", b"bXYZ")
    assert distance(decoded(encoded(PIXELS[..., ::-1].copy(), icc_profile=swapped)).pixels) < 1
    assert distance(decoded(encoded(PIXELS, icc_profile=b"not a profile")).pixels) == 0


@pytest.mark.parametrize("format", ["JPEG", "PNG"])
def test_a_large_picture_is_reduced_and_keeps_its_size(format):
    picture = decoded(encoded(IMAGE.resize((4500, 400), Image.Resampling.NEAREST), format))
    assert picture.size == (4500, 400)
    assert WORKING_SIDE / 2 < picture.pixels.shape[1] <= WORKING_SIDE


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "TIFF"])
@pytest.mark.parametrize("share", [0, 0.02, 0.7])
def test_a_truncated_file(format, share):
    content = encoded(IMAGE, format)
    with pytest.raises(StijlError, match="damaged"):
        decoded(content[: int(share * len(content))])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("side", [9000, 12_000, 60_000])
def test_a_decompression_bomb_is_refused_by_its_header(side):
    content = bytearray(encoded(IMAGE))
    content[16:24] = struct.pack(">II", side, side)
    content[29:33] = struct.pack(">I", zlib.crc32(content[12:29]))
    with pytest.raises(LimitError, match="decompression bomb"):
        decoded(content)
