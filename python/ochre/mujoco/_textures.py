"""A model's textures as images. Worlds have no cube maps, so those are resampled."""

from typing import Any

import mujoco
import numpy as np

from .._arrays import Array, linear_from_srgb
from ._charts import atlas_points

_LEAST_SIDE, _MOST_SIDE = 64, 1024  # of a resampled image

# For each face of an OpenGL cube map, the directions in which its columns and its rows run.
_FACE_AXES = np.array(
    [
        [(0, 0, -1), (0, -1, 0)],
        [(0, 0, 1), (0, -1, 0)],
        [(1, 0, 0), (0, 0, 1)],
        [(1, 0, 0), (0, 0, -1)],
        [(1, 0, 0), (0, -1, 0)],
        [(-1, 0, 0), (0, -1, 0)],
    ],
    np.float32,
)


def texels(model: Any, texture: int) -> Array:
    shape = model.tex_height[texture], model.tex_width[texture], model.tex_nchannel[texture]
    return np.reshape(model.tex_data[model.tex_adr[texture] :][: np.prod(shape)], shape)


def is_cube(model: Any, texture: int) -> bool:
    return bool(model.tex_type[texture] != mujoco.mjtTexture.mjTEXTURE_2D)


def is_plain(model: Any, texture: int) -> bool:
    image = texels(model, texture)
    return bool((image == image[0, 0]).all())


def mean_color(model: Any, texture: int) -> Array:
    return np.broadcast_to(linear_from_srgb(texels(model, texture)[..., :3].mean(axis=(0, 1)) / 255), 3)


def _look_up(image: Array, directions: Array) -> Array:
    """The image has six faces one under another, or one for all."""
    side = image.shape[1]
    faces = image.reshape(-1, side, side, image.shape[2])
    axis = np.abs(directions).argmax(axis=-1)
    ahead = np.take_along_axis(directions, axis[..., None], -1)
    face = 2 * axis + (ahead[..., 0] < 0)
    place = np.einsum("...ij,...j->...i", _FACE_AXES[face], directions / np.abs(ahead))
    texel = np.clip((place + 1) / 2 * side, 0, side - 1).astype(np.intp)
    found: Array = faces[face % len(faces), texel[..., 1], texel[..., 0]]
    return found


def _side_for(texels_across: int) -> int:
    return int(np.clip(1 << (int(texels_across) - 1).bit_length(), _LEAST_SIDE, _MOST_SIDE))


def cube_atlas(model: Any, texture: int, solid: str, stretch: tuple[float, ...]) -> Array:
    """A point of the solid shows what lies in its direction, once that is stretched."""
    width = model.tex_width[texture]
    side = _side_for(width if solid == "cube" else min(4 * width, _MOST_SIDE // 2))  # round it lie four faces
    return _look_up(texels(model, texture), atlas_points(solid, side) * stretch)


def sky_panorama(model: Any, texture: int) -> Array:
    """A skybox has +Y up, as a panorama does."""
    height = _side_for(max(2 * model.tex_width[texture], _MOST_SIDE // 4))
    longitude, down = np.meshgrid(*((np.arange(count) + 0.5) * np.pi / height for count in (2 * height, height)))
    directions = [-np.cos(longitude) * np.sin(down), np.cos(down), -np.sin(longitude) * np.sin(down)]
    return _look_up(texels(model, texture), np.stack(directions, axis=-1))
