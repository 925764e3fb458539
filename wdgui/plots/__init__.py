"""pyqtgraph views of runs. Each plot has one method, `draw`, and computes nothing but its own geometry."""

import PySide6  # noqa: F401  (pyqtgraph takes the Qt binding that is already loaded)
