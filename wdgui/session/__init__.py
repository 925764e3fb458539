"""Sessions: runs and their data in one HDF5 file."""

from wdgui.session.file import check_target, load, pick, same_tables, save

__all__ = ["check_target", "load", "pick", "same_tables", "save"]
