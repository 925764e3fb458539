"""Drawing a plot's description on screen, with pyqtgraph."""

import PySide6  # noqa: F401  (pyqtgraph takes the Qt binding that is already loaded)
