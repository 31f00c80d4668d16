"""Ochre, a real-time 3D renderer on Vulkan."""

from ._context import Context, Device, Hits, Stats, devices
from ._errors import (
    ArgumentError,
    DeviceError,
    Error,
    FileError,
    FormatError,
    LimitError,
    OchreWarning,
    OutOfMemoryError,
    UnsupportedError,
)
from ._images import load_image, save_image
from ._native import VERSION
from ._resources import Environment, Material, Mesh, Model, Texture
from ._sharing import CudaArray
from ._structs import EACH_CAMERA
from ._studio import Studio, info, render, render_files, render_frames
from ._worlds import Worlds

__version__ = VERSION
__all__ = [
    "EACH_CAMERA",
    "ArgumentError",
    "Context",
    "CudaArray",
    "Device",
    "DeviceError",
    "Environment",
    "Error",
    "FileError",
    "FormatError",
    "Hits",
    "LimitError",
    "Material",
    "Mesh",
    "Model",
    "OchreWarning",
    "OutOfMemoryError",
    "Stats",
    "Studio",
    "Texture",
    "UnsupportedError",
    "Worlds",
    "devices",
    "info",
    "load_image",
    "render",
    "render_files",
    "render_frames",
    "save_image",
]
