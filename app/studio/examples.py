"""The examples that the page offers, and the flow in which a text opens."""

import re
from importlib import resources

SKETCH_OPENING = re.compile(r"^\s*sketch\b", re.IGNORECASE | re.MULTILINE)


def examples() -> list[dict[str, str]]:
    files = [file for file in resources.files("stijl.examples").iterdir() if file.name.endswith(".stijl")]
    texts = {file.name.removesuffix(".stijl"): file.read_text("utf-8") for file in files}
    return [{"name": name, "text": text, "flow": flow_for(text)} for name, text in sorted(texts.items())]


def flow_for(text: str) -> str:
    """The text is not parsed, since one with mistakes has to open too."""
    return "generate" if SKETCH_OPENING.search(text) else "write"
