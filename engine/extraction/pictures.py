"""A picture file, decoded to upright sRGB pixels of a workable size. Nothing else of the file is kept."""

import contextlib
import io
import math
from typing import BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageCms, ImageOps, UnidentifiedImageError

from stijl.grammar.errors import LimitError, StijlError

Pixels = NDArray[np.uint8]  # [row, column, channel]

FORMATS = ("JPEG", "PNG", "WEBP", "TIFF")
MAX_PIXELS = 80_000_000  # to decode; JPEG decodes at a reduced size, so Pillow's own limit is the one that it meets
WORKING_SIDE = 2048  # larger pictures are reduced by a whole factor, to no more than this
MIN_SIDE = 32
SIDEWAYS = (5, 6, 7, 8)  # EXIF orientations that swap width and height
DEEP_MODES = ("I", "I;16", "I;16L", "I;16B", "I;16N", "F")


class Picture(NamedTuple):
    pixels: Pixels
    size: tuple[int, int]  # upright, before any reduction


def decode(file: BinaryIO) -> Picture:
    try:
        with Image.open(file, formats=FORMATS) as image:
            return _decoded(image)
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise _too_large() from None
    except UnidentifiedImageError:
        raise StijlError("this is no JPEG, PNG, WebP or TIFF picture, or its header is damaged") from None
    except (OSError, SyntaxError, ValueError, EOFError) as error:  # all of which Pillow raises for bad data
        raise StijlError(f"this picture is truncated or damaged: {error}", "copy or export it again") from None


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
    sideways = image.getexif().get(ExifTags.Base.Orientation) in SIDEWAYS
    if sideways and image.format != "TIFF":  # Pillow gives a TIFF's size upright already
        width, height = height, width
    profile = image.info.get("icc_profile")
    ImageOps.exif_transpose(image, in_place=True)
    image = _opaque(image)
    image = image.reduce(math.ceil(max(image.size) / WORKING_SIDE))
    return Picture(np.asarray(_in_srgb(image, profile)), (width, height))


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
