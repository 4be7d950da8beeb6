"""The most that the studio takes."""

MAX_TEXT_BYTES = 1_000_000
MAX_REQUEST_BYTES = 4 * MAX_TEXT_BYTES  # leaves room for JSON's escapes
MAX_PHOTOGRAPH_BYTES = 100_000_000
MAX_CLICKABLE_CELLS = 2_000
