"""The worlds' buffer as CUDA sees it, and the order of CUDA's work and Vulkan's on it."""

import math
import os
import threading
import weakref
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from ctypes import addressof, byref, c_int64, c_void_p
from typing import Any, NamedTuple

import numpy as np

from . import _cuda, _native
from ._arrays import DEVICE_CUDA, Shape
from ._errors import DeviceError
from ._strided import COPY_KERNEL, Strided, copy_arguments

_BLOCK_THREADS = 256


class Export(NamedTuple):
    """ochre_export_info."""

    device_uuid: bytes
    memory_fd: int
    memory_size: int
    buffer_size: int
    ready_fd: int
    done_fd: int


@contextmanager
def _made_current(driver: _cuda.Driver, context: c_void_p) -> Iterator[None]:
    """The thread gets its own context back, so PyTorch's current device does not change."""
    driver.call("cuCtxPushCurrent_v2", context)
    try:
        yield
    finally:
        driver.create("cuCtxPopCurrent_v2")


def _release(driver: _cuda.Driver, device: int, context: c_void_p, undo: ExitStack, process: int) -> None:
    if os.getpid() != process:
        return
    # A context that has failed frees nothing, and has raised where it was used.
    with suppress(DeviceError), _made_current(driver, context), undo:
        driver.call("cuCtxSynchronize")
    driver.functions["cuDevicePrimaryCtxRelease_v2"](device)


class SharedBuffer:
    """Its uses follow one another, on whichever streams: each waits for an event that the one before recorded.

    It lasts as long as any tensor that wraps it, also after the worlds and their context have gone.
    """

    def __init__(self, export: Export) -> None:
        """Takes over the file descriptors, also if it fails."""
        self._descriptors = {export.memory_fd, export.ready_fd, export.done_fd} - {-1}
        try:
            self._open(export)
        finally:
            for descriptor in self._descriptors:
                os.close(descriptor)

    def _open(self, export: Export) -> None:
        self._driver = driver = _cuda.driver()
        uuids = driver.uuids()
        if export.device_uuid not in uuids:
            raise DeviceError("CUDA does not see the context's GPU: create the context with device='cuda'")
        self.ordinal = uuids.index(export.device_uuid)
        device = driver.device(self.ordinal)
        self._context = driver.create("cuDevicePrimaryCtxRetain", device)
        self._lock = threading.RLock()
        self._process = os.getpid()
        self._number = 0
        self._loans: deque[tuple[c_void_p, object]] = deque()
        self._spare_events: list[c_void_p] = []
        self._undo = ExitStack()
        self._undo.callback(self._loans.clear)
        finalizer = weakref.finalize(self, _release, driver, device, self._context, self._undo, self._process)
        finalizer.atexit = False  # type: ignore[misc, unused-ignore]
        with _made_current(driver, self._context):
            self.address = self._import_memory(export)
            self._ready = self._import_timeline(export.ready_fd)
            self._done = self._import_timeline(export.done_fd)
            self._last_use = self._new_event()
            module = self._own("cuModuleLoadData", "cuModuleUnload", COPY_KERNEL.encode())
            self._copy = driver.create("cuModuleGetFunction", module, b"copy")

    def _own(self, create: str, destroy: str, *arguments: object) -> c_void_p:
        handle = self._driver.create(create, *arguments)
        self._undo.callback(self._driver.functions[destroy], handle)
        return handle

    def _new_event(self) -> c_void_p:
        return self._own("cuEventCreate", "cuEventDestroy_v2", _cuda.EVENT_DISABLE_TIMING)

    def _import_memory(self, export: Export) -> int:
        desc = _cuda.MemoryDesc(type=_cuda.MEMORY_OPAQUE_FD, size=export.memory_size, flags=_cuda.MEMORY_DEDICATED)
        desc.handle.fd = export.memory_fd
        memory = self._own("cuImportExternalMemory", "cuDestroyExternalMemory", byref(desc))
        self._descriptors.remove(export.memory_fd)
        whole = _cuda.BufferDesc(size=export.buffer_size)
        return self._own("cuExternalMemoryGetMappedBuffer", "cuMemFree_v2", memory, byref(whole)).value or 0

    def _import_timeline(self, descriptor: int) -> c_void_p | None:
        if descriptor == -1:
            return None
        desc = _cuda.SemaphoreDesc(type=_cuda.SEMAPHORE_TIMELINE_FD)
        desc.handle.fd = descriptor
        semaphore = self._own("cuImportExternalSemaphore", "cuDestroyExternalSemaphore", byref(desc))
        self._descriptors.remove(descriptor)
        return semaphore

    @contextmanager
    def _following(self, stream: int) -> Iterator[None]:
        if os.getpid() != self._process:
            raise DeviceError("worlds cannot be used after a fork: create them in the child")
        with self._lock, _made_current(self._driver, self._context):
            self._driver.call("cuStreamWaitEvent", stream, self._last_use, 0)
            yield

    @contextmanager
    def _use(self, stream: int) -> Iterator[None]:
        with self._following(stream):
            try:
                yield
            finally:
                self._driver.call("cuEventRecord", self._last_use, stream)

    def lend_to(self, stream: int) -> None:
        """What the stream does from now on follows all uses so far."""
        with self._following(stream):
            pass

    def copy(self, pairs: list[tuple[Strided, Strided]], stream: int) -> None:
        """From the first of each pair to the second."""
        with self._use(stream):
            self._return_loans()
            for source, target in pairs:
                arguments = copy_arguments(source, target)
                words = (c_int64 * len(arguments))(*arguments)
                grid = (math.ceil(math.prod(target.shape) / _BLOCK_THREADS), 1, 1, _BLOCK_THREADS, 1, 1)
                self._driver.call(
                    "cuLaunchKernel", self._copy, *grid, 0, stream, byref(c_void_p(addressof(words))), None
                )
            # A library may reuse memory on another stream as soon as it has it back.
            copied = self._spare_events.pop() if self._spare_events else self._new_event()
            self._driver.call("cuEventRecord", copied, stream)
            self._loans.append((copied, pairs))

    def _return_loans(self) -> None:
        while self._loans:
            result = self._driver.functions["cuEventQuery"](self._loans[0][0])
            if result == _cuda.ERROR_NOT_READY:
                return
            self._driver.check("cuEventQuery", result)
            self._spare_events.append(self._loans.popleft()[0])

    def draw(self, submit: Callable[[int], None], stream: int) -> None:
        """Puts Vulkan's work between the stream's work so far and its next."""
        with self._use(stream):
            self._return_loans()
            self._number += 1
            if self._ready is None or self._done is None:
                self._driver.call("cuStreamSynchronize", stream)
                submit(self._number)
                return
            value = _cuda.SemaphoreParams(value=self._number)
            self._driver.call("cuSignalExternalSemaphoresAsync", byref(self._done), byref(value), 1, stream)
            submit(self._number)  # if it raises, `ready` may never come
            self._driver.call("cuWaitExternalSemaphoresAsync", byref(self._ready), byref(value), 1, stream)


