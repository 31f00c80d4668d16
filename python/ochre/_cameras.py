"""Calibrated lenses."""

from collections.abc import Mapping

import numpy as np

from . import _native
from ._arrays import numbers
from ._errors import ArgumentError


def camera_fields(options: Mapping[str, object], size: tuple[int, int]) -> dict[str, object]:
    """Replaces `intrinsics` with the fields that they set."""
    fields = dict(options)
    intrinsics = fields.pop("intrinsics", None)
    if intrinsics is None:
        return fields
    if fields.keys() & {"fov_y", "aspect", "shift"}:
        raise ArgumentError("intrinsics cannot go with fov_y, aspect or shift")
    given = numbers("intrinsics", intrinsics, np.float32, (4,))
    lenses = [_native.lens_from_intrinsics(fx, fy, cx, cy, *size) for fx, fy, cx, cy in given.reshape(-1, 4).tolist()]
    lens = np.reshape(lenses, given.shape)
    return {**fields, "fov_y": lens[..., 0], "aspect": lens[..., 1], "shift": lens[..., 2:]}
