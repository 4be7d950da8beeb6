"""The program's standard output: UTF-8, and whole or an error, whatever the environment asks of Python."""

import io
import os
import sys
from typing import Any

from stijl.files.atomic import writing_to


class _StandardOutput(io.FileIO):
    def write(self, content: Any) -> int:
        with writing_to("standard output"):
            try:
                return os.write(self.fileno(), content)
            except OSError:
                os.dup2(os.open(os.devnull, os.O_WRONLY), self.fileno())  # or Python tries again as it ends
                raise


def reopen_standard_streams() -> None:
    """Unbuffered, Python drops whatever the system does not take at once. A terminal keeps its own encoding."""
    if isinstance(sys.stderr, io.TextIOWrapper) and not sys.stderr.isatty():
        sys.stderr.reconfigure(encoding="utf-8", errors="backslashreplace")
    if not isinstance(old := sys.stdout, io.TextIOWrapper):
        return
    if old.isatty():
        old.reconfigure(errors="backslashreplace")
    else:
        buffered = io.BufferedWriter(_StandardOutput(old.fileno(), "w", closefd=False))
        sys.stdout = io.TextIOWrapper(buffered, "utf-8", "backslashreplace", line_buffering=old.write_through)
