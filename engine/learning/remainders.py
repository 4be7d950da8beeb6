"""The Chinese-remainder encoding, which packs any number of counts into two inputs (Colagrossi and others, 2003).

The first half of the counts are the remainders of one whole number, and the second half of another. The paper's
moduli are not known, so these are ours.
"""

import itertools
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from stijl.grammar.errors import StijlError
from stijl.grammar.geometry import Floats, Ints, Table

INPUTS = ("first_input", "second_input")
LARGEST_COUNT = 100  # that the default moduli hold


@dataclass(frozen=True)
class Encoding:
    """A modulus for each count. Those within one input share no factor."""

    moduli: tuple[int, ...]

    def __post_init__(self) -> None:
        if len(self.moduli) < 2:
            raise StijlError("the encoding needs at least two counts, one for each input")
        if not all(isinstance(modulus, int) and 2 <= modulus < 2**53 for modulus in self.moduli):
            raise StijlError("each modulus must be a whole number from 2 to 2^53")
        for half in self.halves:
            for first, second in itertools.combinations(self.moduli[half], 2):
                if (factor := math.gcd(first, second)) > 1:
                    message = f"the moduli {first} and {second} of one input share the factor {factor}"
                    raise StijlError(message, "use different primes")

    @staticmethod
    def of(counts: int, moduli: Iterable[int] | None = None) -> "Encoding":
        """An encoding of so many counts. By default, each input's moduli are the first primes past LARGEST_COUNT."""
        if moduli is None:
            primes = (n for n in itertools.count(LARGEST_COUNT + 1) if all(n % d for d in range(2, math.isqrt(n) + 1)))
            first = list(itertools.islice(primes, (counts + 1) // 2))
            moduli = (first * 2)[:counts]
        chosen = tuple(np.asarray(list(moduli)).tolist())
        if len(chosen) != counts:
            raise StijlError(f"there are {len(chosen)} moduli for {counts} counts", "give one modulus for each count")
        return Encoding(chosen)

    @property
    def halves(self) -> tuple[slice, slice]:
        middle = (len(self.moduli) + 1) // 2
        return slice(middle), slice(middle, None)

    @property
    def products(self) -> list[int]:
        """Each input's number is below this."""
        return [math.prod(self.moduli[half]) for half in self.halves]

    def encode(self, counts: Floats | Ints, names: Sequence[str] | None = None) -> Table:
        """[work, input]: Python integers, which are exact at any size."""
        whole = self._checked(np.asarray(counts, float), names).astype(object)
        numbers = np.empty((len(whole), 2), object)
        for column, (half, product) in enumerate(zip(self.halves, self.products, strict=True)):
            units = [product // modulus * pow(product // modulus, -1, modulus) for modulus in self.moduli[half]]
            numbers[:, column] = whole[:, half] @ np.array(units, object) % product
        return numbers

    def decode(self, numbers: Table) -> Ints:
        numbers, moduli = np.asarray(numbers, object), np.array(self.moduli, object)
        return np.hstack([numbers[:, [i]] % moduli[half] for i, half in enumerate(self.halves)]).astype(np.int64)

    def to_shares(self, numbers: Table) -> Table:
        """Each number as an exact fraction of its product, from 0 to 1, which is what a network is given."""
        return np.asarray(np.frompyfunc(Fraction, 2, 1)(numbers, np.array(self.products, object)))

    def from_shares(self, shares: Any) -> Table:
        shares = np.asarray(shares, object)
        if max(self.products) > 2**52 and not all(isinstance(share, Fraction) for share in shares.flat):
            raise StijlError("floats are too short to hold these inputs", "decode the fractions that transform gave")
        exact = np.frompyfunc(lambda share, product: round(Fraction(share) * product), 2, 1)
        return np.asarray(exact(shares, np.array(self.products, object)))

    def inputs(self, counts: Floats | Ints, names: Sequence[str] | None = None) -> Floats:
        return np.asarray(self.encode(counts, names) / np.array(self.products, object), float)

    def _checked(self, counts: Floats, names: Sequence[str] | None) -> Ints:
        is_count = (counts >= 0) & (counts == np.rint(counts))
        for row, column in np.argwhere(~(is_count & (counts < self.moduli)))[:1]:
            found = f"{names[column] if names else f'count {column + 1}'} is {counts[row, column]:g} in work {row + 1}"
            if not is_count[row, column]:
                raise StijlError(f"{found}, but only whole counts can be encoded", "choose counts, such as 'orders'")
            raise StijlError(f"{found}, too large for its modulus {self.moduli[column]}", "give it a larger modulus")
        return counts.astype(np.int64)
