"""The CUDA side, against mock_cuda.py, and against the toolkit's header and assembler where there is one."""

import ctypes
import gc
import os
import shutil
import subprocess
import sys
import weakref
from types import SimpleNamespace

import numpy as np
import pytest

import ochre
from conftest import corners_of, moved, square_worlds
from mock_cuda import ARITIES, AsHost, DeviceArray
from ochre import _cuda, _native, _strided

STREAM, OTHER_STREAM = 0x7000000010, 0x7000000020


def test_a_cuda_device_is_found_by_its_uuid(gfx, cuda):
    with ochre.Context(8, device="cuda:1") as context:
        assert context.device == gfx.device
        assert ochre.Worlds(context, 1, poses=1).poses.__dlpack_device__() == (2, 1)
    with pytest.raises(ochre.Error, match="00010203-0405-0607-0809-0a0b0c0d0e0f"):
        ochre.Context(8, device="cuda")
    with pytest.raises(ochre.DeviceError, match="CUDA sees 2"):
        ochre.Context(8, device="cuda:2")


@pytest.mark.parametrize("is_versioned", [True, False])
def test_pictures_are_lent_in_place_and_outlive_the_worlds(cuda_gfx, cuda, is_versioned):
    worlds = square_worlds(cuda_gfx)
    pictures = {name: np.from_dlpack(AsHost(array, STREAM, is_versioned)) for name, array in worlds.draw().items()}
    worlds.set_poses([moved(-1)], first=1)
    worlds.draw()["ids"].__dlpack__()  # a capsule that nobody takes
    np.testing.assert_array_equal(pictures["color"], worlds.read("color"), strict=True)
    del worlds
    gc.collect()
    assert corners_of(pictures["ids"]) == [(4, 4)] * 3
    del pictures
    assert not cuda.alive


def test_poses_are_written_in_place(cuda_gfx, cuda):
    worlds = square_worlds(cuda_gfx)
    poses = np.from_dlpack(AsHost(worlds.poses))
    np.testing.assert_array_equal(poses, np.broadcast_to(np.eye(4), (3, 2, 4, 4)))
    cuda.streams[STREAM].append(lambda: np.copyto(poses[2, 1], moved(1, 1)))
    worlds.draw(stream=STREAM)
    assert corners_of(worlds.read("ids")) == [(8, 4), (8, 4), (12, 0)]


@pytest.mark.parametrize(("dtype", "order"), [(np.float32, "C"), (np.float64, "F")])
def test_poses_are_copied_from_any_layout_across_streams(cuda_gfx, cuda, dtype, order):
    worlds = ochre.Worlds(cuda_gfx, 5, poses=4, pose_format="3x4")
    expected = np.tile(np.eye(3, 4), (5, 4, 1, 1))
    values = np.arange(4 * 2 * 12).reshape(4, 2, 3, 4)

    def on_device(array):
        return DeviceArray(cuda, np.array(array, dtype, order=order))

    worlds.set_poses(on_device(values[0, :1]), first=3, stream=STREAM)
    expected[:, 3] = values[0, 0]
    parts = on_device(values[..., 3]), on_device(values[..., :3].reshape(4, 2, 9))
    worlds.set_pose_parts(*parts, worlds=[3, 4, 0, 2], first=1, stream=OTHER_STREAM)
    expected[[3, 4, 0, 2], 1:3] = values
    poses = np.from_dlpack(AsHost(worlds.poses))
    cuda.finish(1)
    np.testing.assert_array_equal(poses, expected)


def test_an_array_is_held_until_it_is_copied(cuda_gfx, cuda):
    worlds = square_worlds(cuda_gfx, pose_format="wxyz")
    array = DeviceArray(cuda, np.array([(1, 0, 0, 1, 0, 0, 0)], np.float32))
    cuda.finish(DeviceArray.STREAM)
    memory = weakref.ref(array._memory)
    worlds.set_poses(array, first=1)
    del array
    assert memory() is not None
    worlds.draw()
    worlds.draw()
    assert memory() is None
    assert corners_of(worlds.read("ids")) == [(12, 4)] * 3


def test_timelines_order_a_draw_on_torchs_stream_with_no_wait_on_the_host(cuda_gfx, cuda, monkeypatch):
    """The software driver has no timelines to share, so two pipes' ends stand for them."""
    ready, done = os.pipe()
    create, draw = _native.worlds_create, _native.worlds_draw

    def create_with_timelines(*arguments):
        *results, export = create(*arguments)
        return *results, (*export[:4], ready, done)

    def logged_draw(*arguments):
        draw(*arguments)
        cuda.timelines.append(("draw", arguments[-1]))

    streams = {1: SimpleNamespace(cuda_stream=STREAM)}
    torch = SimpleNamespace(cuda=SimpleNamespace(is_initialized=lambda: True, current_stream=streams.get))
    monkeypatch.setitem(sys.modules, "torch", torch)
    monkeypatch.setattr(_native, "worlds_create", create_with_timelines)
    monkeypatch.setattr(_native, "worlds_draw", logged_draw)
    worlds = square_worlds(cuda_gfx)
    worlds.draw()
    streams[1].cuda_stream = 0
    worlds.draw([1])
    _native.destroy(cuda_gfx._handle, "Worlds", worlds._id)
    with pytest.raises(ochre.Error):
        worlds.draw()
    worlds._finalizer.detach()
    assert cuda.timelines == [
        *[("signal", done, 1, STREAM), ("draw", 1), ("wait", ready, 1, STREAM)],
        *[("signal", done, 2, 1), ("draw", 2), ("wait", ready, 2, 1)],
        ("signal", done, 3, 1),  # and no wait, which would never end
    ]
    assert not [name for name in cuda.calls if "Synchronize" in name]


