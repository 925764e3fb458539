"""The names that the plots and the warnings take from `wdgui.model.classification`."""

from wdgui.model.classification import BINS, FALSE_RATES, Classification, Measures

__all__ = ["BINS", "FALSE_RATES", "Classification", "Measures"]
