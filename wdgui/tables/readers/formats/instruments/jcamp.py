"""JCAMP-DX, with its compressed forms, several blocks in a file, and NTUPLES."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from wdgui.errors import UserError
from wdgui.tables.readers.decoding import decoded
from wdgui.tables.readers.formats.arrays import TOP, Array, within
from wdgui.tables.readers.formats.binary import Bytes
from wdgui.tables.readers.formats.curves import PER_CENTIMETRE, Quantity, curves
from wdgui.tables.readers.formats.instruments.jcamp_numbers import ordinates, pairs
from wdgui.tables.readers.formats.store import Store
from wdgui.tables.readers.size_checks import VALUE_BYTES, check_unpacked

RECORD = re.compile(r"^[ \t]*##([^=\n]*)=", re.MULTILINE)
SYMBOLS = re.compile(r"\((\w)(?:\+\+\(|,?)(\w)\.\.")  # (X++(Y..Y)) or (XY..XY)
TABLES = ("XYDATA", "XYPOINTS", "PEAKTABLE", "DATATABLE")
UNITS = {"1/CM": PER_CENTIMETRE, "CM-1": PER_CENTIMETRE, "CM^-1": PER_CENTIMETRE, "NANOMETERS": "nm", "NM": "nm"}
UNITS |= {"MICROMETERS": "µm", "HZ": "Hz", "PPM": "ppm", "SECONDS": "s", "MILLISECONDS": "ms", "MINUTES": "min"}
UNITS |= {"GAUSS": "G", "COUNTS": "counts", "NANOAMPERES": "nA", "PICOAMPERES": "pA", "VOLTS": "V"}

Labels = dict[str, str]


@dataclass(frozen=True, eq=False)
class Spectrum:
    title: str
    axis: Quantity
    measured: Quantity
    labels: Labels


@contextmanager
def opened(path: Path) -> Iterator[Store]:
    text = re.sub(r"\$\$.*", "", re.sub(r"\r\n?", "\n", decoded(Bytes(path).raw)))
    alike: dict[object, list[Spectrum]] = defaultdict(list)
    values = 0
    for labels, table in _tables(text):
        values += int(float(_of_variable(labels, table, "X").get("DIM") or 0))
        check_unpacked(path, VALUE_BYTES * values)
        spectrum = _spectrum(labels, table)
        alike[spectrum.axis.name, spectrum.axis.values.tobytes()].append(spectrum)
    if not alike:
        raise UserError(f"{path.name} is JCAMP-DX without a spectrum or a table of peaks; export the spectrum itself.")
    arrays: list[Array] = []
    for number, spectra in enumerate(alike.values(), 1):
        arrays += _arrays(spectra, TOP if len(alike) == 1 else f"spectrum {number}")
    labels = next(iter(alike.values()))[0].labels if len(alike) == 1 else {}
    yield Store(path, arrays, header={key: value for key, value in labels.items() if "\n" not in value})


def _tables(text: str) -> Iterator[tuple[Labels, str]]:
    """Yield each table with the labels above it. Blocks may lie in blocks, each from its TITLE to its END."""
    blocks: list[Labels] = []
    parts = RECORD.split(text)
    for label, value in zip(parts[1::2], parts[2::2], strict=True):
        label = re.sub(r"[\s/_-]", "", label).upper()
        if label == "TITLE" or not (blocks or label == "END"):
            blocks.append({})
        if label == "END":
            blocks = blocks[:-1]
        elif label in TABLES:
            yield dict(blocks[-1]), value.strip()
        else:
            blocks[-1][label] = value.strip()
    if blocks and label != "END":
        raise ValueError("it ends without ##END")


def _of_variable(labels: Labels, table: str, role: str) -> Labels:
    """Return what the labels say of the table's X or Y. NTUPLES list all their variables in each label."""
    if "NTUPLES" not in labels:
        found = {key: labels.get(role + key, "") for key in ("UNITS", "FACTOR")}
        found |= {key: labels.get(key + role, "") for key in ("FIRST", "LAST")}
        return found | {"NAME": found["UNITS"] or role, "DIM": labels.get("NPOINTS", "")}
    if not (symbols := SYMBOLS.match(table.replace(" ", ""))):
        raise ValueError("a DATA TABLE is of an unknown form")
    place = [symbol.strip() for symbol in labels["SYMBOL"].split(",")].index(symbols[1 + "XY".index(role)])
    keys = ("VARNAME", "VARDIM", "UNITS", "FACTOR", "FIRST", "LAST")
    found = {key.removeprefix("VAR"): (labels.get(key, "") + "," * place).split(",")[place].strip() for key in keys}
    return found | {"DIM": labels.get("NPOINTS") or found["DIM"]}


def _spectrum(labels: Labels, table: str) -> Spectrum:
    x, y = (_of_variable(labels, table, role) for role in "XY")
    form, _, body = table.partition("\n")
    count = int(float(x["DIM"] or 0))
    if "++" in form:
        values = ordinates(body, count)
        axis = np.linspace(_number(x, "FIRST"), _number(x, "LAST"), len(values))
    elif SYMBOLS.match(form.replace(" ", "")):
        axis, values = pairs(body).T
        axis = axis * _number(x, "FACTOR", "1")
    else:
        raise ValueError(f"a table is of the form {form}")
    if count and len(values) != count:
        raise ValueError(f"it has {len(values):,} points where it declares {count:,}")
    if x["NAME"] == y["NAME"]:  # such as ARBITRARY
        x["NAME"], y["NAME"] = "X", "Y"
    return Spectrum(
        labels.get("PAGE") or labels.get("TITLE", ""),
        Quantity(x["NAME"], UNITS.get(x["UNITS"].upper(), ""), axis),
        Quantity(y["NAME"], UNITS.get(y["UNITS"].upper(), ""), values * _number(y, "FACTOR", "1")),
        labels,
    )


def _number(variable: Labels, key: str, default: str = "") -> float:
    if not (text := variable[key] or default):
        raise ValueError(f"it lacks the {key} of {variable['NAME']}")
    return float(text.replace(",", ".").replace(" ", ""))


def _arrays(spectra: list[Spectrum], group: str) -> Iterator[Array]:
    """Of spectra on one axis, different quantities stand side by side, and repeats of one are rows."""
    by_name = defaultdict(list)
    for spectrum in spectra:
        by_name[spectrum.measured.name].append(spectrum)
    if len(by_name) == len(spectra):
        yield from (each.array(group) for each in (spectra[0].axis, *(one.measured for one in spectra)))
        return
    for name, repeats in by_name.items():
        measured = replace(repeats[0].measured, values=np.array([one.measured.values for one in repeats]))
        titles = Quantity("title", "", np.array([one.title for one in repeats], object))
        yield from curves(spectra[0].axis, measured, [titles], group if len(by_name) == 1 else within(group, name))
