"""Reading works whose lines have colours, where nothing can be told by its being black.

`outline` finds their canvas, and `color_map` names each pixel's colour. `lines` finds the narrow bands in that map,
`weaving` their dashes and which is on top at each crossing, and `blocks` what is left. `reading` runs these steps.
"""
