"""Sessions: runs and their data in one HDF5 file."""

from wdgui.session.file import check_room, check_target, load, pick, same_tables, save, save_in_parts
from wdgui.session.opening import is_session

__all__ = ["check_room", "check_target", "is_session", "load", "pick", "same_tables", "save", "save_in_parts"]
