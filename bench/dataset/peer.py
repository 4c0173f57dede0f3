"""Draws every N-th camera from the K-th with pyrender, as colour and depth. Usage: peer.py FOLDER K N"""

import json
import sys
from pathlib import Path

import numpy as np
import pyrender
import trimesh
from PIL import Image


def main(folder: Path, first: int, step: int) -> None:
    cameras = json.loads(Path("transforms.json").read_text())
    scene = pyrender.Scene.from_trimesh_scene(trimesh.load_scene("mesh.glb"), ambient_light=[0.3] * 3)
    lens = pyrender.IntrinsicsCamera(cameras["fl_x"], cameras["fl_y"], cameras["cx"], cameras["cy"], 1, 10)
    eye = scene.add(lens)
    scene.add(pyrender.DirectionalLight(intensity=0.7 * np.pi), parent_node=eye)
    renderer = pyrender.OffscreenRenderer(cameras["w"], cameras["h"])
    folder.mkdir(exist_ok=True)
    for number in range(first, len(cameras["frames"]), step):
        scene.set_pose(eye, np.array(cameras["frames"][number]["transform_matrix"]))
        color, depth = renderer.render(scene)
        Image.fromarray(color).save(folder / f"{number:04}.png")
        np.save(folder / f"{number:04}.depth.npy", depth)


main(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]))
