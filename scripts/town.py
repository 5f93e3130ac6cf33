"""Builds assets/models/town.obj, with its materials and textures. It needs NumPy and Pillow.

Lengths are in metres, y is up, and the origin is on the ground in the middle. The street with the poles runs along x.
"""

from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

FOLDER = Path(__file__).parent.parent / "assets" / "models"
# The size of a wall that one copy of its texture covers, and likewise of a roof.
BAY, STOREY, TILES = 2.8, 3.1, 2.4
# The roost preset hangs its wires from these.
POLES_X, POLES_Z, POLE_HEIGHT = (-54, -18, 18, 54), 46, 11.4

PLASTERS = [(0.66, 0.56, 0.42), (0.64, 0.48, 0.38), (0.68, 0.63, 0.55), (0.56, 0.41, 0.34), (0.58, 0.55, 0.5)]
TERRACOTTAS = [(0.68, 0.46, 0.36), (0.6, 0.43, 0.35), (0.7, 0.53, 0.42), (0.55, 0.42, 0.37)]
MATERIALS = {
    "wall": "map_Kd town-wall.png",
    "roof": "map_Kd town-roof.png",
    "leaves": "map_Kd town-leaves.png",
    "plain": "Kd 1 1 1",
    "lamp": "Kd 0 0 0\nKe 1 0.47 0.13",
}

Array = NDArray[np.float64]
random = np.random.default_rng(7)


@dataclass
class Mesh:
    vertices: dict[str, int] = field(default_factory=dict)
    places: dict[str, int] = field(default_factory=dict)
    faces: dict[str, list[str]] = field(default_factory=lambda: {name: [] for name in MATERIALS})

    def face(self, material: str, corners: ArrayLike, colour: ArrayLike, places: ArrayLike | None = None) -> None:
        """What is near the ground is darker, since its neighbours hide much of its sky."""
        words = []
        for index, corner in enumerate(np.asarray(corners, float)):
            shade = np.asarray(colour) * min(0.5 + 0.055 * corner[1], 1)
            word = str(self.vertices.setdefault(spelt([*corner, *shade]), len(self.vertices) + 1))
            if places is not None:
                word += f"/{self.places.setdefault(spelt(np.asarray(places)[index]), len(self.places) + 1)}"
            words.append(word)
        self.faces[material].append(" ".join(words))

    def text(self) -> str:
        lines = ["# A small town, which scripts/town.py builds.", "mtllib town.mtl"]
        lines += [f"v {vertex}" for vertex in self.vertices] + [f"vt {place}" for place in self.places]
        for material, faces in self.faces.items():
            lines += [f"usemtl {material}", *(f"f {face}" for face in faces)]
        return "\n".join(lines) + "\n"


def spelt(numbers: ArrayLike) -> str:
    return " ".join(f"{round(number, 2) + 0:g}" for number in np.asarray(numbers, float))


def ring(centre: ArrayLike, half: ArrayLike, height: float, turn: float = 0, sides: int = 4) -> Array:
    """The corners of a level polygon. Four sides make a rectangle of this half size."""
    angles = 2 * np.pi * (np.arange(sides) + 0.5) / sides
    flat = np.column_stack([np.cos(angles), np.sin(angles)]) * half / np.cos(np.pi / sides)
    flat = flat @ np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]]) + centre
    return np.insert(flat, 1, height, axis=1)


def sides_of(low: Array, high: Array) -> list[Array]:
    return [np.array([low[at - 1], low[at], high[at], high[at - 1]]) for at in range(len(low))]


def solid(mesh: Mesh, rings: list[Array], colour: ArrayLike) -> None:
    for low, high in pairwise(rings):
        for side in sides_of(low, high):
            mesh.face("plain", side, colour)
    mesh.face("plain", rings[-1], colour)


def walls(mesh: Mesh, low: Array, storeys: int, colour: ArrayLike) -> None:
    for side in sides_of(low, low + np.array([0, storeys * STOREY, 0])):
        bays = max(round(float(np.linalg.norm(side[1] - side[0])) / BAY), 1)
        mesh.face("wall", side, colour, [(0, 0), (bays, 0), (bays, storeys), (0, storeys)])
        across, up = (side[1] - side[0]) / bays, np.array([0, STOREY, 0])
        outward = np.cross(up, across) / np.linalg.norm(np.cross(up, across))
        for bay, storey in np.argwhere(random.random((bays, storeys)) < 0.1):
            pane = np.array([(0.38, 0.3), (0.62, 0.3), (0.62, 0.76), (0.38, 0.76)]) + np.array([bay, storey])
            mesh.face("lamp", side[0] + pane @ np.array([across, up]) + 0.04 * outward, (1, 1, 1))


