import json
import re

import numpy as np
import pytest

import ochre
from conftest import box_of
from ochre import _options


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({}, ""),
        (
            {
                "orbit": (-30, 50),
                "margin": 0.2,
                "env_rotation": 33.3,
                "background": "white",
                "file_lights": False,
                "ground": "shadow",
            },
            "--orbit -30,50 --margin 0.2 --env-rotation 33.3 --background white --file-lights off --ground shadow",
        ),
        (
            {
                "orbit": (40, 60, 3),
                "target": (0.5, 0.25, 0),
                "fov": 51.3,
                "background": "#20a0f0",
                "tonemap": "agx",
                "exposure": 1.5,
                "clip": "slide",
                "time": 0.5,
                "variant": 0,
                "samples": 2,
            },
            "--orbit 40,60,3 --target 0.5,0.25,0 --fov 51.3 --background #20a0f0 --tonemap agx "
            "--exposure 1.5 --clip slide --time 0.5 --variant 0 --samples 2",
        ),
        (
            {"camera": 0, "background": "transparent", "light": "traced", "samples": 2, "bounces": 2, "denoise": False},
            "--camera 0 --background transparent --light traced --samples 2 --bounces 2 --denoise off",
        ),
    ],
)
def test_render_gives_the_commands_bytes(square, command, tmp_path, options, words):
    command("render", square, "-o", tmp_path / "a.png", "--size", "48x32", *words.split())
    picture = ochre.render(square, size=(48, 32), **options)
    assert picture.shape == (32, 48, 4)
    assert picture.std(axis=(0, 1)).max() > 10
    np.testing.assert_array_equal(picture, ochre.load_image(tmp_path / "a.png"), strict=True)


def test_a_studio_gives_each_output_at_each_time(square):
    with ochre.Studio(square, variant="blue") as studio:
        for time, left in [(0, 16), (2, 24)]:
            out = studio.render(["depth", "ids", "normals", "albedo"], size=32, camera=0, time=time)
            assert box_of(out["ids"] == 2) == (left, 8, left + 8, 16)
            np.testing.assert_allclose(out["depth"], 5 * (out["ids"] == 2), atol=1e-4)
            np.testing.assert_allclose(out["normals"][12, left + 4], (0, 0, 1, 1), atol=1e-3)
            assert out["albedo"][12, left + 4].tolist() == [0, 0, 255, 255]
    with pytest.raises(ochre.ArgumentError, match="closed"):
        studio.render()


def test_files_are_written_once(square, tmp_path):
    views = [{"output": tmp_path / f"{n}.png", "orbit": np.array([20 * n, 80, 4])} for n in range(2)]
    assert ochre.render_files(square, views=views, size=32, shard=(2, 2)) == 1
    assert not (tmp_path / "0.png").exists()
    assert ochre.render_files(square, views=views, size=32) == 1
    np.testing.assert_array_equal(
        ochre.load_image(tmp_path / "1.png"), ochre.render(square, size=32, orbit=(20, 80, 4))
    )


def test_every_option_of_the_command_is_a_keyword(command):
    options = {word.replace("-", "_") for word in re.findall(r"--([a-z-]+)", command("--help"))}
    assert "env_rotation" in options
    assert options - _options.FilesOptions.__annotations__.keys() <= {"output", "json", "help", "version"}


def test_info_is_the_commands(square, command):
    assert ochre.info(square) == json.loads(command("info", square, "--json"))


