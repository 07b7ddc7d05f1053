"""Times Blender's cloth on a scene that Sartor wrote, for comparison with cloth_bench.

    blender --background --python bench/blender_cloth.py -- SCENE.glb [FRAMES [QUALITY]]

The garment, the file's smaller mesh, starts as Sartor draped it, with the weight of Sartor's cotton, Blender's
cotton stiffness and no self-collision.
"""

import sys
import time
from typing import Any

import bmesh
import bpy
import numpy as np

DENSITY = 0.15  # kg/m²


def positions(source: Any) -> Any:
    mesh = source.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    points = np.empty(3 * len(mesh.vertices), dtype=np.float32)
    mesh.vertices.foreach_get("co", points)
    return points.reshape(-1, 3)


def frozen_copy(garment: Any) -> Any:
    """The garment as it now stands, welded, with no rig or shape keys. The original is removed."""
    sheet = bmesh.new()
    sheet.from_object(garment, bpy.context.evaluated_depsgraph_get())
    sheet.transform(garment.matrix_world)
    bmesh.ops.remove_doubles(sheet, verts=sheet.verts, dist=1e-6)
    mesh = bpy.data.meshes.new("cloth")
    for layer in list(sheet.verts.layers.shape.values()):
        sheet.verts.layers.shape.remove(layer)
    sheet.to_mesh(mesh)
    bpy.data.objects.remove(garment)
    cloth = bpy.data.objects.new("cloth", mesh)
    bpy.context.scene.collection.objects.link(cloth)
    return cloth


def add_physics(body: Any, cloth: Any, quality: int) -> None:
    body.modifiers.new("collision", "COLLISION")
    body.collision.thickness_outer = 0.002
    modifier = cloth.modifiers.new("cloth", "CLOTH")
    modifier.point_cache.frame_start = 0
    modifier.collision_settings.distance_min = 0.002
    settings = modifier.settings
    settings.quality = quality
    # Blender's mass is for each vertex, and its bending and air drag are tuned to the default one.
    mass = DENSITY * sum(face.area for face in cloth.data.polygons) / len(cloth.data.vertices)
    for name in ("air_damping", "bending_stiffness", "bending_damping"):
        setattr(settings, name, getattr(settings, name) * mass / settings.mass)
    settings.mass = mass


def main(path: str, frames: str = "30", quality: str = "5") -> None:
    if "bool" not in vars(np):
        vars(np)["bool"] = bool  # The glTF importer of Blender 3.4 needs this alias.
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    scene.render.fps = 30
    bpy.ops.import_scene.gltf(filepath=path)
    scene.frame_set(0)
    garment, body = sorted((o for o in bpy.data.objects if o.type == "MESH"), key=lambda o: o.dimensions.length)
    cloth = frozen_copy(garment)
    add_physics(body, cloth, int(quality))

    edges = np.array([edge.vertices for edge in cloth.data.edges])

    def lengths() -> Any:
        points = positions(cloth)
        return np.linalg.norm(points[edges[:, 0]] - points[edges[:, 1]], axis=1)

    rest, seconds, stretches = lengths(), 0.0, []
    for frame in range(1, int(frames) + 1):
        began = time.perf_counter()
        scene.frame_set(frame)
        seconds += time.perf_counter() - began
        stretches.append(np.maximum(lengths() / rest - 1, 0).mean())
    print(
        f"Blender {bpy.app.version_string}, quality {quality}: {len(cloth.data.vertices)} vertices, "
        f"{1000 * seconds / int(frames):.0f} ms a frame, {100 * np.mean(stretches):.2f}% mean stretch"
    )


if __name__ == "__main__":
    main(*sys.argv[sys.argv.index("--") + 1 :])
