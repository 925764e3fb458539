"""Plots as plain data, without Qt. `paper` draws one with matplotlib, and `wdgui.gui.plotting` with pyqtgraph."""
