"""Times Blender's usual way to give a garment a body's shape keys: Surface Deform, Shrinkwrap and Data Transfer.

    blender --background --python bench/blender_fit.py -- BODY.glb GARMENT.obj OUT.glb

`sartor check OUT.glb` then measures the result as it does Sartor's own.
"""

import sys
import time
from typing import Any

import bpy
import numpy as np

CLEARANCE = 0.002  # m


def positions(mesh_object: Any) -> Any:
    mesh = mesh_object.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    values = np.empty(3 * len(mesh.vertices), np.float32)
    mesh.vertices.foreach_get("co", values)
    return values


def transfer_weights(body: Any, garment: Any) -> None:
    transfer = garment.modifiers.new("weights", "DATA_TRANSFER")
    transfer.object, transfer.use_vert_data = body, True
    transfer.data_types_verts, transfer.vert_mapping = {"VGROUP_WEIGHTS"}, "POLYINTERP_NEAREST"
    bpy.ops.object.datalayout_transfer(modifier=transfer.name)
    bpy.ops.object.modifier_apply(modifier=transfer.name)


def transfer_keys(body: Any, garment: Any) -> None:
    deform = garment.modifiers.new("deform", "SURFACE_DEFORM")
    deform.target = body
    bpy.ops.object.surfacedeform_bind(modifier=deform.name)
    wrap = garment.modifiers.new("wrap", "SHRINKWRAP")
    wrap.target, wrap.wrap_mode, wrap.offset = body, "OUTSIDE", CLEARANCE
    shapes = {}
    for key in body.data.shape_keys.key_blocks:
        key.value = 1
        shapes[key.name] = positions(garment)
        key.value = 0
    garment.modifiers.clear()
    for name, values in shapes.items():
        garment.shape_key_add(name=name).data.foreach_set("co", values)


def main(body_file: str, garment_file: str, output: str) -> None:
    np.bool = bool  # Blender 3.4's glTF add-on uses this removed alias.
    start = time.perf_counter()
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=body_file, merge_vertices=True)
    body = next(each for each in bpy.data.objects if each.type == "MESH")
    bpy.ops.wm.obj_import(filepath=garment_file)
    garment = bpy.context.view_layer.objects.active = bpy.context.selected_objects[0]
    bpy.ops.object.transform_apply()
    transfer_weights(body, garment)
    transfer_keys(body, garment)
    garment.parent = garment.modifiers.new("skin", "ARMATURE").object = body.find_armature()
    bpy.ops.export_scene.gltf(filepath=output)
    print(f"{time.perf_counter() - start:.2f} s, from reading to writing")


if __name__ == "__main__":
    main(*sys.argv[sys.argv.index("--") + 1 :])
