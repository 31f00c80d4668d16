"""Copies of one MuJoCo model, each in a state of its own."""

from collections.abc import Collection, Sequence
from typing import Any

import mujoco
import numpy as np

from .. import _worlds
from .._arrays import Array, Size, Values, as_numpy, is_on_device
from .._context import Context
from .._errors import ArgumentError
from .._options import Tonemap
from . import _rig
from ._looks import Looks, geom_rgba
from ._shapes import Shapes


class Worlds(_worlds.Worlds):
    """Each starts as the model at rest. An id is 1 + the geom's index.

    The lists `geoms`, `cameras` and `lights` have the model's index for each slot. The headlight comes after `lights`.

    The argument `cameras` takes names or indices. By default it is all, or the free camera if the model has none.
    """

    def __init__(
        self,
        gfx: Context,
        model: Any,
        count: int,
        *,
        cameras: str | int | Sequence[str | int] | None = None,
        groups: Collection[int] = (0, 1, 2),
        size: Size = 64,
        outputs: str | Sequence[str] = "color",
        samples: int = 1,
        tonemap: Tonemap | None = None,
        lod_error: float | None = None,
    ) -> None:
        if not isinstance(model, mujoco.MjModel):
            raise TypeError(f"model takes a mujoco.MjModel, not {type(model).__name__}")
        rest = mujoco.MjData(model)
        for stage in (mujoco.mj_kinematics, mujoco.mj_comPos, mujoco.mj_camlight):
            stage(model, rest)
        names = range(model.ncam) if cameras is None else [cameras] if isinstance(cameras, str | int) else cameras
        self.cameras = [_rig.find_camera(model, name) for name in names]
        self.lights = [int(index) for index in np.flatnonzero(model.light_active)]
        lenses = [_rig.model_camera(model, index) for index in self.cameras] or [_rig.free_camera(model)]
        lights = [_rig.model_light(model, rest, index) for index in self.lights]
        if model.vis.headlight.active:
            lights.append(_rig.headlight(model))
        self.geoms = [g for g in range(model.ngeom) if model.geom_group[g] in groups and geom_rgba(model, g)[3] > 0]
        self._counts: dict[str, int] = {"geom": model.ngeom, "cam": model.ncam, "light": model.nlight}
        super().__init__(
            gfx,
            count,
            objects=max(len(self.geoms), 1),
            cameras=len(lenses),
            lights=max(len(lights), 1),
            poses=sum(self._counts.values()),
            pose_format="3x4",
            size=size,
            outputs=outputs,
            samples=samples,
            tonemap=tonemap,
            lod_error=lod_error,
        )
        self._add_geoms(gfx, model)
        for slot, lens in enumerate(lenses):
            self.set_cameras(first=slot, **lens)
        for slot, light in enumerate(lights):
            self.set_lights(first=slot, **light)
        self.set_environments(**_rig.surroundings(model))
        self.update(rest)

    def _add_geoms(self, gfx: Context, model: Any) -> None:
        shapes, looks = Shapes(gfx, model), Looks(gfx, model)
        parts = [shapes.of(geom) for geom in self.geoms]
        materials = [looks.of(geom, part.is_projected) for geom, part in zip(self.geoms, parts, strict=True)]
        transforms = np.tile(np.eye(4), (len(parts), 1, 1))
        for transform, part in zip(transforms, parts, strict=True):
            transform[:3, :3] = part.geom_from_mesh
        geoms = np.array(self.geoms, np.int32)
        self.set_objects([part.mesh for part in parts], materials, transform=transforms, pose=geoms, id=geoms + 1)

    def set_state(
        self,
        geom_xpos: Values,
        geom_xmat: Values,
        cam_xpos: Values | None = None,
        cam_xmat: Values | None = None,
        light_xpos: Values | None = None,
        *,
        worlds: _worlds.Selection = None,
        stream: int | None = None,
    ) -> None:
        """MuJoCo's arrays, with the chosen worlds or all as a first dimension. What is left out stays where it is."""
        if (cam_xpos is None) != (cam_xmat is None):
            raise ArgumentError("cam_xpos and cam_xmat go together")
        chosen = self._choose(worlds)
        first, steps = 0, []
        given = (geom_xpos, geom_xmat), (cam_xpos, cam_xmat), (light_xpos, None)
        for (kind, count), (positions, rotations) in zip(self._counts.items(), given, strict=True):
            if count and positions is not None:
                shape = _shape_of(positions)
                if shape[-2:] != (count, 3):
                    raise ArgumentError(f"{kind}_xpos must have the shape ([worlds,] {count}, 3), not {shape}")
                if len(shape) == 3 and self._needs_picking(f"{kind}_xpos", shape[0], chosen):
                    positions, rotations = _pick(kind, positions, chosen), _pick(kind, rotations, chosen)
                if kind == "geom" or self.cameras:
                    _check_computed(f"{kind}_xmat", rotations)
                steps.append((positions, rotations, first))
            first += count
        for positions, rotations, first in steps:
            self.set_pose_parts(positions, rotations, worlds=chosen, first=first, stream=stream)

    def _needs_picking(self, name: str, states: int, chosen: Array | None) -> bool:
        """Whether the states are those of all the worlds, of which only some are chosen."""
        wanted = len(self) if chosen is None else len(chosen)
        if states not in (wanted, len(self)):
            counts = f"{len(self)}" if wanted == len(self) else f"the {wanted} chosen or all {len(self)}"
            raise ArgumentError(f"{name} is for {states} worlds, but must be for {counts}; one MjData alone sets all")
        return states != wanted

    def update(self, data: Any, *, worlds: _worlds.Selection = None, stream: int | None = None) -> None:
        """Takes the state from a list of MjData, or from the batched Data of MJX or MuJoCo Warp."""
        chosen = self._choose(worlds)
        if isinstance(data, Sequence):
            if self._needs_picking("the list", len(data), chosen) and chosen is not None:
                data = [data[world] for world in chosen]
            if not data:
                return

        def field(name: str) -> Any:
            if isinstance(data, Sequence):
                return np.array([getattr(one, name) for one in data], np.float32)
            return getattr(data, name, None)

        names = "geom_xpos", "geom_xmat", "cam_xpos", "cam_xmat", "light_xpos"
        if not isinstance(data, Sequence) and not hasattr(data, names[0]):
            raise TypeError(f"data takes MuJoCo's Data, or a list of them, not {type(data).__name__}")
        self.set_state(*map(field, names), worlds=chosen, stream=stream)


def _pick(kind: str, array: Any, chosen: Array | None) -> Any:
    if is_on_device(array):
        raise ArgumentError(
            f"the state is on a GPU and for all worlds: leave `worlds` out, or give set_state {kind}_xpos[worlds] "
            "and likewise the rest"
        )
    return None if array is None else as_numpy(kind, array)[chosen]


def _check_computed(name: str, rotations: Any) -> None:
    """A new or reset MjData has zeroes for rotations. On a GPU, looking would mean waiting."""
    if rotations is None or is_on_device(rotations):
        return
    rows = as_numpy(name, rotations)
    if rows.shape[-1:] in ((3,), (9,)) and not np.einsum("...i,...i", rows, rows).all():
        raise ArgumentError(f"{name} is zero: call mujoco.mj_forward after making or resetting an MjData")


def _shape_of(array: Any) -> tuple[int, ...]:
    """Warp keeps the size of a vector in its type."""
    return (*np.shape(array), *getattr(getattr(array, "dtype", None), "_shape_", ()))
