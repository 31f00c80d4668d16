"""Keeps Vulkan's drivers loaded: NVIDIA's fails to load after some 30 times, and each `render` makes a context."""

import os

os.environ.setdefault("VK_LOADER_DISABLE_DYNAMIC_LIBRARY_UNLOADING", "1")
