"""A picture file, decoded to upright sRGB pixels of a workable size. Nothing else of the file is kept."""

import contextlib
import io
import math
import struct
from typing import BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageCms, UnidentifiedImageError

from stijl.grammar.errors import LimitError, StijlError

Pixels = NDArray[np.uint8]  # [row, column, channel]

FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "GIF", "BMP", "AVIF")
MAX_PIXELS = 80_000_000  # to decode; JPEG decodes at a reduced size, so Pillow's own limit is the one that it meets
WORKING_SIDE = 2048  # larger pictures are reduced by a whole factor, to no more than this
MIN_SIDE = 32
UPRIGHTING = {  # by EXIF orientation
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
SIDEWAYS = (5, 6, 7, 8)  # the orientations that swap width and height
DEEP_MODES = ("I", "I;16", "I;16L", "I;16B", "I;16N", "F")


class Picture(NamedTuple):
    pixels: Pixels
    size: tuple[int, int]  # upright, before any reduction


def decode(file: BinaryIO) -> Picture:
    try:
        with _opened(file if file.seekable() else io.BytesIO(file.read())) as image:
            return _decoded(image)
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise _too_large() from None
    except UnidentifiedImageError:
        raise StijlError(
            "this is no JPEG, PNG, HEIC, AVIF, WebP, TIFF, GIF or BMP picture, or its header is damaged"
        ) from None
    except (
        OSError,
        SyntaxError,
        ValueError,
        EOFError,
        RuntimeError,
    ) as error:  # all of which decoders raise for bad data
        raise StijlError(f"this picture is truncated or damaged: {error}", "copy or export it again") from None


def _opened(file: BinaryIO) -> Image.Image:
    try:
        return Image.open(file, formats=FORMATS)
    except UnidentifiedImageError:
        try:
            import pillow_heif  # loaded only now, which spares all other pictures the wait
        except ModuleNotFoundError:
            hint = 'for HEIC, run pip install ".[extract]" again in a clone of Stijl'
            raise StijlError("this is no picture that Pillow reads", hint) from None
        pillow_heif.register_heif_opener()
        return Image.open(file, formats=["HEIF"])


def _too_large() -> LimitError:
    return LimitError(
        f"this picture has over {MAX_PIXELS // 10**6} megapixels, and may be a decompression bomb",
        f"if it is a real picture, scale it down: {WORKING_SIDE} pixels on the longer side are enough",
    )


def _decoded(image: Image.Image) -> Picture:
    width, height = image.size
    if min(width, height) < MIN_SIDE:
        raise StijlError(f"this picture of {width} x {height} pixels is too small", f"each side needs {MIN_SIDE}")
    factor = math.ceil(max(width, height) / WORKING_SIDE)
    image.draft(None, (max(width // factor, 1), max(height // factor, 1)))
    if image.width * image.height > MAX_PIXELS:
        raise _too_large()
    image.load()  # which sets a TIFF upright, and takes its orientation away
    orientation, profile = _orientation(image), image.info.get("icc_profile")
    image = _opaque(image)
    if orientation in UPRIGHTING:
        image = image.transpose(UPRIGHTING[orientation])
    image = image.reduce(math.ceil(max(image.size) / WORKING_SIDE))
    size = (height, width) if orientation in SIDEWAYS else (width, height)
    return Picture(np.asarray(_in_srgb(image, profile)), size)


def _orientation(image: Image.Image) -> int:
    """Only this tag is read. `ImageOps.exif_transpose` writes all the others back, and fails on any that is odd."""
    try:
        orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
        return int(orientation)
    except (SyntaxError, ValueError, TypeError, OSError, OverflowError, struct.error):  # viewers pass over junk too
        return 1


def _opaque(image: Image.Image) -> Image.Image:
    """The picture in 8 bits a channel, with no palette, laid on white."""
    if image.mode in DEEP_MODES:  # Pillow would clip these; scanners seldom fill their range
        levels = np.nan_to_num(np.array(image, np.float32), copy=False, posinf=0)
        levels *= 255 / max(float(levels.max()), 1e-9)
        return Image.fromarray(levels.clip(0, 255, out=levels).astype(np.uint8))
    if image.has_transparency_data:
        image, paper = image.convert("RGBA"), Image.new("RGB", image.size, "white")
        paper.paste(image, mask=image)
        return paper
    return image if image.mode in ("RGB", "CMYK", "L") else image.convert("RGB")


def _in_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    if profile:
        with contextlib.suppress(ImageCms.PyCMSError, OSError):  # viewers also pass over a profile that does not fit
            source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
            image = ImageCms.profileToProfile(image, source, ImageCms.createProfile("sRGB"), outputMode="RGB") or image
    return image.convert("RGB")
