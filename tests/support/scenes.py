"""Made-up photographs as people really take them: a work in a mount, seen through a camera, under some hardships."""

import io

import cv2
import numpy as np
from PIL import Image, ImageOps

from support.photographs import aged, clouds, encoded, rendered, ringed

MOUNTS = ("cropped", "print", "strip frame", "thin frame", "box frame", "wide frame")
HARDSHIPS = ("none", "glare", "shadow", "mottling", "pale", "person")
FURTHER_HARDSHIPS = ("window", "barrel", "hand", "neighbours", "shake", "lamp")  # the reader was made without these
SIDE = 760


def palette_of(rng, pale):
    def between(one, other):
        return np.add(one, rng.random() * np.subtract(other, one)) + rng.uniform(-4, 4, 3)

    shades = {
        "white": between((244, 241, 232), (222, 226, 230)),
        "gray": between((200, 203, 205), (165, 168, 170)),
        "red": between((225, 60, 30), (170, 25, 30)),
        "yellow": between((232, 222, 150), (225, 205, 115)) if pale else between((248, 225, 40), (235, 175, 25)),
        "blue": between((90, 125, 180), (60, 80, 130)) if pale else between((30, 75, 165), (20, 28, 85)),
        "lines": (lines := between((14, 13, 15), (48, 44, 42))),
        "black": lines + rng.uniform(0, 10),
    }
    return ", ".join(f"{name}=#{bytes(np.uint8(shade)).hex()}" for name, shade in shades.items())


def blob(rng, shape, size):
    """A bell of height 1, somewhere, at any angle."""
    y, x = (
        np.indices(shape[:2], np.float32) - np.float32(rng.uniform(0.05, 0.95, 2) * shape[:2])[:, None, None]
    ) / SIDE
    angle, (long, short) = rng.uniform(0, np.pi), (size * rng.uniform((1, 0.5), (2.2, 1))).tolist()
    cos, sin = float(np.cos(angle)), float(np.sin(angle))
    return np.exp(-(((x * cos + y * sin) / long) ** 2) - ((y * cos - x * sin) / short) ** 2)


def veiled(paint, veil, level):
    return paint + (np.float32(level) - paint) * veil.clip(0, 1)[..., None]


def painted(rng, work, hardships):
    paint = aged(rng, rendered(work, SIDE, palette=palette_of(rng, "pale" in hardships)))
    if "mottling" in hardships:
        patches = cv2.resize(np.float32(rng.random((45, 45)) < 0.4), paint.shape[1::-1], interpolation=0)
        black = cv2.erode(np.uint8(paint.max(axis=2) < 62), np.ones((25, 25)))
        paint += (black * patches * float(rng.uniform(20, 45)))[..., None]
        paint *= (1 + 0.035 * clouds(rng, paint.shape, 60) + 0.03 * clouds(rng, paint.shape, 9))[..., None]
    for _ in range(rng.integers(1, 3) if "glare" in hardships else 0):
        veil = blob(rng, paint.shape, rng.uniform(0.06, 0.2)) * (1 + 0.08 * clouds(rng, paint.shape, 150))
        paint = veiled(paint, veil * float(rng.uniform(0.5, 1.1)), rng.uniform(235, 290) * np.array([1, 0.98, 0.95]))
    if "window" in hardships:
        panes = np.zeros(paint.shape[:2], np.float32)
        origin, (across, down) = rng.uniform(0, 0.6, 2) * paint.shape[1::-1], rng.normal(np.diag([110, 150]), 15)
        for corner in np.ndindex(2, 2):
            pane = np.add(corner, [(0, 0), (0.88, 0), (0.88, 0.9), (0, 0.9)]) @ [across, down] + origin
            cv2.fillConvexPoly(panes, np.int32(pane), rng.uniform(0.25, 0.45))
        paint = veiled(paint, cv2.GaussianBlur(panes, None, rng.uniform(2, 8)), (250, 260, 280))
    return paint


