"""Fit a small neural network to a table, with its weight decay chosen for you."""

from wdgui.api import fit, load, read
from wdgui.errors import UserError
from wdgui.version import __version__

__all__ = ["UserError", "__version__", "fit", "load", "read"]
