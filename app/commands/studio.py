import importlib.util
from typing import Annotated

from typer import Argument, Option

from stijl.grammar.errors import StijlError

NEEDED = ("starlette", "uvicorn", "pydantic")


def studio(
    file: Annotated[
        str | None, Argument(metavar="[FILE]", help="A .stijl file to edit; it may be new.", show_default=False)
    ] = None,
    port: Annotated[int | None, Option(metavar="N", min=0, max=65535, help="Default: 1917, or a free one.")] = None,
    open_browser: Annotated[bool, Option("--open/--no-open", help="Open the page in a browser.")] = True,
    style: Annotated[
        list[str] | None, Option(metavar="STYLE.json", help="Offer this style from 'stijl fit' too. May be repeated.")
    ] = None,
) -> None:
    """Write, generate and validate compositions in a browser.

    The page is served to this machine only, and Save writes FILE and nothing else.

    \b
      stijl studio
      stijl studio poster.stijl --port 8000 --no-open
    """
    if missing := [name for name in NEEDED if not importlib.util.find_spec(name)]:
        hint = 'install the extra with pip install ".[studio]" in a clone of Stijl'
        raise StijlError(f"the studio needs {' and '.join(missing)}", hint)
    from stijl.studio.serving import serve

    serve(file, port, open_browser, style or ())
