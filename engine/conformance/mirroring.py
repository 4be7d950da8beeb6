"""Whether a work looks like its mirror image, however its lines and colours are cut into pieces."""

from stijl.engine.conformance.scene import (
    ABSENT,
    Scene,
    index_of,
    is_hidden,
    is_near,
    is_on_top,
    is_square_hidden,
    steps_over,
)
from stijl.grammar.cells import sides_of
from stijl.grammar.geometry import Row
from stijl.grammar.grid import UNPAINTED, is_line
from stijl.grammar.kernel import called_kernel, inline_kernel
from stijl.grammar.lozenges import squares_show, stretch_shows
from stijl.grammar.words import FILL_AFTER, FILL_BEFORE, FILL_BOTH, HORIZONTAL, NO_SHADE, VERTICAL, X, Y


@called_kernel
def is_symmetric(scene: Scene, mirror: int) -> bool:
    for piece in scene.work.pieces:
        is_shown = stretch_shows(scene.work, piece["axis"], piece["at"], piece["start"], piece["end"])
        if is_shown and not has_image(scene, mirror, piece):
            return False
    if not has_symmetric_layers(scene, mirror):
        return False
    for x in range(len(scene.work.points[X]) - 1):
        first_x, stop_x = image_of_steps(scene, mirror, X, x, x + 1)
        for y in range(len(scene.work.points[Y]) - 1):
            first_y, stop_y = image_of_steps(scene, mirror, Y, y, y + 1)
            for other_x in range(first_x, stop_x):
                for other_y in range(first_y, stop_y):
                    differs = look_of(scene, x, y) != look_of(scene, other_x, other_y)
                    if differs and not (is_square_hidden(scene, x, y) or is_square_hidden(scene, other_x, other_y)):
                        return False
    return True


@called_kernel
def has_symmetric_layers(scene: Scene, mirror: int) -> bool:
    """Each inset has its image, and so has each crossing with the vertical on top."""
    are_so = True
    for inset in scene.work.insets:
        left, right = (
            index_of(scene, X, image_of(scene, mirror, X, inset["left"])),
            index_of(scene, X, image_of(scene, mirror, X, inset["right"])),
        )
        top, bottom = (
            index_of(scene, Y, image_of(scene, mirror, Y, inset["top"])),
            index_of(scene, Y, image_of(scene, mirror, Y, inset["bottom"])),
        )
        image, found = (min(left, right), min(top, bottom), max(left, right), max(top, bottom)), False
        for other in scene.work.insets:
            found |= sides_of(other) == image and (other["color"], other["shade"]) == (inset["color"], inset["shade"])
        are_so &= found or not squares_show(scene.work, *sides_of(inset))
    for over in scene.work.overs:
        x = index_of(scene, X, image_of(scene, mirror, X, over["x"]))
        y = index_of(scene, Y, image_of(scene, mirror, Y, over["y"]))
        if x != ABSENT and y != ABSENT and is_on_top(scene, VERTICAL, int(over["x"]), int(over["y"])):
            are_so &= not is_on_top(scene, HORIZONTAL, x, y)
    return are_so


@inline_kernel
def image_of(scene: Scene, mirror: int, axis: int, point: int) -> float:
    position = scene.work.points[axis][point]
    return float(scene.work.canvas[axis] - position if axis == mirror else position)


@inline_kernel
def image_of_steps(scene: Scene, mirror: int, axis: int, start: int, end: int) -> tuple[int, int]:
    if axis != mirror:
        return start, end
    return steps_over(scene, axis, image_of(scene, mirror, axis, start), image_of(scene, mirror, axis, end))


@inline_kernel
def look_of(scene: Scene, x: int, y: int) -> tuple[int, int]:
    paint = scene.grid.paints[x, y]
    return int(scene.grid.colors[x, y]), NO_SHADE if paint == UNPAINTED else int(scene.work.paints[paint]["shade"])


@called_kernel
def has_image(scene: Scene, mirror: int, piece: Row) -> bool:
    axis = int(piece["axis"])
    at = index_of(scene, axis, image_of(scene, mirror, axis, piece["at"]))
    first, stop = image_of_steps(scene, mirror, 1 - axis, int(piece["start"]), int(piece["end"]))
    if at == ABSENT or first >= stop:
        return False
    while first < stop - 1 and is_hidden(scene, axis, at, first):
        first += 1
    while first < stop - 1 and is_hidden(scene, axis, at, stop - 1):
        stop -= 1
    images = scene.grid.segments[axis, at]
    for step in range(first, stop):
        if not is_line(scene.grid, axis, at, step):
            return False
        image = scene.work.pieces[images[step]]
        is_alike = image["color"] == piece["color"] and image["shade"] == piece["shade"]
        if not (is_alike and is_near(scene, image["width"], piece["width"])):
            return False
    head, tail = scene.work.pieces[images[first]], scene.work.pieces[images[stop - 1]]
    start, end = (head["start_gap"], head["start_fill"]), (tail["end_gap"], tail["end_fill"])
    if axis != mirror:
        start, end = end, start
    is_across = axis == mirror
    is_kept = is_same_gap(scene, (piece["start_gap"], piece["start_fill"]), start, is_across)
    return is_kept and is_same_gap(scene, (piece["end_gap"], piece["end_fill"]), end, is_across)


@inline_kernel
def is_same_gap(scene: Scene, gap: tuple[float, int], image: tuple[float, int], sides_swap: bool) -> bool:
    """An end with no gap is passed, since its image may lie in the middle of a piece."""
    fill = FILL_BEFORE + FILL_AFTER - gap[1] if sides_swap and gap[1] != FILL_BOTH else gap[1]
    return bool(gap[0] == 0 or (is_near(scene, gap[0], image[0]) and fill == image[1]))
