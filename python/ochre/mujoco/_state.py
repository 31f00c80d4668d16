"""Takes the arrays of MuJoCo's Data, from one world or many, and from the host or a GPU."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from .._arrays import Array, Shape, as_numpy, is_on_device
from .._errors import ArgumentError


def read_fields(data: Any, names: Iterable[str]) -> dict[str, Any]:
    if isinstance(data, Sequence):
        return {name: np.array([getattr(one, name) for one in data]) for name in names}
    if not hasattr(data, "geom_xpos"):
        raise TypeError(f"data takes MuJoCo's Data, or a list of them, not {type(data).__name__}")
    inner = getattr(data, "_impl", None)  # MJX keeps some fields there
    return {name: getattr(inner if hasattr(inner, name) else data, name, None) for name in names}


def shape_of(array: Any) -> Shape:
    """Warp keeps the size of a vector in its type."""
    return (*np.shape(array), *getattr(getattr(array, "dtype", None), "_shape_", ()))


def fetch(name: str, array: Any) -> Array:
    """On the host. From a GPU, the array's own library waits and copies."""
    if not is_on_device(array):
        return as_numpy(name, array)
    if hasattr(array, "cpu"):  # PyTorch
        array = array.cpu()
    return np.asarray(array.numpy() if hasattr(array, "numpy") else array)  # Warp, or JAX


def pick(name: str, array: Any, chosen: Array | None) -> Array:
    if is_on_device(array):
        raise ArgumentError(
            f"the state is on a GPU and for all worlds: leave `worlds` out, or give set_state {name}[worlds] "
            "and likewise the rest"
        )
    return as_numpy(name, array)[chosen]


def check_computed(name: str, rotations: Any) -> None:
    """A new or reset MjData has zeroes for rotations and directions. On a GPU, looking would mean waiting."""
    if is_on_device(rotations):
        return
    rows = as_numpy(name, rotations)
    if rows.shape[-1:] in ((3,), (9,)) and not np.einsum("...i,...i", rows, rows).all():
        raise ArgumentError(f"{name} is zero: call mujoco.mj_forward after making or resetting an MjData")
