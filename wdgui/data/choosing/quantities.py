"""What a column's name and unit say of the quantity that it holds."""

import re
from dataclasses import dataclass
from math import pi
from unicodedata import normalize

from wdgui.tables.column_names import words_of
from wdgui.tables.table import Column

PREFIXES = {"": 1, "k": 1e3, "m": 1e-3, "M": 1e6, "u": 1e-6, "μ": 1e-6, "n": 1e-9, "c": 1e-2, "h": 1e2, "G": 1e9}
PREFIXES |= {"p": 1e-12, "f": 1e-15, "d": 0.1, "T": 1e12}
# Each unit's size in the first one of its dimension. One that is not listed is a dimension of its own.
SIZES: dict[str, dict[str, float]] = {
    "temperature": {"K kelvin °C degC celsius C": 1, "°F degF fahrenheit F": 5 / 9},
    "pressure": {"Pa": 1, "bar": 1e5, "atm": 101_325, "Torr torr mmHg": 133.322, "psi": 6894.76, "ksi": 6.89476e6},
    "length": {"m": 1, "Å": 1e-10, "inch inches": 0.0254, "ft": 0.3048},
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

# Words that say how a quantity is written, and not which it is.
OF_THE_SCALE = {"log", "ln", "lg", "exp", "db", "dbm", "lin", "linear", "inv", "inverse", "sqrt", "squared"}
OF_THE_SCALE |= {"copy", "old", "new", "orig", "original", "scaled", "norm", "normalised", "normalized", "rounded"}
OF_THE_SCALE |= {"corr", "corrected", "rel", "relative", "frac", "fraction", "standardised", "standardized"}
SYMBOLS = {"T": "temperature", "p": "pressure", "E": "energy"}
ABBREVIATION = 3  # letters at least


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
UNIT_WORDS = {symbol.lower(): unit for symbol, unit in UNITS.items()} | _PLAIN  # as `words_of` leaves them


def unit_of(column: Column) -> Unit | None:
    symbol = normalize("NFKC", column.unit).replace(" ", "").replace("^", "")
    symbol = "inch" if symbol == "in" else symbol  # which in a name is no unit: `V_in`
    return UNITS.get(symbol, Unit(symbol)) if symbol else None


def conversion(source: Unit | None, wanted: Unit | None) -> float | None:
    """Return the factor from one unit to another: 1 if either is unknown, and None between dimensions."""
    if source is None or wanted is None:
        return 1.0
    return source.size / wanted.size if source.dimension == wanted.dimension else None


def unit_in_words(column: Column) -> Unit | None:
    """Return the unit that a name such as `energy_keV` or `celsius` ends in."""
    *others, last = re.split(r"[\s_]", column.name)
    if len(last) <= ABBREVIATION and OF_THE_SCALE.issuperset(word.lower().strip("0123456789") for word in others):
        return None  # in `T` and `log_m`, it is the quantity
    return UNITS.get(last) or UNIT_WORDS.get(last.lower())


def is_named_alike(one: Column, other: Column) -> bool:
    """Tell whether two names are of one quantity, as `temp_F` and `Temperature (K)`, or `log_y` and `y`."""
    first, second = _quantity(one), _quantity(other)
    return len(first) == len(second) > 0 and all(map(_is_same_word, first, second))


def _quantity(column: Column) -> list[str]:
    name = column.bare_name
    if not column.unit and unit_in_words(column):
        name = re.sub(r"[\s_][^\s_]+$", "", name)
    name = re.sub(r"(?i)(?<![a-z])(log(?:10|2|1p)?|dbm?)(?![a-z]{2})", " ", name)  # `logP`, `log10(y)` and `gain_dB`
    return [SYMBOLS.get(word, word) for word in words_of(name) if word not in OF_THE_SCALE]


def _is_same_word(one: str, other: str) -> bool:
    shorter, longer = sorted((one, other), key=len)
    return shorter == longer or (len(shorter) >= ABBREVIATION and longer.startswith(shorter))
