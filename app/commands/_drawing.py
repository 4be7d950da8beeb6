"""The options of every command that draws."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from typer import Option

if TYPE_CHECKING:
    from stijl.render.drawing import Drawing

PALETTE_HELP = (
    "own (a work's shades, else painterly), painterly, primary, a file, or entries such as "
    "'red=#e4002b,blue=cmyk(100,70,0,10)'."
)


@dataclass(frozen=True)
class DrawingOptions:
    size: Annotated[int | None, Option(metavar="PX", help="The picture's longer side, in pixels.")] = None
    dpi: Annotated[float | None, Option(metavar="N", help="Draw a PNG at true size, at this resolution.")] = None
    palette: Annotated[str, Option(metavar="P", help=PALETTE_HELP)] = "own"
    annotate: Annotated[bool, Option("--annotate", help="Show names, orders and violations.")] = False
    bleed: Annotated[str, Option(metavar="3mm", help="Run the picture on past its edges.", show_default=False)] = "0"
    cut: Annotated[bool, Option("--cut", help="Write an SVG of outlines to cut, with a layer per colour.")] = False
    sheet: Annotated[bool, Option("--sheet", help="Make a contact sheet, also in a PDF or of one work.")] = False
    columns: Annotated[int | None, Option(metavar="N", help="The works in a row of a contact sheet.")] = None
    captions: Annotated[bool, Option(help="Caption the works on a contact sheet.")] = True
    masks: Annotated[bool, Option("--masks", help="With arrays, write masks of colour and line order.")] = False
    stretch: Annotated[bool, Option("--stretch", help="With arrays, stretch works to the square.")] = False

    def drawing(self) -> "Drawing":
        from stijl.render.drawing import Drawing

        return Drawing(**vars(self))
