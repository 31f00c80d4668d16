"""Thousands of small scenes, drawn in one call."""

from __future__ import annotations

import operator
from collections.abc import Mapping, Sequence
from functools import partial
from types import EllipsisType
from typing import Any, Literal, TypeAlias, TypeVar, Unpack

import numpy as np

from . import _cuda, _native
from ._arrays import (
    Array,
    Shape,
    Size,
    Values,
    as_numpy,
    choice,
    colors,
    exactly,
    is_on_device,
    numbers,
    width_and_height,
)
from ._cameras import camera_fields
from ._context import Context
from ._errors import ArgumentError
from ._handles import Resource, id_of, ids_of
from ._images import ATTACHMENTS
from ._options import Name, Tonemap, WorldCameraOptions, WorldEnvironmentOptions, WorldLightOptions
from ._poses import POSE_FORMATS, Parts, common_slots, item_of, join_parts, part_copies
from ._resources import Environment, Material, Mesh, Model, handle_of, optional_text
from ._sharing import CudaArray, Export, SharedBuffer
from ._strided import Strided
from ._structs import LAYOUTS, Layout

T = TypeVar("T")
Each: TypeAlias = T | Sequence[T | None] | Sequence[Sequence[T | None]] | Array | None
Selection: TypeAlias = Values | slice | None

_SCALARS = (np.uint8, np.int32, np.float16, np.float32)  # ochre_scalar


def _place(chosen: Array | None, first: int, columns: int) -> tuple[Any, slice]:
    """An index into an array of (worlds, slots)."""
    return slice(None) if chosen is None else chosen, slice(first, first + columns)


