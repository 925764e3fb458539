"""Plots of runs. Most take the runs on show, of which the first is in focus; `catalogue` names those."""
