"""The library's errors and warnings. The extension calls `fail` and `warn`."""

import sys
import warnings
from typing import NoReturn


class Error(Exception):
    """Any failure in the library, with its message."""


class ArgumentError(Error, ValueError):
    """A value that the call cannot take."""


class OutOfMemoryError(Error, MemoryError):
    """Host or device memory ran out."""


class FileError(Error, OSError):
    """A file cannot be found, read or written."""


class FormatError(Error):
    """A file is damaged, or breaks its specification."""


class UnsupportedError(Error):
    """It needs something that this build or device lacks."""


class LimitError(Error):
    """Past a documented limit."""


class DeviceError(Error):
    """There is no usable GPU, or the GPU failed."""


class OchreWarning(UserWarning):
    """Something was repaired or left out."""


_BY_RESULT: dict[int, type[Error]] = {
    1: ArgumentError,
    2: OutOfMemoryError,
    3: FileError,
    4: FormatError,
    5: UnsupportedError,
    6: LimitError,
    8: DeviceError,
}


def error_for(result: int, text: str) -> Error:
    return _BY_RESULT.get(result, Error)(text)


def fail(result: int, text: str) -> NoReturn:
    raise error_for(result, text)


def warn(_result: int, text: str) -> None:
    """Blames the first caller outside the package."""
    level, frame = 1, sys._getframe()
    while frame.f_back and str(frame.f_globals.get("__package__")).partition(".")[0] == __package__:
        level, frame = level + 1, frame.f_back
    warnings.warn(text, OchreWarning, stacklevel=level)
