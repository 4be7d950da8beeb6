"""Compositions and sketches to start from. They install with the package, since the studio offers them."""
