"""Sessions: runs and their data in one HDF5 file."""

from wdgui.session.file import check_room, check_target, load, pick, same_tables, save, save_in_parts, table_keys
from wdgui.session.opening import is_session
from wdgui.session.studies import load_studies

__all__ = [
    "check_room",
    "check_target",
    "is_session",
    "load",
    "load_studies",
    "pick",
    "same_tables",
    "save",
    "save_in_parts",
    "table_keys",
]
