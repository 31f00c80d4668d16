"""Lets pip build the package, through `make wheel`. See PEP 517."""

import os
import shutil
import subprocess
from pathlib import Path


class UnsupportedOperation(Exception):
    pass


def build_wheel(wheel_directory, config_settings=None, metadata_directory=None):
    # pip's own PYTHONPATH would hide the packages of the Pythons that make runs, and of conda itself.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    subprocess.run(["make", "wheel", "BUILD=build"], check=True, env=environment)
    (wheel,) = Path("build").glob("ochre-*.whl")
    shutil.copy(wheel, wheel_directory)
    return wheel.name


def build_sdist(sdist_directory, config_settings=None):
    raise UnsupportedOperation("Ochre has no source distribution: install it from git, or from a wheel")
