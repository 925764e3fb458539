"""Runs as the executable starts."""

import os
import sys
from pathlib import Path

if not Path("/etc/fonts/fonts.conf").exists():  # the system has no fonts
    os.environ.setdefault("FONTCONFIG_FILE", f"{sys._MEIPASS}/fonts/fonts.conf")

# The loader has read the path already. A browser that opens a report must not be given wdgui's libraries.
os.environ.pop("LD_LIBRARY_PATH", None)
if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", ""):
    os.environ["LD_LIBRARY_PATH"] = original