@pytest.mark.parametrize("failing", ["cuImportExternalMemory", "cuExternalMemoryGetMappedBuffer", "cuModuleLoadData"])
def test_a_failure_in_cuda_leaks_nothing(cuda_gfx, cuda, failing):
    def open_files():
        gc.collect()
        cuda_gfx.render()
        cuda_gfx.wait()
        return len(os.listdir("/proc/self/fd"))

    before = open_files()
    cuda.failing.add(failing)
    with pytest.raises(ochre.DeviceError, match=f"{failing} failed: CUDA_ERROR_UNKNOWN"):
        ochre.Worlds(cuda_gfx, 1)
    assert open_files() <= before


def test_wrong_devices_and_types_are_named(cuda_gfx, cuda, monkeypatch):
    worlds, poses = square_worlds(cuda_gfx), np.zeros((2, 4, 4), np.float32)
    with pytest.raises(TypeError, match="poses is on cuda:0, but the worlds are on cuda:1"):
        worlds.set_poses(DeviceArray(cuda, poses, ordinal=0))
    with pytest.raises(TypeError, match="float32 or float64, not float16"):
        worlds.set_poses(DeviceArray(cuda, poses.astype(np.float16)))
    with pytest.raises(ValueError, match=r"not \(2, 4\)"):
        worlds.set_poses(DeviceArray(cuda, poses[:, 0]))
    with pytest.raises(TypeError, match="both"):
        worlds.set_pose_parts(poses[:, 0, :3], DeviceArray(cuda, poses[:, :3, :3]))
    with pytest.raises(TypeError, match=r"Worlds\.read"):
        np.asarray(worlds.poses)
    monkeypatch.setattr(cuda_gfx, "_is_for_cuda", False)
    with pytest.raises(TypeError, match="device='cuda'"):
        square_worlds(cuda_gfx).set_poses(DeviceArray(cuda, poses))


needs_toolkit = pytest.mark.skipif(
    not (shutil.which("nvcc") and shutil.which("ptxas")), reason="there is no CUDA toolkit"
)


@needs_toolkit
def test_the_kernel_assembles(tmp_path):
    (tmp_path / "copy.ptx").write_text(_strided.COPY_KERNEL)
    subprocess.run(["ptxas", "-arch=sm_90", "--warning-as-error", "copy.ptx"], check=True, cwd=tmp_path)


@needs_toolkit
def test_the_declarations_are_the_headers(tmp_path):
    structs = {
        "MEMORY_HANDLE_DESC": _cuda.MemoryDesc,
        "MEMORY_BUFFER_DESC": _cuda.BufferDesc,
        "SEMAPHORE_HANDLE_DESC": _cuda.SemaphoreDesc,
        "SEMAPHORE_SIGNAL_PARAMS": _cuda.SemaphoreParams,
        "SEMAPHORE_WAIT_PARAMS": _cuda.SemaphoreParams,
    }
    facts = [
        f"CU_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD == {_cuda.MEMORY_OPAQUE_FD}",
        f"CUDA_EXTERNAL_MEMORY_DEDICATED == {_cuda.MEMORY_DEDICATED}",
        f"CU_EXTERNAL_SEMAPHORE_HANDLE_TYPE_TIMELINE_SEMAPHORE_FD == {_cuda.SEMAPHORE_TIMELINE_FD}",
        f"CU_EVENT_DISABLE_TIMING == {_cuda.EVENT_DISABLE_TIMING}",
        f"CUDA_ERROR_NOT_READY == {_cuda.ERROR_NOT_READY}",
    ]
    for name, struct in structs.items():
        facts.append(f"sizeof(CUDA_EXTERNAL_{name}) == {ctypes.sizeof(struct)}")
        for field in {field for field, _ in struct._fields_} - {"others"}:
            member = "params.fence.value" if field == "value" else field
            facts.append(f"offsetof(CUDA_EXTERNAL_{name}, {member}) == {getattr(struct, field).offset}")
    for name, types in _cuda.SIGNATURES.items():
        assert len(types) == ARITIES[name]
        facts.append(f"sizes({name}) == {int('0' + ''.join(str(ctypes.sizeof(type)) for type in types))}")
    source = """
        #include <cuda.h>
        #include <stddef.h>
        template <class... T> constexpr long sizes(CUresult (*)(T...))
        { long digits = 0; ((digits = 10 * digits + sizeof(T)), ...); return digits; }
    """ + "".join(f"static_assert({fact});\n" for fact in facts)
    (tmp_path / "facts.cpp").write_text(source)
    # Only nvcc knows where its headers are: what is on the PATH may be a wrapper.
    subprocess.run(["nvcc", "-std=c++17", "-c", "facts.cpp"], check=True, cwd=tmp_path)
