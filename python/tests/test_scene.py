import numpy as np
import pytest

import ochre
from conftest import box_of, moved
from ochre import _options, _structs

CORNERS = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]
FACES = [(0, 1, 2), (0, 2, 3)]


class OnlyDLPack:
    def __init__(self, values, device=(1, 0)):
        self.__dlpack__ = np.array(values).__dlpack__
        self.__dlpack_device__ = lambda: device


def test_arrays_of_draws_land_where_their_matrices_say(gfx):
    mesh = ochre.Mesh(gfx, CORNERS, FACES)
    material = ochre.Material(gfx, unlit=True)
    gfx.draw_mesh(mesh, [moved(), moved(-2, -1, 1)], material=material, tint=[(1, 0, 0), (0, 1, 0)], id=[7, 70000])
    out = gfx.render(["ids", "color", "depth"])
    assert box_of(out["ids"] == 7) == (16, 8, 24, 16)
    assert box_of(out["ids"] == 70000) == (0, 16, 8, 24)
    assert out["color"][12, 20].tolist() == [255, 0, 0, 255]
    assert out["color"][20, 4].tolist() == [0, 255, 0, 255]
    assert out["depth"][20, 4] == pytest.approx(4, abs=1e-3)
    assert not gfx.render("ids").any()


def test_a_texture_has_its_first_row_on_top_and_an_update_keeps_it(gfx):
    texels = np.array([[(255, 255, 0)], [(0, 255, 255)]], np.uint8)
    material = ochre.Material(gfx, unlit=True, base_color_map=ochre.Texture(gfx, texels), filter="nearest")
    material.update(base_color=(1, 0, 1))
    mesh = ochre.Mesh(gfx, CORNERS, FACES, uvs=[(0, 1), (1, 1), (1, 0), (0, 0)])
    gfx.draw_mesh(mesh, material=material)
    assert gfx.render()[(9, 14), 20, :3].tolist() == [[255, 0, 0], [0, 0, 255]]


@pytest.mark.parametrize("light", ["direct", "traced"])
def test_lights_add_up_by_lamberts_law(gfx, light):
    gfx.set_view(light=light, antialiasing="none", occlusion_strength=0, tracing_unbiased=True, tracing_samples=256)
    gfx.add_lights(color=[(np.pi, 0, 0), (0, np.pi, 0)], direction=[(0, 0, -1), (0, -np.sqrt(3), -1)])
    gfx.draw_mesh(ochre.Mesh(gfx, CORNERS, FACES), material=ochre.Material(gfx, base_color=(0.5, 0.5, 0.5), specular=0))
    np.testing.assert_allclose(gfx.render("linear")[9:15, 17:23].mean(axis=(0, 1)), (0.5, 0.25, 0, 1), atol=0.01)


def test_the_context_keeps_its_environment(gfx):
    gfx.set_environment(ochre.Environment(gfx, np.full((4, 8, 3), (0.25, 0.5, 1.0))), intensity=2)
    gfx.set_view(show_environment=True)
    np.testing.assert_allclose(gfx.render("linear")[0, 0, :3], (0.5, 1, 2), rtol=0.02)


def test_colours_in_bytes_are_srgb(gfx):
    mesh = ochre.Mesh(gfx, CORNERS, FACES, colors=np.full((4, 4), (200, 100, 30, 255), np.uint8))
    gfx.draw_mesh(mesh, material=ochre.Material(gfx, unlit=True))
    glow = ochre.Material(gfx, base_color=(0, 0, 0), specular=0, emissive=np.array((30, 100, 200), np.uint8))
    gfx.draw_mesh(mesh, moved(-1), material=glow)
    np.testing.assert_allclose(gfx.render()[12, (20, 12)], [(200, 100, 30, 255), (30, 100, 200, 255)], atol=1)


@pytest.mark.parametrize("intrinsics", [(50, 25, 9.5, 19.5), [(50, 0, 9.5), (0, 25, 19.5), (0, 0, 1)]])
def test_intrinsics_put_a_corner_on_its_pixel(gfx, intrinsics):
    gfx.set_camera(position=(0, 0, 5), intrinsics=intrinsics)
    gfx.draw_mesh(ochre.Mesh(gfx, CORNERS, FACES), id=1)
    assert box_of(gfx.render("ids") == 1) == (10, 15, 20, 20)


def test_rays_broadcast(gfx):
    gfx.draw_mesh(ochre.Mesh.shape(gfx, "cube"), OnlyDLPack(moved(z=-1)), id=3)
    hits = gfx.cast_rays([[(0.1, 0.2, 2)], [(4, 0, 2)]], (0, 0, -7), reach=[1, 9])
    gfx.render()
    np.testing.assert_allclose(hits.distance, [[np.inf, 2.5], [np.inf, np.inf]], rtol=1e-5)
    assert hits.id.tolist() == [[0, 3], [0, 0]]
    np.testing.assert_allclose(hits.normal[0, 1], (0, 0, 1), atol=1e-4)
    assert gfx.cast_rays((0, 0, 0), (0, 0, 1)).distance == np.inf
    assert gfx.cast_rays(np.zeros((0, 3)), (0, 0, 1)).normal.shape == (0, 3)


