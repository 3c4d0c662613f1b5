"""The map. Red's half is listed, and Blue's is the same turned round. Places are the game's: y is up."""
import json
import math

import bmesh
import bpy
from mathutils import Matrix, Vector

from materials import Blender, Triple, material


def in_blender(place: Triple) -> Blender:
    return Vector((place[0], -place[2], place[1]))


def solid(kind: str, size: Triple, paint: Blender, metres_a_tile: float) -> Blender:
    shape = bmesh.new()
    if kind == "cylinder":
        bmesh.ops.create_cone(shape, cap_ends=True, segments=24, radius1=0.5, radius2=0.5, depth=1)
    else:
        bmesh.ops.create_cube(shape, size=1)
    if kind == "wedge":
        bmesh.ops.delete(shape, geom=[corner for corner in shape.verts if min(corner.co.y, corner.co.z) > 0])
        bmesh.ops.convex_hull(shape, input=shape.verts, use_existing_faces=True)
        bmesh.ops.recalc_face_normals(shape, faces=shape.faces)
    whole = Vector((size[0], size[2], size[1]))
    bmesh.ops.scale(shape, vec=whole, verts=shape.verts)
    shape.normal_update()
    uv = shape.loops.layers.uv.new()
    for face in shape.faces:
        facing = max(range(3), key=lambda axis: math.fabs(face.normal[axis]))
        for corner in face.loops:
            corner[uv].uv = [(corner.vert.co + whole / 2)[axis] / metres_a_tile for axis in range(3) if axis != facing]
    mesh = bpy.data.meshes.new(kind)
    shape.to_mesh(mesh)
    mesh.materials.append(paint)
    return mesh


class Half:
    def __init__(self, sign: int, decor: Blender) -> None:
        self.sign = sign
        self.decor = decor

    def turned(self, way: Triple) -> Triple:
        return (self.sign * way[0], way[1], self.sign * way[2])

    def place(self, name: str, centre: Triple, mesh: Blender = None, **components: object) -> Blender:
        thing = bpy.data.objects.new(name, mesh)
        thing.matrix_world = Matrix.Translation(in_blender(self.turned(centre)))
        thing.rotation_euler.z = math.pi if self.sign < 0 and mesh else 0
        for component, fields in components.items():
            thing[component] = json.dumps(fields)
        bpy.context.collection.objects.link(thing)
        return thing

    def block(self, centre: Triple, size: Triple, paint: Blender, kind: str = "box", name: str = "block",
              tile: float = 2.5, **components: object) -> None:
        """It collides as a plain shape, which costs less than its triangles would."""
        components.setdefault("Collider", {"kind": kind, "size": size})
        self.place(name, centre, solid(kind, size, paint, tile), **components)

    def adorn(self, centre: Triple, size: Triple, paint: Blender, kind: str = "box", tile: float = 2.5) -> None:
        self.place("trim", centre, solid(kind, size, paint, tile)).parent = self.decor


def build_half(half: Half, paints: dict[str, Blender], team: str) -> None:
    stone, slate, bricks, hazard = (paints[name] for name in ("stone", "slate", "bricks", "hazard"))
    half.block((0, -0.5, 12.5), (50, 1, 25), paints["paving"], tile=5)
    half.block((0, 2, 25.5), (52, 4, 1), paints[team + " wall"], Collider={"size": (52, 90, 1)})
    half.block((25.5, 2, 0), (1, 4, 50), paints["dark bricks"], Collider={"size": (1, 90, 50)})
    half.block((0, 1.5, 18), (9, 3, 1), stone, tile=3)
    half.block((0, 3.2, 18), (9.2, 0.4, 1.2), paints[team])
    half.block((20, 1.5, 0), (10, 3, 16), bricks, tile=3)
    half.block((20, 1.5, -13), (6, 3, 10), hazard, "wedge", tile=3)
    for step in range(1, 10):
        half.block((20, 0.15 * step, 13.7 - 0.6 * step), (6, 0.3 * step, 0.6), stone, tile=2.4)
    half.block((10.7, 5.8, 0), (14.4, 0.4, 3), slate, tile=3)
    half.block((9, 2.8, 0), (1.4, 5.6, 1.4), stone, tile=2.8)
    half.block((15.5, 3.6, -4.5), (1, 1.2, 5), slate)
    half.block((9.5, 0.6, 7.5), (3, 1.2, 1), paints[team], tile=2.4)
    half.block((-10.5, 1.1, 11), (1, 2.2, 4), stone, tile=2.2)
    half.block((12.5, 1.1, 19.5), (3, 2.2, 1), stone, tile=2.2)
    half.block((-2, 1.1, 6.5), (4, 2.2, 1), stone, name="screen", tile=2.2)
    half.block((13.4, -3.1, 3.1), (3, 6.4, 3), hazard, name="lift", tile=3,
               Path={"points": ((0, 0, 0), (0, 5.9, 0)), "speed": 2.5, "pause": 1.5, "eased": True})
    half.block((12, 0.05, -5), (2, 0.1, 2), paints["pad"], "cylinder", "pad",
               Collider={"kind": "cylinder", "size": (2, 0.1, 2), "launch": half.turned((0, 18, 4.3))})
    for centre in ((-14, 0.55, 15), (-14.3, 0.55, 16.3), (-14.1, 1.66, 15.6), (7, 0.55, 14.5)):
        half.place("crate", centre, solid("box", (1.1, 1.1, 1.1), paints["crate"], 1.1))
    for centre in ((21.5, 3.8, 0.5), (-12.5, 0.8, 11.5)):
        half.place("health", centre)
    for x, z in ((0, 20), (12.5, 21.5), (9.5, 9.5), (6.5, 0), (-2, 8.5)):
        half.place("cover", (x, 0.8, z))


