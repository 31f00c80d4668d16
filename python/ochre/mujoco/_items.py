"""The things in a model that MuJoCo's renderer shows, and their ids."""

from collections.abc import Collection
from typing import Any, Literal, NamedTuple, TypeAlias

import mujoco
import numpy as np

from .._arrays import Array, choice
from .._errors import ArgumentError, UnsupportedError

Kind: TypeAlias = Literal["geom", "site", "tendon", "flex", "skin"]
Omission: TypeAlias = Literal["sites", "tendons", "flexes", "skins"]

_KINDS: tuple[Kind, ...] = ("geom", "site", "tendon", "flex", "skin")  # in the order of their ids
_OMISSIONS: dict[str, Kind] = {"sites": "site", "tendons": "tendon", "flexes": "flex", "skins": "skin"}
_DEFAULT_RGBA = (0.5, 0.5, 0.5, 1)


class Item(NamedTuple):
    kind: Kind
    number: int  # among its kind

    def get(self, model: Any, field: str) -> Any:
        return getattr(model, f"{self.kind}_{field}")[self.number]

    def id(self, model: Any) -> int:
        return 1 + self.number + sum(count_of(model, kind) for kind in _KINDS[: _KINDS.index(self.kind)])

    def rgba(self, model: Any) -> Array:
        """Its own colour, if it has one, wins over its material's."""
        own, material = self.get(model, "rgba"), self.get(model, "matid")
        return np.array(own if material < 0 or tuple(own) != _DEFAULT_RGBA else model.mat_rgba[material])

    def textures(self, model: Any) -> list[int]:
        material = self.get(model, "matid")
        return [int(index) for index in model.mat_texid[material] if index >= 0] if material >= 0 else []

    def label(self, model: Any) -> str:
        return f"{self.kind} {mujoco.mj_id2name(model, _object_type(self.kind), self.number) or self.number!r}"


def count_of(model: Any, kind: str) -> int:
    return int(getattr(model, f"n{kind}"))


def _object_type(kind: str) -> Any:
    return getattr(mujoco.mjtObj, f"mjOBJ_{kind.upper()}")


def find_number(model: Any, kind: str, name: str | int) -> int:
    number = mujoco.mj_name2id(model, _object_type(kind), name) if isinstance(name, str) else name
    if not 0 <= number < count_of(model, "cam" if kind == "camera" else kind):
        raise ArgumentError(f"the model has no {kind} {name!r}")
    return int(number)


def find_item(model: Any, kind: Kind, name: str | int) -> Item:
    choice("kind", kind, _KINDS)
    return Item(kind, find_number(model, kind, name))


def _is_shown(model: Any, item: Item, groups: Collection[int]) -> bool:
    if item.kind == "tendon" and model.wrap_type[item.get(model, "adr")] == mujoco.mjtWrap.mjWRAP_JOINT:
        return False  # a fixed tendon only couples joints
    return np.clip(item.get(model, "group"), 0, mujoco.mjNGROUP - 1) in groups and item.rgba(model)[3] > 0


def _check_drawable(model: Any, item: Item) -> None:
    if item.kind == "skin" or (item.kind == "flex" and item.get(model, "dim") > 1):
        omission = next(name for name, kind in _OMISSIONS.items() if kind == item.kind)
        raise UnsupportedError(
            f"{item.label(model)} is a surface that bends, and worlds draw only rigid meshes; "
            f"pass omit={omission!r} to draw the model without its {omission}"
        )


def shown_items(model: Any, groups: Collection[int], omit: str | Collection[str]) -> dict[Kind, list[Item]]:
    names = [omit] if isinstance(omit, str) else omit
    for name in names:
        choice("omit", name, list(_OMISSIONS))
    omitted = {_OMISSIONS[name] for name in names}
    shown: dict[Kind, list[Item]] = {}
    for kind in _KINDS:
        items = [] if kind in omitted else [Item(kind, number) for number in range(count_of(model, kind))]
        shown[kind] = [item for item in items if _is_shown(model, item, groups)]
        for item in shown[kind]:
            _check_drawable(model, item)
    return shown
