"""Arrays of floats in CUDA's memory, and the kernel that copies one into another."""

import math
from dataclasses import dataclass, replace
from typing import Any, Self

from . import _native
from ._arrays import DEVICE_CUDA, Shape

DIMENSIONS = 4
_FLOAT_TYPES = {(2, 32, 1): 4, (2, 64, 1): 8}  # DLPack's code, bits and lanes


@dataclass(frozen=True)
class Strided:
    address: int
    shape: Shape
    strides: Shape  # bytes
    item_size: int = 4
    loan: object = None  # keeps the memory alive

    @classmethod
    def dense(cls, address: int, shape: Shape, item_size: int = 4) -> Self:
        return cls(address, shape, tuple(item_size * math.prod(shape[i + 1 :]) for i in range(len(shape))), item_size)

    @classmethod
    def borrow(cls, name: str, array: Any, ordinal: int, stream: int) -> Self:
        """The array's library makes the stream wait until the values are there."""
        kind, index = array.__dlpack_device__()
        if (kind, index) != (DEVICE_CUDA, ordinal):
            place = f"cuda:{index}" if kind == DEVICE_CUDA else f"DLPack's device {int(kind)}"
            raise TypeError(f"{name} is on {place}, but the worlds are on cuda:{ordinal}")
        loan = array.__dlpack__(stream=stream)
        address, dtype, shape, strides = _native.dlpack_read(loan)
        if dtype not in _FLOAT_TYPES:
            raise TypeError(f"{name} on a GPU must be float32 or float64, not {getattr(array, 'dtype', dtype)}")
        dense = cls.dense(address, tuple(shape), _FLOAT_TYPES[dtype])
        return replace(dense, strides=tuple(dense.item_size * step for step in strides) or dense.strides, loan=loan)

    def cut(self, axis: int, first: int, count: int) -> Self:
        shape = (*self.shape[:axis], count, *self.shape[axis + 1 :])
        return replace(self, address=self.address + first * self.strides[axis], shape=shape)

    def as_blocks(self, item: Shape, block: Shape) -> Self:
        """(worlds, slots, rows, columns). The last dimensions are `item`, and worlds may be missing."""
        outer = len(self.shape) - len(item)
        inner = self.strides[outer:]
        if len(inner) == 1:
            inner = (inner[0] * block[1], inner[0])
        shape, strides = (1, *self.shape[:outer])[-2:], (0, *self.strides[:outer])[-2:]
        return replace(self, shape=shape + block, strides=strides + inner)

    def for_worlds(self, count: int) -> Self:
        step = self.strides[0] if self.shape[0] > 1 else 0
        return replace(self, shape=(count, *self.shape[1:]), strides=(step, *self.strides[1:]))


def copy_arguments(source: Strided, target: Strided) -> list[int]:
    """The 64-bit words of the kernel's one parameter."""
    axes = [word for axis in zip(target.shape, source.strides, target.strides, strict=True) for word in axis]
    return [source.address, target.address, math.prod(target.shape), source.item_size, *axes]


def _step_along(axis: int) -> str:
    at = 8 * (4 + 3 * axis)
    return f"""
    ld.param.u64 %length, [words+{at}];
    rem.u64 %place, %index, %length;
    div.u64 %index, %index, %length;
    ld.param.u64 %stride, [words+{at + 8}];
    mad.lo.u64 %source, %place, %stride, %source;
    ld.param.u64 %stride, [words+{at + 16}];
    mad.lo.u64 %target, %place, %stride, %target;"""


# One thread a float. The driver compiles it for whichever GPU it has.
COPY_KERNEL = f"""
.version 6.0
.target sm_50
.address_size 64
.visible .entry copy(.param .align 8 .b8 words[{8 * (4 + 3 * DIMENSIONS)}])
{{
    .reg .u32 %block, %width, %lane;
    .reg .u64 %index, %count, %source, %target, %size, %length, %place, %stride;
    .reg .f32 %value;
    .reg .f64 %double;
    .reg .pred %past, %wide;
    mov.u32 %block, %ctaid.x;
    mov.u32 %width, %ntid.x;
    mov.u32 %lane, %tid.x;
    cvt.u64.u32 %index, %lane;
    mad.wide.u32 %index, %block, %width, %index;
    ld.param.u64 %count, [words+16];
    setp.ge.u64 %past, %index, %count;
    @%past ret;
    ld.param.u64 %source, [words+0];
    ld.param.u64 %target, [words+8];{"".join(map(_step_along, reversed(range(DIMENSIONS))))}
    ld.param.u64 %size, [words+24];
    setp.eq.u64 %wide, %size, 8;
    @%wide ld.f64 %double, [%source];
    @%wide cvt.rn.f32.f64 %value, %double;
    @!%wide ld.f32 %value, [%source];
    st.f32 [%target], %value;
    ret;
}}
"""
