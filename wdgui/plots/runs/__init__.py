"""Plots of runs. Most take the runs on show, of which the first is in focus; `catalogue` names those."""

from wdgui.plots.runs.shown import Shown

__all__ = ["Shown"]
