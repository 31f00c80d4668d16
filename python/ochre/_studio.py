"""What `ochre render` does, with its options as keywords."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Unpack, overload

import numpy as np

from . import _cuda, _native
from ._arrays import Array, Path, choice, colors, exactly, numbers, text, width_and_height
from ._context import Context
from ._errors import ArgumentError
from ._handles import Closable
from ._images import from_native
from ._options import DeviceOptions, FileOptions, FilesOptions, FramesOptions, RenderOptions, ShotOptions, StudioOptions
from ._structs import LAYOUTS, Structs, check_names

# ochre_output, in its order.
_OUTPUTS = (
    "color",
    "linear",
    "depth",
    "normals",
    "ids",
    "albedo",
    "camera_normals",
    "positions",
    "metallic_roughness",
    "emissive",
)


# In the library, zero selects a default.
_ABOVE_ZERO = (
    "fov",
    "exposure",
    "samples",
    "bounces",
    "quality",
    "depth_scale",
    "turntable",
    "fps",
    "sphere",
    "radius",
)


def _pack(options: Mapping[str, Any]) -> Structs:
    fields = {name: value for name, value in options.items() if value is not None}
    if "camera" in fields and fields.keys() & {"orbit", "target"}:
        raise ArgumentError("camera cannot go with orbit or target")
    for name in fields.keys() & _ABOVE_ZERO:
        if not exactly(name, fields[name], np.float32, ()) > 0:
            raise ArgumentError(f"{name} must be above zero")
    if "size" in fields:
        fields["width"], fields["height"] = width_and_height(fields.pop("size"))
    fields["device"] = _cuda.resolve_device(fields.get("device"))
    fields |= {"has_time": "time" in fields, "has_target": "target" in fields}
    orbit, background = fields.pop("orbit", None), fields.pop("background", None)
    if background is not None and not isinstance(background, str):
        fields |= {
            "background": "color",
            "background_color": exactly("background", colors("background", background), np.float32, (4,)),
        }
    packed = LAYOUTS["command"].pack_one(fields)
    if isinstance(background, str) and not _native.studio_set_background(packed.bytes, background):
        raise ArgumentError(f"background takes 'env', 'transparent', a basic colour or '#RRGGBB', not {background!r}")
    if orbit is not None:
        angles = numbers("orbit", orbit, np.float32)
        if angles.shape not in ((2,), (3,)):
            raise ArgumentError(f"orbit takes (theta, phi) or (theta, phi, radius), not {orbit!r}")
        _native.shot_set_orbit(packed.bytes, *angles.tolist())
    return packed


def _files_fields(options: Mapping[str, Any]) -> dict[str, Any]:
    fields = {name: value for name, value in options.items() if value is not None}
    if "shard" in fields:
        index, count = exactly("shard", fields.pop("shard"), np.uint32, (2,)).tolist()
        if not 1 <= index <= count:
            raise ArgumentError("shard takes (I, N), with I from 1 to N")
        fields |= {"shard_index": index - 1, "shard_count": count}
    if isinstance(fields.get("views"), list | dict):
        views = json.dumps(fields["views"], default=_as_json)
        fields |= {"views": "views", "views_text": views, "views_size": len(views)}
    if not isinstance(fields.get("outputs", ""), str):
        fields["outputs"] = ",".join(fields["outputs"])
    overwrite, keep = fields.pop("overwrite", False), fields.pop("keep_existing", False)
    if overwrite and keep:
        raise ArgumentError("overwrite cannot go with keep_existing")
    fields["existing"] = "overwrite" if overwrite else "keep" if keep else "fail"
    fields["camera_normals"] = choice("normal_space", fields.pop("normal_space", "model"), ("model", "camera"))
    return fields


def _as_json(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else os.fspath(value)


def _pick(options: Mapping[str, Any], kind: type) -> dict[str, Any]:
    return {name: value for name, value in options.items() if name in kind.__annotations__}


class Studio(Closable):
    """A model that is loaded and lit once, for many pictures."""

    def __init__(self, model: Path, **options: Unpack[StudioOptions]) -> None:
        check_names(options, StudioOptions.__annotations__)
        packed = _pack({**options, "model": text("model", model)})
        self._gfx = Context(1, **_pick(options, DeviceOptions))
        _native.studio_open(self._gfx._handle, packed.bytes)

    @overload
    def render(self, outputs: str = "color", **options: Unpack[ShotOptions]) -> Array: ...
    @overload
    def render(self, outputs: list[str] | tuple[str, ...], **options: Unpack[ShotOptions]) -> dict[str, Array]: ...
    def render(self, outputs: str | Sequence[str] = "color", **options: Unpack[ShotOptions]) -> Any:
        """For a list of outputs it gives a dict."""
        if not isinstance(outputs, str):
            return {name: self.render(name, **options) for name in outputs}
        check_names(options, ShotOptions.__annotations__)
        packed = _pack(options)
        return from_native(_native.studio_render(self._gfx._handle, packed.bytes, choice("outputs", outputs, _OUTPUTS)))

    def close(self) -> None:
        self._gfx.close()


@overload
def render(model: Path, outputs: str = "color", **options: Unpack[RenderOptions]) -> Array: ...
@overload
def render(model: Path, outputs: list[str] | tuple[str, ...], **options: Unpack[RenderOptions]) -> dict[str, Array]: ...
def render(model: Path, outputs: Any = "color", **options: Unpack[RenderOptions]) -> Any:
    """The picture that `ochre render` writes, as (height, width, 4) bytes. For a list of outputs it gives a dict."""
    check_names(options, RenderOptions.__annotations__)
    with Studio(model, **_pick(options, StudioOptions)) as studio:
        return studio.render(outputs, **_pick(options, ShotOptions))


def render_frames(model: Path, **options: Unpack[FramesOptions]) -> Array:
    """The frames of a turntable or a clip, as (frames, height, width, 4) bytes."""
    check_names(options, FramesOptions.__annotations__)
    packed = _pack({**options, "model": text("model", model)})
    frames: list[_native.Image] = []
    _native.dataset_render(packed.bytes, frames)
    return np.stack([from_native(frame) for frame in frames])


def render_files(models: Path | Iterable[Path], output: Path | None = None, **options: Unpack[FilesOptions]) -> int:
    """Writes the files that `ochre render` would, and returns the number of views that it drew.

    After a model that fails the others go on. The first failure is raised at the end, and later ones are warnings.
    """
    check_names(options, FilesOptions.__annotations__)
    fields = _files_fields({**options, "output": output})
    if isinstance(models, str | bytes | os.PathLike):
        fields["model"] = models
    elif paths := list(models):
        fields |= {"models": paths, "model_count": len(paths)}
    else:
        return 0
    packed = _pack(fields)
    return _native.dataset_render(packed.bytes, None)


def info(model: Path, **options: Unpack[FileOptions]) -> dict[str, Any]:
    """What `ochre info --json` prints. It needs no GPU."""
    packed = LAYOUTS["asset"].pack_one(options)
    return dict(json.loads(_native.asset_info(text("model", model), packed.bytes)))
