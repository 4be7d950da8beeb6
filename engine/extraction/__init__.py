"""From a photograph to a composition. `pipeline` runs the steps, and `evidence` is what comes out.

1. `pictures` decodes a file, and `hints` holds what the user knows of it. Neither needs OpenCV.
2. `corners` finds the canvas, by `perspective`, `marks` and `canvas`.
3. `light` and `ink` make a `Sight` of a photograph; `renderings` makes one of a picture in flat colours.
4. `reading` goes from `strokes` through `tracing`, `gaps`, `tracks` and `settling` to `lines` and `colors`.
5. `scope` refuses what the grammar does not describe.
"""
