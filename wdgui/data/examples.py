"""The examples that ship with the program, each with the settings that suit it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from wdgui.data.bragg import TARGETS, bragg
from wdgui.data.synthetic.bilinear import bilinear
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
    load: Callable[[], Table]
    settings: DatasetSettings


def _file(name: str, **units: str) -> Callable[[], Table]:
    def load() -> Table:
        table = read(RESOURCES / "examples" / name)
        return replace(table, columns=tuple(replace(c, unit=units.get(c.name, "")) for c in table.columns))

    return load


EXAMPLES = {
    "sunspots": Example(
        "Sunspots: next year's number", _file("sunspots.csv"), DatasetSettings(target=("sunspots",), lags=12)
    ),
    "rivers": Example(
        "Rivers: tomorrow's flow",
        _file("rivers.csv", vatnsdalsa="m³/s", jokulsa="m³/s", precipitation="mm", temperature="°C"),
        DatasetSettings(target=("jokulsa",), ignore=("vatnsdalsa",), lags=4),
    ),
    "engine": Example("Engine: NOx in the exhaust", _file("engine.csv"), DatasetSettings(target=("NOx",))),
    "bilinear": Example("Bilinear: x₁x₂ with noise (generated)", bilinear, DatasetSettings(target=("y",))),
    "bragg": Example("Bragg curves: energy and peak (generated)", bragg, DatasetSettings(target=TARGETS)),
    "pulses": Example("Pulses: neutron or gamma (generated)", scintillator, DatasetSettings(target=(TARGET,))),
}
