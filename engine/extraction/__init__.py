"""From a photograph to a composition. `pipeline` runs the steps, and `evidence` is what comes out.

pictures (decode) → perspective, canvas (find the corners) → light, ink (even out, tell ink from paint) →
strokes, seams, gaps (trace) → lattice, settling (let the grammar decide) → assembly, colors → scope (is it one of ours?).
Only `evidence` and `pictures` can be imported without OpenCV.
"""
