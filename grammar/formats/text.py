"""Kernels that put text into a buffer of bytes. Each answers with the place after what it wrote."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stijl.grammar.geometry import Ints, offsets_of
from stijl.grammar.kernel import inline_kernel, kernel

Bytes = NDArray[np.uint8]

HEX_DIGITS = np.frombuffer(b"0123456789abcdef", np.uint8)
POWERS = 10 ** np.arange(19, dtype=np.int64)
ZERO, POINT, MINUS, HASH, COMMA, NEWLINE = b"0.-#,\n"
LONGEST_NUMBER = 26  # bytes


class Texts(NamedTuple):
    """Text i is `letters[offsets[i]:offsets[i + 1]]`."""

    letters: Bytes
    offsets: Ints


def texts_of(texts: Iterable[bytes]) -> Texts:
    texts = list(texts)
    return Texts(np.frombuffer(b"".join(texts), np.uint8), offsets_of([*map(len, texts)]))


@inline_kernel
def put_letter(out: Bytes, at: int, letter: int) -> int:
    out[at] = letter
    return at + 1


@inline_kernel
def put_letters(out: Bytes, at: int, letters: Bytes) -> int:
    room = out[at:]
    for i in range(len(letters)):
        room[i] = letters[i]
    return at + len(letters)


@inline_kernel
def put_text(out: Bytes, at: int, texts: Texts, i: int) -> int:
    return put_letters(out, at, texts.letters[texts.offsets[i] : texts.offsets[i + 1]])


@kernel
def put_shade(out: Bytes, at: int, shade: int) -> int:
    at = put_letter(out, at, HASH)
    for place in range(6):
        at = put_letter(out, at, HEX_DIGITS[(shade >> (20 - 4 * place)) & 15])
    return at


@kernel
def put_decimal(out: Bytes, at: int, value: int, decimals: int) -> int:
    """Write value / 10 ** decimals, with no zeros at the end of its fraction."""
    if value < 0:
        at = put_letter(out, at, MINUS)
    rest, ten = np.uint64(abs(value)), np.uint64(10)  # unsigned division is the faster
    while decimals >= 3 and rest % np.uint64(1000) == 0:
        rest, decimals = rest // np.uint64(1000), decimals - 3
    while decimals > 0 and rest % ten == 0:
        rest, decimals = rest // ten, decimals - 1
    digits = decimals + 1
    while digits < len(POWERS) and rest >= np.uint64(POWERS[digits]):
        digits += 1
    room = out[at : at + digits + (decimals > 0)]
    for place in range(len(room)):
        if place == decimals and decimals > 0:
            room[len(room) - 1 - place] = POINT
        else:
            room[len(room) - 1 - place] = np.uint64(ZERO) + rest % ten
            rest //= ten
    return at + len(room)
