"""Numbers written to the digits that their interval supports."""

import numpy as np

from wdgui.tables.table import Column

DIGITS = 2  # of an interval's half-width


@np.errstate(all="ignore")
def decimals(width: np.ndarray | float) -> np.ndarray:
    """Return the decimal places for intervals of this width, which are negative for tens; NaN where there is none."""
    places = DIGITS - 1 - np.floor(np.log10(np.divide(width, 2)))
    return np.where(np.isfinite(places), places, np.nan)


def with_decimals(value: float, places: int) -> str:
    """Write a number down to a decimal place; one that is very large or small with a power of ten."""
    if -6 <= places <= 9 and abs(value) < 1e15:
        return f"{round(value, places):z.{max(places, 0)}f}"
    power = int(np.floor(np.log10(abs(value)))) if value else -places
    return f"{value:.{np.clip(power + places, 0, 15)}e}"


def to_width(value: float, width: float) -> str:
    """Write a number as an interval of this width supports; without one, to five digits."""
    places = decimals(width)
    return with_decimals(value, int(places)) if np.isfinite(places + value) else f"{value:.5g}"


def value_text(value: object, digits: int = 10) -> str:
    if isinstance(value, np.datetime64):
        return "" if np.isnat(value) else str(np.datetime_as_string(value, unit="auto")).replace("T", " ")
    return "" if value != value else f"{value:.{digits}g}" if isinstance(value, float) else str(value)


def with_interval(column: Column, value: float, low: float, high: float) -> str:
    """Return, say, "yield = 92.4 % (95%: 91.3 to 93.5)"."""
    middle, lower, upper = (to_width(each, high - low) for each in (value, low, high))
    interval = f" (95%: {lower} to {upper})" if np.isfinite(high - low) else ""
    return f"{column.bare_name} = {middle} {column.unit}".rstrip() + interval
