"""Fit a small neural network to a table, with its weight decay chosen for you."""

import importlib.util
from typing import Any

from wdgui.api import compare, fit, load, predict, read, sweep
from wdgui.errors import UserError
from wdgui.version import __version__

__all__ = ["UserError", "__version__", "compare", "fit", "load", "predict", "read", "sweep"]


def __getattr__(name: str) -> Any:
    """Import `wdgui.keras` and the estimators at their first use, since they load TensorFlow or scikit-learn."""
    if name in ("Classifier", "Regressor"):
        if not importlib.util.find_spec("sklearn"):
            raise ImportError(f"wdgui.{name} needs scikit-learn; install it with: pip install scikit-learn")
        return getattr(importlib.import_module("wdgui.api.estimators"), name)
    if name == "keras":
        return importlib.import_module("wdgui.keras")
    raise AttributeError(f"module 'wdgui' has no attribute {name!r}")
