"""Meshes, textures, materials, environments and models."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Literal, Self, Unpack

import numpy as np

from . import _native
from ._arrays import Array, Path, Values, choice, exactly, numbers, text
from ._arrays import colors as as_colors
from ._errors import ArgumentError
from ._handles import Resource, id_of
from ._images import to_native
from ._options import MaterialOptions, ModelOptions, Name, TextureOptions
from ._structs import LAYOUTS

if TYPE_CHECKING:
    from ._context import Context

_SHAPES = ("cube", "sphere", "cylinder", "cone", "plane", "quad", "capsule")


def handle_of(gfx: Context) -> _native.Context:
    if not hasattr(gfx, "_handle"):
        raise TypeError(f"the first argument must be an ochre.Context, not {type(gfx).__name__}")
    return gfx._handle


def _source(image: Path | Values) -> bytes | _native.Image:
    return text("image", image) if isinstance(image, str | os.PathLike) else to_native(image, as_rgba=True)


class Mesh(Resource):
    """Triangles, with their fronts counter-clockwise. With no normals they are flat, unless `smooth` is set."""

    _kind = "Mesh"

    def __init__(
        self,
        gfx: Context,
        positions: Values,
        faces: Values | None = None,
        *,
        normals: Values | None = None,
        uvs: Values | None = None,
        colors: Values | None = None,
        smooth: bool = False,
        automatic_lod: bool = False,
    ) -> None:
        points = numbers("positions", positions, np.float32, (3,)).reshape(-1, 3)
        count = len(points)
        indices = None if faces is None else numbers("faces", faces, np.uint32, (3,))
        rgba = None if colors is None else as_colors("colors", colors, is_reflectance=True)
        id = _native.mesh_create(
            handle_of(gfx),
            points,
            indices,
            None if normals is None else exactly("normals", normals, np.float32, (count, 3)),
            None if uvs is None else exactly("uvs", uvs, np.float32, (count, 2)),
            None if rgba is None else exactly("colors", rgba, np.float32, (count, 4)),
            smooth,
            automatic_lod,
        )
        super().__init__(gfx._handle, id)

    @classmethod
    def shape(
        cls,
        gfx: Context,
        name: Literal["cube", "sphere", "cylinder", "cone", "plane", "quad", "capsule"],
        *,
        half_height: float = 0.5,
    ) -> Self:
        """Centred, one unit across and standing along Y. A capsule's half spheres are `half_height` from its middle."""
        mesh = cls.__new__(cls)
        context = handle_of(gfx)
        Resource.__init__(mesh, context, _native.mesh_shape(context, choice("name", name, _SHAPES), half_height))
        return mesh


class Texture(Resource):
    """From a file or an array. Bytes are sRGB unless `linear` is set."""

    _kind = "Texture"

    def __init__(self, gfx: Context, image: Path | Values, **options: Unpack[TextureOptions]) -> None:
        context = handle_of(gfx)
        desc = LAYOUTS["texture"].pack_one(options)
        super().__init__(context, _native.texture_create(context, _source(image), desc.bytes))


class Environment(Resource):
    """The light of an equirectangular panorama, from a file or an array."""

    _kind = "Environment"

    def __init__(self, gfx: Context, panorama: Path | Values) -> None:
        context = handle_of(gfx)
        super().__init__(context, _native.environment_create(context, _source(panorama)))


class Material(Resource):
    """glTF's metallic-roughness material and its extensions. Colours are linear."""

    _kind = "Material"

    def __init__(self, gfx: Context, **options: Unpack[MaterialOptions]) -> None:
        context = handle_of(gfx)
        desc = LAYOUTS["material"].pack_one(options, context)
        super().__init__(context, _native.material_set(context, 0, desc.bytes))
        self._options = _snapshot(options)

    def update(self, **options: Unpack[MaterialOptions]) -> None:
        """Changes those fields, and keeps the others."""
        merged = self._options | _snapshot(options)
        _native.material_set(self._context, self._id, LAYOUTS["material"].pack_one(merged, self._context).bytes)
        self._options = merged


def _snapshot(options: MaterialOptions) -> dict[str, object]:
    """It keeps the textures alive, and does not follow later changes of the caller's arrays."""
    return {
        name: value if value is None or isinstance(value, str | Resource) else np.array(value)
        for name, value in options.items()
    }


class Model(Resource):
    """A model's file, on the GPU."""

    _kind = "Model"

    nodes: list[str]
    clips: list[tuple[str, float]]  # each one's name, and its duration in seconds
    variants: list[str]
    bounds: Array  # (2, 3): the least and the greatest corner, at rest

    def __init__(self, gfx: Context, path: Path, **options: Unpack[ModelOptions]) -> None:
        context = handle_of(gfx)
        packed = LAYOUTS["asset"].pack_one(options)
        id, self.nodes, self.clips, self.variants, box = _native.model_load(context, text("path", path), packed.bytes)
        super().__init__(context, id)
        self.bounds = np.array(box, np.float32)

    def node_matrices(self, clip: Name | None = None, times: Values = 0) -> Array:
        """Each node's transform into model space at those times of a clip, as (*times.shape, nodes, 4, 4)."""
        seconds = numbers("times", times, np.float32)
        if not np.isfinite(seconds).all():
            raise ArgumentError("times must be finite")
        matrices = np.empty((*seconds.shape, len(self.nodes), 4, 4), np.float32)
        id = id_of("the model", self, "Model", self._context)
        _native.model_pose(self._context, id, optional_text("clip", clip), seconds, matrices)
        return matrices

    def count_objects(self) -> int:
        """The slots that it takes in a world."""
        id = id_of("the model", self, "Model", self._context)
        return _native.model_list_objects(self._context, id, 0, False, 0, False, None, None)


def optional_text(name: str, value: Name | None) -> str | None:
    return None if value is None else text(name, value).decode()
