"""Small works and files for the tests of inputs and outputs."""

import stijl

TEXT = """composition "Łódź" {
  id one
  canvas 50 x 60 cm
  vertical a at 20 width 1.2
  horizontal p at 40 width 1.2
  red from left to a, top to p
}
"""


def one(**info):
    return stijl.parse(TEXT)[0].with_info(**info)


def snapshot(folder):
    """Every file and folder, hidden ones too."""
    return {str(path.relative_to(folder)): path.is_file() and path.read_bytes() for path in folder.rglob("*")}
