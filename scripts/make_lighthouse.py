"""Writes assets/models/lighthouse.obj: a lighthouse and its keeper's house on a rock, in metres with y up."""

import math
import random
from itertools import pairwise
from pathlib import Path

Point = tuple[float, float, float]
Colour = tuple[float, float, float]

WHITE: Colour = (0.93, 0.91, 0.86)
RED: Colour = (0.66, 0.16, 0.13)
IRON: Colour = (0.13, 0.14, 0.16)
LAMP: Colour = (1.0, 0.9, 0.6)
STONE: Colour = (0.52, 0.49, 0.45)
SLATE: Colour = (0.25, 0.27, 0.32)

vertices: dict[tuple[Point, Colour], int] = {}
faces: list[list[int]] = []


def face(corners: list[Point], colour: Colour) -> None:
    rounded = [(round(x, 2), round(y, 2), round(z, 2)) for x, y, z in corners]
    faces.append([vertices.setdefault((corner, colour), len(vertices) + 1) for corner in dict.fromkeys(rounded)])


def on_circle(radius: float, height: float, turn: float) -> Point:
    return radius * math.cos(math.tau * turn), height, -radius * math.sin(math.tau * turn)


def lathe(profile: list[tuple[float, float]], colour: Colour, sides: int = 24) -> None:
    """Turns radii and heights about the y axis."""
    for low, high in pairwise(profile):
        for side in range(sides):
            start, end = side / sides, (side + 1) / sides
            face([on_circle(*low, start), on_circle(*low, end), on_circle(*high, end), on_circle(*high, start)], colour)


def block(low: Point, high: Point, colour: Colour) -> None:
    (x0, y0, z0), (x1, y1, z1) = low, high
    plan = [(x0, z1), (x1, z1), (x1, z0), (x0, z0)]
    for (xa, za), (xb, zb) in pairwise([*plan, plan[0]]):
        face([(xa, y0, za), (xb, y0, zb), (xb, y1, zb), (xa, y1, za)], colour)
    face([(x, y1, z) for x, z in plan], colour)
    face([(x, y0, z) for x, z in reversed(plan)], colour)


def rock() -> None:
    dice, sides = random.Random(5), 22
    rings = [(21.0, 0.0, 0.0), (19.5, 1.6, 0.6), (17.5, 3.2, 0.9), (15.5, 5.0, 0.8), (14.0, 6.0, 0.0), (0.0, 6.0, 0.0)]

    def corner(radius: float, height: float, roughness: float, side: int) -> Point:
        x, y, z = on_circle(radius * dice.uniform(0.9, 1.1), height + roughness * dice.uniform(-1, 1), side / sides)
        return x - 4, y, 0.75 * z

    grid = [[corner(*ring, side) for side in range(sides)] for ring in rings]
    for level, (low, high) in enumerate(pairwise(grid)):
        for side in range(sides):
            following = (side + 1) % sides
            for triangle in [low[side], low[following], high[following]], [low[side], high[following], high[side]]:
                shade = round(0.24 + 0.045 * level + 0.02 * dice.randrange(3), 2)
                if len(set(triangle)) == 3:
                    face(triangle, (0.3, 0.34, 0.2) if level == 4 else (shade, shade, shade))
    face(grid[0][::-1], IRON)


def tower() -> None:
    def radius(height: float) -> float:
        return 2.7 + 2.0 * ((40 - height) / 32) ** 1.5

    lathe([(0, 5.5), (5.4, 5.5), (5.4, 7.6), (4.7, 8)], STONE)
    for band in range(5):
        lathe(
            [(radius(y), y) for y in (8 + 6.4 * band, 11.2 + 6.4 * band, min(14.4 + 6.4 * band, 40))],
            (WHITE, RED)[band % 2],
        )
    lathe([(2.7, 40), (4.0, 41.4), (4.0, 41.8), (2.1, 41.8), (2.1, 43.2)], WHITE)
    lathe([(2.0, 43.2), (2.0, 46)], LAMP, 12)
    lathe([(2.0, 46), (2.5, 46), (2.2, 46.9), (1.3, 47.9), (0.3, 48.5), (0.15, 49.2), (0, 51)], RED)
    lathe([(3.8, 42.9), (3.95, 42.9), (3.95, 43.05), (3.8, 43.05), (3.8, 42.9)], IRON)
    for post in range(12):
        for distance, bottom, top in (3.87, 41.8, 43), (2.02, 43.2, 46):
            x, _, z = on_circle(distance, 0, post / 12)
            block((x - 0.07, bottom, z - 0.07), (x + 0.07, top, z + 0.07), IRON)
    for height in 11.5, 24, 36.5:
        block((-0.4, height - 0.8, -radius(height) - 0.1), (0.4, height + 0.8, radius(height) + 0.1), IRON)


def house() -> None:
    block((-15, 5.5, -3.2), (-4, 10, 3.2), WHITE)
    for side in 1, -1:
        face([(-15.4, 9.8, 3.7 * side), (-3.6, 9.8, 3.7 * side), (-3.6, 12.8, 0), (-15.4, 12.8, 0)][::side], SLATE)
    face([(-15, 10, -3.2), (-15, 10, 3.2), (-15, 12.6, 0)], WHITE)
    block((-13.6, 11, -0.5), (-12.4, 14.2, 0.5), RED)
    for x in -13, -10, -7:
        block((x - 0.5, 7.4, -3.26), (x + 0.5, 8.9, 3.26), LAMP if x == -10 else IRON)


rock()
tower()
house()
lines = ["# Made by scripts/make_lighthouse.py."]
lines += ["v " + " ".join(f"{number + 0:g}" for number in (*point, *colour)) for point, colour in vertices]
lines += ["f " + " ".join(map(str, corners)) for corners in faces]
(Path(__file__).parent.parent / "assets/models/lighthouse.obj").write_text("\n".join(lines) + "\n")