def test_a_model_is_described_posed_and_drawn(gfx, square):
    model = ochre.Model(gfx, square)
    assert (model.nodes, model.clips, model.variants) == (["eye", "square"], [("slide", 2)], ["blue"])
    assert model.bounds.tolist() == [[0, 0, 0], [1, 1, 0]]
    np.testing.assert_allclose(model.node_matrices("slide", [1, 9])[:, 1], [moved(0.5), moved(1)])
    gfx.draw_model(model, moved(y=-1), clip="slide", time=1, variant="blue", id=10, id_per_node=True)
    out = gfx.render(["ids", "albedo"])
    assert box_of(out["ids"] == 11) == (20, 16, 28, 24)
    assert out["albedo"][20, 24].tolist() == [0, 0, 255, 255]
    with pytest.raises(ochre.ArgumentError, match="no clip 'run'"):
        model.node_matrices("run")


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda gfx, mesh: ochre.Mesh(gfx, np.zeros((3, 2))), ValueError, r"positions .*\(\.\.\., 3\), not \(3, 2\)"),
        (lambda gfx, mesh: ochre.Mesh(gfx, CORNERS, [(0, 1, 9)]), ochre.ArgumentError, "9"),
        (lambda gfx, mesh: ochre.Mesh(gfx, CORNERS, [(0, 1, -1)]), ValueError, "faces must be from 0"),
        (lambda gfx, mesh: ochre.Mesh(gfx, CORNERS, [(0, 1, 1.5)]), TypeError, "whole numbers"),
        (lambda gfx, mesh: ochre.Mesh(gfx, CORNERS, FACES, uvs=[(0, 0)]), ValueError, r"uvs .*\(4, 2\)"),
        (lambda gfx, mesh: ochre.Mesh(gfx, OnlyDLPack(CORNERS, (2, 0))), TypeError, "positions is on a GPU"),
        (lambda gfx, mesh: ochre.Mesh(CORNERS, CORNERS), TypeError, "ochre.Context"),
        (lambda gfx, mesh: ochre.Material(gfx, roughnes=1), TypeError, "did you mean 'roughness'"),
        (lambda gfx, mesh: ochre.Material(gfx, roughness=[1, 0]), ValueError, "roughness takes one value"),
        (lambda gfx, mesh: ochre.Texture(gfx, np.zeros((2, 2, 3), int)), TypeError, r"uint8.*int64 .*2, 3\)"),
        (lambda gfx, mesh: ochre.Material(gfx, base_color=(200.0, 100, 30)), ValueError, "0 to 1, but has 200"),
        (lambda gfx, mesh: ochre.Mesh(gfx, CORNERS, FACES, colors=[(255, 0, 0)] * 4), ValueError, "uint8"),
        (lambda gfx, mesh: ochre.Material(gfx, base_color_map=np.zeros((2, 2, 3))), TypeError, "not ndarray; make"),
        (lambda gfx, mesh: gfx.set_camera(intrinsics=np.ones((3, 3))), ValueError, "no skew"),
        (lambda gfx, mesh: gfx.draw_mesh(mesh, material=mesh), TypeError, "ochre.Material, not Mesh"),
        (lambda gfx, mesh: gfx.draw_mesh(mesh, [moved()] * 2, id=[1, 2, 3]), ValueError, r"id has \(3,\)"),
        (lambda gfx, mesh: gfx.draw_mesh(mesh, moved(np.nan)), ochre.ArgumentError, "finite"),
        (lambda gfx, mesh: gfx.set_camera(position=(0, 0, 1), fov_y=60), ochre.ArgumentError, "camera"),
        (lambda gfx, mesh: gfx.render("colour"), ValueError, "not 'colour'"),
    ],
)
def test_a_bad_call_is_named_and_the_next_frame_is_fine(gfx, call, error, words):
    mesh = ochre.Mesh(gfx, CORNERS, FACES)
    with pytest.raises(error, match=words):
        call(gfx, mesh)
    gfx.draw_mesh(mesh, id=1)
    assert gfx.render("ids").sum() == 64


@pytest.mark.parametrize(
    ("layout", "options"),
    [("asset", "Model"), ("texture", "Texture"), ("material", "Material"), ("light", "Light"), ("view", "View")],
)
def test_the_types_list_the_extensions_keywords(layout, options):
    assert _structs.LAYOUTS[layout].fields.keys() == getattr(_options, options + "Options").__annotations__.keys()
