"""Writes a textured mesh, a scene of it, and cameras around it. Usage: make_inputs.py VIEWS SEED"""

import json
import sys
from pathlib import Path

import numpy as np
import trimesh
from PIL import Image

RINGS, SEGMENTS, TEXTURE_SIDE = 132, 265, 1024


def lumpy_ball(random: np.random.Generator) -> trimesh.Trimesh:
    """About 70,000 triangles, with a texture of coloured patches."""
    v, u = np.meshgrid(np.linspace(0, 1, RINGS + 1), np.linspace(0, 1, SEGMENTS + 1), indexing="ij")
    polar, around = np.pi * v, 2 * np.pi * u
    ways = np.stack([np.sin(polar) * np.sin(around), np.cos(polar), np.sin(polar) * np.cos(around)], -1)
    radius = 1 + 0.05 * np.sin(ways @ random.normal(0, 4, (3, 8))).sum(-1, keepdims=True)
    index = np.arange(u.size).reshape(u.shape)
    a, b, c, d = index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]
    faces = np.concatenate([np.stack([a, b, c], -1), np.stack([a, c, d], -1)]).reshape(-1, 3)
    patches = Image.fromarray(random.integers(40, 255, (48, 48, 3), dtype=np.uint8))
    material = trimesh.visual.material.PBRMaterial(
        baseColorTexture=patches.resize((TEXTURE_SIDE, TEXTURE_SIDE)), metallicFactor=0, roughnessFactor=0.6
    )
    visual = trimesh.visual.TextureVisuals(np.stack([u, v], -1).reshape(-1, 2), material)
    return trimesh.Trimesh((ways * radius).reshape(-1, 3), faces, visual=visual, process=False)


def pose(random: np.random.Generator) -> list[list[float]]:
    """A camera somewhere on a sphere, looking at its centre."""
    back = random.normal(size=3)
    back /= np.linalg.norm(back)
    right = np.cross([0, 1, 0], back)
    right /= np.linalg.norm(right)
    matrix = np.eye(4)
    matrix[:3] = np.stack([right, np.cross(back, right), back, 4 * back], -1)
    return [[float(number) for number in row] for row in matrix]


def main(views: int, seed: int) -> None:
    random = np.random.default_rng(seed)
    lumpy_ball(random).export("mesh.glb", include_normals=True)
    lights = [{"ambient": 0.3}, {"direction": [0, 0, -1], "space": "camera", "intensity": 0.7}]
    Path("lamps.json").write_text(json.dumps({"objects": [{"model": "mesh.glb"}], "lights": lights}))
    lens = {"w": 640, "h": 480, "fl_x": 600, "fl_y": 600, "cx": 320, "cy": 240}
    frames = [{"transform_matrix": pose(random)} for _ in range(views)]
    Path("transforms.json").write_text(json.dumps({**lens, "frames": frames}))


main(int(sys.argv[1]), int(sys.argv[2]))
