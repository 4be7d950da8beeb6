"""Kernels that put text into a buffer of bytes. Each answers with the place after what it wrote."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stijl.grammar.geometry import Ints, offsets_of
from stijl.grammar.kernel import inline_kernel

Bytes = NDArray[np.uint8]

HEX_DIGITS = np.frombuffer(b"0123456789abcdef", np.uint8)
MAX_DECIMALS = 18
POWERS = 10 ** np.arange(MAX_DECIMALS + 1, dtype=np.int64)
TEN, TENTH = np.uint64(10), np.uint64(POWERS[MAX_DECIMALS - 1])  # unsigned, since that division is the quicker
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


@inline_kernel
def put_shade(out: Bytes, at: int, shade: int) -> int:
    at = put_letter(out, at, HASH)
    for place in range(6):
        at = put_letter(out, at, HEX_DIGITS[(shade >> (20 - 4 * place)) & 15])
    return at


@inline_kernel
def put_decimal(out: Bytes, at: int, value: int, decimals: int) -> int:
    """Write value / 10 ** decimals, with no zeros at the end of its fraction. The value has at most 15 digits."""
    if value < 0:
        at = put_letter(out, at, MINUS)
    whole = int(abs(value) / POWERS[decimals])  # exact at this size, and quicker than dividing integers
    at = put_whole(out, at, whole)
    fraction = np.uint64((abs(value) - whole * POWERS[decimals]) * POWERS[MAX_DECIMALS - decimals])
    if fraction:
        at = put_letter(out, at, POINT)
    while fraction:
        digit = fraction // TENTH
        at, fraction = put_letter(out, at, ZERO + int(digit)), (fraction - digit * TENTH) * TEN
    return at


@inline_kernel
def put_whole(out: Bytes, at: int, value: int) -> int:
    digits, rest = 1, np.uint64(value)
    while value >= POWERS[digits]:
        digits += 1
    for place in range(at + digits - 1, at - 1, -1):
        out[place], rest = np.uint64(ZERO) + rest % TEN, rest // TEN
    return at + digits
