"""Plays a PLY trajectory in Blender, as a cone for each boid: blender --python blender_flock.py -- frames/*.ply"""

import sys
from pathlib import Path

import bpy

# In the scenario's units.
BOID_LENGTH = 0.5


def import_frame(path: Path) -> bpy.types.Object:
    # The axes turn the object and not its points, so positions and velocities stay in one frame of reference.
    bpy.ops.wm.ply_import(filepath=str(path), up_axis="Y", forward_axis="NEGATIVE_Z")
    return bpy.context.object


def cones_along_velocity() -> bpy.types.GeometryNodeTree:
    tree = bpy.data.node_groups.new("Boids", "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    add, link = tree.nodes.new, tree.links.new

    velocity = add("ShaderNodeCombineXYZ")
    for axis, name in enumerate(("vx", "vy", "vz")):
        attribute = add("GeometryNodeInputNamedAttribute")
        attribute.inputs["Name"].default_value = name
        link(attribute.outputs["Attribute"], velocity.inputs[axis])
    heading = add("FunctionNodeAlignRotationToVector")
    link(velocity.outputs["Vector"], heading.inputs["Vector"])

    cone = add("GeometryNodeMeshCone")
    for name, value in {"Vertices": 4, "Radius Bottom": BOID_LENGTH / 4, "Depth": BOID_LENGTH}.items():
        cone.inputs[name].default_value = value
    boids = add("GeometryNodeInstanceOnPoints")
    link(add("NodeGroupInput").outputs[0], boids.inputs["Points"])
    link(cone.outputs["Mesh"], boids.inputs["Instance"])
    link(heading.outputs["Rotation"], boids.inputs["Rotation"])
    link(boids.outputs["Instances"], add("NodeGroupOutput").inputs[0])
    return tree


def play(paths: list[Path]) -> None:
    """Gives each file an object that shows in its own frame only, so the saved scene needs no script."""
    scene, tree = bpy.context.scene, cones_along_velocity()
    scene.frame_start, scene.frame_end = 1, len(paths)
    for frame, path in enumerate(paths, start=1):
        flock = import_frame(path)
        flock.modifiers.new("Boids", "NODES").node_group = tree
        for switch in ("hide_viewport", "hide_render"):
            for key in (frame - 1, frame, frame + 1):
                setattr(flock, switch, key != frame)
                flock.keyframe_insert(switch, frame=key)
    scene.frame_set(1)


if __name__ == "__main__":
    play(sorted(Path(name).resolve() for name in sys.argv[sys.argv.index("--") + 1 :]))