def slope(mesh: Mesh, corners: Array, colour: ArrayLike) -> None:
    """Its first two corners are the ends of its eave."""
    along = (corners[1] - corners[0]) / np.linalg.norm(corners[1] - corners[0])
    offsets = corners - corners[0]
    up = np.linalg.norm(offsets - np.outer(offsets @ along, along), axis=1)
    mesh.face("roof", corners, colour, np.column_stack([offsets @ along, up]) / TILES)


def house(mesh: Mesh, centre: Array, half: Array, turn: float, storeys: int) -> None:
    """Its ridge runs along its own x."""
    plaster, tiles = random.choice(PLASTERS), random.choice(TERRACOTTAS)
    height, rise, hip = storeys * STOREY, 0.46 * (half[1] + 0.5), random.choice([0, 0, 0.8])
    walls(mesh, ring(centre, half, 0, turn), storeys, plaster)
    eaves = ring(centre, half + 0.5, height, turn)
    solid(mesh, [ring(centre, half, height - 0.2, turn), eaves - np.array([0, 0.03, 0])], 0.55 * plaster)
    ridge = ring(centre, (max(half[0] + 0.5 - hip * half[1], 0.1), 0), height + rise, turn)
    for index, side in enumerate(sides_of(eaves, ridge)):
        if index % 2 == 1:
            slope(mesh, side, tiles)
        elif hip:
            slope(mesh, side[:3], tiles)
        else:
            mesh.face("plain", side[:3], 0.85 * plaster)
    for _ in range(random.integers(1, 3)):
        place, top = centre + random.uniform(-0.45, 0.45, 2) * half, height + rise + random.uniform(0.2, 0.9)
        levels = [(0.3, height), (0.3, top), (0.45, top), (0.1, top + 0.3)]
        solid(mesh, [ring(place, (size, size), level, turn) for size, level in levels], 0.8 * plaster)


def church(mesh: Mesh, centre: Array) -> None:
    stone, lead = np.array([0.64, 0.57, 0.47]), (0.33, 0.37, 0.37)
    house(mesh, centre, np.array([13, 7]), 0, 4)
    dome = centre - np.array([5, 0])
    solid(mesh, [ring(dome, (size, size), level, 0, 12) for size, level in [(5, 12), (5, 20), (5.5, 20.3)]], stone)
    shell = [(5 * np.cos(angle), 20.3 + 6.2 * np.sin(angle)) for angle in np.linspace(0, 1.38, 7)]
    lantern = [(0.9, 28.4), (1.2, 28.4), (0.08, 30), (0.05, 31.5)]
    solid(mesh, [ring(dome, (size, size), level, 0, 12) for size, level in shell + lantern], lead)

    tower = centre + np.array([16, 4])
    solid(mesh, [ring(tower, (size, size), level) for size, level in [(2.7, 0), (2.5, 24), (2.9, 24.4)]], stone)
    # The sky shows between the piers of its belfry.
    for pier in ring(tower, (1.8, 1.8), 0)[:, ::2]:
        solid(mesh, [ring(pier, (0.65, 0.65), level) for level in (24.4, 28)], stone)
    cornice = [(0.1, 28), (2.45, 28), (2.45, 29), (3, 29.4)]
    solid(mesh, [ring(tower, (size, size), level) for size, level in cornice], stone)
    for side in sides_of(ring(tower, (2.8, 2.8), 29.4), ring(tower, (0, 0), 36)):
        slope(mesh, side[:3], TERRACOTTAS[1])


def foliage(mesh: Mesh, centre: Array, half: Array, sprays: int, size: float) -> None:
    """Square sprays of leaves, turned every way, that fill an ellipsoid."""
    for _ in range(sprays):
        direction, axes = random.normal(size=3), np.linalg.qr(random.normal(size=(3, 3)))[0]
        middle = centre + half * direction / np.linalg.norm(direction) * random.uniform(0.5, 1)
        square = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
        green = np.array([0.26, 0.32, 0.19]) * random.uniform(0.75, 1.15)
        mesh.face("leaves", middle + size * (square - 0.5) @ axes[:2], green, square)


def tree(mesh: Mesh, place: Array, is_cypress: bool) -> None:
    height, bark = random.uniform(13, 19), (0.3, 0.24, 0.19)
    if is_cypress:
        shape = [(0.5, 0), (1, 0.25), (0.8, 0.6), (0.03, 1.06)]
        solid(mesh, [ring(place, (size, size), share * height, 0, 5) for size, share in shape], (0.17, 0.24, 0.14))
        for share in np.linspace(0.1, 0.95, 11):
            width = np.sqrt(1.02 - share)
            foliage(mesh, np.insert(place, 1, share * height), np.array([width, 0.6, width]), 3, 1 + 1.3 * width)
    else:
        solid(mesh, [ring(place, (size, size), level, 0, 5) for size, level in [(0.4, 0), (0.22, height - 2)]], bark)
        foliage(mesh, np.insert(place, 1, height - 2), np.array([4.2, 1.2, 4.2]), 44, 3.4)


