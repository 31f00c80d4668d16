"""Copies of one MuJoCo model, each in a state of its own."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple, TypedDict, Unpack

import mujoco
import numpy as np

from .. import _worlds
from .._arrays import Array, Size, Values
from .._context import Context
from .._errors import ArgumentError, LimitError
from .._options import Tonemap
from .._poses import Part, Parts
from .._structs import check_names
from . import _rig, _state
from ._cords import Cords, Ropes, Tendons
from ._items import Item, Kind, Omission, count_of, find_item, find_number, shown_items
from ._looks import Looks
from ._shapes import Shape, Shapes

_MOST_OBJECTS = 4096  # OCHRE_MAX_WORLD_OBJECTS
_Z_AXIS = Part(((3,),), (3, 1), 2)
_REMEDIES = {
    "light_xpos": "still_lights=True",
    "site_xpos": "omit='sites'",
    "wrap_xpos": "omit='tendons'",
    "flexvert_xpos": "omit='flexes'",
}


class MoreState(TypedDict, total=False):
    light_xdir: Values | None
    site_xpos: Values | None
    site_xmat: Values | None
    wrap_xpos: Values | None
    wrap_obj: Values | None
    ten_wrapadr: Values | None
    ten_wrapnum: Values | None
    flexvert_xpos: Values | None


class _Frames(NamedTuple):
    """A run of poses that are copied from two of MuJoCo's arrays."""

    fields: tuple[str, str]
    first: int
    length: int
    moves: bool