def adorn_half(half: Half, paints: dict[str, Blender], team: str) -> None:
    slate, glow = paints["slate"], paints[team + " glow"]
    half.adorn((0, 4.15, 25.5), (52.4, 0.3, 1.4), slate)
    half.adorn((25.5, 4.15, 0), (1.4, 0.3, 49.6), slate)
    half.adorn((0, 3.3, 25), (50, 0.14, 0.08), glow)
    half.adorn((0, 0.005, 22), (13, 0.01, 5), paints[team], tile=5)
    half.adorn((0, 2.6, 18), (7, 0.12, 1.06), glow)
    half.adorn((12, 0.03, -5), (2.5, 0.06, 2.5), slate, "cylinder")
    for side in (-1.5, 1.5):
        half.adorn((10.7, 5.8, side), (14.2, 0.1, 0.06), paints["lamp"])
    for along in range(-20, 21, 10):
        half.adorn((along, 2.3, 25.4), (1.2, 4.6, 0.96), slate)
        half.adorn((25.4, 2.3, along), (0.96, 4.6, 1.2), slate)
    for x, z, width, height in ((-22, 37, 9, 13), (-6, 44, 11, 22), (9, 36, 7, 10), (24, 41, 10, 17), (38, 24, 9, 12),
                                (43, 4, 11, 20), (37, -14, 7, 9), (44, -33, 10, 15)):
        half.adorn((x, height / 2, z), (width, height, width), paints["tower"], tile=7)
        half.adorn((x, height - 1.5, z), (width + 0.2, 0.35, width + 0.2), glow)
    half.place("light", (0, 2.4, 20), Light={"colour": "#ff6a50" if team == "red" else "#50a8ff", "strength": 1.5})
    half.place("light", (12, 0.9, -5), Light={"colour": "#5df2c8", "range": 5})


def make_map() -> None:
    paints = {
        "paving": material("paving", 0xB4B8C0, "paving"),
        "stone": material("stone", 0xF0F2F6, "plates", 0.55),
        "slate": material("slate", 0x6E7E9A, "plates", 0.45, 0.3),
        "tower": material("tower", 0xA9B6CC, "plates"),
        "bricks": material("bricks", 0xF2E6D2, "bricks"),
        "dark bricks": material("dark bricks", 0x8C98AE, "bricks"),
        "hazard": material("hazard", 0xFFD23F, "hazard", 0.6),
        "crate": material("crate", 0xDC9A55, "crate"),
        "pad": material("pad", 0x5DF2C8, glows=True),
        "lamp": material("lamp", 0xFFF2C8, glows=True),
    }
    decor = Half(1, None).place("decor", (0, 0, 0), Collider=False)
    for team, sign, colour, wall in (("red", 1, 0xFF5A47, 0xF5C4B6), ("blue", -1, 0x3FA4FF, 0xBCD8F8)):
        paints[team] = material(team, colour, "plates", 0.5)
        paints[team + " wall"] = material(team + " wall", wall, "bricks")
        paints[team + " glow"] = material(team + " glow", colour, glows=True)
        build_half(Half(sign, decor), paints, team)
        adorn_half(Half(sign, decor), paints, team)
    Half(1, decor).block((0, 5.8, 0), (7, 0.5, 7), paints["hazard"], "cylinder", "turntable", 3.5,
                         Path={"spin": (0, 25, 0)})
    Half(1, decor).adorn((0, -0.7, 0), (400, 1, 400), paints["tower"], tile=20)
