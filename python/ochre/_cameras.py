"""Calibrated lenses."""

from collections.abc import Mapping

import numpy as np

from . import _native
from ._arrays import Array, numbers
from ._errors import ArgumentError


def _four_numbers(intrinsics: object) -> Array:
    """(..., 4): fx, fy, cx and cy, from those or from OpenCV's matrix K."""
    given = numbers("intrinsics", intrinsics, np.float32)
    if given.shape[-1:] == (4,):
        return given
    if given.shape[-2:] != (3, 3):
        raise ArgumentError(f"intrinsics takes (fx, fy, cx, cy) or a 3 by 3 matrix, not the shape {given.shape}")
    if not np.allclose(given[..., (0, 1, 2, 2, 2), (1, 0, 0, 1, 2)], (0, 0, 0, 0, 1), atol=1e-6):
        raise ArgumentError("intrinsics must be [[fx, 0, cx], [0, fy, cy], [0, 0, 1]], with no skew")
    return given[..., (0, 1, 0, 1), (0, 1, 2, 2)]


def camera_fields(options: Mapping[str, object], size: tuple[int, int]) -> dict[str, object]:
    """Replaces `intrinsics` with the fields that they set."""
    fields = dict(options)
    intrinsics = fields.pop("intrinsics", None)
    if intrinsics is None:
        return fields
    if fields.keys() & {"fov_y", "aspect", "shift"}:
        raise ArgumentError("intrinsics cannot go with fov_y, aspect or shift")
    given = _four_numbers(intrinsics)
    lenses = [_native.lens_from_intrinsics(fx, fy, cx, cy, *size) for fx, fy, cx, cy in given.reshape(-1, 4).tolist()]
    lens = np.reshape(lenses, given.shape)
    return {**fields, "fov_y": lens[..., 0], "aspect": lens[..., 1], "shift": lens[..., 2:]}
