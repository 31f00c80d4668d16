"""Fills the library's structs, one or a whole array, from keywords. native/layouts.c says where the fields lie."""

from __future__ import annotations

import ctypes
import difflib
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from . import _native
from ._arrays import Array, Shape, choice, colors, linear, numbers, text, transforms
from ._errors import ArgumentError
from ._handles import ids_of

_PLAIN: dict[str, tuple[type, Shape]] = {
    "bool": (np.bool_, ()),
    "uint32": (np.uint32, ()),
    "uint64": (np.uint64, ()),
    "float": (np.float32, ()),
    "vec2": (np.float32, (2,)),
    "vec3": (np.float32, (3,)),
    "dvec3": (np.float64, (3,)),
}
_MAX_COEFFICIENTS = 12

EACH_CAMERA = -2  # OCHRE_EACH_CAMERA as an int32, as -1 is OCHRE_NONE
_LEAST = {"id": 0, "slot": -1, "light_slot": EACH_CAMERA}


@dataclass
class Structs:
    bytes: Array  # (..., the struct's size)
    texts: list[object]  # that they point to


@dataclass(frozen=True)
class _Field:
    offset: int
    size: int
    type: str
    words: list[str]


def _encode(name: str, field: _Field, value: Any, context: _native.Context | None, texts: list[object]) -> Array:
    """Gives (..., n): the scalars of the field for each struct."""
    if field.type in _PLAIN:
        dtype, item = _PLAIN[field.type]
        array = numbers(name, value, dtype, item)
        return array if item else array[..., None]
    match field.type:
        case "color" | "reflectance":
            return colors(name, value, is_reflectance=field.type == "reflectance")
        case "rgb":
            return numbers(name, linear(name, value), np.float32, (3,))
        case "matrix":
            matrices = transforms(name, value)
            return matrices.swapaxes(-1, -2).reshape(*matrices.shape[:-2], 16)
        case "degrees":
            return numbers(name, value, np.float32)[..., None] * np.float32(np.pi / 180)
        case "not":
            return (~numbers(name, value, np.bool_)).astype(np.uint32)[..., None]
        case "id" | "slot" | "light_slot":
            # Pictures give ids as int32, which every array library can index with.
            array, least = numbers(name, value, np.int32), _LEAST[field.type]
            if (array < least).any():
                raise ArgumentError(f"{name} must be {least} or more")
            return array[..., None]
        case "coefficients":
            array = numbers(name, value, np.float32)
            if array.ndim == 0 or array.shape[-1] > _MAX_COEFFICIENTS:
                raise ArgumentError(f"{name} takes up to {_MAX_COEFFICIENTS} for each camera, not {array.shape}")
            return array
        case "word":
            words = np.asarray(value, object)
            return np.array([choice(name, word, field.words) for word in words.flat], np.uint32).reshape(
                *words.shape, 1
            )
        case "text" | "texts":
            strings = [text(name, item) for item in (value if field.type == "texts" else [value])]
            pointers = (ctypes.c_char_p * len(strings))(*strings)
            texts.append(pointers)
            address = ctypes.addressof(pointers)
            return np.array([address], np.uintp) if field.type == "texts" else np.frombuffer(pointers, np.uintp)
        case _:
            return ids_of(name, value, field.type, context)[..., None]


def check_names(names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            near = difflib.get_close_matches(name, list(known), 1)
            raise TypeError(f"there is no option {name!r} here" + (f"; did you mean {near[0]!r}?" if near else ""))


class Layout:
    def __init__(self, defaults: bytes, rows: list[tuple[str, int, int, str, str | None]]) -> None:
        self._defaults = np.frombuffer(defaults, np.uint8)
        self.fields: dict[str, list[_Field]] = {}
        for keyword, offset, size, type, words in rows:
            if type == "nested":  # the struct of that name, whose keywords become this one's
                for name, fields in LAYOUTS[keyword].fields.items():
                    self.fields[name] = [replace(field, offset=offset + field.offset) for field in fields]
                continue
            self.fields.setdefault(keyword.replace(".", "_"), []).append(
                _Field(offset, size, type, (words or "").split())
            )

    def pack(self, values: Mapping[str, object], context: _native.Context | None = None) -> Structs:
        """As many structs as the values broadcast to. None leaves the default."""
        texts: list[object] = []
        shape: Shape = ()
        columns = []
        check_names(values, self.fields)
        for name, value in values.items():
            fields = self.fields[name]
            if value is None:
                continue
            scalars = np.ascontiguousarray(_encode(name, fields[0], value, context, texts))
            try:
                shape = np.broadcast_shapes(shape, scalars.shape[:-1])
            except ValueError:
                raise ArgumentError(f"{name} has {scalars.shape[:-1]} items, but the others have {shape}") from None
            columns += [(field.offset, scalars.view(np.uint8)) for field in fields]
        structs = np.tile(self._defaults, (*shape, 1))
        for offset, column in columns:
            structs[..., offset : offset + column.shape[-1]] = column
        return Structs(structs, texts)

    def mask(self, names: Iterable[str]) -> Array:
        """Which of a struct's bytes those keywords set."""
        mask = np.zeros(len(self._defaults), np.bool_)
        for name in names:
            for field in self.fields[name]:
                mask[field.offset : field.offset + field.size] = True
        return mask

    def pack_one(self, values: Mapping[str, object], context: _native.Context | None = None) -> Structs:
        structs = self.pack(values, context)
        if structs.bytes.ndim > 1:
            name = next(name for name in values if self.pack({name: values[name]}, context).bytes.ndim > 1)
            raise ArgumentError(f"{name} takes one value here, not an array of {structs.bytes.shape[:-1]}")
        return structs


LAYOUTS: dict[str, Layout] = {}
for _name, _defaults, _rows in _native.layouts():
    LAYOUTS[_name] = Layout(_defaults, _rows)
