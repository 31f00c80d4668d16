"""Textures of random squares, which lie where MuJoCo's renderer puts them."""

import numpy as np
import pytest

mujoco = pytest.importorskip("mujoco")

import ochre.mujoco  # noqa: E402

WIDTH, HEIGHT, SQUARE = 320, 256, 32
SOLIDS = [
    'type="box" size=".35 .2 .25"',
    'size=".35"',
    'type="ellipsoid" size=".4 .2 .3"',
    'type="cylinder" size=".25 .35"',
    'type="capsule" size=".22 .3"',
]


def model_with(geoms):
    model = mujoco.MjModel.from_xml_string(f"""
        <mujoco>
          <visual><headlight ambient="1 1 1" diffuse="0 0 0" specular="0 0 0"/></visual>
          <default><material specular="0"/></default>
          <asset>
            <texture name="flat" type="2d" builtin="flat" width="64" height="64"/>
            <texture name="cube" type="cube" builtin="gradient" width="64"/>
            <texture type="skybox" builtin="gradient" width="64"/>
            <material name="0" texture="flat"/><material name="1" texture="flat" texrepeat="2 3" texuniform="true"/>
            <material name="2" texture="cube"/><material name="3" texture="cube" texuniform="true"/>
          </asset>
          <worldbody>
            <camera pos="0 -4 0" xyaxes="1 0 0 0 0 1" fovy="56"/><camera pos="1 3 3" xyaxes="-3 1 0 0 -1 1" fovy="56"/>
            {geoms}
          </worldbody>
        </mujoco>""")
    squares = np.random.default_rng(0).integers(0, 256, (model.tex_height.sum() // SQUARE, 64 // SQUARE, 3))
    model.tex_data = squares.repeat(SQUARE, 0).repeat(SQUARE, 1).ravel()
    return model


@pytest.mark.skipif(mujoco.mj_version() < 3012000, reason="older versions lay 2D textures on solids in another way")
def test_solids_and_the_sky_match_mujocos_renderer(gfx):
    model = model_with(
        "".join(
            f'<geom {solid} material="{row}" pos="{column - 2} 0 {1.5 - row}" euler="35 20 30"/>'
            for row in range(4)
            for column, solid in enumerate(SOLIDS)
        )
    )
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    surfaces = ochre.mujoco.Worlds(gfx, model, 1, size=(WIDTH, HEIGHT), outputs=["albedo", "ids"]).draw()
    worlds = ochre.mujoco.Worlds(gfx, model, 1, groups=[], size=(WIDTH, HEIGHT), tonemap="none")
    sky, albedos, ids = worlds.draw()["color"][0], surfaces["albedo"][0], surfaces["ids"][0]
    with mujoco.Renderer(model, HEIGHT, WIDTH) as renderer:
        theirs = np.array([renderer.update_scene(data, camera) or renderer.render() for camera in range(2)], int)
    ours = np.where(ids[..., None] > 0, albedos, sky)[..., :3]
    is_alike = abs(ours - theirs).max(axis=-1) < 40  # which two random colours are in 1 case of 40
    shares = [is_alike[ids == id].mean() for id in range(1 + model.ngeom)]
    assert min(shares) > 0.8  # the rest is on the edges of squares

    worlds.set_environments(background=(1, 0, 0))
    assert (worlds.draw()["color"] == (255, 0, 0, 255)).all()


def test_a_pattern_that_cannot_be_drawn_gives_a_warning(gfx):
    with pytest.warns(ochre.OchreWarning, match="geom 'floor' loses the pattern of texture 1") as caught:
        ochre.mujoco.Worlds(gfx, model_with('<geom name="floor" type="plane" size="1 1 1" material="2"/>'), 1)
    assert caught[0].filename == __file__