def with_shadow_of_frame(rng, paint, depth):
    for view in (paint, paint.swapaxes(0, 1)[:: rng.choice([1, -1])])[: rng.integers(1, 3)]:
        rows = np.arange(len(view), dtype=np.float32) - rng.uniform(0.3, 1) * depth * SIDE
        view *= np.float32(1 - rng.uniform(0.2, 0.55) * (1 - np.tanh(rows / rng.uniform(1, 5))) / 2)[:, None, None]
    return paint


def mounted(rng, paint, mount, shadow):
    """Layers from back to front, each with its height above the wall, as a share of the canvas."""
    white, dark = rng.uniform(215, 245) + rng.uniform(-8, 4) * np.array([0, 0.4, 2]), rng.uniform(15, 60) * np.ones(3)
    wood = np.multiply((150, 105, 55), rng.uniform(0.5, 1.3))
    if mount == "print":
        return [(ringed(ringed(paint, 0.001, rng.uniform(120, 230)), rng.uniform(0.002, 0.014), white), 0)]
    if shadow and mount != "strip frame":
        paint = with_shadow_of_frame(rng, paint, 0.012 if mount == "thin frame" else 0.04)
    if mount == "cropped":
        return [(paint, 0)]
    if mount == "thin frame":
        return [(ringed(paint, rng.uniform(0.006, 0.02), [dark, dark, wood, white][rng.integers(4)]), 0.03)]
    if mount == "wide frame":
        inner = ringed(paint, rng.uniform(0.01, 0.06), white) if rng.random() < 0.5 else paint
        frame = ringed(inner, rng.uniform(0.03, 0.09), [dark, wood, (185, 145, 65)][rng.integers(3)])
        return [(frame * (1 + 0.1 * clouds(rng, frame.shape, 70))[..., None], 0.03), (inner, 0.03)]
    strip = ringed(ringed(paint, 0.002, rng.uniform(70, 220)), rng.uniform(0.004, 0.02), white)
    board = ringed(strip, rng.uniform(0.03, 0.1), white * rng.uniform(0.92, 1.02))
    if mount == "strip frame":
        return [(board, 0.015), (strip, 0.035)]
    box = ringed(board, rng.uniform(0.008, 0.03), [dark, wood, white, white][rng.integers(4)])
    rim = (len(box) - len(board)) // 2
    box[rim:-rim, rim:-rim] = np.nan  # open at the front
    return [(board, 0.005), (strip, 0.025), (box, rng.uniform(0.05, 0.1))]


def backdrop(rng, shape, mount):
    if mount != "print":
        shade = rng.uniform(120, 240) + rng.uniform(-10, 10, 3) if rng.random() < 0.8 else rng.uniform(30, 140, 3)
        return np.float32(shade) * (1 + 0.015 * clouds(rng, shape, 8))[..., None]
    cloth = np.float32(rng.uniform(20, 150, 3)) * (1 + 0.12 * clouds(rng, shape, 12))[..., None]
    for _ in range(rng.integers(6)):
        start, end = rng.uniform(0, shape[::-1], (2, 2)).astype(int).tolist()
        cv2.line(cloth, start, end, [rng.uniform(0, 200)] * 3, int(rng.integers(1, 12)))
    return veiled(cloth, blob(rng, shape, 0.2) * (0.3 + 0.12 * clouds(rng, shape, 60)), 230)


