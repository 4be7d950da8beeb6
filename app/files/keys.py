"""A set of 64-bit keys that takes whole arrays at a time, and keeps all but the latest keys on disk."""

import tempfile
from typing import IO

import numpy as np
from numpy.typing import NDArray

from stijl.grammar.geometry import Bools

Keys = NDArray[np.uint64]
IN_MEMORY = 2_000_000  # keys


class SeenKeys:
    """Sorted runs of keys. Runs of like length are merged, until they are long enough to move to a temporary file."""

    def __init__(self) -> None:
        self._recent: list[Keys] = []
        self._stored: list[tuple[int, int]] = []  # each run's first byte in the file, and its length
        self._file: IO[bytes] | None = None

    def admit(self, keys: Keys) -> Bools:
        """Add keys, and say which are met for the first time."""
        fresh, firsts = np.unique(keys, return_index=True)
        stored = (np.memmap(self._file, np.uint64, "r", *run) for run in self._stored if self._file)
        for runs in (self._recent, stored):
            for run in runs:
                new = run[np.searchsorted(run, fresh).clip(max=len(run) - 1)] != fresh
                fresh, firsts = fresh[new], firsts[new]
        if len(fresh):
            self._add(fresh)
        admitted = np.zeros(len(keys), bool)
        admitted[firsts] = True
        return admitted

    def _add(self, run: Keys) -> None:
        while self._recent and len(self._recent[-1]) <= 2 * len(run):
            run = np.sort(np.concatenate([self._recent.pop(), run]), kind="stable")
        if len(run) < IN_MEMORY:
            self._recent.append(run)
            return
        self._file = self._file or tempfile.TemporaryFile()  # noqa: SIM115 (it lives as long as the set)
        self._stored.append((self._file.seek(0, 2), len(run)))
        self._file.write(run.data)
        self._file.flush()
