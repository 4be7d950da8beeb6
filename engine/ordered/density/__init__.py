"""How likely a work is: the walk is run along it, and the probability of each choice is noted.

`derivation` puts a work's lines in order, `answers` answers each choice as the work would, and `notes` keeps what was
chosen. `tracing` runs them over a batch, after `amendments` has set aside what the walk cannot build, and
`likelihood` adds it all up.
"""
