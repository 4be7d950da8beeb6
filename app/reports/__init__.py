"""The report of `stijl reproduce`. `report` lists its sections, `markup` and `figures` are what they are made of.

To add a section, write a module with a `TITLE`, a `compute(study)` that gives plain numbers, a
`headline(numbers)` of a sentence or two and a `show(numbers, study)` that yields HTML, and list it in
`report.SECTIONS`.
"""
