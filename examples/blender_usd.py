"""Opens a USD trajectory in Blender, with its pace and camera: blender --python blender_usd.py -- run.usda"""

import sys
from pathlib import Path

import bpy


def open_shot(path: str) -> None:
    """Blender's importer makes each time code a frame, but leaves the scene's frame rate and camera as they were."""
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.wm.usd_import(filepath=path)
    with Path(path).open(encoding="utf-8") as lines:
        pace = next(float(line.split("=")[1]) for line in lines if "timeCodesPerSecond" in line)
    scene = bpy.context.scene
    scene.render.fps = max(round(pace), 1)
    scene.render.fps_base = scene.render.fps / pace
    scene.camera = scene.objects.get("Camera")
    scene.frame_set(scene.frame_start)


if __name__ == "__main__":
    open_shot(sys.argv[sys.argv.index("--") + 1])
