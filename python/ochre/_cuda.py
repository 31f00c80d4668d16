"""CUDA's driver API, from the library that comes with NVIDIA's driver. No toolkit is needed."""

import ctypes
import functools
import re
import sys
import uuid
from ctypes import POINTER, byref, c_char_p, c_int, c_uint, c_uint64, c_void_p
from typing import Any

from ._errors import DeviceError

LEGACY_STREAM = 1
MEMORY_OPAQUE_FD = 1
MEMORY_DEDICATED = 1
SEMAPHORE_TIMELINE_FD = 9
EVENT_DISABLE_TIMING = 2
ERROR_NOT_READY = 600


class _Handle(ctypes.Union):
    _fields_ = (("fd", c_int), ("win32", c_void_p * 2))


class MemoryDesc(ctypes.Structure):
    _fields_ = (("type", c_int), ("handle", _Handle), ("size", c_uint64), ("flags", c_uint), ("reserved", c_uint * 16))


class BufferDesc(ctypes.Structure):
    _fields_ = (("offset", c_uint64), ("size", c_uint64), ("flags", c_uint), ("reserved", c_uint * 16))


class SemaphoreDesc(ctypes.Structure):
    _fields_ = (("type", c_int), ("handle", _Handle), ("flags", c_uint), ("reserved", c_uint * 16))


class SemaphoreParams(ctypes.Structure):
    """For a signal or a wait: the value of the timeline, and fields that stay zero."""

    _fields_ = (("value", c_uint64), ("others", c_uint64 * 8), ("flags", c_uint), ("reserved", c_uint * 16))


_OUT = POINTER(c_void_p)
SIGNATURES: dict[str, tuple[Any, ...]] = {
    "cuInit": (c_uint,),
    "cuGetErrorName": (c_int, POINTER(c_char_p)),
    "cuDeviceGetCount": (POINTER(c_int),),
    "cuDeviceGet": (POINTER(c_int), c_int),
    "cuDeviceGetUuid_v2": (c_void_p, c_int),
    "cuDevicePrimaryCtxRetain": (_OUT, c_int),
    "cuDevicePrimaryCtxRelease_v2": (c_int,),
    "cuCtxPushCurrent_v2": (c_void_p,),
    "cuCtxPopCurrent_v2": (_OUT,),
    "cuCtxSynchronize": (),
    "cuImportExternalMemory": (_OUT, POINTER(MemoryDesc)),
    "cuExternalMemoryGetMappedBuffer": (_OUT, c_void_p, POINTER(BufferDesc)),
    "cuDestroyExternalMemory": (c_void_p,),
    "cuMemFree_v2": (c_void_p,),
    "cuImportExternalSemaphore": (_OUT, POINTER(SemaphoreDesc)),
    "cuSignalExternalSemaphoresAsync": (_OUT, POINTER(SemaphoreParams), c_uint, c_void_p),
    "cuWaitExternalSemaphoresAsync": (_OUT, POINTER(SemaphoreParams), c_uint, c_void_p),
    "cuDestroyExternalSemaphore": (c_void_p,),
    "cuEventCreate": (_OUT, c_uint),
    "cuEventRecord": (c_void_p, c_void_p),
    "cuEventQuery": (c_void_p,),
    "cuEventDestroy_v2": (c_void_p,),
    "cuStreamWaitEvent": (c_void_p, c_void_p, c_uint),
    "cuStreamSynchronize": (c_void_p,),
    "cuModuleLoadData": (_OUT, c_char_p),
    "cuModuleGetFunction": (_OUT, c_void_p, c_char_p),
    "cuModuleUnload": (c_void_p,),
    "cuLaunchKernel": (c_void_p, *[c_uint] * 7, c_void_p, _OUT, _OUT),
}


class Driver:
    def __init__(self, library: Any) -> None:
        try:
            self.functions = {name: getattr(library, name) for name in SIGNATURES}
        except AttributeError as error:
            raise DeviceError(f"NVIDIA's driver is too old: {error}") from None
        for name, function in self.functions.items():
            function.argtypes = SIGNATURES[name]
        self.call("cuInit", 0)

    def check(self, name: str, result: int) -> None:
        if result != 0:
            word = c_char_p()
            self.functions["cuGetErrorName"](result, byref(word))
            raise DeviceError(f"CUDA's {name} failed: {word.value.decode() if word.value else result}")

    def call(self, name: str, *arguments: object) -> None:
        self.check(name, self.functions[name](*arguments))

    def create(self, name: str, *arguments: object) -> c_void_p:
        """For a function whose first parameter receives a handle."""
        handle = c_void_p()
        self.call(name, byref(handle), *arguments)
        return handle

    def device(self, ordinal: int) -> int:
        device = c_int()
        self.call("cuDeviceGet", byref(device), ordinal)
        return device.value

    def uuids(self) -> list[bytes]:
        """Of the devices that CUDA_VISIBLE_DEVICES leaves, in CUDA's order."""
        count = c_int()
        self.call("cuDeviceGetCount", byref(count))
        buffers = [ctypes.create_string_buffer(16) for _ in range(count.value)]
        for ordinal, buffer in enumerate(buffers):
            self.call("cuDeviceGetUuid_v2", buffer, self.device(ordinal))
        return [buffer.raw for buffer in buffers]


@functools.cache
def driver() -> Driver:
    try:
        library = ctypes.CDLL("libcuda.so.1")
    except OSError as error:
        raise DeviceError(f"CUDA needs NVIDIA's driver: {error}") from None
    return Driver(library)


def _torch_cuda() -> Any:
    """None unless the program is using PyTorch on a GPU."""
    cuda = getattr(sys.modules.get("torch"), "cuda", None)
    return cuda if cuda and cuda.is_initialized() else None


def choose_stream(stream: int | None, ordinal: int) -> int:
    """The one given, or PyTorch's current one, or the default one. DLPack does not take zero for that."""
    if stream is None and (torch := _torch_cuda()):
        stream = torch.current_stream(ordinal).cuda_stream
    if stream is not None and (not isinstance(stream, int) or stream < 0):
        raise TypeError(f"stream takes a CUDA stream's handle, such as torch's Stream.cuda_stream, not {stream!r}")
    return stream or LEGACY_STREAM


def names_cuda(device: object) -> bool:
    return re.fullmatch(r"cuda(:\d+)?", str(device)) is not None


def resolve_device(device: object) -> object:
    """Turns "cuda" or "cuda:N" into that GPU's UUID, which Vulkan knows it by too."""
    if not names_cuda(device):
        return device
    index, torch = str(device).partition(":")[2], _torch_cuda()
    ordinal = int(index) if index else torch.current_device() if torch else 0
    uuids = driver().uuids()
    if ordinal >= len(uuids):
        raise DeviceError(f"there is no device {device}: CUDA sees {len(uuids)}")
    return str(uuid.UUID(bytes=uuids[ordinal]))
