"""Tendons and ropes, as a ball at each point and a rod between each two. The host works out their poses."""

from typing import Any

import mujoco
import numpy as np

from .._arrays import Array
from ._items import Item
from ._shapes import unit

_PULLEY = -2  # in wrap_obj, where a site is -1 and a geom is its index
_HANGING_POINTS = 17
_NEWTON_STEPS = 8

# Rods often lie along an axis, and their poses jump as they pass this direction.
_OBLIQUE = np.array([0.48, 0.6, 0.64])


class Cords:
    """Its slots are the balls and then the rods. Their meshes have a radius of 1, and a rod's runs along Z."""

    fields: tuple[str, ...]  # of MuJoCo's Data, in the order that `poses` takes them
    sizes: tuple[int, ...]  # the values that each has for one world

    def __init__(self, owners: list[Item], radii: Array, links: Array) -> None:
        """The first two are for each point. A link is two points."""
        self.balls = owners
        self.rods = [owners[start] for start in links[:, 0]]
        self._radii = radii
        self._starts, self._ends = links.T

    def poses(self, *arrays: Array) -> Array:
        """(worlds, slots, 3, 4), from arrays of (worlds, values). A slot that is not in use gets NaN."""
        points, thickness = self._trace(*arrays)
        poses = np.zeros((len(points), len(self.balls) + len(self.rods), 3, 4), np.float32)
        balls, rods = poses[:, : len(self.balls)], poses[:, len(self.balls) :]
        balls[..., :3], balls[..., 3] = self._radii[:, None, None] * np.eye(3), points
        starts, ends = points[:, self._starts], points[:, self._ends]
        along = unit(ends - starts)
        across = np.cross(along, _OBLIQUE)
        across = unit(np.where(across.any(axis=-1, keepdims=True), across, np.cross(along, (1, 0, 0))))
        across *= (self._radii[self._starts] * thickness)[..., None]
        rods[:] = np.stack([across, np.cross(along, across), (ends - starts) / 2, (starts + ends) / 2], axis=-1)
        return poses

    def _trace(self, *arrays: Array) -> tuple[Array, Array | float]:
        """The points, and each rod's share of the radius."""
        raise NotImplementedError


class Ropes(Cords):
    """Flexes of one dimension."""

    fields = ("flexvert_xpos",)

    def __init__(self, model: Any, flexes: list[Item]) -> None:
        owners: list[Item] = []
        links, vertices = [], []
        for flex in flexes:
            edges = model.flex_edge[flex.get(model, "edgeadr") :][: flex.get(model, "edgenum")]
            links.append(len(owners) + edges)
            vertices.append(flex.get(model, "vertadr") + np.arange(flex.get(model, "vertnum")))
            owners += [flex] * len(vertices[-1])
        super().__init__(owners, np.array([flex.get(model, "radius") for flex in owners]), np.concatenate(links))
        self._vertices = np.concatenate(vertices)
        self.sizes = (3 * model.nflexvert,)

    def _trace(self, *arrays: Array) -> tuple[Array, float]:
        (places,) = arrays
        return places.reshape(len(places), -1, 3)[:, self._vertices], 1


class Tendons(Cords):
    """Each has slots for the most points that its path can have."""

    fields = ("wrap_xpos", "wrap_obj", "ten_wrapadr", "ten_wrapnum")

    def __init__(self, model: Any, tendons: list[Item]) -> None:
        owners: list[Item] = []
        ranks: list[int] = []
        self._strings: list[tuple[int, float]] = []  # the first point and the length
        for tendon in tendons:
            kinds = model.wrap_type[tendon.get(model, "adr") :][: tendon.get(model, "num")]
            obstacles = np.isin(kinds, (int(mujoco.mjtWrap.mjWRAP_SPHERE), int(mujoco.mjtWrap.mjWRAP_CYLINDER)))
            count = len(kinds) + int(obstacles.sum())  # it meets an obstacle at one point, and leaves at another
            if length := _string_length(model, tendon):
                self._strings.append((len(owners), length))
                count = _HANGING_POINTS
            owners += [tendon] * count
            ranks += range(count)
        self._ranks, self._numbers = np.array(ranks), np.array([tendon.number for tendon in owners])
        self.sizes = 6 * model.nwrap, 2 * model.nwrap, model.ntendon, model.ntendon
        self._up = unit(-model.opt.gravity)
        ends = np.flatnonzero(self._ranks)
        super().__init__(owners, model.tendon_width[self._numbers], np.stack([ends - 1, ends], axis=-1))

    def _trace(self, *arrays: Array) -> tuple[Array, Array]:
        places, wrapped, firsts, counts = arrays
        is_used = self._ranks < counts[:, self._numbers]
        index = np.arange(len(places))[:, None], np.where(is_used, firsts[:, self._numbers] + self._ranks, 0)
        points = places.reshape(len(places), -1, 3)[index].astype(np.float64)
        touched = np.where(is_used, wrapped[index], _PULLEY)
        points[touched == _PULLEY] = np.nan
        for first, length in self._strings:
            points[:, first : first + _HANGING_POINTS] = _hang(points[:, first], points[:, first + 1], length, self._up)
        # As in MuJoCo, a thinner chord stands for the arc round an obstacle.
        return points, np.where((touched[:, self._starts] >= 0) & (touched[:, self._ends] >= 0), 0.5, 1)


def _string_length(model: Any, tendon: Item) -> float:
    """Zero, unless it joins two sites and does nothing until it is taut. MuJoCo shows such a tendon hanging."""
    has_weight = model.opt.gravity.any() and not model.opt.disableflags & mujoco.mjtDisableBit.mjDSBL_GRAVITY
    is_driven = tendon.number in model.actuator_trnid[model.actuator_trntype == mujoco.mjtTrn.mjTRN_TENDON, 0]
    drags = tendon.get(model, "damping") or tendon.get(model, "frictionloss")
    is_spring = tendon.get(model, "stiffness")
    if not has_weight or is_driven or drags or tendon.get(model, "num") != 2:
        return 0
    least, most = tendon.get(model, "lengthspring" if is_spring else "range")
    return float(most) if least == 0 and (is_spring or tendon.get(model, "limited")) else 0


def _hang(starts: Array, ends: Array, length: float, up: Array) -> Array:
    """(worlds, points, 3), evenly spaced along a catenary. A string that is too short is straight."""
    rise = (ends - starts) @ up[:, None]
    sideways = ends - starts - rise * up
    span = np.maximum(np.linalg.norm(sideways, axis=-1, keepdims=True), 1e-6 * length)
    arc = np.maximum(length, np.hypot(span, rise) * (1 + 1e-9))

    # The curve is scale * cosh(x / scale). With half = span / (2 * scale), sinh(half) / half is this ratio.
    ratio = np.sqrt(arc**2 - rise**2) / span
    half = np.sqrt(6 * (ratio - 1))
    for _ in range(_NEWTON_STEPS):
        half -= (np.arcsinh(ratio * half) - half) / (ratio / np.hypot(1, ratio * half) - 1)
    scale = span / (2 * half)

    from_lowest = (rise / np.tanh(half) - arc) / 2 + arc * np.linspace(0, 1, _HANGING_POINTS)
    x, y = scale * np.arcsinh(from_lowest / scale), np.hypot(scale, from_lowest)
    points: Array = (x - x[:, :1])[..., None] * unit(sideways)[:, None] + (y - y[:, :1])[..., None] * up
    return np.add(starts[:, None], points)
