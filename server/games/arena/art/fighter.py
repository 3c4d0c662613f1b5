"""The fighter: a skinned trooper who faces -y and holds a rifle, which the game draws along the aim."""
import math
from typing import Callable

import bmesh
import bpy
from mathutils import Euler, Matrix, Vector

from materials import Blender, Triple, material

Pose = dict[str, Triple]  # Degrees about x, y and z for each bone, and "lift" for the hips' shift in metres.

# Each bone's parent, head and tail.
BONES: dict[str, tuple[str, Triple, Triple]] = {
    "hips": ("", (0, 0, 0.86), (0, 0, 1.02)),
    "chest": ("hips", (0, 0, 1.02), (0, 0, 1.36)),
    "head": ("chest", (0, 0, 1.36), (0, 0, 1.8)),
    "arm.R": ("chest", (-0.27, 0, 1.27), (-0.36, -0.17, 1.1)),
    "forearm.R": ("arm.R", (-0.36, -0.17, 1.1), (-0.21, -0.39, 1.3)),
    "arm.L": ("chest", (0.27, 0, 1.27), (0.17, -0.3, 1.16)),
    "forearm.L": ("arm.L", (0.17, -0.3, 1.16), (-0.13, -0.56, 1.3)),
}
for suffix, x in (("L", 0.13), ("R", -0.13)):
    BONES["thigh." + suffix] = ("hips", (x, 0, 0.86), (x, -0.02, 0.48))
    BONES["shin." + suffix] = ("thigh." + suffix, (x, -0.02, 0.48), (x, 0, 0.12))
    BONES["foot." + suffix] = ("shin." + suffix, (x, 0, 0.12), (x, -0.16, 0.04))
PAINT, SUIT, TRIM, VISOR = range(4)


class Body:
    def __init__(self) -> None:
        self.shape = bmesh.new()
        self.weights = self.shape.verts.layers.deform.new()

    def take(self, part: Blender, place: Blender, paint: int, weigh: Callable[[Blender], dict[str, float]]) -> None:
        corners = {}
        for corner in part.verts:
            corners[corner] = self.shape.verts.new(place @ corner.co)
            for bone, weight in weigh(corner.co).items():
                corners[corner][self.weights][list(BONES).index(bone)] = weight
        for face in part.faces:
            made = self.shape.faces.new([corners[corner] for corner in face.verts])
            made.material_index, made.smooth = paint, True

    def plate(self, bone: str, centre: Triple, size: Triple, paint: int, squareness: float = 0.5) -> None:
        """Between a ball, at a squareness of 0, and a box."""
        part = bmesh.new()
        bmesh.ops.create_cube(part, size=1)
        bmesh.ops.subdivide_edges(part, edges=part.edges, cuts=4 if max(size) > 0.3 else 2, use_grid_fill=True)
        power = 2 + 4 * squareness
        for corner in part.verts:
            corner.co /= 2 * sum(abs(value) ** power for value in corner.co) ** (1 / power)
        self.take(part, Matrix.Translation(centre) @ Matrix.Diagonal((*size, 1)), paint, lambda _: {bone: 1})

    def limb(self, bone: str, radius: float) -> None:
        """A tube that bends into the bone before it."""
        parent, head, tail = BONES[bone]
        way = Vector(tail) - Vector(head)
        part = bmesh.new()
        bmesh.ops.create_cone(part, segments=8, radius1=radius, radius2=radius * 0.85, depth=way.length)
        bmesh.ops.bisect_plane(part, geom=part.faces[:] + part.edges[:], plane_co=(0, 0, -way.length / 5),
                               plane_no=(0, 0, 1))
        place = Matrix.Translation(Vector(head) + way / 2) @ way.to_track_quat("Z", "Y").to_matrix().to_4x4()
        self.take(part, place, SUIT, lambda at: {bone: 0.5, parent: 0.5} if at.z < -way.length / 3 else {bone: 1})


