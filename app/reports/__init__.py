"""Web pages, all made of `markup` and `figures`. `entries` and `works_page` serve `stijl report`, and `fitting` `fit`.

The rest serve `stijl reproduce`. To add a section, write a module with a `TITLE`, a `compute(study)` that gives plain
numbers, a `headline(numbers)` of a sentence or two and a `show(numbers, study)` that yields HTML, and list it in
`report.SECTIONS`.
"""
