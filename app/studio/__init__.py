"""The studio: a local page over the public API.

`page/` is the browser's side, in plain HTML, CSS and ES modules. It keeps the texts, and asks `routes` about them.
`views`, `edits`, `galleries`, `photographs` and `saving` give the answers. `guards` keeps other sites out, and
`serving` runs it all on loopback.
"""
