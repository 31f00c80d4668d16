import json
import re
import subprocess
import sys
from importlib.util import find_spec
from types import SimpleNamespace

import numpy as np
import pytest

import ochre
from conftest import CHECKOUT, write_model
from mock_cuda import AsHost


def run_samples(page):
    text, names = page.read_text(), {}
    for sample in re.finditer(r"^```python\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
        lines_before = "\n" * text.count("\n", 0, sample.start(1))
        exec(compile(lines_before + sample[1], page, "exec"), names)


def test_the_samples_run_in_order(tmp_path, monkeypatch, cuda):
    """NumPy stands in for PyTorch, on the mock's GPU."""
    pytest.importorskip("mujoco")
    monkeypatch.setitem(sys.modules, "torch", SimpleNamespace(from_dlpack=lambda array: np.from_dlpack(AsHost(array))))
    monkeypatch.chdir(tmp_path)
    write_model(tmp_path / "chair.glb")
    run_samples(CHECKOUT / "docs/python.md")
    assert (tmp_path / "out/chair/transforms.json").exists()


def test_the_guide_makes_a_sheet_of_different_robots(tmp_path, monkeypatch):
    pytest.importorskip("mujoco")
    monkeypatch.chdir(tmp_path)
    run_samples(CHECKOUT / "docs/guide-robots.md")
    sheet = ochre.load_image(tmp_path / "robots.png")
    assert (sheet[:64, :64] != sheet[:64, 64:128]).any()


def test_the_benchmark_draws_its_robots(square, tmp_path):
    options = ["-n", "2", "--size", "32", "--frames", "2", "-o", tmp_path / "a.png"]
    line = subprocess.check_output([sys.executable, CHECKOUT / "python/bench/worlds.py", square, *options])
    assert json.loads(line)["ms_per_frame"] > 0
    assert ochre.load_image(tmp_path / "a.png").shape == (32, 64, 4)


@pytest.mark.skipif(not find_spec("torch"), reason="there is no PyTorch")
def test_the_example_moves_each_robot_its_own_way(tmp_path):
    subprocess.run([sys.executable, CHECKOUT / "python/examples/robots.py"], check=True, cwd=tmp_path)
    sheet = ochre.load_image(tmp_path / "robots.png")
    assert (sheet[:64, :64] != sheet[:64, 64:128]).any()