class Worlds(Resource):
    """Independent scenes that share meshes and materials. Each has slots for objects, cameras, lights and poses.

    The setters take values for one slot, for (slots,) or for (worlds, slots), and broadcast them together. They start
    at the slot `first`. Where that is None, one value is for every slot. `worlds` chooses some by indices, a mask or a
    slice.
    """

    _kind = "Worlds"

    def __init__(
        self,
        gfx: Context,
        count: int,
        *,
        objects: int = 1,
        cameras: int = 1,
        lights: int = 1,
        poses: int = 0,
        pose_format: Literal["4x4", "3x4", "xyzw", "wxyz"] = "4x4",
        size: Size = 64,
        outputs: str | Sequence[str] = "color",
        samples: int = 1,
        tonemap: Tonemap | None = None,
        lod_error: float | None = None,
    ) -> None:
        context = handle_of(gfx)
        names = [outputs] if isinstance(outputs, str) else outputs
        self._outputs = {name: choice("outputs", name, ATTACHMENTS) for name in names}
        self._slots = {"objects": objects, "cameras": cameras, "lights": lights, "poses": poses, "environments": 1}
        self._size = width, height = width_and_height(size)
        self._pose_format = list(POSE_FORMATS.values())[choice("pose_format", pose_format, list(POSE_FORMATS))]
        fields = {"count": count, "objects": objects, "cameras": cameras, "lights": lights, "poses": poses}
        desc = LAYOUTS["worlds"].pack_one(
            {
                **fields,
                "pose_format": pose_format,
                "width": width,
                "height": height,
                "attachments": sum(1 << index for index in self._outputs.values()),
                "samples": samples,
                "tonemap": tonemap,
                "lod_error": lod_error,
            }
        )
        id, self._poses_offset, self._planes, export = _native.worlds_create(context, desc.bytes, gfx._is_for_cuda)
        super().__init__(context, id)
        self._count = int(count)
        self._shared = SharedBuffer(Export(*export)) if gfx._is_for_cuda else None
        self._has_unsent_poses = False
        # What the slots use lives as long as they do.
        self._held: dict[str, Array] = {}
        # The library takes whole cameras, lights and environments, so these are the ones that it has.
        self._structs: dict[str, Array] = {}

    def __len__(self) -> int:
        return self._count

    def close(self) -> None:
        """Tensors that wrap its buffer stay valid."""
        super().close()
        self._held.clear()
        self._structs.clear()
        self._shared = None

    def _live_id(self) -> int:
        return id_of("the set of worlds", self, "Worlds", self._context)

    def _choose(self, worlds: Selection) -> Array | None:
        if worlds is None:
            return None
        if isinstance(worlds, slice):
            return np.arange(*worlds.indices(self._count), dtype=np.uint32)
        given = as_numpy("worlds", worlds)
        if given.dtype.kind == "U":
            raise TypeError(
                f"worlds takes indices, a mask or a slice, not {worlds!r}; "
                "draw() gives a dict of the outputs that the worlds were created with"
            )
        if given.dtype == np.bool_:
            return np.flatnonzero(exactly("worlds", given, np.bool_, (self._count,))).astype(np.uint32)
        indices = numbers("worlds", given, np.int64).reshape(-1)
        outside = indices[(indices < 0) | (indices >= self._count)]
        if outside.size:
            raise ArgumentError(f"there is no world {outside[0]}: they go from 0 to {self._count - 1}")
        if len(np.unique(indices)) < len(indices):
            raise ArgumentError("worlds names a world twice")
        return indices.astype(np.uint32)

    def _fit(self, slots: str, shape: Shape, chosen: Array | None, first: int | None) -> tuple[int, int]:
        """The numbers of worlds and of slots that values of that shape are for."""
        count = self._count if chosen is None else len(chosen)
        rows, columns = (1, 1, *shape)[-2:]
        if len(shape) > 2 or rows not in (1, count):
            raise ArgumentError(f"the values are for {shape}, but must be for ({slots},) or ({count}, {slots})")
        if first is None and columns == 1:
            columns = max(self._slots[slots], 1)
        first = 0 if first is None else operator.index(first)
        if not 0 <= first <= self._slots[slots] - columns:
            raise ArgumentError(
                f"{columns} {slots} from slot {first} on do not fit in a world's {self._slots[slots]}; "
                f"one for each world has the shape ({count}, 1)"
            )
        return count, columns

    def _set(self, what: str, slots: str, items: Array, worlds: Selection, first: int | None, **held: object) -> None:
        """The last dimension of `items` is one item."""
        chosen = self._choose(worlds)
        count, columns = self._fit(slots, items.shape[:-1], chosen, first)
        if count == 0 or columns == 0:  # to the library, zero means all
            return
        first = first or 0
        is_for_all = items.ndim < 3 or len(items) == 1
        items = np.broadcast_to(items, (1 if is_for_all else count, columns, items.shape[-1]))
        selection = chosen, first, columns, is_for_all
        _native.worlds_set(self._context, self._live_id(), what, selection, np.ascontiguousarray(items))
        for name, resources in held.items():
            if name not in self._held:
                self._held[name] = np.empty((self._count, self._slots[slots]), object)
            self._held[name][_place(chosen, first, columns)] = resources

    def _change(
        self,
        slots: str,
        layout: Layout,
        fields: Mapping[str, object],
        worlds: Selection,
        first: int | None,
        **held: object,
    ) -> None:
        """Sets those fields of the slots' structs, and keeps the others."""
        given = layout.pack(fields, self._context).bytes
        if slots == "environments":  # whose values have no dimension for slots
            given = given[..., None, :]
        chosen = self._choose(worlds)
        _, columns = self._fit(slots, given.shape[:-1], chosen, first)
        if slots not in self._structs:
            self._structs[slots] = np.tile(layout.pack({}).bytes, (self._count, self._slots[slots], 1))
        place = _place(chosen, first or 0, columns)
        merged = np.where(layout.mask(fields), given, self._structs[slots][place])
        self._set(slots, slots, merged, chosen, first or 0, **held)
        self._structs[slots][place] = merged

    def set_objects(
        self,
        mesh: Each[Mesh],
        material: Each[Material] = None,
        *,
        transform: Values | None = None,
        pose: Values | None = None,
        id: Values = 0,
        worlds: Selection = None,
        first: int = 0,
    ) -> None:
        """A mesh of None empties a slot. `transform` places it within its pose, or with None or -1 in the world."""
        fields = {"mesh": mesh, "material": material, "transform": transform, "pose": pose, "id": id}
        objects = LAYOUTS["world_object"].pack(fields, self._context).bytes
        self._set("objects", "objects", objects, worlds, first, meshes=mesh, materials=material)

    def set_model(
        self,
        model: Model,
        *,
        pose: int | None = None,
        by_node: bool = False,
        id: int = 0,
        id_per_node: bool = False,
        variant: Name | None = None,
        worlds: Selection = None,
        first: int = 0,
    ) -> None:
        """Fills `model.count_objects()` slots. With `by_node`, node n rides on the pose `pose + n`."""
        model_id = id_of("model", model, "Model", self._context)
        objects = LAYOUTS["world_object"].pack({"id": [id] * model.count_objects(), "pose": pose}).bytes
        slot = pose if pose is not None else 0 if by_node else -1
        name = optional_text("variant", variant)
        _native.model_list_objects(self._context, model_id, slot, by_node, id, id_per_node, name, objects)
        self._set("objects", "objects", objects, worlds, first, meshes=model, materials=None)

    def set_materials(self, material: Each[Material], *, worlds: Selection = None, first: int | None = None) -> None:
        ids = ids_of("material", material, "Material", self._context)
        self._set("materials", "objects", ids[..., None], worlds, first, materials=material)

    def set_tints(self, tint: Values, *, worlds: Selection = None, first: int | None = None) -> None:
        """A tint multiplies the base colour."""
        self._set("tints", "objects", colors("tint", tint), worlds, first)

    def set_visible(self, visible: Values, *, worlds: Selection = None, first: int | None = None) -> None:
        self._set("visible", "objects", numbers("visible", visible, np.bool_)[..., None], worlds, first)

    def set_cameras(
        self, *, worlds: Selection = None, first: int | None = None, **options: Unpack[WorldCameraOptions]
    ) -> None:
        """Keeps the fields that are not named. With no position or target, a camera looks along the -Z of its pose."""
        fields = camera_fields(options, self._size)
        if fields.get("fov_y") is not None:  # which an orthographic camera would ignore
            fields.setdefault("ortho_half_height", None)
        if "distortion" in fields:  # each kind has its own
            fields.setdefault("coefficients", None)
        self._change("cameras", LAYOUTS["world_camera"], fields, worlds, first)

    def set_lights(
        self, *, worlds: Selection = None, first: int | None = None, **options: Unpack[WorldLightOptions]
    ) -> None:
        """Keeps the fields that are not named. A black light is off. Its `pose` may be `ochre.EACH_CAMERA`."""
        self._change("lights", LAYOUTS["world_light"], options, worlds, first)

    def set_environments(
        self,
        panorama: Environment | Sequence[Environment | None] | EllipsisType | None = ...,
        *,
        worlds: Selection = None,
        **options: Unpack[WorldEnvironmentOptions],
    ) -> None:
        """Keeps the fields that are not named. Each world has one, so the values are for one or for (worlds,)."""
        fields: dict[str, object] = {**options} if panorama is ... else {**options, "panorama": panorama}
        if "background" in fields:  # which a backdrop would hide
            fields.setdefault("backdrop", None)
        held = {name: np.asarray(fields[name], object)[..., None] for name in fields.keys() & {"panorama", "backdrop"}}
        self._change("environments", LAYOUTS["world_environment"], fields, worlds, 0, **held)

    def set_poses(self, poses: Values, *, worlds: Selection = None, first: int = 0, stream: int | None = None) -> None:
        """From ([worlds,] poses, ...) in the worlds' format, on the host or in CUDA's memory."""
        self._set_parts({"poses": (poses, self._pose_format.whole)}, worlds, first, stream)

    def set_pose_parts(
        self,
        positions: Values,
        rotations: Values | None = None,
        *,
        worlds: Selection = None,
        first: int = 0,
        stream: int | None = None,
    ) -> None:
        """The same from two arrays. Rotations are matrices or quaternions, and None is for slots that never turn."""
        parts = {"positions": (positions, self._pose_format.position)}
        if rotations is not None:
            parts["rotations"] = rotations, self._pose_format.rotation
        self._set_parts(parts, worlds, first, stream)

    def _set_parts(self, parts: Parts, worlds: Selection, first: int, stream: int | None) -> None:
        on_device = [is_on_device(values) for values, _ in parts.values()]
        if all(on_device):
            self._copy_parts(parts, self._choose(worlds), first, stream)
            return
        if any(on_device):
            raise TypeError("positions and rotations must both be on the GPU, or both on the host")
        poses = join_parts(self._pose_format, parts)
        self._set("poses", "poses", poses.reshape(*poses.shape[:-2], self._pose_format.identity.size), worlds, first)
        self._has_unsent_poses = True

    def _copy_parts(self, parts: Parts, chosen: Array | None, first: int, stream: int | None) -> None:
        shared = self._for_cuda(f"{next(iter(parts))} is on a GPU, which", stream)
        stream = _cuda.choose_stream(stream, shared.ordinal)
        sources = []
        for name, (values, part) in parts.items():
            array = Strided.borrow(name, values, shared.ordinal, stream)
            sources.append(array.as_blocks(item_of(name, array.shape, part), part.block))
        count, columns = self._fit("poses", common_slots([source.shape for source in sources]), chosen, first)
        if count == 0 or columns == 0:
            return
        shape = self._count, self._slots["poses"], *self._pose_format.identity.shape
        slots = Strided.dense(shared.address + self._poses_offset, shape).cut(1, first, columns)
        shared.copy(part_copies(sources, [part for _, part in parts.values()], slots, chosen, count), stream)

    def _for_cuda(self, what: str, stream: int | None) -> SharedBuffer:
        self._live_id()
        if self._shared is None:
            raise TypeError(f"{what} needs a context that was created with device='cuda'")
        # The host's poses would land on top of CUDA's with the next draw, so a draw of no worlds sends them now.
        if self._has_unsent_poses:
            self._submit(np.empty(0, np.uint32), stream)
        return self._shared

    @property
    def poses(self) -> CudaArray:
        """The poses in CUDA's memory, to be written in place."""
        shape = self._count, self._slots["poses"], *self._pose_format.whole.items[0]
        return CudaArray(self._for_cuda("Worlds.poses", None), self._poses_offset, shape, np.float32)

    def _picture(self, output: str, count: int) -> tuple[Shape, type]:
        _, channels, scalar = self._planes[self._outputs[output]]
        shape = count, self._slots["cameras"], self._size[1], self._size[0]
        return (*shape, channels) if channels > 1 else shape, _SCALARS[scalar]

    def _submit(self, chosen: Array | None, stream: int | None) -> None:
        submit = partial(_native.worlds_draw, self._context, self._live_id(), (chosen, 0, 0, False))
        if self._shared:
            self._shared.draw(submit, _cuda.choose_stream(stream, self._shared.ordinal))
        else:
            submit(0)
        self._has_unsent_poses = False

    def cut(self, worlds: Selection = None) -> None:
        """After a reset: those worlds' next pictures show no motion."""
        _native.worlds_cut(self._context, self._live_id(), (self._choose(worlds), 0, 0, False))

    def draw(self, worlds: Selection = None, *, stream: int | None = None) -> dict[str, Any]:
        """Draws those worlds, and gives each output of all worlds as (worlds, cameras, height, width[, channels]).

        They are NumPy arrays, unless the context is for CUDA. Then they are CudaArrays that the next draw overwrites,
        and the host does not wait.
        """
        self._submit(self._choose(worlds), stream)
        shared = self._shared
        if not shared:
            return {name: self.read(name) for name in self._outputs}
        return {
            name: CudaArray(shared, self._planes[index][0], *self._picture(name, self._count))
            for name, index in self._outputs.items()
        }

    def read(self, output: str = "color", worlds: Selection = None) -> Array:
        """Waits for the GPU, and copies the last pictures to the host."""
        if output not in self._outputs:
            raise ArgumentError(f"{output!r} is not among the worlds' outputs: {', '.join(self._outputs)}")
        chosen = self._choose(worlds)
        pixels: Array = np.empty(*self._picture(output, self._count if chosen is None else len(chosen)))
        if pixels.size:
            _native.worlds_read(self._context, self._live_id(), (chosen, 0, 0, False), self._outputs[output], pixels)
        return pixels
