"""Worlds from a MuJoCo model."""

from ._worlds import Worlds

__all__ = ["Worlds"]
