"""How poses are laid out, and how arrays of their parts are put together."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ._arrays import Array, Shape, numbers
from ._errors import ArgumentError
from ._strided import Strided


class Part(NamedTuple):
    """A block of a pose, which is seen as a matrix."""

    items: tuple[Shape, ...]  # the shapes that one may be given in
    block: Shape  # rows and columns
    column: int = 0  # where it starts


# The values for each part, by the name of their argument.
Parts: TypeAlias = dict[str, tuple[Any, Part]]


class PoseFormat(NamedTuple):
    whole: Part
    position: Part
    rotation: Part
    identity: Array


def _matrix_format(rows: int) -> PoseFormat:
    whole = Part(((rows, 4),), (rows, 4))
    return PoseFormat(whole, Part(((3,),), (3, 1), 3), Part(((3, 3), (9,)), (3, 3)), np.eye(rows, 4, dtype=np.float32))


def _quaternion_format(real: int) -> PoseFormat:
    identity = np.eye(1, 7, 3 + real, dtype=np.float32)
    return PoseFormat(Part(((7,),), (1, 7)), Part(((3,),), (1, 3)), Part(((4,),), (1, 4), 3), identity)


POSE_FORMATS = {
    "4x4": _matrix_format(4),
    "3x4": _matrix_format(3),
    "xyzw": _quaternion_format(3),
    "wxyz": _quaternion_format(0),
}


def item_of(name: str, shape: Shape, part: Part) -> Shape:
    """Which of the part's shapes an array of ([worlds,] slots, ...) ends in."""
    for item in part.items:
        if shape[-len(item) :] == item and len(shape) - len(item) in (1, 2):
            return item
    wanted = " or ".join(f"([worlds,] poses, {', '.join(map(str, item))})" for item in part.items)
    raise ArgumentError(f"{name} must have the shape {wanted}, not {shape}")


def common_slots(shapes: list[Shape]) -> Shape:
    """The ([worlds,] slots) of the parts' blocks."""
    first, last = shapes[0][:-2], shapes[-1][:-2]
    if first != last:
        raise ArgumentError(f"positions are for {first} poses, but rotations for {last}")
    return first


def join_parts(format: PoseFormat, parts: Parts) -> Array:
    """On the host, as ([worlds,] slots, rows, columns). What no part covers is the identity's."""
    blocks = []
    for name, (values, part) in parts.items():
        array = numbers(name, values, np.float32)
        blocks.append(array.reshape(array.shape[: -len(item_of(name, array.shape, part))] + part.block))
    if blocks[0].shape[-2:] == format.identity.shape:
        return blocks[0]
    poses = np.tile(format.identity, (*common_slots([block.shape for block in blocks]), 1, 1))
    for block, (_, part) in zip(blocks, parts.values(), strict=True):
        poses[..., : part.block[0], part.column : part.column + part.block[1]] = block
    return poses


def part_copies(
    sources: list[Strided], parts: list[Part], slots: Strided, worlds: Array | None, count: int
) -> list[tuple[Strided, Strided]]:
    """On the GPU: from where to where to copy, for the parts to reach those slots of the worlds."""
    pairs = []
    for source, part in zip(sources, parts, strict=True):
        target = slots.cut(2, 0, part.block[0]).cut(3, part.column, part.block[1])
        for row, world, length in _runs_of(worlds, count):
            pairs.append((source.for_worlds(count).cut(0, row, length), target.cut(0, world, length)))
    return pairs


def _runs_of(worlds: Array | None, count: int) -> list[tuple[int, int, int]]:
    """For each run of consecutive worlds: its place in the list, its first world and its length."""
    if worlds is None:
        return [(0, 0, count)]
    starts = [0, *(np.flatnonzero(np.diff(worlds.astype(np.int64)) != 1) + 1).tolist()]
    return [(start, int(worlds[start]), end - start) for start, end in zip(starts, [*starts[1:], count], strict=True)]
