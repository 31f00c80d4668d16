"""What a model has besides geoms: sites, tendons, flexes, skins and lights that move."""

from types import SimpleNamespace

import numpy as np
import pytest

from mock_cuda import DeviceArray

mujoco = pytest.importorskip("mujoco")

import ochre.mujoco  # noqa: E402

SIDE = 128
CORDS = """
<mujoco>
  <visual><quality offsamples="0" numslices="48" numstacks="24"/></visual>
  <default><tendon width=".06"/><site group="3"/></default>
  <worldbody>
    <camera pos="0 -4 0" xyaxes="1 0 0 0 0 1" projection="orthographic" fovy="4"/>
    <site name="post" pos="-1.6 0 1"/><site name="over" pos="0 0 2"/><site name="hook" pos="1.7 0 1.7"/>
    <site name="peg" pos="-.6 0 -.3"/><site name="nail" pos="-1.7 0 0"/><site name="tack" pos="-1.7 0 -.8"/>
    <geom name="drum" size=".3" pos="-.4 0 .8"/>
    <body pos="1 0 1.4">
      <joint name="lift" type="slide"/><geom size=".1"/>
      <site name="end"/><site name="tail" pos=".3 0 -1.2"/>
      <site name="goal" type="box" size=".2 .1 .15" pos=".6 0 -.5" euler="0 20 0" group="0"/>
    </body>
    <flexcomp name="rope" type="grid" dim="1" count="4 1 1" spacing=".5 .5 .5" pos="0 0 -1.7" radius=".08">
      <edge equality="true"/>
    </flexcomp>
  </worldbody>
  <tendon>
    <fixed><joint joint="lift" coef="1"/></fixed>
    <spatial name="wrapped">
      <site site="post"/><geom geom="drum" sidesite="over"/><site site="end"/>
      <pulley divisor="2"/><site site="hook"/><site site="end"/>
    </spatial>
    <spatial name="string" range="0 2.6"><site site="peg"/><site site="tail"/></spatial>
    <spatial name="taut" range="0 .8"><site site="nail"/><site site="tack"/></spatial>
  </tendon>
</mujoco>"""
FIELDS = [
    "geom_xpos",
    "geom_xmat",
    "site_xpos",
    "site_xmat",
    "wrap_xpos",
    "wrap_obj",
    "ten_wrapadr",
    "ten_wrapnum",
    "flexvert_xpos",
]


def state_of(model, qpos):
    data = mujoco.MjData(model)
    data.qpos[: len(qpos)] = qpos
    mujoco.mj_forward(model, data)
    return data


@pytest.fixture(scope="module")
def model():
    return mujoco.MjModel.from_xml_string(CORDS)


@pytest.fixture(scope="module")
def states(model):
    """In the second the tendon wraps round the drum, so the later ones' points lie further on in MuJoCo's arrays."""
    states = [state_of(model, [0]), state_of(model, [-0.7, 0, 0, 0.3])]
    assert states[1].ten_wrapnum[1] == states[0].ten_wrapnum[1] + 2
    return states


def test_sites_tendons_and_ropes_match_mujocos_renderer(gfx, model, states):
    worlds = ochre.mujoco.Worlds(gfx, model, 2, size=SIDE, outputs="ids", lod_error=0)
    worlds.update(states)
    named = [("site", "goal"), ("tendon", "wrapped"), ("tendon", "string"), ("tendon", "taut"), ("flex", "rope")]
    assert set(worlds.ids) == {1, 2, *(worlds.id_of(*pair) for pair in named)}
    with mujoco.Renderer(model, SIDE, SIDE) as renderer:
        renderer.enable_segmentation_rendering()
        for data, ids in zip(states, worlds.draw()["ids"][:, 0], strict=True):
            renderer.update_scene(data, 0)
            segments = renderer.render()
            for kind, name in named:
                type = getattr(mujoco.mjtObj, f"mjOBJ_{kind.upper()}")
                theirs = (segments == (mujoco.mj_name2id(model, type, name), int(type))).all(axis=-1)
                assert theirs.sum() > 90
                # MuJoCo leaves a rope's ends and joints open.
                assert ((ids == worlds.id_of(kind, name)) != theirs).sum() < 0.1 * theirs.sum(), name


def test_a_string_hangs_as_a_catenary(gfx):
    """cosh(x) from -1 to 1 is 2 sinh(1) long."""
    model = mujoco.MjModel.from_xml_string(f"""
        <mujoco><worldbody>
          <camera pos="0 0 -3" euler="180 0 0" projection="orthographic" fovy="2"/>
          <site name="a" pos="-1 0 0"/><site name="b" pos="1 0 0"/><body pos="0 5 0"><joint/><geom size="1"/></body>
        </worldbody><tendon>
          <spatial range="0 {2 * np.sinh(1)}" width=".001"><site site="a"/><site site="b"/></spatial>
        </tendon></mujoco>""")
    depth = ochre.mujoco.Worlds(gfx, model, 1, size=9, outputs="depth", lod_error=0).draw()["depth"][0, 0, 4]
    np.testing.assert_allclose(depth, 3 + np.cosh(np.linspace(-8 / 9, 8 / 9, 9)) - np.cosh(1), atol=0.004)


