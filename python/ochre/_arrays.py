"""Checks what callers pass, and turns it into NumPy arrays on the host."""

import operator
import os
from collections.abc import Sequence
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._errors import ArgumentError

# DLPack's kinds of device.
DEVICE_CPU, DEVICE_CUDA, DEVICE_CUDA_HOST = 1, 2, 3

_ROUNDING = 1e-4


class SupportsDLPack(Protocol):
    def __dlpack_device__(self) -> tuple[Any, int]: ...


Array: TypeAlias = NDArray[Any]
Values: TypeAlias = ArrayLike | SupportsDLPack
Path: TypeAlias = str | os.PathLike[str]
Size: TypeAlias = int | tuple[int, int]
Shape: TypeAlias = tuple[int, ...]


def is_on_device(value: object) -> bool:
    return hasattr(value, "__dlpack_device__") and value.__dlpack_device__()[0] not in (DEVICE_CPU, DEVICE_CUDA_HOST)


def as_numpy(name: str, value: Any) -> Array:
    if is_on_device(value):
        raise TypeError(f"{name} is on a GPU, but must be in the host's memory here")
    if hasattr(value, "__dlpack__") and not hasattr(value, "__array__"):
        return np.from_dlpack(value)
    try:
        return np.asarray(value)
    except ValueError:
        raise ArgumentError(f"{name} has rows of different lengths") from None


def numbers(name: str, value: object, dtype: DTypeLike, item: Shape = ()) -> Array:
    """A dense array whose last dimensions are `item`. Whole numbers are never rounded or wrapped."""
    array, wanted = as_numpy(name, value), np.dtype(dtype)
    kinds, words = {"f": ("fiu", "numbers"), "b": ("biu", "booleans")}.get(wanted.kind, ("iu", "whole numbers"))
    if array.size and array.dtype.kind not in kinds:
        raise TypeError(f"{name} takes {words}, not {repr(value) if array.ndim == 0 else array.dtype}")
    if item and array.shape[-len(item) :] != item:
        raise ArgumentError(f"{name} must have the shape (..., {', '.join(map(str, item))}), not {array.shape}")
    if array.size and wanted.kind in "iu":
        limits = np.iinfo(wanted.str)
        if array.min() < limits.min or array.max() > limits.max:
            raise ArgumentError(f"{name} must be from {limits.min} to {limits.max}")
    return np.require(array, wanted, ["C", "A"])


def exactly(name: str, value: object, dtype: DTypeLike, shape: Shape) -> Array:
    array = numbers(name, value, dtype)
    if array.shape != shape:
        raise ArgumentError(f"{name} must have the shape {shape}, not {array.shape}")
    return array


def linear_from_srgb(color: Array) -> Array:
    return np.where(color <= 0.04045, color / 12.92, ((np.abs(color) + 0.055) / 1.055) ** 2.4)


def linear(name: str, value: object) -> Array:
    """Bytes are sRGB, as in a texture. Other numbers are linear already."""
    given = as_numpy(name, value)
    if given.dtype != np.uint8 or given.ndim == 0:
        return numbers(name, value, np.float32)
    fractions = given / 255
    fractions[..., :3] = linear_from_srgb(fractions[..., :3])
    return fractions.astype(np.float32)


def colors(name: str, value: object, *, is_reflectance: bool = False) -> Array:
    """RGBA, from RGB or RGBA. Whole numbers above 1 are taken for a mistake, and so is any reflectance above 1."""
    array = linear(name, value)
    if (array > 1 + _ROUNDING).any() and (is_reflectance or as_numpy(name, value).dtype.kind in "iu"):
        raise ArgumentError(
            f"{name} is linear from 0 to 1, but has {array.max():g}; give sRGB from 0 to 255 as a uint8 array"
            + ("" if is_reflectance else ", or a brighter colour as floats")
        )
    if array.shape[-1:] == (3,):
        return np.concatenate([array, np.ones_like(array[..., :1])], axis=-1)
    if array.shape[-1:] != (4,):
        raise ArgumentError(f"{name} must have the shape (..., 3) or (..., 4), not {array.shape}")
    return array


def transforms(name: str, value: object) -> Array:
    matrices = numbers(name, value, np.float32, (4, 4))
    if (np.abs(matrices[..., 3, :3]) > _ROUNDING).any():
        raise ArgumentError(
            f"{name} must end in the row 0, 0, 0, 1, with its translation in [:3, 3]; is it transposed?"
        )
    return matrices


def choice(name: str, value: object, words: Sequence[str]) -> int:
    if not isinstance(value, str) or value not in words:
        raise ArgumentError(f"{name} takes {', '.join(map(repr, words[:-1]))} or {words[-1]!r}, not {value!r}")
    return words.index(value)


def text(name: str, value: Any) -> bytes:
    """A path, a name or an index."""
    if isinstance(value, int | np.integer) and not isinstance(value, bool):
        value = str(operator.index(value))
    if not isinstance(value, str | bytes | os.PathLike):
        raise TypeError(f"{name} takes a path or a name, not {type(value).__name__}")
    encoded = os.fsencode(value)
    if b"\0" in encoded:
        raise ArgumentError(f"{name} has a null character")
    return encoded


def width_and_height(size: Size) -> tuple[int, int]:
    sides = numbers("size", size, np.int32)
    if sides.shape not in ((), (2,)) or sides.min() < 1:
        raise ArgumentError(f"size takes a side or (width, height), from 1 up, not {size!r}")
    width, height = np.broadcast_to(sides, 2).tolist()
    return width, height
