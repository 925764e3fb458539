"""Fit a small neural network to a table, with its weight decay chosen for you."""

import importlib
from types import ModuleType

from wdgui.api import fit, load, predict, read, sweep
from wdgui.errors import UserError
from wdgui.version import __version__

__all__ = ["UserError", "__version__", "fit", "load", "predict", "read", "sweep"]


def __getattr__(name: str) -> ModuleType:
    """Import `wdgui.keras` at its first use, since it loads TensorFlow."""
    if name == "keras":
        return importlib.import_module("wdgui.keras")
    raise AttributeError(f"module 'wdgui' has no attribute {name!r}")
