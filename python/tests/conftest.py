import base64
import gc
import json
import os
import subprocess
import uuid
from pathlib import Path

import numpy as np
import pytest

import ochre
from mock_cuda import MockCuda
from ochre import _cuda

os.environ.setdefault("MUJOCO_GL", "egl")
os.environ.setdefault("__EGL_VENDOR_LIBRARY_DIRS", "/usr/share/glvnd/egl_vendor.d")  # conda's libEGL looks elsewhere

CHECKOUT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def shared_context():
    with ochre.Context(32) as context:
        yield context


@pytest.fixture
def gfx(shared_context):
    """32 pixels across 4 units, looking along -Z, with exact colours."""
    shared_context.set_camera(position=(0, 0, 5), ortho_half_height=2)
    shared_context.set_view(tonemap="none", antialiasing="none", dither=False, occlusion_strength=0)
    shared_context.set_ambient((0, 0, 0))
    shared_context.set_environment(None)
    return shared_context


@pytest.fixture(scope="session")
def command():
    def run(*arguments):
        program = os.environ.get("OCHRE_COMMAND", CHECKOUT / "build/bin/ochre")
        return subprocess.run([program, *map(str, arguments)], check=True, stdout=subprocess.PIPE, text=True).stdout

    return run


def moved(x=0, y=0, z=0):
    matrix = np.eye(4)
    matrix[:3, 3] = x, y, z
    return matrix


def write_model(path):
    """A red square from (0, 0) to (1, 1) on node 1. The clip `slide` moves it 1 along X in 2 s."""
    data = np.array([0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, 0, 2, 0, 0, 0, 1, 0, 0], np.float32).tobytes()
    floats = {"bufferView": 0, "componentType": 5126}
    variants = "KHR_materials_variants"
    primitive = {"mode": 5, "attributes": {"POSITION": 0}, "material": 0}
    model = {
        "asset": {"version": "2.0"},
        "extensionsUsed": [variants],
        "extensions": {variants: {"variants": [{"name": "blue"}]}},
        "scenes": [{"nodes": [0, 1]}],
        "nodes": [{"name": "eye", "camera": 0, "translation": [0, 0, 5]}, {"name": "square", "mesh": 0}],
        "cameras": [{"type": "orthographic", "orthographic": {"xmag": 2, "ymag": 2, "znear": 1, "zfar": 9}}],
        "meshes": [
            {"primitives": [{**primitive, "extensions": {variants: {"mappings": [{"material": 1, "variants": [0]}]}}}]}
        ],
        "materials": [
            {"pbrMetallicRoughness": {"baseColorFactor": color, "metallicFactor": 0, "roughnessFactor": 0.4}}
            for color in ([1, 0, 0, 1], [0, 0, 1, 1])
        ],
        "animations": [
            {
                "name": "slide",
                "samplers": [{"input": 1, "output": 2}],
                "channels": [{"sampler": 0, "target": {"node": 1, "path": "translation"}}],
            }
        ],
        "accessors": [
            {**floats, "count": 4, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0]},
            {**floats, "byteOffset": 48, "count": 2, "type": "SCALAR", "min": [0], "max": [2]},
            {**floats, "byteOffset": 56, "count": 2, "type": "VEC3"},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "buffers": [
            {"byteLength": len(data), "uri": "data:application/octet-stream;base64," + base64.b64encode(data).decode()}
        ],
    }
    path.write_text(json.dumps(model))
    return path


@pytest.fixture
def square(tmp_path):
    return write_model(tmp_path / "ein Stück.gltf")


def box_of(mask):
    """(left, top, right, bottom) of a mask that is one full rectangle."""
    rows, columns = np.nonzero(mask)
    left, top, right, bottom = columns.min(), rows.min(), columns.max() + 1, rows.max() + 1
    assert mask[top:bottom, left:right].all()
    return left, top, right, bottom


@pytest.fixture
def cuda(gfx, monkeypatch):
    """At the end, all that was taken from it must have been given back."""
    if not gfx.device.software:
        pytest.skip("the mock maps the software driver's memory")
    mock = MockCuda(uuid.UUID(gfx.device.uuid).bytes)
    driver = _cuda.Driver(mock.library)
    monkeypatch.setattr(_cuda, "driver", lambda: driver)
    yield mock
    gc.collect()
    assert (mock.faults, mock.alive, mock.contexts) == ([], {}, [])


@pytest.fixture
def cuda_gfx(gfx, cuda, monkeypatch):
    """The shared context, which has its kernels already, as if it had been created for CUDA."""
    monkeypatch.setattr(gfx, "_is_for_cuda", True)
    return gfx


def square_worlds(gfx, count=3, **options):
    """Each has a white square from (0, 0) to (1, 1), with the id 5, on pose 1. 16 pixels show 4 units."""
    worlds = ochre.Worlds(gfx, count, size=16, poses=2, outputs=["color", "ids"], tonemap="none", **options)
    mesh = ochre.Mesh(gfx, [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)], [(0, 1, 2), (0, 2, 3)])
    worlds.set_objects(mesh, ochre.Material(gfx, unlit=True), pose=1, id=5)
    worlds.set_cameras(position=(0, 0, 5), ortho_half_height=2)
    return worlds


def corners_of(ids):
    """Where each world's square has its left and top."""
    return [box_of(picture == 5)[:2] for picture in ids[:, 0]]