class Downloadable(DeviceArray):
    """As Warp's arrays are."""

    def __init__(self, cuda, values):
        super().__init__(cuda, values)
        self.numpy = values.copy


def test_cords_follow_a_state_on_the_gpu_and_chosen_worlds(cuda_gfx, cuda, model, states):
    def drawn(update):
        worlds = ochre.mujoco.Worlds(cuda_gfx, model, 2, size=32, outputs="ids")
        update(worlds)
        worlds.draw()
        return worlds.read("ids")

    arrays = {name: np.array([getattr(data, name) for data in states]) for name in FIELDS}
    on_gpu = SimpleNamespace(**{name: Downloadable(cuda, array) for name, array in arrays.items()})
    expected = drawn(lambda worlds: worlds.update(states))
    assert (expected[0] != expected[1]).any()
    np.testing.assert_array_equal(drawn(lambda worlds: worlds.update(on_gpu)), expected)
    np.testing.assert_array_equal(drawn(lambda worlds: worlds.set_state(**arrays, worlds=[1])), expected)


def test_a_state_must_have_all_that_moves(gfx, model, states):
    geoms = states[1].geom_xpos, states[1].geom_xmat
    with pytest.raises(ValueError, match="lacks site_xpos and site_xmat"):
        ochre.mujoco.Worlds(gfx, model, 1).set_state(*geoms)
    with pytest.raises(ValueError, match="lacks wrap_xpos"):
        ochre.mujoco.Worlds(gfx, model, 1, omit="sites").set_state(*geoms)
    bare = ochre.mujoco.Worlds(gfx, model, 1, omit=["sites", "tendons", "flexes"])
    bare.set_state(*geoms)
    assert bare.ids == [1, 2]
    with pytest.raises(ValueError, match="omit takes"):
        ochre.mujoco.Worlds(gfx, model, 1, omit="tendon")


SURFACES = {
    "flexes": """<worldbody><flexcomp name="sheet" type="grid" dim="2" count="2 2 1" spacing="1 1 1" group="1">
                   <edge equality="true"/></flexcomp></worldbody>""",
    "skins": """<deformable><skin name="sheet" vertex="0 0 0 1 0 0 0 1 0" face="0 1 2" group="1">
                  <bone body="world" bindpos="0 0 0" bindquat="1 0 0 0" vertid="0 1 2" vertweight="1 1 1"/>
                </skin></deformable>""",
}


@pytest.mark.parametrize("kind", SURFACES)
def test_a_surface_that_bends_is_refused_unless_it_is_left_out(gfx, kind):
    model = mujoco.MjModel.from_xml_string(f'<mujoco><worldbody><geom size="1"/></worldbody>{SURFACES[kind]}</mujoco>')
    with pytest.raises(ochre.UnsupportedError, match=f"{kind[:4]} 'sheet' .* omit='{kind}'"):
        ochre.mujoco.Worlds(gfx, model, 1)
    assert ochre.mujoco.Worlds(gfx, model, 1, omit=kind).ids == [1]
    assert ochre.mujoco.Worlds(gfx, model, 1, groups=[0]).ids == [1]


@pytest.mark.parametrize(
    ("mode", "qpos"), [('mode="targetbody" target="mark"', [0, 0, -1]), ('dir="1 0 0"', [np.arctan(1 / 4), 0, 0])]
)
def test_a_light_turns_with_its_target_or_its_body(gfx, mode, qpos):
    """It starts level, towards a wall 4 away, and then shines 1 lower. Its body has no geom."""
    model = mujoco.MjModel.from_xml_string(f"""
        <mujoco><visual><headlight active="0"/></visual><worldbody>
          <camera xyaxes="0 -1 0 0 0 1" projection="orthographic" fovy="4"/>
          <geom type="plane" size="0 0 1" pos="4 0 0" zaxis="-1 0 0"/>
          <body>
            <joint axis="0 1 0"/><inertial pos="0 0 0" mass="1" diaginertia="1 1 1"/><light {mode} cutoff="5"/>
          </body>
          <body name="mark" pos="4 0 0"><joint type="slide" axis="0 1 0"/><joint type="slide"/><geom size=".01"/></body>
        </worldbody></mujoco>""")
    worlds = ochre.mujoco.Worlds(gfx, model, 2, size=32)
    worlds.update(state_of(model, qpos), worlds=[1])
    middles = [np.argwhere(picture > 8).mean(axis=0) for picture in worlds.draw()["color"][:, 0, ..., 0]]
    np.testing.assert_allclose(middles, [(15.5, 15.5), (23.5, 15.5)], atol=0.3)

    data = state_of(model, qpos)
    with pytest.raises(ValueError, match=r"lacks light_xpos and light_xdir.*still_lights"):
        worlds.set_state(data.geom_xpos, data.geom_xmat)
    still = ochre.mujoco.Worlds(gfx, model, 1, size=32, still_lights=True)
    still.set_state(data.geom_xpos, data.geom_xmat)
    np.testing.assert_allclose(np.argwhere(still.draw()["color"][0, 0, ..., 0] > 8).mean(axis=0), 15.5, atol=0.3)