def through_camera(rng, layers, mount, neighbour):
    """The scene, and a function from a layer's size and height to its homography."""
    height, width = layers[-1][0].shape[:2] if mount == "box frame" else layers[0][0].shape[:2]
    slant = 1 if mount in ("print", "box frame") or rng.random() < 0.4 else 0.02
    turning = cv2.Rodrigues(slant * rng.uniform(-1, 1, 3) * (0.33, 0.38, 0.08))[0]
    margins = rng.uniform(1.25, 1.7, 2) if slant == 1 or neighbour is not None else rng.uniform(1.03, 1.25, 2)
    size = np.int32(margins * (width, height))
    focal = rng.uniform(0.8, 1.4) * size.max()
    camera = np.array([[focal, 0, size[0] / 2], [0, focal, size[1] / 2], [0, 0, 1]])
    aim = rng.uniform(-0.15, 0.15, 2) * (size - (width, height))

    def homography(shape, lift, shift=(0, 0)):
        origin = turning @ (shift[0] - shape[1] / 2, shift[1] - shape[0] / 2, -lift * SIDE) + (*aim, focal)
        return camera @ np.column_stack([turning[:, 0], turning[:, 1], origin])

    def lay(pixels, *place):
        alpha = np.float32(~np.isnan(pixels[..., :1]))
        layer = np.dstack([np.nan_to_num(pixels), alpha])
        seen = cv2.warpPerspective(layer, homography(pixels.shape, *place), size.tolist())
        scene[:] = scene * (1 - seen[..., 3:]) + seen[..., :3]

    def cover(shape, *place):
        corners = np.float32([[(0, 0), (shape[1], 0), shape[1::-1], (0, shape[0])]])
        return cv2.perspectiveTransform(corners, homography(shape, *place))[0]

    scene, sun = backdrop(rng, size[::-1].tolist(), mount), rng.uniform((-0.5, 0.1), (0.5, 0.7))
    if neighbour is not None:
        lay(neighbour, 0.02, (rng.choice([-1, 1]) * (0.58 * width + neighbour.shape[1] / 2), 0))
    below = 0
    for pixels, lift in layers:
        is_open = np.isnan(pixels).any()
        if lift > below and not is_open:
            shade = np.zeros(scene.shape[:2], np.float32)
            cv2.fillConvexPoly(shade, np.int32(cover(pixels.shape, below, sun * (lift - below) * SIDE)), 1)
            scene *= 1 - float(rng.uniform(0.15, 0.6)) * cv2.blur(shade, (5, 5))[..., None]
        back, front = cover(pixels.shape, 0 if is_open else below), cover(pixels.shape, lift)
        for side in range(4):
            wall = np.int32([back[side - 1], back[side], front[side], front[side - 1]])
            cv2.fillConvexPoly(scene, wall, (pixels[0, 0] * rng.uniform(0.45, 0.95)).tolist())
        lay(pixels, lift)
        below = lift
    return scene, homography


