"""Galactic's SPC, as GRAMS and many spectrometers write it, and its old form from Spectra Calc."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from wdgui.tables.readers.decoding import decoded
from wdgui.tables.readers.formats.binary import Bytes
from wdgui.tables.readers.formats.curves import PER_CENTIMETRE, Quantity, curves
from wdgui.tables.readers.formats.store import Store

BIG_ENDIAN, OLD = 0x4C, 0x4D  # versions
SHORT_VALUES, MANY, RANDOM_Z, ORDERED_Z, LABELLED, OWN_AXES, LISTED_AXIS = 1, 4, 8, 16, 32, 64, 128  # flags
FLOATS = -128  # in place of an exponent
HEADER_BYTES, OLD_HEADER_BYTES, SUBHEADER_BYTES = 512, 224, 32
AXES = {
    **{1: ("wavenumber", PER_CENTIMETRE), 13: ("Raman shift", PER_CENTIMETRE), 14: ("energy", "eV")},
    **{2: ("wavelength", "µm"), 3: ("wavelength", "nm"), 9: ("m/z", ""), 10: ("shift", "ppm"), 18: ("angle", "°")},
    **{code: ("time", unit) for code, unit in {4: "s", 5: "min", 11: "d", 30: "h"}.items()},
    **{code: ("time", unit) for code, unit in {23: "ms", 24: "µs", 25: "ns"}.items()},
    **{code: ("frequency", unit) for code, unit in {6: "Hz", 7: "kHz", 8: "MHz", 26: "GHz"}.items()},
    **{code: ("temperature", unit) for code, unit in {19: "°F", 20: "°C", 21: "K"}.items()},
    **{code: ("position", unit) for code, unit in {27: "cm", 28: "m", 29: "mm"}.items()},
}
MEASURED = {
    **{1: ("interferogram", ""), 2: ("absorbance", ""), 3: ("Kubelka-Munk", ""), 4: ("intensity", "counts")},
    **{5: ("voltage", "V"), 6: ("angle", "°"), 7: ("current", "mA"), 8: ("length", "mm"), 9: ("voltage", "mV")},
    **{10: ("log(1/R)", ""), 11: ("intensity", "%"), 16: ("level", "dB"), 22: ("refractive index", "")},
    **{128: ("transmittance", ""), 129: ("reflectance", ""), 131: ("emission", "")},
}


@contextmanager
def opened(path: Path) -> Iterator[Store]:
    file = Bytes(path)
    file.order = ">" if file.raw[1] == BIG_ENDIAN else "<"
    yield _old(file) if file.raw[1] == OLD else _new(file)


def _new(file: Bytes) -> Store:
    flags, _, _, exponent, points, first, last, count, *kinds = file.numbers(0, "3BbI2dI3B")
    count = count if flags & MANY else 1
    file.require(HEADER_BYTES, count * SUBHEADER_BYTES)
    start, axes, spectra, subheaders = HEADER_BYTES, [], [], []
    if flags & LISTED_AXIS and not flags & OWN_AXES:
        axes, start = [file.array(start, "f4", points)], start + 4 * points
    directory = file.array(points, "u4", 3 * count)[::3].tolist() if flags & OWN_AXES and points else []
    for number in range(count):
        start = directory[number] if directory else start
        own_exponent, z, next_z, own_points, w = file.numbers(start, "xb2x2f4xI4xf")
        start += SUBHEADER_BYTES
        if flags & OWN_AXES:
            points = own_points
            axes.append(file.array(start, "f4", points))
            start += 4 * points
        power = own_exponent if flags & MANY and exponent != FLOATS else exponent
        stored = file.array(start, "f4" if power == FLOATS else "i2" if flags & SHORT_VALUES else "i4", points)
        spectra.append(stored if power == FLOATS else stored * 2.0 ** (power - 8 * stored.itemsize))
        subheaders.append((z, next_z, w))
        start += stored.nbytes
    names = [AXES.get(kinds[0], ("x", "")), MEASURED.get(kinds[1], ("intensity", "")), ("z", _unit(kinds[2]))]
    (x, x_unit), (y, y_unit), (z, z_unit) = _labelled(names, file.raw[218:248] if flags & LABELLED else b"")
    beside = _positions(file, np.array(subheaders), z, z_unit)
    header = {"resolution": file.text(36, 9), "source": file.text(45, 9), "comment": file.text(88, 130)} | _log(file)
    if any(not np.array_equal(axis, axes[0]) for axis in axes):  # as in GC-MS: a row for each point of each spectrum
        quantities = [replace(each, values=np.repeat(each.values, list(map(len, axes)))) for each in beside]
        quantities += [Quantity(x, x_unit, np.concatenate(axes)), Quantity(y, y_unit, np.concatenate(spectra))]
        return Store(file.path, [quantity.array() for quantity in quantities], header=header)
    axis = Quantity(x, x_unit, axes[0] if axes else np.linspace(first, last, points))
    return Store(file.path, curves(axis, Quantity(y, y_unit, np.array(spectra)), beside), header=header)


def _old(file: Bytes) -> Store:
    """It does not count its spectra, and a value's more significant half comes first."""
    flags, _, exponent, points, first, last, x_kind, y_kind = file.numbers(0, "2Bh3f2B")
    file.require(OLD_HEADER_BYTES, SUBHEADER_BYTES + 4 * int(points))
    halves = np.dtype([("high", "i2"), ("low", "u2")])
    record = np.dtype([("flags", "u1"), ("exponent", "i1"), ("rest", "V30"), ("values", halves, (int(points),))])
    count, rest = divmod(len(file.raw) - OLD_HEADER_BYTES, record.itemsize) if flags & MANY else (1, 0)
    records = file.array(OLD_HEADER_BYTES, record, count + bool(rest))
    powers = records["exponent"][:, None].astype(float) if flags & MANY else exponent
    spectra = (65536.0 * records["values"]["high"] + records["values"]["low"]) * 2.0 ** (powers - 32)
    names = [AXES.get(x_kind, ("x", "")), MEASURED.get(y_kind, ("intensity", ""))]
    x, y = _labelled(names, file.raw[194:224] if flags & LABELLED else b"")
    arrays = curves(Quantity(*x, np.linspace(first, last, int(points))), Quantity(*y, spectra))
    return Store(file.path, arrays, header={"resolution": file.text(24, 8), "comment": file.text(64, 130)})