def make_body() -> Blender:
    body = Body()
    body.plate("head", (0, 0, 1.58), (0.43, 0.45, 0.44), PAINT, 0.12)
    body.plate("head", (0, -0.14, 1.6), (0.33, 0.21, 0.13), VISOR, 0.4)
    body.plate("head", (0, -0.14, 1.45), (0.2, 0.19, 0.11), SUIT)
    body.plate("head", (0, 0.03, 1.67), (0.08, 0.4, 0.26), TRIM, 0.2)
    body.limb("chest", 0.17)
    body.plate("chest", (0, 0, 1.2), (0.5, 0.35, 0.36), PAINT, 0.35)
    body.plate("chest", (0, -0.16, 1.22), (0.2, 0.06, 0.13), TRIM)
    body.plate("chest", (0, 0.23, 1.17), (0.34, 0.18, 0.4), SUIT, 0.9)
    body.plate("hips", (0, 0, 0.9), (0.42, 0.3, 0.24), SUIT)
    body.plate("hips", (0, 0, 0.99), (0.43, 0.36, 0.07), TRIM, 0.3)
    for side, sign in (("L", 1), ("R", -1)):
        body.plate("head", (sign * 0.21, 0, 1.57), (0.07, 0.17, 0.17), SUIT, 0.1)
        body.plate("chest", (sign * 0.08, 0.32, 1.17), (0.05, 0.03, 0.24), VISOR)
        body.plate("arm." + side, (sign * 0.3, 0, 1.3), (0.23, 0.25, 0.2), TRIM, 0.15)
        for bone, radius in (("arm", 0.075), ("forearm", 0.07), ("thigh", 0.105), ("shin", 0.09)):
            body.limb(f"{bone}.{side}", radius)
        _, elbow, hand = BONES["forearm." + side]
        body.plate("forearm." + side, elbow, (0.17, 0.17, 0.17), PAINT, 0.1)
        body.plate("forearm." + side, hand, (0.14, 0.15, 0.13), TRIM, 0.3)
        body.plate("thigh." + side, (sign * 0.145, -0.025, 0.7), (0.22, 0.22, 0.27), PAINT)
        body.plate("shin." + side, (sign * 0.13, -0.06, 0.48), (0.17, 0.17, 0.17), TRIM, 0.1)
        body.plate("shin." + side, (sign * 0.13, -0.01, 0.26), (0.2, 0.21, 0.27), PAINT)
        body.plate("foot." + side, (sign * 0.13, -0.05, 0.065), (0.2, 0.33, 0.13), SUIT, 0.7)
    mesh = bpy.data.meshes.new("fighter")
    body.shape.to_mesh(mesh)
    for paint in (material("paint", 0xFFFFFF, roughness=0.35), material("suit", 0x39465C, roughness=0.6),
                  material("trim", 0xEEF2F8, roughness=0.3, metal=0.2), material("visor", 0xC8F8FF, glows=True)):
        mesh.materials.append(paint)
    return mesh


def stride(ahead: float, aside: float) -> Callable[[float], Pose]:
    def pose(share: float) -> Pose:
        angle = share * math.tau
        turn = 40 * aside
        bones: Pose = {"lift": (0, 0, 0.035 * math.cos(2 * angle + 2.4) - 0.04),
                       "hips": (5 * ahead, 0, turn + 6 * math.sin(angle)),
                       "chest": (-3 * ahead, 0, -turn - 6 * math.sin(angle))}
        for side, phase in (("L", angle), ("R", angle + math.pi)):
            swing = math.sin(phase)
            lifted = max(math.cos(phase + 0.5 * abs(ahead)), 0)
            reach = 42 * ahead + 26 * abs(aside)
            bones["thigh." + side] = (-14 - swing * reach - 14 * lifted, -swing * 22 * aside, 0)
            bones["shin." + side] = (18 + 78 * lifted, 0, 0)
            bones["foot." + side] = (-6 - 10 * swing, 0, 0)
        return bones
    return pose


