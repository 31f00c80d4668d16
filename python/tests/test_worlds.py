import gc

import numpy as np
import pytest

import ochre
from conftest import box_of, corners_of, moved, square_worlds
from ochre import _options, _structs

TURNED = np.array([[0, -1, 0], [1, 0, 0], [0, 0, 1]])  # a quarter turn about Z
HALF = np.sqrt(0.5)


@pytest.mark.parametrize(
    ("format", "whole", "rotation"),
    [
        ("4x4", [[0, -1, 0, 0], [1, 0, 0, -1], [0, 0, 1, 0], [0, 0, 0, 1]], TURNED),
        ("3x4", [[0, -1, 0, 0], [1, 0, 0, -1], [0, 0, 1, 0]], TURNED.ravel()),
        ("xyzw", [0, -1, 0, 0, 0, HALF, HALF], [0, 0, HALF, HALF]),
        ("wxyz", [0, -1, 0, HALF, 0, 0, HALF], [HALF, 0, 0, HALF]),
    ],
)
def test_poses_in_each_format(gfx, format, whole, rotation):
    worlds = square_worlds(gfx, 4, pose_format=format)
    worlds.set_poses([whole], first=1, worlds=[1])
    worlds.set_pose_parts([[(1, 0, 0)]], [[rotation]], first=1, worlds=[False, False, True, False])
    worlds.set_pose_parts([(-2, 1, 0)], first=1, worlds=slice(3, None))
    ids = worlds.draw()["ids"]
    assert (ids.shape, ids.dtype) == ((4, 1, 16, 16), np.int32)
    assert corners_of(ids) == [(8, 4), (4, 8), (8, 4), (0, 0)]


def test_each_world_has_its_own_look(gfx):
    worlds = square_worlds(gfx, 4)
    worlds.set_tints([[(1, 0, 0)], [(0, 1, 0)]], worlds=[1, 0])
    worlds.set_materials(ochre.Material(gfx, unlit=True, base_color=(0, 0, 1)), worlds=2)
    worlds.set_visible([[True], [True], [True], [False]])
    worlds.set_environments(background=[(0, 0, 0)] * 3 + [(1, 0, 1)])
    gc.collect()
    assert worlds.draw()["color"][:, 0, 6, 10, :3].tolist() == [[0, 255, 0], [255, 0, 0], [0, 0, 255], [255, 0, 255]]


def test_lights_and_panoramas(gfx):
    worlds = square_worlds(gfx, 2, lights=2)
    worlds.set_materials(ochre.Material(gfx, specular=0))
    worlds.set_environments([None, ochre.Environment(gfx, np.full((4, 8, 3), (0, 0, 0.5)))], ambient=(0, 0, 0))
    worlds.set_lights(color=[(np.pi / 2, 0, 0), (0, np.pi, 0)], direction=(0, 0, -1), worlds=[0])
    np.testing.assert_allclose(worlds.draw()["color"][:, 0, 6, 10, :3], [(188, 255, 0), (0, 0, 188)], atol=2)


def test_cameras_with_intrinsics_and_distortion(gfx):
    worlds = square_worlds(gfx, 1, cameras=2)
    lenses = {"distortion": ["none", "opencv"], "coefficients": [(0, 0), (-1, 0)]}
    worlds.set_cameras(position=(0, 0, 3), intrinsics=(30, 30, 1.5, 13.5), **lenses)
    plain, bent = worlds.draw()["ids"][0] == 5
    assert box_of(plain) == (2, 4, 12, 14)
    assert bent[13].sum() == 9  # 30 x (1 - x^2), with x = 1/3, is 8.9


def test_a_camera_keeps_the_fields_that_are_not_named(gfx):
    worlds = square_worlds(gfx)
    worlds.set_poses([moved(1)])
    worlds.set_cameras(pose=0)
    with pytest.raises(ochre.ArgumentError):
        worlds.set_cameras(pose=2)
    worlds.set_cameras(distortion="opencv", coefficients=(1, 1), fov_y=1, worlds=[1])
    worlds.set_cameras(distortion="none", fov_y=2 * np.arctan(4 / 5), worlds=[1])
    worlds.set_cameras(pose=None, worlds=[2])
    assert corners_of(worlds.draw()["ids"]) == [(4, 4), (6, 6), (8, 4)]


def test_lights_and_environments_keep_the_fields_that_are_not_named(gfx):
    worlds = square_worlds(gfx)
    worlds.set_materials(ochre.Material(gfx, specular=0))
    worlds.set_lights(color=(0, 1, 0), direction=(0, 0, -1))
    worlds.set_environments(ochre.Environment(gfx, np.full((4, 8, 3), (0, 0, 0.25))), ambient=(0, 0, 0))
    worlds.set_lights(color=(np.pi / 4, 0, 0))
    worlds.set_environments(exposure=[1, 2, 2])
    worlds.set_environments(None, worlds=[2])
    gc.collect()
    expected = [(137, 0, 137), (188, 0, 188), (188, 0, 0)]
    np.testing.assert_allclose(worlds.draw()["color"][:, 0, 6, 10, :3], expected, atol=2)


