"""The studio: a local page over the public API.

`page/` is the browser's side, in plain HTML, CSS and ES modules. It keeps the texts, and asks `routes` about them.
Most other modules give the answers. `guards` keeps other sites out, `compiler` fills the cache of kernels behind the
page, and `serving` runs it all on loopback.
"""