class CudaArray:
    """Part of the worlds' buffer, which `torch.from_dlpack` and its like wrap with no copy."""

    def __init__(self, buffer: SharedBuffer, offset: int, shape: Shape, dtype: type) -> None:
        self._buffer = buffer
        self._offset = offset
        self.shape = shape
        self.dtype: np.dtype[Any] = np.dtype(dtype)

    def __repr__(self) -> str:
        return f"CudaArray(shape={self.shape}, dtype={self.dtype}, device='cuda:{self._buffer.ordinal}')"

    def __array__(self, *_: object, **__: object) -> None:
        raise TypeError("the array is on a GPU: use torch.from_dlpack, or Worlds.read for a copy on the host")

    def __dlpack_device__(self) -> tuple[int, int]:
        return DEVICE_CUDA, self._buffer.ordinal

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> object:
        device = self.__dlpack_device__()
        if copy or (dl_device is not None and tuple(dl_device) != device):
            raise BufferError("the array is only lent where it lies: copy the tensor, or use Worlds.read")
        if stream != -1:  # which asks for no ordering
            self._buffer.lend_to(stream or _cuda.LEGACY_STREAM)
        dtype = "iuf".index(self.dtype.kind), 8 * self.dtype.itemsize
        shape, is_versioned = np.array(self.shape, np.int64), max_version is not None and max_version[0] >= 1
        return _native.dlpack_lend(
            self._buffer, self._buffer.address + self._offset, device, dtype, shape, is_versioned
        )