def bent(scene, shift):
    """`shift` takes x and y from -1 to 1, and says how far to move each."""
    y, x = np.indices(scene.shape[:2], np.float32)
    half = max(scene.shape) / 2
    across, down = shift((x - scene.shape[1] / 2) / half, (y - scene.shape[0] / 2) / half)
    return cv2.remap(scene, x + half * across, y + half * down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def with_person(rng, scene, corners):
    (left, top), (right, bottom) = corners.min(axis=0), corners.max(axis=0)
    x, y = rng.uniform(left, right), bottom - rng.uniform(0.08, 0.35) * (bottom - top)
    head = rng.uniform(0.05, 0.09) * SIDE
    clothes = rng.uniform(15, 220, 3) if rng.random() < 0.6 else np.full(3, rng.uniform(15, 130))
    hair = np.multiply((60, 42, 30), rng.uniform(0.3, 3))
    figure = np.zeros((*scene.shape[:2], 4), np.float32)
    neck, crown = (1, 0.5, 0.8, (205, 155, 130)), (0, 0.85, 1.05, hair)
    for down, across, high, shade in (neck, crown, (3, 2.1, 1.6, clothes), (7, 2.3, 5, clothes)):
        cv2.ellipse(figure, ((x, y + down * head), (2 * across * head, 2 * high * head), 0), (*shade, 1), -1)
    return in_front(rng, scene, figure)


def with_hand(rng, scene, corners):
    figure, side = np.zeros((*scene.shape[:2], 4), np.float32), rng.integers(4)
    palm = corners[side] + rng.uniform(0.1, 0.9) * (corners[side - 1] - corners[side])
    inward = (corners.mean(axis=0) - palm) / np.hypot(*(corners.mean(axis=0) - palm))
    skin = (*np.multiply((215, 165, 135), rng.uniform(0.45, 1.05)), 1)
    cv2.line(figure, np.int32(palm), np.int32(palm - SIDE * inward), skin, 90)
    for spread in (-0.5, -0.15, 0.2, 0.55):
        cv2.line(figure, np.int32(palm), np.int32(palm + 120 * (inward + spread * inward[::-1] * (1, -1))), skin, 24)
    return in_front(rng, scene, figure)


def in_front(rng, scene, figure):
    figure = cv2.GaussianBlur(figure, None, rng.uniform(0.7, 3))
    return scene * (1 - figure[..., 3:]) + figure[..., :3] * (1 + 0.08 * clouds(rng, scene.shape, 30))[..., None]


def taken(work, seed, mount, *hardships):
    """The bytes of a JPEG file, and the corners of the canvas in it, but for any bend."""
    rng = np.random.default_rng(seed)
    paint = painted(rng, work, hardships)
    layers = mounted(rng, paint, mount, "shadow" in hardships)
    scene, homography = paint, np.eye(3)
    if mount != "cropped":
        neighbour = np.rot90(ringed(paint, 0.02, 40))[::2, ::2] if "neighbours" in hardships else None
        scene, seen = through_camera(rng, layers, mount, neighbour)
        homography = seen(paint.shape, layers[min(len(layers) - 1, 1)][1])
    corners = np.float32([[(0, 0), (paint.shape[1], 0), paint.shape[1::-1], (0, len(paint))]])
    corners = cv2.perspectiveTransform(corners, homography)[0]
    if mount == "print":
        a, b, c, d = rng.uniform(-0.03, 0.03, 4).tolist()
        scene = bent(scene, lambda x, y: ((a + b * x) * y * y, (c + d * y) * x * x))
    if "shadow" in hardships:
        cast = (blob(rng, scene.shape, rng.uniform(0.12, 0.3)) > 0.4).astype(np.float32)
        cast = cv2.blur(cast, (int(rng.integers(9, 60)),) * 2)
        scene = scene * (1 - float(rng.uniform(0.15, 0.45)) * cast)[..., None]
    if "lamp" in hardships:
        scene = scene * (0.4 + 0.7 * blob(rng, scene.shape, 0.5))[..., None] * np.float32([1, 0.88, 0.68])
    for name, figure in (("person", with_person), ("hand", with_hand)):
        scene = figure(rng, scene, corners) if name in hardships else scene
    if "barrel" in hardships:
        scene = bent(scene, lambda x, y: (0.05 * x * (x * x + y * y - 1), 0.05 * y * (x * x + y * y - 1)))
    if "shake" in hardships:
        scene = cv2.filter2D(scene, -1, np.eye(7, dtype=np.float32) / 7)
    light = rng.uniform(0.7, 1.02) * np.exp(0.06 * clouds(rng, scene.shape, 3) - 0.04)
    scene = scene * light[..., None] * np.float32(rng.uniform(0.88, 1.04, 3)) + np.float32(rng.uniform(0, 14))
    scale = rng.uniform(0.6, 1)
    scene = cv2.resize(scene, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    scene = cv2.GaussianBlur(scene, None, rng.uniform(0.3, 1))
    scene += rng.uniform(1, 5) * rng.standard_normal(scene.shape[:2], np.float32)[..., None]
    return encoded(scene.clip(0, 255).astype(np.uint8), "JPEG", quality=int(rng.integers(60, 93))), corners * scale


CHANGES = ("recompressed", "halved", "turned", "dimmed")


def changed(content, change):
    """A photograph as it might be passed on. None of these should change its reading."""
    picture = ImageOps.exif_transpose(Image.open(io.BytesIO(content))).convert("RGB")
    if change == "halved":
        picture = picture.reduce(2)
    if change == "turned":
        picture = picture.rotate(3, Image.Resampling.BICUBIC, expand=True, fillcolor="gray")
    if change == "dimmed":
        picture = picture.point(lambda level: round(0.6 * level))
    return encoded(picture, "JPEG", quality=50 if change == "recompressed" else 92)
