"""The examples that ship with the program, each with the settings that suit it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from wdgui.data.bragg import TARGETS, bragg
from wdgui.data.synthetic.bilinear import bilinear
from wdgui.data.synthetic.laboratory import calibration, experiment, spectra
from wdgui.data.synthetic.scintillator import TARGET, scintillator
from wdgui.settings import DatasetSettings
from wdgui.tables.readers import read
from wdgui.tables.table import Table

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the folder inside the package; in a checkout it lies beside it.
RESOURCES = _PACKAGE / "resources" if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent / "resources"


@dataclass(frozen=True)
class Example:
    title: str
    line: str  # what it is about
    load: Callable[[], Table]
    settings: DatasetSettings


def _file(name: str, **units: str) -> Callable[[], Table]:
    def load() -> Table:
        table = read(RESOURCES / "examples" / name)
        return replace(table, columns=tuple(replace(c, unit=units.get(c.name, "")) for c in table.columns))

    return load


EXAMPLES = {
    "calibration": Example(
        "Calibration",
        "A detector that saturates, from 20 standards. Simulated.",
        calibration,
        DatasetSettings(target=("signal",)),
    ),
    "spectra": Example(
        "Spectra", "One dye among three with overlapping bands. Simulated.", spectra, DatasetSettings(target=("dye",))
    ),
    "experiment": Example(
        "Designed experiment",
        "A reaction's yield against three factors. Simulated.",
        experiment,
        DatasetSettings(target=("yield",)),
    ),
    "rivers": Example(
        "Rivers",
        "Tomorrow's flow, from its past and the weather.",
        _file("rivers.csv", vatnsdalsa="m³/s", jokulsa="m³/s", precipitation="mm", temperature="°C"),
        DatasetSettings(target=("jokulsa",), ignore=("vatnsdalsa",), lags=4),
    ),
    "sunspots": Example(
        "Sunspots",
        "Next year's number, from the twelve before it.",
        _file("sunspots.csv"),
        DatasetSettings(target=("sunspots",), lags=12),
    ),
    "engine": Example(
        "Engine", "NOx in the exhaust, from 88 measurements.", _file("engine.csv"), DatasetSettings(target=("NOx",))
    ),
    "pulses": Example(
        "Pulses", "Neutron or gamma, by a pulse's shape. Simulated.", scintillator, DatasetSettings(target=(TARGET,))
    ),
    "bragg": Example(
        "Bragg curves", "An ion's energy and peak height at once. Simulated.", bragg, DatasetSettings(target=TARGETS)
    ),
    "bilinear": Example(
        "Bilinear", "x₁x₂ with noise, which no line can fit. Simulated.", bilinear, DatasetSettings(target=("y",))
    ),
}
