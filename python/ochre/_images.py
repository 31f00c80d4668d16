"""Images as arrays of (height, width) or (height, width, channels), with rows from the top."""

from __future__ import annotations

import numpy as np

from . import _native
from ._arrays import Array, Path, Values, as_numpy, text
from ._errors import ArgumentError, UnsupportedError

# ochre_pixel_format, in its order. None stands for one that is block-compressed.
_FORMATS: list[tuple[type, int] | None] = [
    (np.uint8, 4),
    (np.float16, 4),
    (np.float32, 4),
    (np.uint8, 1),
    (np.float32, 1),
    (np.int32, 1),
    *[None] * 7,
    (np.uint16, 4),
]

# ochre_attachment, in its order.
ATTACHMENTS = (
    "color",
    "positions",
    "normals",
    "albedo",
    "metallic_roughness",
    "emissive",
    "depth",
    "unit_depth",
    "ids",
    "motion",
)


def from_native(image: _native.Image) -> Array:
    pixels, width, height, format = image
    layout = _FORMATS[format]
    if layout is None:
        raise UnsupportedError("the image is block-compressed: it can be a texture, but not an array")
    dtype, channels = layout
    return np.frombuffer(pixels, dtype).reshape((height, width) if channels == 1 else (height, width, channels))


def to_native(image: Values, *, as_rgba: bool = False) -> _native.Image:
    array = as_numpy("image", image)
    if array.ndim == 2:
        array = array[..., None]
    if array.ndim != 3 or array.shape[2] not in (1, 3, 4):
        raise ArgumentError(f"image must have the shape (height, width) or (height, width, 3 or 4), not {array.shape}")
    given = f"{array.dtype} of the shape {array.shape}"
    if as_rgba and array.shape[2] == 1:
        array = array.repeat(3, axis=2)
    if array.shape[2] == 3:
        opaque = 256**array.itemsize - 1 if array.dtype.kind == "u" else 1
        array = np.dstack([array, np.full(array.shape[:2], opaque, array.dtype)])
    height, width, channels = array.shape
    dtype = {np.float64: np.float32, np.uint32: np.int32}.get(array.dtype.type, array.dtype.type)
    if (dtype, channels) not in _FORMATS:
        raise TypeError(f"image takes uint8, uint16 or floats, or one channel of int32 to save ids, not {given}")
    return np.require(array, dtype, ["C", "A"]), width, height, _FORMATS.index((dtype, channels))


def load_image(path: Path) -> Array:
    """Reads any image that Ochre can: uint8 or uint16 as the file has them, or linear floats, in four channels."""
    return from_native(_native.image_load(text("path", path)))


def save_image(path: Path, image: Values) -> None:
    """The name's ending chooses the type of file."""
    _native.image_save(to_native(image), text("path", path))
