"""A renderer on one GPU, and its frame."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Unpack, overload

import numpy as np

from . import _cuda, _native
from ._arrays import Array, Size, Values, choice, exactly, linear, numbers, width_and_height
from ._cameras import camera_fields
from ._errors import ArgumentError
from ._handles import Closable, id_of
from ._images import ATTACHMENTS, from_native
from ._options import CameraOptions, ContextOptions, LightOptions, Name, ViewOptions
from ._resources import Environment, Material, Mesh, Model, optional_text
from ._structs import LAYOUTS

_OUTPUTS = (*ATTACHMENTS, "linear")
_VECTOR = np.dtype("V12")  # NumPy copies three floats much faster as one item
_HIT = np.dtype([("distance", np.float32), ("normal", np.float32, 3), ("id", np.int32), ("triangle", np.int32)])


class Device(NamedTuple):
    name: str
    driver: str
    uuid: str
    software: bool
    memory_mb: int
    lacks: str  # empty if it can be used


class Stats(NamedTuple):
    """The first three are of the last frame that has finished."""

    instances: int
    triangles: int
    dispatches: int
    resources: int
    gpu_memory_bytes: int


class Hits(NamedTuple):
    """Where a ray met nothing, the distance is infinite and the rest is zero."""

    distance: Array
    normal: Array
    id: Array
    triangle: Array


def devices() -> list[Device]:
    return [Device(*device) for device in _native.list_devices()]


class Context(Closable):
    """Draws and lights last for one frame, which `render` ends. Settings last until they are set again."""

    def __init__(self, size: Size = (1280, 720), **options: Unpack[ContextOptions]) -> None:
        self._size = width, height = width_and_height(size)
        self._is_for_cuda = _cuda.names_cuda(options.get("device"))
        device = _cuda.resolve_device(options.get("device"))
        desc = LAYOUTS["context"].pack_one({**options, "device": device, "width": width, "height": height})
        self._handle = _native.context_create(desc.bytes)
        self._environment: Environment | None = None

    def close(self) -> None:
        """Frees the GPU now, with every resource. Later calls raise."""
        _native.context_close(self._handle)

    @property
    def device(self) -> Device:
        return Device(*_native.context_device(self._handle))

    def stats(self) -> Stats:
        return Stats(*_native.context_stats(self._handle))

    def wait(self) -> None:
        """Returns when the GPU has finished all work so far."""
        _native.context_wait(self._handle)

    def resize(self, size: Size) -> None:
        sides = width_and_height(size)
        _native.resize(self._handle, *sides)
        self._size = sides

    def set_camera(self, **options: Unpack[CameraOptions]) -> None:
        """What is not given goes back to its default. Angles are in radians."""
        _native.set_camera(self._handle, LAYOUTS["camera"].pack_one(camera_fields(options, self._size)).bytes)

    def set_view(self, **options: Unpack[ViewOptions]) -> None:
        """What is not given goes back to its default."""
        _native.set_view(self._handle, LAYOUTS["view"].pack_one(options).bytes)

    def set_ambient(self, radiance: Values) -> None:
        red, green, blue = exactly("radiance", linear("radiance", radiance), np.float32, (3,)).tolist()
        _native.set_ambient(self._handle, red, green, blue)

    def set_environment(self, environment: Environment | None, intensity: float = 1, rotation: float = 0) -> None:
        """Lights the scene in place of the ambient light. None goes back to that."""
        id = id_of("environment", environment, "Environment", self._handle)
        _native.set_environment(self._handle, id, intensity, rotation)
        self._environment = environment

    def add_lights(self, **options: Unpack[LightOptions]) -> None:
        """One light, or as many as the values broadcast to."""
        _native.add_lights(self._handle, LAYOUTS["light"].pack(options).bytes)

    def draw_mesh(
        self,
        mesh: Mesh,
        transform: Values | None = None,
        *,
        material: Material | Sequence[Material] | None = None,
        tint: Values | None = None,
        id: Values = 0,
    ) -> None:
        """One copy, or as many as the values broadcast to. A transform is 4 by 4, and multiplies column vectors."""
        draws = self._draws(transform=transform, material=material, tint=tint, id=id)
        _native.draw_mesh(self._handle, id_of("mesh", mesh, "Mesh", self._handle), draws)

    def draw_model(
        self,
        model: Model,
        transform: Values | None = None,
        *,
        material: Material | Sequence[Material] | None = None,
        tint: Values | None = None,
        id: Values = 0,
        id_per_node: bool = False,
        clip: Name | None = None,
        time: float = 0,
        variant: Name | None = None,
        lights: bool = False,
    ) -> None:
        """As `draw_mesh`. A material replaces all of the file's, and `lights` adds the file's lights."""
        _native.draw_model(
            self._handle,
            id_of("model", model, "Model", self._handle),
            self._draws(transform=transform, material=material, tint=tint, id=id),
            optional_text("clip", 0 if clip is None and time else clip),
            time,
            optional_text("variant", variant),
            id_per_node,
            lights,
        )

    def _draws(self, **fields: object) -> Array:
        return LAYOUTS["draw"].pack(fields, self._handle).bytes

    @overload
    def render(self, outputs: str = "color") -> Array: ...
    @overload
    def render(self, outputs: list[str] | tuple[str, ...]) -> dict[str, Array]: ...
    def render(self, outputs: str | Sequence[str] = "color") -> Any:
        """Draws what was queued, and starts the next frame. For a list of outputs it gives a dict."""
        if isinstance(outputs, str):
            return self.render([outputs])[outputs]
        wanted = sorted({choice("outputs", name, _OUTPUTS) for name in outputs})
        images = _native.render(self._handle, sum(1 << index for index in wanted))
        return {_OUTPUTS[index]: from_native(image) for index, image in zip(wanted, images, strict=True)}

    def cast_rays(self, origins: Values, directions: Values, reach: Values = np.inf) -> Hits:
        """Finds the first surface along each ray, among what is queued. The queue stays as it is."""
        starts = numbers("origins", origins, np.float32, (3,))
        ways = numbers("directions", directions, np.float32, (3,))
        reaches = numbers("reach", reach, np.float32)
        try:
            shape = np.broadcast_shapes(starts.shape[:-1], ways.shape[:-1], reaches.shape)
        except ValueError:
            shapes = f"{starts.shape}, {ways.shape} and {reaches.shape}"
            raise ArgumentError(f"origins, directions and reach have the shapes {shapes}, which do not match") from None
        rays = np.empty((*shape, 2), _VECTOR)
        rays[..., :1], rays[..., 1:] = starts.view(_VECTOR), ways.view(_VECTOR)
        is_unlimited = reaches.size == 1 and reaches.item() == np.inf
        limits = None if is_unlimited else np.ascontiguousarray(np.broadcast_to(reaches, shape))
        hits = np.empty(shape, _HIT)
        _native.cast_rays(self._handle, rays, limits, hits)
        return Hits(*(hits[name] for name in Hits._fields))
