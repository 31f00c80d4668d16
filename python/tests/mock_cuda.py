"""Stands in for libcuda behind C function pointers, with the host's memory as the GPU's.

Work on a stream happens only when something waits for it, so a missing wait shows as stale data. It maps the memory
that Mesa's software driver exports, and runs the kernel's PTX.
"""

import ctypes
import itertools
import mmap
import os
import re
import struct
from collections import defaultdict, deque

import numpy as np

NOT_READY = 600
OTHER_UUID = bytes(range(16))

# The number of arguments of each function, from cuda.h.
ARITIES = {
    "cuInit": 1, "cuGetErrorName": 2, "cuDeviceGetCount": 1, "cuDeviceGet": 2, "cuDeviceGetUuid_v2": 2,
    "cuDevicePrimaryCtxRetain": 2, "cuDevicePrimaryCtxRelease_v2": 1, "cuCtxPushCurrent_v2": 1, "cuCtxPopCurrent_v2": 1,
    "cuCtxSynchronize": 0, "cuImportExternalMemory": 2, "cuExternalMemoryGetMappedBuffer": 3,
    "cuDestroyExternalMemory": 1, "cuMemFree_v2": 1, "cuImportExternalSemaphore": 2,
    "cuSignalExternalSemaphoresAsync": 4, "cuWaitExternalSemaphoresAsync": 4, "cuDestroyExternalSemaphore": 1,
    "cuEventCreate": 2, "cuEventRecord": 2, "cuEventQuery": 1, "cuEventDestroy_v2": 1, "cuStreamWaitEvent": 3,
    "cuStreamSynchronize": 1, "cuModuleLoadData": 2, "cuModuleGetFunction": 3, "cuModuleUnload": 1,
    "cuLaunchKernel": 11,
}  # fmt: skip


def peek(layout, address):
    return struct.unpack(layout, ctypes.string_at(address, struct.calcsize(layout)))


def poke(layout, address, *values):
    ctypes.memmove(address, struct.pack(layout, *values), struct.calcsize(layout))


def int32(word):
    return ctypes.c_int32(word).value


