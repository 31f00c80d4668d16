from types import SimpleNamespace

import numpy as np
import pytest

from mock_cuda import DeviceArray

mujoco = pytest.importorskip("mujoco")

import ochre.mujoco  # noqa: E402

SIZE = 128, 96
SCENE = """
<mujoco>
  <visual><quality offsamples="0" numslices="48" numstacks="24"/></visual>
  <asset>
    <texture name="squares" type="2d" builtin="checker" width="64" height="64" rgb1="1 0 0" rgb2="0 0 1"/>
    <material name="floor" texture="squares" texrepeat="2 3" specular="0"/>
    <mesh name="wedge" vertex="0 0 0  .6 0 0  0 .4 0  0 0 .7"/>
    <hfield name="hill" nrow="3" ncol="4" size=".5 .3 .4 .1" elevation="0 1 2 0  1 3 0 1  0 0 1 2"/>
  </asset>
  <worldbody>
    <light type="directional" dir="1 1 -3"/>
    <camera name="front" pos="0 -3 2.2" xyaxes="1 0 0 0 .6 1"/>
    <camera name="calibrated" pos="0 -3 2.2" xyaxes="1 0 0 0 .6 1" resolution="128 96" sensorsize=".04 .03"
            focalpixel="100 120" principalpixel="9 -6"/>
    <camera name="above" pos="0 0 4" projection="orthographic" fovy="3"/>
    <geom type="plane" size="2 1.5 .1" material="floor"/>
    <geom type="hfield" hfield="hill" pos="1 -.8 .2"/>
    <geom type="sphere" size=".5" pos="0 -1 1" group="3"/>
    <geom type="sphere" size=".5" pos="0 -1 1" rgba="1 1 1 0"/>
    <geom type="mesh" mesh="wedge" pos="-1.3 -.9 .1" rgba="0 1 0 1"/>
    <body pos="0 0 .7">
      <joint type="ball"/>
      <camera name="riding" pos="0 -2 1" xyaxes="1 0 0 0 .5 1"/>
      <geom type="box" size=".3 .15 .2"/>
      <geom type="capsule" size=".12 .3" pos=".7 0 0" euler="20 30 0"/>
      <geom type="cylinder" size=".15 .3" pos="-.7 0 0" euler="40 -30 0"/>
      <geom type="ellipsoid" size=".3 .12 .2" pos="0 0 .55"/>
      <geom type="sphere" size=".2" pos="0 -.5 -.3"/>
    </body>
  </worldbody>
</mujoco>"""


@pytest.fixture(scope="module")
def model():
    return mujoco.MjModel.from_xml_string(SCENE)


@pytest.fixture(scope="module")
def states(model):
    states = [mujoco.MjData(model) for _ in range(2)]
    states[1].qpos = 0.95, 0.1, -0.15, 0.25
    for data in states:
        mujoco.mj_forward(model, data)
    return states


@pytest.fixture(scope="module")
def reference(model):
    with mujoco.Renderer(model, SIZE[1], SIZE[0]) as renderer:

        def draw(data, camera, output):
            renderer.disable_depth_rendering()
            renderer.disable_segmentation_rendering()
            {"ids": renderer.enable_segmentation_rendering, "depth": renderer.enable_depth_rendering}.get(output, int)()
            renderer.update_scene(data, camera)
            return renderer.render()[..., 0] + 1 if output == "ids" else renderer.render()

        yield draw


def test_ids_and_depth_match_mujocos_renderer(gfx, model, states, reference):
    worlds = ochre.mujoco.Worlds(gfx, model, 2, size=SIZE, outputs=["ids", "depth"], lod_error=0)
    worlds.update(states)
    out = worlds.draw()
    assert set(np.unique(out["ids"])) == {0, 1, 2, 5, 6, 7, 8, 9, 10}
    for world, camera in np.ndindex(2, model.ncam):
        ours, theirs = out["ids"][world, camera], reference(states[world], camera, "ids")
        assert (ours == theirs).mean() > 0.995, camera
        for id in np.unique(theirs):
            assert ((ours == id) != (theirs == id)).sum() <= 2 + 0.03 * (theirs == id).sum(), (camera, id)
    same = (out["ids"][1, 0] == reference(states[1], 0, "ids")) & (out["ids"][1, 0] > 0)
    assert np.quantile(abs(out["depth"][1, 0] - reference(states[1], 0, "depth"))[same], 0.99) < 0.01