def test_readers_in_cpp_work_beside_numpys_runtime(tmp_path):
    """The wheel brings a second C++ runtime into the process, and assimp uses its streams and exceptions."""
    (tmp_path / "a.dae").write_text("""<?xml version="1.0"?><COLLADA version="1.4.1">
        <library_geometries><geometry id="g"><mesh>
          <source id="p"><float_array id="a" count="9">0 0 0 1.75 0 0 0 1 0</float_array><technique_common>
            <accessor source="#a" count="3" stride="3"><param name="X"/><param name="Y"/><param name="Z"/></accessor>
          </technique_common></source>
          <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
          <triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles>
        </mesh></geometry></library_geometries>
        <library_visual_scenes><visual_scene id="s"><node><instance_geometry url="#g"/></node></visual_scene>
        </library_visual_scenes><scene><instance_visual_scene url="#s"/></scene></COLLADA>""")
    assert "1.75" in json.dumps(ochre.info(tmp_path / "a.dae"))
    (tmp_path / "b.dae").write_text("<?xml version='1.0'?><COLLADA version='1.4.1'><scene>")
    with pytest.raises(ochre.FormatError, match=r"b\.dae"):
        ochre.info(tmp_path / "b.dae")


def test_frames_follow_the_clip(square):
    frames = ochre.render_frames(square, clip="slide", fps=1, camera=0, size=32, background="transparent")
    assert [box_of(frame[..., 3] > 127) for frame in frames[:2]] == [(16, 8, 24, 16), (20, 8, 28, 16)]


def test_bad_models_are_all_named_and_the_rest_are_drawn(square, tmp_path):
    bad = [tmp_path / "first.glb", tmp_path / "second.glb"]
    for path in bad:
        path.write_text("{")
    with pytest.raises(ochre.FormatError, match=r"first\.glb"), pytest.warns(ochre.OchreWarning, match=r"second\.glb"):
        ochre.render_files([*bad, square], tmp_path / "out/{name}.png", size=32)
    assert [path.stem for path in (tmp_path / "out").glob("*.png")] == [square.stem]


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"sise": 3}, TypeError, "did you mean 'size'"),
        ({"size": 0}, ValueError, "size takes"),
        ({"size": 2.5}, TypeError, "whole numbers"),
        ({"size": 20000}, ochre.ArgumentError, "16384"),
        ({"tonemap": "filmic"}, ValueError, "'agx' or 'none', not 'filmic'"),
        ({"background": "#12"}, ValueError, "#RRGGBB"),
        ({"orbit": (1,)}, ValueError, "theta"),
        ({"camera": 0, "orbit": (1, 2)}, ValueError, "cannot go with"),
        ({"exposure": 0}, ValueError, "above zero"),
        ({"denoise": "off"}, TypeError, "booleans"),
        ({"clip": "run"}, ochre.Error, "run"),
        ({"env": "absent.hdr"}, OSError, "absent.hdr"),
        ({"device": "no such GPU"}, ochre.Error, "no such GPU"),
    ],
)
def test_bad_options_are_named(square, options, error, words):
    with pytest.raises(error, match=words):
        ochre.render(square, **options)


def test_bad_files_raise_and_repairs_warn(gfx, square, tmp_path):
    with pytest.raises(ochre.FileError, match=r"absent\.glb"):
        ochre.Model(gfx, tmp_path / "absent.glb")
    text = square.read_text()
    square.write_text(text[:50])
    with pytest.raises(ochre.FormatError, match="Stück"):
        ochre.Model(gfx, square)
    square.write_text(text.replace('"translation": [0, 0, 5]', '"translation": [0, 0]'))
    with pytest.warns(ochre.OchreWarning, match="translation") as caught:
        ochre.Model(gfx, square)
    assert caught[0].filename == __file__
    with pytest.raises(ochre.FormatError, match="translation"):
        ochre.Model(gfx, square, strict=True)


@pytest.mark.parametrize(("name", "dtype"), [("a.png", np.uint8), ("a.exr", np.float16)])
def test_images_come_back_from_files(tmp_path, name, dtype):
    image = np.arange(60).reshape(5, 4, 3).astype(dtype)
    ochre.save_image(tmp_path / name, image[::-1])
    np.testing.assert_array_equal(ochre.load_image(tmp_path / name)[::-1, :, :3], image)