def run_thread(ptx, words, registers):
    """Knows the instructions that the kernel uses."""
    layouts = {"f32": "f", "f64": "d"}
    for guard, name, operands in re.findall(r"^\s+(?:@(!?%\w+) )?([a-z][\w.]*) ?(.*);", ptx, re.MULTILINE):
        if guard and registers[guard.lstrip("!")] == guard.startswith("!"):
            continue
        if name == "ret":
            return
        out, *rest = [operand.strip("[]") for operand in operands.split(", ")]
        inputs = [registers[x] if x[0] == "%" else int(x.removeprefix("words+")) for x in rest]
        match name.split("."), inputs:
            case ["ld", "param", "u64"], [offset]:
                registers[out] = words[offset // 8]
            case ["ld", kind], [address]:
                (registers[out],) = peek(layouts[kind], address)
            case ["st", kind], [value]:
                poke(layouts[kind], registers[out], value)
            case ["mov" | "cvt", *_], [value]:
                registers[out] = value
            case ["mad", *_], [a, b, c]:
                registers[out] = (a * b + c) % 2**64
            case ["rem" | "div" as operation, "u64"], [a, b]:
                registers[out] = a % b if operation == "rem" else a // b
            case ["setp", "ge" | "eq" as comparison, "u64"], [a, b]:
                registers[out] = a >= b if comparison == "ge" else a == b
            case _:
                raise AssertionError(name)


class MockCuda:
    """The context's GPU is its second device."""

    def __init__(self, uuid):
        self.uuids = [OTHER_UUID, uuid]
        self.calls, self.faults, self.failing = [], [], set()
        self.alive, self.contexts = {}, []
        self.streams, self.events = defaultdict(deque), {}
        self.timelines = []  # what was queued on them: (action, descriptor, value, stream)
        self._handles = itertools.count(0x7F0000000000)
        self.library = type("Library", (), {})()
        for name, arity in ARITIES.items():
            callback = ctypes.CFUNCTYPE(ctypes.c_int, *[ctypes.c_uint64] * arity)(self._checked(name))
            setattr(self.library, name, callback)

    def _checked(self, name):
        def call(*arguments):
            self.calls.append(name)
            try:
                assert self.contexts or re.match("cu(Init|GetError|Device|CtxPush)", name), "no context is current"
                return 999 if name in self.failing else getattr(self, name)(*arguments) or 0
            except Exception as fault:
                self.faults.append((name, fault))
                return 1

        return call

    def _create(self, out, kind, value=None, handle=None):
        handle = handle or next(self._handles)
        self.alive[handle] = kind, value
        poke("Q", out, handle)

    def _get(self, handle, kind):
        assert self.alive[handle][0] == kind
        return self.alive[handle][1]

    def _destroy(self, handle, kind):
        self._get(handle, kind)
        assert not any(self.streams.values()), "work is pending"
        return self.alive.pop(handle)[1]

    def finish(self, stream, until=None):
        while self.streams[stream] and (until is None or until in self.streams[stream]):
            self.streams[stream].popleft()()

    def order(self, stream, after):
        """As a library does with an event of its own."""
        self.streams[after].append(marker := lambda: None)
        self.streams[stream].append(lambda: self.finish(after, marker))

    def cuInit(self, flags):
        assert int32(flags) == 0

    def cuGetErrorName(self, result, out):
        self._name = ctypes.create_string_buffer(b"CUDA_ERROR_UNKNOWN")
        poke("Q", out, ctypes.addressof(self._name))

    def cuDeviceGetCount(self, out):
        poke("i", out, len(self.uuids))

    def cuDeviceGet(self, out, ordinal):
        poke("i", out, 100 + int32(ordinal))

    def cuDeviceGetUuid_v2(self, out, device):
        poke("16s", out, self.uuids[int32(device) - 100])

    def cuDevicePrimaryCtxRetain(self, out, device):
        assert int32(device) == 101
        self._create(out, "context")

    def cuDevicePrimaryCtxRelease_v2(self, device):
        del self.alive[next(handle for handle, (kind, _) in self.alive.items() if kind == "context")]

    def cuCtxPushCurrent_v2(self, context):
        self.contexts.append(self._get(context, "context"))

    def cuCtxPopCurrent_v2(self, out):
        self.contexts.pop()

    def cuCtxSynchronize(self):
        for stream in list(self.streams):
            self.finish(stream)

    def cuStreamSynchronize(self, stream):
        self.finish(stream)

    def cuImportExternalMemory(self, out, desc):
        kind, descriptor, size, flags, *reserved = peek("i4xi12xQI16I", desc)
        assert (kind, flags, any(reserved)) == (1, 1, False)
        self._create(out, "memory", (mmap.mmap(descriptor, 0), size))
        os.close(descriptor)

    def cuExternalMemoryGetMappedBuffer(self, out, memory, desc):
        mapping, memory_size = self._get(memory, "memory")
        offset, size, *zeroes = peek("QQI16I", desc)
        assert not any(zeroes)
        assert offset + size <= memory_size
        _, start = struct.unpack_from("QQ", mapping)  # Mesa's header
        self._create(out, "buffer", handle=np.frombuffer(mapping, np.uint8).ctypes.data + start + offset)

    def cuMemFree_v2(self, address):
        self._destroy(address, "buffer")

    def cuDestroyExternalMemory(self, memory):
        self._destroy(memory, "memory")

    def cuImportExternalSemaphore(self, out, desc):
        kind, descriptor, *zeroes = peek("i4xi12xI16I", desc)
        assert (kind, any(zeroes)) == (9, False)
        self._create(out, "semaphore", descriptor)
        os.close(descriptor)

    def cuDestroyExternalSemaphore(self, semaphore):
        self._destroy(semaphore, "semaphore")

    def _queue_timeline(self, action, semaphores, params, count, stream):
        value, *zeroes = peek("Q34I", params)
        assert (int32(count), any(zeroes)) == (1, False)
        self.timelines.append((action, self._get(*peek("Q", semaphores), "semaphore"), value, stream))

    def cuSignalExternalSemaphoresAsync(self, *arguments):
        self._queue_timeline("signal", *arguments)

    def cuWaitExternalSemaphoresAsync(self, *arguments):
        self._queue_timeline("wait", *arguments)

    def cuEventCreate(self, out, flags):
        self._create(out, "event")

    def cuEventDestroy_v2(self, event):
        self._destroy(event, "event")

    def cuEventRecord(self, event, stream):
        self._get(event, "event")
        self.streams[stream].append(marker := lambda: None)
        self.events[event] = stream, marker

    def cuEventQuery(self, event):
        stream, marker = self.events[event]
        return NOT_READY if marker in self.streams[stream] else 0

    def cuStreamWaitEvent(self, stream, event, flags):
        self._get(event, "event")
        if recorded := self.events.get(event):
            self.streams[stream].append(lambda: self.finish(*recorded))

    def cuModuleLoadData(self, out, text):
        self._create(out, "module", ctypes.string_at(text).decode())

    def cuModuleGetFunction(self, out, module, name):
        assert f".entry {ctypes.string_at(name).decode()}(" in self._get(module, "module")
        poke("Q", out, module)

    def cuModuleUnload(self, module):
        self._destroy(module, "module")

    def cuLaunchKernel(self, function, *arguments):
        *sizes, stream, parameters, extra = arguments
        blocks, _, _, threads, *_ = map(int32, sizes)
        assert ([*map(int32, sizes)], extra) == ([blocks, 1, 1, threads, 1, 1, 0], 0)
        assert blocks > 0
        ptx = self._get(function, "module")
        size = int(re.search(r"\.b8 words\[(\d+)\]", ptx)[1])
        words = peek(f"{size // 8}Q", *peek("Q", parameters))

        def run():
            for block, thread in itertools.product(range(blocks), range(threads)):
                run_thread(ptx, words, {"%ctaid.x": block, "%ntid.x": threads, "%tid.x": thread})

        self.streams[stream].append(run)


class DeviceArray:
    """Another library's array on the GPU, whose values a stream of its own has yet to write."""

    STREAM = 0x5550000

    def __init__(self, cuda, values, ordinal=1):
        self._cuda, self._ordinal = cuda, ordinal
        self._memory = memory = np.full_like(values, 99)  # with the same order of strides
        self.shape, self.dtype = memory.shape, memory.dtype
        cuda.streams[self.STREAM].append(lambda: np.copyto(memory, values))

    def __dlpack_device__(self):
        return 2, self._ordinal

    def __dlpack__(self, *, stream):
        assert stream > 0
        self._cuda.order(stream, after=self.STREAM)
        return self._memory.__dlpack__()


class AsHost:
    """Lets NumPy take a CudaArray's capsule, as a library on the GPU would, by changing the device in it."""

    def __init__(self, array, stream=None, is_versioned=True):
        self._array, self._stream, self._is_versioned = array, stream, is_versioned

    def __dlpack_device__(self):
        return 1, 0

    def __dlpack__(self, **_):
        capsule = self._array.__dlpack__(stream=self._stream, max_version=(1, 0) if self._is_versioned else None)
        get = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
            ("PyCapsule_GetPointer", ctypes.pythonapi)
        )
        device = get(capsule, b"dltensor_versioned") + 40 if self._is_versioned else get(capsule, b"dltensor") + 8
        assert peek("ii", device) == (2, 1)
        poke("ii", device, 1, 0)
        return capsule
