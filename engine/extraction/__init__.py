"""From a photograph to a composition. `pipeline` runs the steps; `evidence` and `doubts` are what comes out.

1. `pictures` decodes a file, and `hints` holds what the user knows of it. Neither needs OpenCV.
2. `corners` looks for the canvas, by `perspective`, `views`, `marks`, `sides` and `canvas`. `outlines` reads each
   likely outline, and takes the best.
3. `light` and `ink` make a `Sight` of a photograph; `renderings` makes one of a picture in flat colours.
4. `reading` goes from `strokes` through `tracing`, `gaps` and `tracks` to `voting`, which weighs their `profiles`, and
   through `settling` to `lines` and `colors`. `residue` is what that leaves unexplained, and `doubting` what is open.
5. `scope` refuses what the grammar does not describe.

`lozenges` reads the rectangle round a `lozenge_outline`, once `lozenge_corners` has filled it. `colored` reads works
whose lines have colours.
"""