class Worlds(_worlds.Worlds):
    """Each starts as the model at rest. A geom's id is 1 + its index, and `id_of` gives the id of anything else.

    The lists `geoms`, `cameras` and `lights` have the model's index for each slot. The headlight comes after `lights`,
    and sites, tendons and ropes after `geoms`. `ids` has the id of every object's slot.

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
        omit: Omission | Collection[Omission] = (),
        still_lights: bool = False,
        size: Size = 64,
        outputs: str | Sequence[str] = "color",
        samples: int = 1,
        tonemap: Tonemap | None = None,
        lod_error: float | None = None,
    ) -> None:
        if not isinstance(model, mujoco.MjModel):
            raise TypeError(f"model takes a mujoco.MjModel, not {type(model).__name__}")
        self._model = model
        shown = shown_items(model, groups, omit)
        names = range(model.ncam) if cameras is None else [cameras] if isinstance(cameras, str | int) else cameras
        self.geoms = [geom.number for geom in shown["geom"]]
        self.cameras = [find_number(model, "camera", name) for name in names]
        self.lights = [int(index) for index in np.flatnonzero(model.light_active)]
        rest = _at_rest(model)
        lenses = [_rig.model_camera(model, index) for index in self.cameras] or [_rig.free_camera(model)]
        moving = [] if still_lights else [index for index in self.lights if _rig.can_move(model, "light", index)]
        lights = [_rig.model_light(model, rest, index, index in moving) for index in self.lights]
        if model.vis.headlight.active:
            lights.append(_rig.headlight(model))
        pose_count = self._lay_out_poses(shown, moving)
        objects = self._list_objects(Shapes(gfx, model), shown)
        super().__init__(
            gfx,
            count,
            objects=max(len(objects), 1),
            cameras=len(lenses),
            lights=max(len(lights), 1),
            poses=pose_count,
            pose_format="3x4",
            size=size,
            outputs=outputs,
            samples=samples,
            tonemap=tonemap,
            lod_error=lod_error,
        )
        self._add_objects(Looks(gfx, model), objects)
        for slot, lens in enumerate(lenses):
            self.set_cameras(first=slot, **lens)
        for slot, light in enumerate(lights):
            self.set_lights(first=slot, **light)
        self.set_environments(**_rig.surroundings(gfx, model))
        self.update(rest)

    def _lay_out_poses(self, shown: dict[Kind, list[Item]], moving_lights: list[int]) -> int:
        """Returns their number. `_rig` knows that the geoms', the cameras' and the lights' come first."""
        model, first = self._model, 0
        used = {
            "geom": self.geoms,
            "cam": self.cameras,
            "light": moving_lights,
            "site": [site.number for site in shown["site"]],
        }
        self._frames: dict[str, _Frames] = {}
        for kind, numbers in used.items():
            fields = f"{kind}_xpos", "light_xdir" if kind == "light" else f"{kind}_xmat"
            if numbers:
                moves = any(_rig.can_move(model, kind, number) for number in numbers)
                self._frames[kind] = _Frames(fields, first, count_of(model, kind), moves)
            first += count_of(model, kind) if numbers or kind != "site" else 0
        self._cords: dict[Cords, int] = {}  # the first pose of each
        for make, items in ((Tendons, shown["tendon"]), (Ropes, shown["flex"])):
            if items:
                cords = make(model, items)
                self._cords[cords] = first
                first += len(cords.balls) + len(cords.rods)
        return first

    def _list_objects(self, shapes: Shapes, shown: dict[Kind, list[Item]]) -> list[tuple[Item, Shape, int]]:
        """Each with its pose."""
        rigid = shown["geom"] + shown["site"]
        objects = [(item, shapes.of(item), self._frames[item.kind].first + item.number) for item in rigid]
        for cords, first in self._cords.items():
            ball, rod = shapes.solid("sphere", (1, 1, 1)), shapes.solid("cylinder", (1, 1, 1))
            parts = [(item, ball) for item in cords.balls] + [(item, rod) for item in cords.rods]
            objects += [(item, shape, first + slot) for slot, (item, shape) in enumerate(parts)]
        if len(objects) > _MOST_OBJECTS:
            raise LimitError(
                f"the model takes {len(objects)} objects, of which {len(shown['geom'])} are geoms, and a world holds "
                f"{_MOST_OBJECTS}; leave some out with `groups`, or with omit=['sites', 'tendons', 'flexes']"
            )
        return objects

    def _add_objects(self, looks: Looks, objects: list[tuple[Item, Shape, int]]) -> None:
        self.ids = [item.id(self._model) for item, _, _ in objects]
        transforms = np.tile(np.eye(4), (len(objects), 1, 1))
        for transform, (_, shape, _) in zip(transforms, objects, strict=True):
            transform[:3, :3] = shape.pose_from_mesh
        self.set_objects(
            [shape.mesh for _, shape, _ in objects],
            [looks.of(item, shape) for item, shape, _ in objects],
            transform=transforms,
            pose=[pose for _, _, pose in objects],
            id=self.ids,
        )

    def id_of(self, kind: Kind, name: str | int) -> int:
        """What the output `ids` shows for a geom, a site, a tendon or a flex."""
        return find_item(self._model, kind, name).id(self._model)

    def update(self, data: Any, *, worlds: _worlds.Selection = None, stream: int | None = None) -> None:
        """Takes the state from a list of MjData, or from the batched Data of MJX or MuJoCo Warp."""
        chosen = self._choose(worlds)
        if isinstance(data, Sequence):
            if self._needs_picking("the list", len(data), chosen) and chosen is not None:
                data = [data[world] for world in chosen]
            if not data:
                return
        runs: list[_Frames | Cords] = [*self._frames.values(), *self._cords]
        self._set_state(_state.read_fields(data, [name for run in runs for name in run.fields]), chosen, stream)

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
        **more: Unpack[MoreState],
    ) -> None:
        """MuJoCo's arrays, with the chosen worlds or all as a first dimension. All that can move must be given."""
        check_names(more, MoreState.__annotations__)
        state = {"geom_xpos": geom_xpos, "geom_xmat": geom_xmat, "cam_xpos": cam_xpos, "cam_xmat": cam_xmat}
        self._set_state({**state, "light_xpos": light_xpos, **more}, self._choose(worlds), stream)

    def _set_state(self, state: dict[str, Any], chosen: Array | None, stream: int | None) -> None:
        """Checks it all before it sets any."""
        if chosen is not None and not chosen.size:
            return
        steps = [
            (self._frame_parts(kind, frames, state, chosen), frames.first)
            for kind, frames in self._frames.items()
            if frames.moves or any(state.get(name) is not None for name in frames.fields)
        ]
        steps += [(self._cord_parts(cords, state, chosen), first) for cords, first in self._cords.items()]
        for parts, first in steps:
            self._set_parts(parts, chosen, first, stream)

    def _frame_parts(self, kind: str, frames: _Frames, state: dict[str, Any], chosen: Array | None) -> Parts:
        arrays = _take(state, frames.fields)
        name, shape = frames.fields[0], _state.shape_of(arrays[0])
        if shape[-2:] != (frames.length, 3):
            raise ArgumentError(f"{name} must have the shape ([worlds,] {frames.length}, 3), not {shape}")
        if len(shape) == 3 and self._needs_picking(name, shape[0], chosen):
            arrays = [_state.pick(name, array, chosen) for array in arrays]
        _state.check_computed(frames.fields[1], arrays[1])
        parts = self._pose_format.position, _Z_AXIS if kind == "light" else self._pose_format.rotation
        return dict(zip(frames.fields, zip(arrays, parts, strict=True), strict=True))

    def _cord_parts(self, cords: Cords, state: dict[str, Any], chosen: Array | None) -> Parts:
        arrays = []
        for name, given, size in zip(cords.fields, _take(state, cords.fields), cords.sizes, strict=True):
            array = _state.fetch(name, given)
            if array.size % size:
                raise ArgumentError(f"{name} must have {size} values for each world, but its shape is {array.shape}")
            arrays.append(array.reshape(-1, size))
        if len({len(array) for array in arrays}) > 1:
            raise ArgumentError(f"{', '.join(cords.fields)} must be for the same number of worlds")
        if len(arrays[0]) > 1 and self._needs_picking(cords.fields[0], len(arrays[0]), chosen):
            arrays = [array[chosen] for array in arrays]
        return {"poses": (cords.poses(*arrays), self._pose_format.whole)}

    def _needs_picking(self, name: str, states: int, chosen: Array | None) -> bool:
        """Whether the states are those of all the worlds, of which only some are chosen."""
        wanted = len(self) if chosen is None else len(chosen)
        if states not in (wanted, len(self)):
            counts = f"{len(self)}" if wanted == len(self) else f"the {wanted} chosen or all {len(self)}"
            raise ArgumentError(f"{name} is for {states} worlds, but must be for {counts}; one MjData alone sets all")
        return states != wanted


def _at_rest(model: Any) -> Any:
    data = mujoco.MjData(model)
    for stage in (mujoco.mj_kinematics, mujoco.mj_comPos, mujoco.mj_camlight, mujoco.mj_flex, mujoco.mj_tendon):
        stage(model, data)
    return data


def _take(state: dict[str, Any], fields: Sequence[str]) -> list[Any]:
    if missing := [name for name in fields if state.get(name) is None]:
        remedy = _REMEDIES.get(fields[0])
        raise ArgumentError(
            f"the state lacks {' and '.join(missing)}, without which part of the model would not move"
            + (f"; to do without, create the worlds with {remedy}" if remedy else "")
        )
    return [state[name] for name in fields]