def pole(mesh: Mesh, x: float) -> None:
    place, wood = (x, POLES_Z), (0.3, 0.24, 0.2)
    solid(mesh, [ring(place, (size, size), level, 0, 6) for size, level in [(0.15, 0), (0.1, POLE_HEIGHT)]], wood)
    for level in (POLE_HEIGHT - 0.5, POLE_HEIGHT - 1.5):
        solid(mesh, [ring(place, (0.05, 1.1), level - rise) for rise in (0.16, 0.04)], wood)


def town() -> Mesh:
    mesh, church_centre = Mesh(), np.array([-8.0, -14.0])
    church(mesh, church_centre)
    for z, reach in [(34, 58), (19, 66), (3, 62), (-14, 66), (-31, 50)]:
        x = -reach + random.uniform(0, 6)
        while x < reach - 8:
            half = np.array([random.uniform(4, 7), random.uniform(4.2, 5.6)])
            centre = np.array([x + half[0], z + random.uniform(-1.2, 1.2)])
            x += 2 * half[0] + random.choice([0, 0, 0, 3])
            if abs(centre[0] - church_centre[0] - 3) < 17 + half[0] and z == church_centre[1]:
                continue
            if random.random() < 0.17:
                tree(mesh, centre, is_cypress=random.random() < 0.55)
                continue
            is_gable_on = random.random() < 0.25
            storeys = int(random.integers(2, 4) + (abs(centre[0]) < 35 and abs(z) < 20) - (z > 30) * random.integers(2))
            turn = random.normal(0, 0.04) + is_gable_on * np.pi / 2
            house(mesh, centre, half[::-1] if is_gable_on else half, turn, max(storeys, 2))
    for x, z, is_cypress in [(-69, 8, True), (-66, 30, False), (-72, 2, True), (67, 28, False), (71, -4, True)]:
        tree(mesh, np.array([x, z], float), is_cypress)
    for x in POLES_X:
        pole(mesh, x)
    return mesh


def grid(side: int) -> tuple[Array, Array]:
    """For each pixel, its place from the left and from the bottom."""
    across, down = np.meshgrid(*2 * [(np.arange(side) + 0.5) / side])
    return across, 1 - down


def wall_texture() -> Array:
    x, y = grid(64)
    pixels = np.ones((*x.shape, 4))
    pixels[..., :3] = (0.93 - 0.05 * (y < 0.04))[..., None]
    aside, is_level = abs(x - 0.5), (y > 0.3) & (y < 0.76)
    pixels[(aside < 0.17) & (y > 0.26) & (y < 0.8), :3] = 1
    pixels[(aside < 0.24) & is_level, :3] = (0.34, 0.42, 0.4)
    pixels[(aside < 0.24) & is_level & (y * 32 % 1 < 0.5), :3] = (0.26, 0.33, 0.32)
    pixels[(aside < 0.12) & is_level, :3] = (0.13, 0.15, 0.2)
    return pixels


def roof_texture() -> Array:
    x, y = grid(96)
    own = random.uniform(0.72, 1, (12, 6))[(12 * x).astype(int), (6 * y).astype(int)]
    shade = own * (0.55 + 0.45 * np.sin(np.pi * (12 * x % 1))) * np.minimum(0.7 + 2.5 * (6 * y % 1), 1)
    return np.stack([shade, shade, shade, np.ones_like(shade)], axis=-1)


def leaves_texture() -> Array:
    x, y = grid(128)
    pixels = np.zeros((*x.shape, 4))
    for _ in range(420):
        (way, turn), reach = random.uniform(0, 2 * np.pi, 2), 0.45 * random.random() ** 0.7
        offset = (x - 0.5 + 1j * (y - 0.5) - reach * np.exp(1j * way)) * np.exp(1j * turn)
        pixels[np.hypot(offset.real / 0.04, offset.imag / 0.014) < 1] = (*3 * [random.choice([0.7, 0.85, 1])], 1)
    return pixels


def main() -> None:
    (FOLDER / "town.obj").write_text(town().text())
    (FOLDER / "town.mtl").write_text("".join(f"newmtl {name}\n{text}\n" for name, text in MATERIALS.items()))
    for name, pixels in [("wall", wall_texture()), ("roof", roof_texture()), ("leaves", leaves_texture())]:
        Image.fromarray(np.round(255 * pixels).astype(np.uint8)).save(FOLDER / f"town-{name}.png", optimize=True)


if __name__ == "__main__":
    main()
