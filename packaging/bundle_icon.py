"""The icon as a bitmap, which PyInstaller converts for Windows and macOS."""

from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader


def icon_file(drawing: Path, folder: Path) -> Path:
    reader, path = QImageReader(str(drawing)), folder / "icon.png"
    reader.setScaledSize(QSize(256, 256))
    if not reader.read().save(str(path)):
        raise SystemExit(f"Could not convert {drawing}: {reader.errorString()}")
    return path
