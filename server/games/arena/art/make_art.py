"""Makes arena's map.glb and fighter.glb. Run it after a change: blender --background --python make_art.py"""
import sys
from pathlib import Path

import bpy

FOLDER = Path(__file__).resolve().parent
sys.path.insert(0, str(FOLDER))
sys.dont_write_bytecode = True

from fighter import make_fighter  # noqa: E402
from ground import make_map  # noqa: E402

for name, make in (("map", make_map), ("fighter", make_fighter)):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    make()
    bpy.ops.export_scene.gltf(filepath=str(FOLDER / f"{name}.glb"), export_extras=True)
