"""What the positions along an axis mean."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from wdgui.plots.decimals import localised

ELAPSED = re.compile(r"(Days|Hours|Minutes|Seconds) since (\d{4}-\d\d-\d\d(?: [\d:]+)?)")
SECONDS = {"Days": 86_400, "Hours": 3600, "Minutes": 60, "Seconds": 1}
NEAR_A_LABEL = 0.5  # of the step between labels


def raised(power: int) -> str:
    return str(power).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))


def typeset(number: str) -> str:
    """Write, say, "-5e-05" as "−5×10⁻⁵"."""
    digits, _, power = number.partition("e")
    digits = digits.replace("-", "−")
    return f"{digits}×10{raised(int(power))}".removeprefix("1×") if power else digits


@dataclass(frozen=True)
class Ruler:
    """A position stands for `stretch` × position + `shift`, for ten to that power, or for one of the `labels`."""

    words: str = ""
    logarithmic: bool = False
    labels: tuple[tuple[float, str], ...] = ()
    stretch: float = 1
    shift: float = 0

    def values_at(self, positions: np.ndarray) -> np.ndarray:
        if self.labels:
            texts = np.array([f"{position:.6g}" for position in positions], object)
            for place, label in self.labels:
                texts[np.abs(positions - place) < NEAR_A_LABEL] = label
            return texts
        values = self.stretch * positions + self.shift
        return 10.0 ** np.minimum(values, 300) if self.logarithmic else values

    def reading(self, position: float, pixel: float) -> str:
        """Say what lies at a position, about as finely as a `pixel` resolves; or nothing, between labels."""
        if self.labels:
            place, label = min(self.labels, key=lambda each: abs(each[0] - position))
            return f"{self.words}: {label}".removeprefix(": ") if abs(place - position) <= NEAR_A_LABEL else ""
        value, beside = self.values_at(np.array([position, position + pixel]))
        step = abs(beside - value)
        if elapsed := ELAPSED.fullmatch(self.words):
            with suppress(ValueError, OverflowError):  # no such date
                return _date(np.datetime64(elapsed[2]), value * SECONDS[elapsed[1]], step * SECONDS[elapsed[1]])
        digits = math.ceil(math.log10(abs(value) / step)) + 1 if value and step else 1
        rounded = float(f"{value:.{np.clip(digits, 3, 15)}g}")
        return f"{self.words}: {localised(typeset(f'{rounded:.15g}'))}".removeprefix(": ")


def _date(start: np.datetime64, seconds: float, resolution: float) -> str:
    moment = start + np.timedelta64(round(seconds * 1000), "ms")
    unit = "D" if resolution > 6 * 3600 else "m" if resolution > 30 else "s" if resolution > 0.5 else "ms"
    return str(moment.astype(f"datetime64[{unit}]")).replace("T", " ")