def legs(left: float, right: float, spread: float) -> Pose:
    """Each is how far that knee is drawn up."""
    bones: Pose = {}
    for side, bend, sign in (("L", left, -1), ("R", right, 1)):
        bones.update({"thigh." + side: (-bend, sign * spread, 0), "shin." + side: (1.6 * bend, 0, 0),
                      "foot." + side: (-0.6 * bend, -sign * spread, 0)})
    return bones


def idle(share: float) -> Pose:
    breath = math.sin(share * math.tau)
    return {**legs(15 + 2 * breath, 11 + 2 * breath, 6), "lift": (0, 0, -0.02 - 0.005 * breath),
            "head": (2 * breath, 0, 5 * math.cos(share * math.tau))}


def jump(share: float) -> Pose:
    return legs(15 + 45 * share, 5 + 20 * share, 4)


def fall(share: float) -> Pose:
    return legs(28 + 9 * math.sin(share * math.tau), 20 - 9 * math.sin(share * math.tau), 11)


def reload(share: float) -> Pose:
    reach = math.sin(share * math.pi)
    return {"arm.L": (48 * reach, 0, 25 * reach), "forearm.L": (25 * reach, 0, 0), "head": (20 * reach, 0, -14 * reach)}


def down(share: float) -> Pose:
    fallen = min(share * 1.25, 1) ** 2
    bounce = 0.05 * math.sin(max(share - 0.8, 0) * 5 * math.pi)
    return {**legs(10 + 50 * math.sin(fallen * math.pi), 25 * fallen, 14 * fallen), "hips": (-80 * fallen, 0, 0),
            "lift": (0, 0.3 * fallen, bounce - 0.68 * fallen), "head": (-15 * fallen, 0, 35 * fallen),
            "arm.L": (20 * fallen, 0, 100 * fallen), "arm.R": (20 * fallen, 0, -85 * fallen)}


def add_clip(rig: Blender, name: str, frames: int, pose: Callable[[float], Pose]) -> None:
    rig.animation_data.action = bpy.data.actions.new(name)
    for frame in range(frames + 1):
        angles = pose(frame / frames)
        for bone in rig.pose.bones:
            rest = bone.bone.matrix_local.to_quaternion()
            turn = Euler([math.radians(angle) for angle in angles.get(bone.name, (0, 0, 0))]).to_quaternion()
            bone.rotation_quaternion = rest.inverted() @ turn @ rest
            bone.keyframe_insert("rotation_quaternion", frame=frame)
        hips = rig.pose.bones["hips"]
        hips.location = hips.bone.matrix_local.to_quaternion().inverted() @ Vector(angles.get("lift", (0, 0, 0)))
        hips.keyframe_insert("location", frame=frame)
    track = rig.animation_data.nla_tracks.new()
    track.name = name
    track.strips.new(name, 0, rig.animation_data.action)
    rig.animation_data.action = None


def make_fighter() -> None:
    bpy.ops.object.armature_add(enter_editmode=True)
    rig = bpy.context.object
    bones = rig.data.edit_bones
    bones.remove(bones[0])
    for name, (parent, head, tail) in BONES.items():
        bone = bones.new(name)
        bone.head, bone.tail, bone.parent = head, tail, bones.get(parent)
    bpy.ops.object.mode_set(mode="OBJECT")

    skin = bpy.data.objects.new("fighter", make_body())
    bpy.context.collection.objects.link(skin)
    for name in BONES:
        skin.vertex_groups.new(name=name)
    skin.parent = rig
    skin.modifiers.new("skin", "ARMATURE").object = rig

    rig.animation_data_create()
    for name, frames, pose in (("idle", 60, idle), ("run", 12, stride(1, 0)), ("back", 12, stride(-0.8, 0)),
                               ("left", 12, stride(0, 1)), ("right", 12, stride(0, -1)), ("jump", 6, jump),
                               ("fall", 18, fall), ("reload", 30, reload), ("down", 16, down)):
        add_clip(rig, name, frames, pose)
