"""Draws the square with the installed package, and checks that the package brings all that it needs but glibc."""

import re
import subprocess
from pathlib import Path

import numpy as np

import ochre

expected = np.full((64, 64, 4), (0, 0, 255, 255))
expected[16:32, 32:48] = 255, 0, 0, 255
picture = ochre.render("square.gltf", size=64, camera=0, tonemap="none", background="#0000ff")
np.testing.assert_array_equal(picture, expected)

package = Path(ochre.__file__).resolve().parent
assert "site-packages" in package.parts
listing = subprocess.check_output(["ldd", package / "_native.abi3.so"], text=True)
for name, path in re.findall(r"(\S+) => (\S+)", listing):
    assert Path(path).resolve().is_relative_to(package) or re.match(r"lib(c|m|dl|rt|pthread)\.so", name), name
assert not list(package.rglob("*lvp*"))
