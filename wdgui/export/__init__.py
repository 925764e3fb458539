"""A run's model as a file that works without wdgui. `folding` makes the plain matrices that every writer reads."""

from wdgui.export.formats import FORMATS, Format, export, refusal

__all__ = ["FORMATS", "Format", "export", "refusal"]
