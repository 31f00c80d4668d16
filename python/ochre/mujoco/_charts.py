"""The patches that MuJoCo's solids are made of, as far as their textures go."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np

from .._arrays import Array


class Patch(NamedTuple):
    """Of a solid that reaches from -1 to 1. A capsule's caps lie beyond that."""

    points: Array
    normals: Array
    uvs: Array  # for a 2D texture


# From two coordinates between 0 and 1.
Chart: TypeAlias = Callable[[Array, Array], Patch]


def _vectors(*parts: Array | float) -> Array:
    return np.stack(np.broadcast_arrays(*parts), axis=-1)


def _face(axis: int, side: int, s: Array, t: Array) -> Patch:
    points = np.insert(_vectors(2 * s - 1, 1 - 2 * t), axis, side, axis=-1)
    return Patch(points, np.broadcast_to(side * np.eye(3)[axis], points.shape), _vectors(s, t))


def _round(s: Array, radius: Array | float, z: Array | float) -> Array:
    """The seam's two sides are equal bit for bit, which closes the mesh."""
    angle = 2 * np.pi * (s % 1)
    return _vectors(radius * np.cos(angle), radius * np.sin(angle), z)


def _zone(top: float, bottom: float, middle: float, s: Array, t: Array) -> Patch:
    """Of a sphere whose `middle` is on the Z axis, between two shares of the way down from its top."""
    share = top + (bottom - top) * t
    normals = _round(s, np.sin(np.pi * np.minimum(share, 1 - share)), np.sin(np.pi * (0.5 - share)))
    return Patch(np.add(normals, (0, 0, middle)), normals, _vectors(s, t))


def _tube(s: Array, t: Array) -> Patch:
    return Patch(_round(s, 1, 1 - 2 * t), _round(s, 1, 0), _vectors(s, t))


def _lid(side: int, s: Array, t: Array) -> Patch:
    points = _round(s, t, side)
    return Patch(points, _round(s, 0, side), (points[..., :2] + 1) / 2)


_AROUND, _DOWN = 48, 24

# Each chart with its cells in s and t.
CHARTS: dict[str, list[tuple[Chart, int, int]]] = {
    "cube": [(partial(_face, axis, side), 1, 1) for axis in range(3) for side in (1, -1)],
    "sphere": [(partial(_zone, 0, 1, 0), _AROUND, _DOWN)],
    "cylinder": [(_tube, _AROUND, 1), (partial(_lid, 1), _AROUND, 4), (partial(_lid, -1), _AROUND, 4)],
    "capsule": [
        (_tube, _AROUND, 1),
        (partial(_zone, 0, 0.5, 1), _AROUND, _DOWN // 2),
        (partial(_zone, 0.5, 1, -1), _AROUND, _DOWN // 2),
    ],
}

# An atlas has a square for each chart, one under another. A margin keeps them apart in the smaller mip levels.
ATLAS_MARGIN = 1 / 8


def atlas_uvs(solid: str, chart: int, s: Array, t: Array) -> Array:
    u, v = ((value + ATLAS_MARGIN) / (1 + 2 * ATLAS_MARGIN) for value in (s, t))
    return _vectors(u, (chart + v) / len(CHARTS[solid]))


def atlas_points(solid: str, side: int) -> Array:
    """The point under each texel of an atlas whose charts are `side` texels across."""
    margin = int(side * ATLAS_MARGIN)
    steps = np.clip((np.arange(-margin, side + margin) + 0.5) / side, 0, 1)
    return np.concatenate([chart(*np.meshgrid(steps, steps)).points for chart, _, _ in CHARTS[solid]])
