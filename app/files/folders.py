"""Which of a folder's files are read when the folder is named as an input."""

import functools
import logging
from pathlib import Path

from stijl.files.suffixes import FORMATS, READERS, is_picture, suffix_of
from stijl.grammar.errors import Place, StijlError

MANIFEST = "_manifest.json"  # marks a folder of shards; table libraries pass over names that begin like this
SEAL = "_SUCCESS"  # an empty file that marks a complete one of Parquet, as it does for Hadoop and Spark
NO_WORKS = ("", ".txt", ".md", ".json", ".html", ".log", ".ini", ".db", ".xmp", ".py", ".ipynb")


def works_in(folder: Path) -> list[str]:
    """A folder's files of works or, if it has none, its pictures: those beside works are mostly pictures of them."""
    files = files_in(folder)
    pictures = [name for name in files if is_picture(name)]
    works = [name for name in files if not is_picture(name) and not _is_other_table(name)]
    if works and pictures:
        _mention_pictures(folder)
    if not works and not pictures:
        raise StijlError("this folder holds no works", f"Stijl reads {', '.join(READERS)}", Place(str(folder)))
    return works or pictures


def files_in(folder: Path) -> list[str]:
    """Those that Stijl has a reader for. Any other that may hold a work is mentioned."""
    visible = sorted(str(path) for path in folder.iterdir() if not path.name.startswith(".") and not path.is_dir())
    if unread := [name for name in visible if suffix_of(name) not in (*FORMATS, *NO_WORKS)]:
        _mention_unread(unread[0], len(unread) - 1)
    return [name for name in visible if suffix_of(name) in READERS]


@functools.cache
def _mention_unread(first: str, more: int) -> None:
    which = f"{first} and {more:,} more are" if more else f"{first} is"
    logging.getLogger("stijl").warning("%s left out: Stijl reads no files of that kind.", which)


@functools.cache
def _mention_pictures(folder: Path) -> None:
    logging.getLogger("stijl").info("%s: reading the files of works, and not the pictures beside them.", folder)


def _is_other_table(name: str) -> bool:
    """Such as an info table, or an index of photographs."""
    if suffix_of(name) != ".csv":
        return False
    from stijl.grammar.formats.box_table import is_box_table

    return not is_box_table(Path(name))