def _labelled(names: list[tuple[str, str]], labels: bytes) -> list[tuple[str, str]]:
    """A label of the file's own takes the place of a name and its unit."""
    own = [decoded(label).strip() for label in labels.split(b"\0")] + [""] * len(names)
    return [(label, "") if label else name for name, label in zip(names, own, strict=False)]


def _positions(file: Bytes, subheaders: np.ndarray, name: str, unit: str) -> list[Quantity]:
    """Return each spectrum's z and, in a map, its w. Where they are evenly spaced, only the first is recorded."""
    z, next_z, w = subheaders.T
    z_step, planes, w_step = file.numbers(312, "fIf")
    plane, place = np.divmod(np.arange(len(z)), max(len(z) // max(planes, 1), 1))
    if not file.raw[0] & (RANDOM_Z | ORDERED_Z):
        z = z[0] + place * (z_step or next_z[0] - z[0])
    across = [Quantity("w", _unit(file.raw[324]), w[0] + plane * w_step if w_step else w)] if planes else []
    return [*across, Quantity(name, unit, z)]


def _unit(code: int) -> str:
    return AXES.get(code, ("", ""))[1]


def _log(file: Bytes) -> dict[str, str]:
    """Return the settings in the log's text, which has a line KEY=value for each."""
    if not (start := file.number(248, "I")):
        return {}
    size, _, text = file.numbers(start, "3I")
    lines = decoded(file.raw[start + text : start + size].partition(b"\0")[0]).splitlines()
    return dict(line.split("=", 1) for line in lines if "=" in line)