def test_the_free_camera_and_a_texture_match_too(gfx, model, states, reference):
    out = ochre.mujoco.Worlds(gfx, model, 1, cameras=[], size=SIZE, outputs=["ids", "albedo"]).draw()
    assert (out["ids"][0, 0] == reference(states[0], -1, "ids")).mean() > 0.995
    floor = out["ids"][0, 0] == 1
    ours, theirs = out["albedo"][0, 0][floor], reference(states[0], -1, "color")[floor]
    assert 0.3 < (theirs[:, 0] > theirs[:, 2]).mean() < 0.7
    assert ((ours[:, 0] > ours[:, 2]) == (theirs[:, 0] > theirs[:, 2])).mean() > 0.95


@pytest.mark.parametrize("mode", ["fixed", "track"])
def test_a_light_follows_its_body(gfx, mode):
    model = mujoco.MjModel.from_xml_string(f"""
        <mujoco><visual><headlight active="0"/></visual><worldbody>
          <camera pos="0 0 4" projection="orthographic" fovy="4"/>
          <geom type="plane" size="0 0 1"/>
          <body pos="0 0 1">
            <joint type="slide" axis="1 0 0"/>
            <geom size=".01" pos="0 1 0" euler="10 20 30"/>
            <light mode="{mode}" cutoff="20"/>
          </body>
        </worldbody></mujoco>""")
    data = mujoco.MjData(model)
    data.qpos = 1
    mujoco.mj_forward(model, data)
    worlds = ochre.mujoco.Worlds(gfx, model, 2, size=32)
    worlds.update(data, worlds=[1])
    middles = [np.argwhere(picture > 8).mean(axis=0) for picture in worlds.draw()["color"][:, 0, ..., 0]]
    np.testing.assert_allclose(middles, [(15.5, 15.5), (15.5, 23.5)], atol=0.1)


def test_the_headlight_follows_each_camera(gfx):
    model = mujoco.MjModel.from_xml_string("""
        <mujoco><visual><headlight ambient="0 0 0"/></visual><worldbody>
          <camera pos="0 0 3"/><camera pos="0 0 -3" euler="180 0 0"/><geom size="1"/>
        </worldbody></mujoco>""")
    front, back = ochre.mujoco.Worlds(gfx, model, 1, size=9).draw()["color"][0, :, 4, 4, :3]
    assert front.min() > 50
    np.testing.assert_allclose(front, back, atol=3)


def test_update_takes_the_chosen_states_or_all(gfx, model, states):
    worlds = ochre.mujoco.Worlds(gfx, model, 4, cameras="front", size=32, outputs="ids")
    assert (worlds.cameras, worlds.lights) == ([0], [0])
    rest, turned = states
    worlds.update([], worlds=[])
    worlds.update([turned], worlds=[1])
    worlds.update([turned, rest, turned, rest], worlds=[False, False, True, False])
    arrays = ([getattr(data, name) for data in (rest, rest, rest, turned)] for name in ("geom_xpos", "geom_xmat"))
    worlds.set_state(*arrays, worlds=[3])
    ids = worlds.draw()["ids"]
    assert (ids[0] != ids[1]).any()
    assert (ids[1:] == ids[1]).all()
    with pytest.raises(ValueError, match="for 1 worlds, but must be for 4"):
        worlds.update([rest])
    with pytest.raises(ValueError, match="mj_forward"):
        worlds.update([rest, rest, mujoco.MjData(model), rest])


def test_batched_data_on_the_gpu_gives_the_same_pictures(cuda_gfx, cuda, model, states):
    def batched(name):
        values = np.array([getattr(data, name) for data in states], np.float32)
        return DeviceArray(cuda, values.reshape(2, -1, 3, 3) if "mat" in name else values)

    worlds = ochre.mujoco.Worlds(cuda_gfx, model, 2, cameras="riding", size=32)
    worlds.update(
        SimpleNamespace(**{name: batched(name) for name in ("geom_xpos", "geom_xmat", "cam_xpos", "cam_xmat")})
    )
    worlds.draw()
    from_gpu = worlds.read()
    assert (from_gpu[0] != from_gpu[1]).any()
    with pytest.raises(ValueError, match="leave `worlds` out"):
        worlds.set_state(batched("geom_xpos"), batched("geom_xmat"), worlds=[1])
    worlds.update(states)
    worlds.draw()
    np.testing.assert_array_equal(from_gpu, worlds.read())


def test_mistakes_are_named(gfx, model):
    with pytest.raises(ValueError, match="no camera 'back'"):
        ochre.mujoco.Worlds(gfx, model, 1, cameras="back")
    with pytest.raises(ValueError, match=r"geom_xpos .* 10, 3\), not \(1, 9, 3\)"):
        ochre.mujoco.Worlds(gfx, model, 1).set_state(np.zeros((1, 9, 3)), np.zeros((1, 9, 9)))
