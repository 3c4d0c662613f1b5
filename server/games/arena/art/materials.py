"""Materials, and the tiling textures that are painted for them."""
from typing import Any

import bpy
import numpy as np

Blender = Any  # Blender's modules have no types.
Field = Any  # A square of numbers in numpy.
Triple = tuple[float, float, float]

SIDE = 256
V, U = (np.mgrid[0:SIDE, 0:SIDE] + 0.5) / SIDE


def linear(colour: int) -> tuple[float, ...]:
    return (*(((colour >> shift & 255) / 255) ** 2.2 for shift in (16, 8, 0)), 1.0)


def mottle(seed: int, grain: float) -> Field:
    """Noise that tiles, from about -1 to 1."""
    across, up = np.meshgrid(np.fft.fftfreq(SIDE), np.fft.fftfreq(SIDE))
    spectrum = np.fft.fft2(np.random.default_rng(seed).normal(size=(SIDE, SIDE)))
    field = np.fft.ifft2(spectrum * np.exp(-np.hypot(across, up) * grain)).real
    return field / field.std() / 2


def slabs(columns: int, rows: int, shift: float, groove: float) -> tuple[Field, Field]:
    """The height of slabs with grooves between them, and a shade for each slab."""
    row = np.floor(V * rows)
    along = U * columns + row * shift
    edge = np.minimum((0.5 - abs(along % 1 - 0.5)) / columns, (0.5 - abs(V * rows % 1 - 0.5)) / rows)
    shades = np.random.default_rng(columns).uniform(-1, 1, (rows, columns))
    return np.clip(edge / groove, 0, 1), shades[row.astype(int), along.astype(int) % columns]


def studs(columns: int, inset: float) -> Field:
    across, up = (abs(abs(axis * columns % 1 - 0.5) - 0.5 + inset) / columns for axis in (U, V))
    return np.clip((0.014 - np.hypot(across, up)) / 0.008, 0, 1)


def pattern(name: str) -> tuple[Field, Field]:
    """Its brightness and its height."""
    wear = mottle(1, 90) * 0.035 + mottle(2, 14) * 0.012
    if name == "paving":
        height, shade = slabs(2, 2, 0, 0.012)
        return (0.9 + 0.04 * shade + wear) * (0.6 + 0.4 * height), height
    if name == "bricks":
        height, shade = slabs(2, 4, 0.5, 0.016)
        return (0.88 + 0.07 * shade + wear) * (0.62 + 0.38 * height), height
    if name == "plates":
        height, shade = slabs(2, 2, 0, 0.01)
        return (0.9 + 0.03 * shade + wear) * (0.55 + 0.45 * height) - 0.2 * studs(2, 0.09), height + studs(2, 0.09)
    if name == "hazard":
        stripe = np.clip((abs((U + V) * 3 % 1 - 0.5) - 0.15) * 40, 0, 1)
        return 0.3 + 0.66 * stripe + wear, slabs(1, 4, 0, 0.008)[0]
    frame = (np.maximum(abs(U - 0.5), abs(V - 0.5)) > 0.38) | (abs(U - V) < 0.08)
    planks, shade = slabs(5, 1, 0, 0.012)
    grain = np.repeat(mottle(3, 4)[:1], SIDE, axis=0) * 0.04
    return np.where(frame, 0.95 + wear, (0.74 + 0.05 * shade + grain) * (0.6 + 0.4 * planks)), frame * 1.5 + planks / 2


def image(name: str, channels: list[Field], is_colour: bool) -> Blender:
    made = bpy.data.images.new(name, SIDE, SIDE, is_data=not is_colour)
    # Few shades make a small file.
    pixels = np.round(np.clip(np.dstack([*channels, np.ones_like(U)]), 0, 1) * 84) / 84
    made.pixels = pixels.ravel().tolist()
    made.pack()
    return made


def add_textures(tree: Blender, name: str, colour: int) -> None:
    if name not in bpy.data.images:
        brightness, height = pattern(name)
        image(name, [brightness] * 3, True)
        slopes = [(np.roll(height, 1, axis) - np.roll(height, -1, axis)) * 0.9 for axis in (1, 0)]
        length = np.sqrt(slopes[0] ** 2 + slopes[1] ** 2 + 1)
        image(name + " normals", [part / length / 2 + 0.5 for part in (*slopes, 1)], False)
    surface = tree.nodes["Principled BSDF"]
    picture, normals = (tree.nodes.new("ShaderNodeTexImage") for _ in range(2))
    picture.image, normals.image = bpy.data.images[name], bpy.data.images[name + " normals"]
    tint = tree.nodes.new("ShaderNodeMix")
    tint.data_type, tint.blend_type = "RGBA", "MULTIPLY"
    tint.inputs[0].default_value = 1
    tint.inputs[7].default_value = linear(colour)
    bump = tree.nodes.new("ShaderNodeNormalMap")
    tree.links.new(picture.outputs["Color"], tint.inputs[6])
    tree.links.new(tint.outputs[2], surface.inputs["Base Color"])
    tree.links.new(normals.outputs["Color"], bump.inputs["Color"])
    tree.links.new(bump.outputs["Normal"], surface.inputs["Normal"])


def material(name: str, colour: int, texture: str = "", roughness: float = 0.8, metal: float = 0,
             glows: bool = False) -> Blender:
    made = bpy.data.materials.new(name)
    made.use_nodes = made.use_backface_culling = True
    inputs = made.node_tree.nodes["Principled BSDF"].inputs
    inputs["Base Color"].default_value = linear(0 if glows else colour)
    inputs["Roughness"].default_value = roughness
    inputs["Metallic"].default_value = metal
    if glows:
        # Blender 4 renamed it.
        inputs["Emission" if "Emission" in inputs else "Emission Color"].default_value = linear(colour)
        inputs["Emission Strength"].default_value = 1
    if texture:
        add_textures(made.node_tree, texture, colour)
    return made
