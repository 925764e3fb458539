"""A run's model as a file that works without wdgui. `folding` makes the plain matrices that every writer reads."""

from wdgui.export.formats import FORMATS, ExportFormat, export, refusal

__all__ = ["FORMATS", "ExportFormat", "export", "refusal"]
