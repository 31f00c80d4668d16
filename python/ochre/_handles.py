"""What all resources share: an id in a context, and an end."""

from __future__ import annotations

import weakref
from collections.abc import Sequence
from typing import Any, NoReturn, Self

import numpy as np

from . import _native
from ._arrays import Array
from ._errors import ArgumentError


class Closable:
    def close(self) -> None:
        raise NotImplementedError

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Resource(Closable):
    """It keeps its context open, and is destroyed when nothing refers to it any more."""

    _kind: str

    def __init__(self, context: _native.Context, id: int) -> None:
        self._context = context
        self._id = id
        self._finalizer = weakref.finalize(self, _native.destroy, context, self._kind, id)
        # Other exit handlers may still draw.
        self._finalizer.atexit = False  # type: ignore[misc, unused-ignore]

    def close(self) -> None:
        """Destroys it now. Closing twice is harmless."""
        self._finalizer()

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"a {self._kind} lives on its GPU, and cannot be copied or pickled")


def id_of(name: str, resource: object, kind: str, context: _native.Context | None) -> int:
    if resource is None:
        return 0
    if not isinstance(resource, Resource) or resource._kind != kind:
        advice = f"; make one with ochre.{kind}(gfx, image)" if kind in ("Texture", "Environment") else ""
        raise TypeError(f"{name} takes ochre.{kind}, not {type(resource).__name__}{advice}")
    if resource._context is not context:
        raise ArgumentError(f"{name} belongs to another context")
    if not resource._finalizer.alive:
        raise ArgumentError(f"{name} is closed")
    return resource._id


def ids_of(name: str, resources: Any, kind: str, context: _native.Context | None) -> Array:
    """For one resource, or nested lists of them."""
    if not isinstance(resources, Sequence) and not (isinstance(resources, np.ndarray) and resources.dtype == object):
        return np.array(id_of(name, resources, kind, context), np.uint64)
    array = np.asarray(resources, object)
    return np.array([id_of(name, item, kind, context) for item in array.flat], np.uint64).reshape(array.shape)