def test_one_value_is_for_every_slot_unless_one_is_named(gfx):
    worlds = square_worlds(gfx, objects=2)
    worlds.set_objects(ochre.Mesh.shape(gfx, "quad"), transform=moved(-1, -1), first=1)
    worlds.set_materials(ochre.Material(gfx, unlit=True))
    worlds.set_tints(np.array([[(255, 128, 0)], [(0, 255, 0)], [(0, 0, 255)]], np.uint8))
    worlds.set_visible(False, worlds=[1])
    worlds.set_visible(False, worlds=[2], first=0)
    expected = [[(255, 128, 0)] * 2, [(0, 0, 0)] * 2, [(0, 0, 0), (0, 0, 255)]]
    np.testing.assert_allclose(worlds.draw()["color"][:, 0, (6, 12), (10, 4), :3], expected, atol=1)


def test_a_cut_hides_a_jump(gfx):
    worlds = ochre.Worlds(gfx, 2, poses=1, size=16, outputs="motion")
    worlds.set_objects(ochre.Mesh.shape(gfx, "quad"), pose=0)
    worlds.set_cameras(position=(0, 0, 5), ortho_half_height=2)
    worlds.draw()
    worlds.set_poses([moved(1)])
    worlds.cut([])
    worlds.cut([1])
    assert (abs(worlds.draw()["motion"][:, 0, 8, 12, 0]) > 1e-3).tolist() == [True, False]


def test_a_subset_leaves_the_others_pictures(gfx):
    worlds = square_worlds(gfx)
    worlds.draw()
    worlds.set_poses([moved(-1)], first=1)
    assert corners_of(worlds.draw([])["ids"]) == [(8, 4)] * 3
    assert corners_of(worlds.draw([2])["ids"]) == [(8, 4), (8, 4), (4, 4)]
    assert corners_of(worlds.read("ids", [2, 0])) == [(4, 4), (8, 4)]


def test_a_model_rides_on_its_nodes(gfx, square):
    worlds, model = square_worlds(gfx, 2), ochre.Model(gfx, square)
    assert model.count_objects() == 1
    worlds.set_poses(model.node_matrices("slide", [1, 2]))
    worlds.set_model(model, by_node=True, id=4, id_per_node=True)
    del model
    assert corners_of(worlds.draw()["ids"]) == [(10, 4), (12, 4)]


def test_slots_let_go_of_what_they_no_longer_use(gfx):
    worlds = square_worlds(gfx)
    gc.collect()
    before = gfx.stats().resources
    for _ in range(3):
        worlds.set_materials(ochre.Material(gfx))
    assert gfx.stats().resources == before
    worlds.close()
    with pytest.raises(ochre.ArgumentError, match="closed"):
        worlds.draw()


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda worlds: worlds.set_poses(np.zeros((3, 2, 7))), ValueError, r"poses, 4, 4\), not \(3, 2, 7\)"),
        (lambda worlds: worlds.set_poses(np.zeros((2, 2, 4, 4))), ValueError, r"\(3, poses\)"),
        (lambda worlds: worlds.set_poses(np.zeros((3, 4, 4))), ValueError, r"do not fit.*\(3, 1\)"),
        (lambda worlds: worlds.set_pose_parts(np.zeros((2, 3)), np.zeros((1, 9))), ValueError, "but rotations"),
        (lambda worlds: worlds.set_tints((1, 1, 1), first=-1), ValueError, "do not fit"),
        (lambda worlds: worlds.set_cameras(pose=2), ochre.ArgumentError, "pose"),
        (lambda worlds: worlds.draw([3]), ValueError, "no world 3"),
        (lambda worlds: worlds.draw([-1]), ValueError, "no world -1: they go from 0 to 2"),
        (lambda worlds: worlds.draw("color"), TypeError, "a dict of the outputs"),
        (lambda worlds: worlds.set_tints((200, 100, 30)), ValueError, "uint8"),
        (lambda worlds: worlds.set_objects(None, transform=moved(1).T), ValueError, r"\[:3, 3\]; is it transposed"),
        (lambda worlds: worlds.draw([1, 1]), ValueError, "twice"),
        (lambda worlds: worlds.read("depth"), ValueError, "color, ids"),
        (lambda worlds: worlds.poses, TypeError, "device='cuda'"),
    ],
)
def test_bad_calls_are_named(gfx, call, error, words):
    with pytest.raises(error, match=words):
        call(square_worlds(gfx))


def test_the_types_list_the_extensions_keywords():
    assert _structs.LAYOUTS["world_camera"].fields.keys() == _options.WorldCameraOptions.__annotations__.keys() - {
        "intrinsics"
    }
    assert _structs.LAYOUTS["world_environment"].fields.keys() == {
        "panorama",
        *_options.WorldEnvironmentOptions.__annotations__,
    }
