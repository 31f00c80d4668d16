import copy
import gc
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import ochre


def test_resources_go_with_their_last_reference(gfx, square):
    gfx.render()
    gc.collect()
    before = gfx.stats().resources
    cycle = [ochre.Model(gfx, square), ochre.Material(gfx, normal_map=ochre.Texture(gfx, np.zeros((2, 2), np.uint8)))]
    cycle.append(cycle)
    assert gfx.stats().resources > before
    del cycle
    gc.collect()
    assert gfx.stats().resources == before


def test_a_resource_outlives_its_context(gfx):
    orphan = ochre.Material(ochre.Context(8))
    gc.collect()
    orphan.update(metallic=1)
    with pytest.raises(ochre.ArgumentError, match="another context"):
        gfx.draw_mesh(ochre.Mesh.shape(gfx, "cube"), material=orphan)
    with ochre.Context(8) as closed:
        late = ochre.Material(closed)
    with pytest.raises(ochre.ArgumentError, match="the context is closed"):
        late.update(metallic=1)
    late.close()
    closed.close()


def test_a_closed_resource_is_refused_and_none_is_copied(gfx):
    with ochre.Mesh.shape(gfx, "cube") as mesh, pytest.raises(TypeError, match="copied"):
        copy.copy(mesh)
    with pytest.raises(ochre.ArgumentError, match="mesh is closed"):
        gfx.draw_mesh(mesh)


def test_threads_may_share_a_context_while_it_closes():
    gfx = ochre.Context(8)
    started = threading.Barrier(3)

    def churn():
        started.wait()
        while True:
            ochre.Mesh.shape(gfx, "sphere")

    with ThreadPoolExecutor() as pool:
        jobs = [pool.submit(churn) for _ in range(2)]
        started.wait()
        ochre.Material(gfx)
        gfx.close()
    assert [str(job.exception()) for job in jobs] == ["the context is closed"] * 2


def test_other_threads_run_during_a_call(gfx):
    """With no forced switches, this thread can only resume early if the call lets go of the GIL."""
    order, interval = [], sys.getswitchinterval()

    def work():
        for _ in range(1000):
            if not order:
                ochre._native.mesh_shape(gfx._handle, 1, 0)
        order.append("worker")

    sys.setswitchinterval(1000)
    try:
        worker = threading.Thread(target=work)
        worker.start()
        order.append("main")
        worker.join()
    finally:
        sys.setswitchinterval(interval)
    assert order == ["main", "worker"]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_is_told_to_make_its_own_context(gfx):
    mesh = ochre.Mesh.shape(gfx, "cube")
    if (child := os.fork()) == 0:
        try:
            mesh.close()
            gfx.render()
        except ochre.DeviceError as error:
            os._exit(0 if "fork" in str(error) else 1)
        finally:
            os._exit(2)
    assert os.waitpid(child, 0)[1] == 0


def test_the_interpreter_exits_quietly_with_everything_alive(square):
    script = """if True:
        import sys, ochre
        gfx = ochre.Context(8)
        gfx.cycle = [gfx, ochre.Model(gfx, sys.argv[1]), ochre.Studio(sys.argv[1])]
        gfx.draw_model(gfx.cycle[1])
    """
    done = subprocess.run([sys.executable, "-X", "dev", "-c", script, square], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
