"""What a column's name and unit say of the quantity that it holds."""

import re
from dataclasses import dataclass
from math import pi
from unicodedata import normalize

from wdgui.data.table import Column

WORD = re.compile(r"[#±ΔδσΣ]|[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-ZΔδσΣ]+|\d+")
PREFIXES = {"": 1, "k": 1e3, "m": 1e-3, "M": 1e6, "u": 1e-6, "μ": 1e-6, "n": 1e-9, "c": 1e-2, "h": 1e2, "G": 1e9}
PREFIXES |= {"p": 1e-12, "f": 1e-15, "d": 0.1, "T": 1e12}
# Each unit's size in the first one of its dimension. One that is not listed is a dimension of its own.
SIZES: dict[str, dict[str, float]] = {
    "temperature": {"K kelvin °C degC celsius C": 1, "°F degF fahrenheit F": 5 / 9},
    "pressure": {"Pa": 1, "bar": 1e5, "atm": 101_325, "Torr torr mmHg": 133.322, "psi": 6894.76, "ksi": 6.89476e6},
    "length": {"m": 1, "Å": 1e-10, "in inch": 0.0254, "ft": 0.3048},
    "time": {"s sec": 1, "min": 60, "h hr": 3600, "d days": 86_400},
    "mass": {"g": 1, "lb": 453.592, "t": 1e6},
    "force": {"N": 1, "lbf": 4.44822, "kgf": 9.80665},
    "energy": {"J": 1, "eV": 1.602177e-19, "cal": 4.184, "Wh": 3600},
    "power": {"W": 1, "hp": 745.7},
    "frequency": {"Hz 1/s": 1, "rpm 1/min": 1 / 60, "rad/s": 0.5 / pi},
    "speed": {"m/s": 1, "m/h": 1 / 3600, "mph": 0.44704, "knots": 0.514444},
    "volume": {"L l": 1, "m3": 1e3},
    "flow": {"L/s l/s": 1, "L/min l/min": 1 / 60, "L/h l/h": 1 / 3600, "m3/s": 1e3, "m3/h": 1 / 3.6},
    "angle": {"rad": 1, "° deg": pi / 180},
    "fraction": {"% percent pct": 1e-2, "‰": 1e-3, "ppm": 1e-6, "ppb": 1e-9},
    "resistance": {"Ω ohm Ohm": 1},
    "flux density": {"T": 1, "G": 1e-4},
    **{symbol: {symbol: 1} for symbol in ("V", "A", "H", "S", "M", "mol", "Gy", "Sv", "Bq")},
}


@dataclass(frozen=True)
class Unit:
    dimension: str
    size: float = 1.0


_PLAIN = {
    symbol: Unit(dimension, size)
    for dimension, sizes in SIZES.items()
    for symbols, size in sizes.items()
    for symbol in symbols.split()
}
UNITS = {
    prefix + symbol: Unit(unit.dimension, factor * unit.size)
    for prefix, factor in PREFIXES.items()
    for symbol, unit in _PLAIN.items()
} | _PLAIN


def words_of(name: str) -> list[str]:
    """Split `u_p`, `pRef` or `Std. Dev.` into words. Only a single letter keeps its case, since t is not T."""
    return [word if len(word) == 1 else word.lower() for word in WORD.findall(name.replace("+/-", "±"))]


def unit_of(column: Column) -> Unit | None:
    symbol = normalize("NFKC", column.unit).replace(" ", "").replace("^", "")
    return UNITS.get(symbol, Unit(symbol)) if symbol else None


def conversion(source: Unit | None, wanted: Unit | None) -> float | None:
    """Return the factor from one unit to another: 1 if either is unknown, and None between dimensions."""
    if source is None or wanted is None:
        return 1.0
    return source.size / wanted.size if source.dimension == wanted.dimension else None
